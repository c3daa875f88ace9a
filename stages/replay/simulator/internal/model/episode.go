package model

import (
	"cmp"
	"maps"
	"slices"
)

// Clone returns a state that is equal to this one, and changes apart from it. It does not change this one, so
// goroutines may share a state that they only clone, and give to [State.TouchedSince].
func (s *State) Clone() *State {
	c := *s
	c.sequences, c.cursors, c.ids, c.polls = maps.Clone(s.sequences), maps.Clone(s.cursors), maps.Clone(s.ids), maps.Clone(s.polls)
	c.taints, c.journal, c.spareTraits = s.taints.clone(), journal{}, nil
	c.overlays = map[*Table]*overlay{}
	for t, o := range s.overlays {
		// The indexes are made again from the log when they are needed.
		c.overlays[t] = &overlay{
			cleared: o.cleared, rows: maps.Clone(o.rows), keys: slices.Clip(o.keys), log: slices.Clip(o.log), added: o.added,
		}
	}
	return &c
}

// A Touch is a row that was written. Before is nil if it is new, and After if it is gone.
type Touch struct{ Before, After *Row }

// Row returns the newest version that there is.
func (t Touch) Row() *Row { return cmp.Or(t.After, t.Before) }

// TouchedSince lists the rows that were written since this state was cloned from another: by table, and then in the
// order of their first writes. A row may have been put back as it was.
func (s *State) TouchedSince(start *State) (touches []Touch) {
	for _, t := range s.model.Tables {
		o, listed := s.overlays[t], map[string]bool{}
		if o == nil {
			continue
		}
		keys := o.log
		if before := start.overlays[t]; before != nil {
			keys = keys[len(before.log):]
		}
		for _, key := range keys {
			if touch := (Touch{start.Row(t, key), s.Row(t, key)}); !listed[key] && touch.Before != touch.After {
				touches = append(touches, touch)
			}
			listed[key] = true
		}
	}
	return touches
}
