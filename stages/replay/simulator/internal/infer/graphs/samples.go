package graphs

import (
	"slices"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// usesSearched is how many of a field's uses are searched for a rule. It is a cap on work.
const usesSearched = 48

// A sample is a use of a field that leads to rows, with the state that it saw.
type sample struct {
	*use
	run    *graph.Run
	parent *model.Row
	// keys holds those of the rows, if they were selected. One is "" if the answer does not tell it.
	keys     []string
	selected bool
	// total is the number of matches that the answer gave, and limit the page's size. Each is -1 if it gave none.
	total, limit int
}

func (a *api) stateOf(c *call) *model.State {
	if c.after == nil {
		return model.NewState(a.app.Model)
	}
	return a.app.StateAt(c.after)
}

// samplesOf returns some of a member's uses: the first with each set of arguments, before any others.
func (a *api) samplesOf(m *member) (samples []*sample) {
	seen := map[string]bool{}
	var first, others []*use
	for _, u := range m.uses {
		if u.call.hidden {
			continue
		}
		if call := u.field.Call(); seen[call] {
			others = append(others, u)
		} else {
			first, seen[call] = append(first, u), true
		}
	}
	for _, u := range slices.Concat(pick.Sample(first, usesSearched), pick.Sample(others, usesSearched/2)) {
		s := &sample{use: u, run: a.run(a.stateOf(u.call)), total: -1, limit: -1}
		if m.from != nil {
			if s.parent = s.run.State.Row(m.from.Table, u.entity().key.Text()); s.parent == nil {
				continue
			}
		}
		s.read(m)
		samples = append(samples, s)
	}
	return samples
}

func (s *sample) read(m *member) {
	var rows []*object
	rows, s.selected = s.rows(m.target)
	for _, row := range rows {
		s.keys = append(s.keys, row.key.Text())
	}
	eachFigure(m.field.Shape, s.use, noRow, func(_ *graph.Shape, u *use, _ int) {
		n, isInteger := u.value.Int()
		name := u.field.Name
		// Beside rows, a plain "count" may be the page's own.
		isTotal := graph.Total.GoesBy(name) && (name != "count" || !s.selected) || u == s.use && countWords.HasAny(names.Split(name))
		if isInteger && isTotal {
			s.total = int(n)
		}
		if isInteger && graph.Limit.GoesBy(name) {
			s.limit = int(n)
		}
	})
}

// argument returns the value of one of a sample's arguments.
func (s *sample) argument(name string) model.Value {
	flat := graph.Flatten(s.field.Arguments)
	return flat.Get(name)
}

func (s *sample) hasRole(roles ...graph.Role) bool {
	return pick.Some(graph.Flatten(s.field.Arguments), func(c model.Cell) bool { return slices.Contains(roles, graph.RoleOf(c.Column, c.Value)) })
}

// How well the rules give a sample.
const (
	unanswered = iota
	wrong
	rightNumber
	rightRows
	rightOrder
)

func (s *sample) fit(f *graph.Field) int {
	page, err := s.run.Page(f, s.parent, s.field.Arguments)
	if err != nil {
		return unanswered
	}
	rows := page.Rows
	if !f.List.Many {
		rows = pick.AtMost(rows, 1)
	}
	if s.total >= 0 && s.total != page.Total || s.selected && len(rows) != len(s.keys) {
		return wrong
	}
	if !s.selected || slices.EqualFunc(s.keys, rows, func(key string, row *model.Row) bool { return key == "" || key == row.Key }) {
		return rightOrder
	}
	listed := map[string]bool{"": true}
	for _, row := range rows {
		listed[row.Key] = true
	}
	if pick.Every(s.keys, func(key string) bool { return listed[key] }) {
		return rightRows
	}
	return rightNumber
}
