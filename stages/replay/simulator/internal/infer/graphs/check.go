package graphs

import (
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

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
