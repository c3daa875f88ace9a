package model

import "cmp"

// Clone returns a state that is equal to this one, and changes apart from it. It does not change this one, so
// goroutines may share a state that they only clone, and give to [State.TouchedSince].
func (s *State) Clone() *State {
	u := undoPoint{state: s}
	u.save()
	return u.saved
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
