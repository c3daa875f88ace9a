package graphs

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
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
		rows = rows[:min(len(rows), 1)]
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

// checkRoots notes the state that each call was made in, whether the rules give its answer, and what its failures teach.
func (a *api) checkRoots() {
	for _, r := range a.roots {
		if r.target != nil && !r.mutates && !r.List.Unexplained && r.target.read.Handler != nil {
			r.binding.Handler = r.target.read.Handler
		}
		for _, c := range r.calls {
			if c.after != nil {
				c.Epoch = a.epochAfter(c.after)
			}
			if isAboutVariable(c) {
				a.BadVariable = c.Recorded
			}
			if r.target != nil && len(c.Errors) > 0 {
				r.findChoice(c)
			}
			if r.target != nil && !r.mutates {
				a.checkQuery(r, c)
			}
		}
	}
}

// epochAfter returns the recorded state that a restated call leaves.
func (a *api) epochAfter(c *facts.Call) int {
	if event := a.app.Model.NextEvent(c.Epoch, c.Route.Handler, c.Sent); event != nil && c.Succeeded() {
		return event.Next
	}
	return c.Epoch
}

func (a *api) checkQuery(r *root, c *call) {
	run := a.run(a.stateOf(c))
	defer a.try(r, c, run)
	page, err := run.Page(r.Field, nil, c.Field().Arguments)
	if err != nil {
		return
	}
	if r.Finds && len(page.Rows) == 0 && r.Missing == nil && !isAboutVariable(c) && len(c.entities) == 0 {
		r.Missing = c.Recorded
	}
	if c.Failed {
		return
	}
	v, err := run.Render(r.Shape, page, c.Field())
	c.Explained = err == nil && model.EqualButTimes(v, c.value)
}

// hideQueries takes some queries out of the samples, while the rules are calibrated.
func (a *api) hideQueries() {
	if a.app.HidesRead == nil {
		return
	}
	for i, r := range a.roots {
		for j, c := range r.calls {
			c.hidden = !r.mutates && len(r.calls) > 1 && a.app.HidesRead(i+j)
		}
	}
}

// try notes how the rules answer a recorded query, for the grades.
func (a *api) try(r *root, c *call, run *graph.Run) {
	if c.Failed || a.app.HidesRead != nil && !c.hidden {
		a.app.Reads = append(a.app.Reads, nil) // Each query keeps its place.
		return
	}
	a.app.Reads = append(a.app.Reads, run.State.TryFields(&model.Event{Handler: &a.Reader, Recording: c.Recording}, func() bool {
		v, err := run.Read(r.Root, c.Field())
		return err == nil && model.EqualButTimes(v, c.value)
	}))
}

// findChoice learns from an error which quotes a column's value that the column takes only those that it was seen with.
//
//	books(where: {genre: "OPERA"}) => Value "OPERA" does not exist in "Genre" enum.
func (r *root) findChoice(c *call) {
	message := c.Errors[0].Get("message").Text()
	graph.EachOperand(r.Target, c.Field().Arguments, func(f *graph.Field, v model.Value) {
		if !strings.Contains(message, v.Raw()) || !strings.Contains(strings.ToLower(message), "enum") {
			return
		}
		choice := &graph.Choice{Recorded: c.Recorded, Rejected: v, Allowed: map[string]bool{}}
		for _, o := range r.target.class.objects {
			choice.Allowed[o.cells.Get(f.Column).Text()] = true
			graph.EachOperand(r.Target, o.in.call.Field().Arguments, func(other *graph.Field, sent model.Value) {
				choice.Allowed[sent.Text()] = choice.Allowed[sent.Text()] || other == f
			})
		}
		r.Target.Choices[f.Column] = choice
	})
}
