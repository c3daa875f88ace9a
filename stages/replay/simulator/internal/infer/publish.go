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

// addToScript notes a write that was made in one recorded state, and returns the state that it led to. Captures
// that begin with the same writes share those states.
func addToScript(app *facts.App, event *model.Event, epoch int) int {
	if known := app.Model.Following(epoch, event.Handler, event.Recording.Sent); known != nil {
		return known.Next
	}
	app.Model.Script[epoch], event.Next = append(app.Model.Script[epoch], event), len(app.Model.Script)
	app.Model.Script = append(app.Model.Script, nil)
	return event.Next
}

// publish makes the manifest and the router, and gives the handlers their recordings.
func publish(app *facts.App) {
	_, host, _ := strings.Cut(app.Model.Origin, "://")
	manifest := &evidence.Manifest{Origin: app.Model.Origin, Name: model.Slug.Text(host)}
	slices.SortStableFunc(app.Routes, func(a, b *facts.Route) int {
		x, y := &a.Tool, &b.Tool
		return cmp.Or(cmp.Compare(x.Template, y.Template), cmp.Compare(x.Method, y.Method), cmp.Compare(x.Operation.Kind, y.Operation.Kind), cmp.Compare(x.Operation.Name, y.Operation.Name))
	})
	for _, r := range app.Routes {
		slices.Sort(r.Tool.Query)
		r.Tool.Query = slices.Compact(r.Tool.Query)
		manifest.Tools, app.Model.Handlers = append(manifest.Tools, r.Tool), append(app.Model.Handlers, r.Handler)
		for _, c := range pick.Sample(r.Calls, 64) {
			r.Handler.Bodies.Array = r.Handler.Bodies.Array || c.Request.Body.JSON.Kind() == jsonview.Array
			r.Handler.Bodies.Text = r.Handler.Bodies.Text || c.Request.Body.Kind == evidence.TextBody || c.Request.Body.Kind == evidence.BinaryBody || c.Request.Body.JSON.Kind() == jsonview.String
		}
		if !pick.Some(r.Calls, func(c *facts.Call) bool { return c.Status > 0 }) && len(r.Calls) > 0 {
			r.Handler.Withheld = "no-call: the capture has no answer to learn from"
		}
	}
	manifest.NameTools()
	app.Model.Router = evidence.NewRouter(manifest)
	app.Model.Script = make([][]*model.Event, 1)
	epochs := map[int]int{} // by capture
	for _, c := range pick.Filter(app.Calls, func(c *facts.Call) bool { return c.Status > 0 }) {
		h := c.Route.Handler
		event := &model.Event{Handler: h, Recording: c.Recording, Changes: c.Changes}
		c.Epoch = epochs[c.Capture]
		if h.Record(c.Recording); c.Capture == 0 {
			app.Model.Calls = append(app.Model.Calls, event)
		}
		if c.Succeeded() && (!h.Reads || h.Writes != nil) && h.Withheld == "" && !app.ReplayOnly {
			epochs[c.Capture] = addToScript(app, event, c.Epoch)
		}
	}
}

// rerun marks the recordings that the rules do not reproduce, among the first few of each route.
func rerun(app *facts.App) {
	const perRoute = 48
	checked := map[*model.Handler]int{}
	app.Model.Rerun(func(event *model.Event) bool {
		checked[event.Handler]++
		return checked[event.Handler] <= perRoute && event.Handler.Table != nil && len(event.Recording.Response.Text) < 1<<20
	}, func(event *model.Event, reproduced, _ bool) {
		if !reproduced {
			event.Handler.MarkUnexplained(event.Recording)
		}
	})
}
