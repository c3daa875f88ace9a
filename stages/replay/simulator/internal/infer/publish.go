package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// callsTriedForBodies is how many of a route's calls say which kinds of body it takes. It is a cap on work.
const callsTriedForBodies = 64

// publish makes the manifest and the router, and gives the handlers their recordings.
func publish(app *facts.App) {
	_, host, _ := strings.Cut(app.Model.Origin, "://")
	manifest := &evidence.Manifest{Origin: app.Model.Origin, Name: model.Slug.Text(host)}
	addRecordings(app)
	prepareGrades(app)
	publishCarriers(app)
	slices.SortStableFunc(app.Routes, func(a, b *facts.Route) int {
		x, y := &a.Tool, &b.Tool
		return cmp.Or(
			cmp.Compare(x.Template, y.Template), cmp.Compare(x.Method, y.Method),
			cmp.Compare(x.Operation.Kind, y.Operation.Kind), cmp.Compare(x.Operation.Name, y.Operation.Name),
		)
	})
	for _, r := range app.Routes {
		slices.Sort(r.Tool.Query)
		r.Tool.Query = slices.Compact(r.Tool.Query)
		noteBodies(r)
		if len(r.Calls) > 0 && !pick.Some(r.Calls, wasAnswered) {
			r.Handler.Withheld = "no-call: the capture has no answer to learn from"
		}
		manifest.Tools = append(manifest.Tools, r.Tool)
		app.Model.Handlers = append(app.Model.Handlers, r.Handler)
	}
	manifest.NameTools()
	app.Model.Router = evidence.NewRouter(manifest)
}

func wasAnswered(c *facts.Call) bool { return c.Outcome.Answered() }

// noteBodies lets a route take the kinds of body that it was sent.
func noteBodies(r *facts.Route) {
	for _, c := range pick.Sample(r.Calls, callsTriedForBodies) {
		switch body := c.Request.Body; {
		case body.JSON.Kind() == jsonview.Array:
			r.Handler.Bodies.Array = true
		case body.JSON.Kind() == jsonview.String, body.Kind == evidence.TextBody, body.Kind == evidence.BinaryBody:
			r.Handler.Bodies.Text = true
		}
	}
}

// addRecordings gives each handler its answered calls, and writes the script of recorded states.
func addRecordings(app *facts.App) {
	app.Model.Script = make([][]*model.Event, 1)
	app.Model.FirstWithheld = map[int]*model.Recording{}
	epochOf := map[int]int{} // by capture
	for _, c := range pick.Filter(app.Calls, wasAnswered) {
		h := c.Route.Handler
		c.Epoch = epochOf[c.Capture]
		h.Record(c.Recording)
		event := &model.Event{Handler: h, Recording: c.Recording, Changes: c.Changes}
		if calls := app.Model.Calls; len(calls) > 0 && calls[len(calls)-1].Recording.Capture != c.Capture {
			event.Found = rowsFound(app, app.FirstOf(c.Capture))
		}
		app.Model.Calls = append(app.Model.Calls, event)
		mayChange := !h.Reads || h.Writes != nil
		served := h.Withheld == "" && !app.ReplayOnly
		if c.Succeeded() && mayChange && served {
			epochOf[c.Capture] = addToScript(app.Model, event, c.Epoch)
		}
		if c.Succeeded() && mayChange && !served && app.Model.FirstWithheld[c.Capture] == nil {
			app.Model.FirstWithheld[c.Capture] = c.Recording
		}
	}
}

// rowsFound returns the rows that a further capture starts with, which history dates to its first call.
func rowsFound(app *facts.App, first *facts.Call) (found []model.Change) {
	for _, t := range app.Tables {
		for _, logged := range t.Log {
			if logged.Call == first && !logged.Created && logged.Columns == nil && logged.Row != nil {
				found = append(found, logged.Change)
			}
		}
	}
	return found
}

// addToScript notes a write that was made in one recorded state, and returns the state that it led to. Captures
// that begin with the same writes share those states.
func addToScript(m *model.Model, event *model.Event, epoch int) int {
	if known := m.NextEvent(epoch, event.Handler, event.Recording.Sent); known != nil {
		return known.Next
	}
	event.Next = len(m.Script)
	m.Script[epoch] = append(m.Script[epoch], event)
	m.Script = append(m.Script, nil)
	return event.Next
}
