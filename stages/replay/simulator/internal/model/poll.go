package model

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// polled returns the answer that a read gets this time. If the capture repeated it, and the answer changed with no
// write between, it gets each recording in turn, and then the last for ever.
func (s *State) polled(first *Recording) *Recording {
	turn := s.polls[first]
	if turn < len(first.Repeats) {
		setEntry(&s.journal, &s.polls, first, turn+1)
		s.markChanged()
	}
	if turn == 0 {
		return first
	}
	return first.Repeats[turn-1]
}

// A Progress is the stages that a new row goes through while it is polled.
//
//	"state" is "queued", then "running", then "done"
type Progress struct {
	Columns []string
	// Stages holds a value for each column. No two stages are the same.
	Stages [][]Value
}

// advance moves a row that the session made to its next stage, after a read has shown it.
func (s *State) advance(p *Progress, row *Row) {
	if row.Table.initial(row.Key) != nil {
		return // Nothing shows that an old row is still being worked on.
	}
	at := slices.IndexFunc(p.Stages, func(stage []Value) bool {
		return slices.EqualFunc(p.Columns, stage, func(column string, v Value) bool { return jsonview.Equal(row.Get(column), v) })
	})
	if at < 0 || at == len(p.Stages)-1 {
		return
	}
	draft := row.Draft()
	for i, column := range p.Columns {
		draft.Set(column, p.Stages[at+1][i])
	}
	s.put(row.Table, row.Key, s.inMainView(draft))
}
