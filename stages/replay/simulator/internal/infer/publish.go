package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// publish makes the manifest and the router, and gives the handlers their recordings.
func (l *learner) publish() {
	_, host, _ := strings.Cut(l.model.Origin, "://")
	manifest := &evidence.Manifest{Origin: l.model.Origin, Name: model.Slug.Text(host)}
	slices.SortStableFunc(l.routes, func(a, b *route) int {
		x, y := &a.tool, &b.tool
		return cmp.Or(cmp.Compare(x.Template, y.Template), cmp.Compare(x.Method, y.Method), cmp.Compare(x.Operation.Kind, y.Operation.Kind), cmp.Compare(x.Operation.Name, y.Operation.Name))
	})
	for _, r := range l.routes {
		slices.Sort(r.tool.Query)
		r.tool.Query = slices.Compact(r.tool.Query)
		manifest.Tools, l.model.Handlers = append(manifest.Tools, r.tool), append(l.model.Handlers, r.handler)
		for _, c := range sample(r.calls, 64) {
			r.handler.Bodies.Array = r.handler.Bodies.Array || c.Request.Body.JSON.Kind() == jsonview.Array
			r.handler.Bodies.Text = r.handler.Bodies.Text || c.Request.Body.Kind == evidence.TextBody || c.Request.Body.Kind == evidence.BinaryBody || c.Request.Body.JSON.Kind() == jsonview.String
		}
		if !some(r.calls, func(c *call) bool { return c.Status > 0 }) && len(r.calls) > 0 {
			r.handler.Withheld = "no-call: the capture has no answer to learn from"
		}
	}
	manifest.NameTools()
	l.model.Router = evidence.NewRouter(manifest)
	l.model.Script = make([][]*model.Event, 1)
	epochs := map[int]int{} // by capture
	for _, c := range filter(l.calls, func(c *call) bool { return c.Status > 0 }) {
		h := c.route.handler
		event := &model.Event{Handler: h, Recording: c.Recording, Changes: c.changes}
		c.Epoch = epochs[c.Capture]
		if h.Record(c.Recording); c.Capture == 0 {
			l.model.Calls = append(l.model.Calls, event)
		}
		if c.succeeded() && (!h.Reads || h.Writes != nil) && h.Withheld == "" && !l.ReplayOnly {
			epochs[c.Capture] = l.addToScript(event, c.Epoch)
		}
	}
}

// rerun marks the recordings that the rules do not reproduce, among the first few of each route.
func (l *learner) rerun() {
	const perRoute = 48
	checked := map[*model.Handler]int{}
	l.model.Rerun(func(event *model.Event) bool {
		checked[event.Handler]++
		return checked[event.Handler] <= perRoute && event.Handler.Table != nil && len(event.Recording.Response.Text) < 1<<20
	}, func(event *model.Event, reproduced, _ bool) {
		if !reproduced {
			event.Handler.MarkUnexplained(event.Recording)
		}
	})
}
