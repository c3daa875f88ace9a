package writes

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// learnSerials finds a member of writes' receipts that counts all the application's writes.
func learnSerials(app *facts.App) {
	const fewest = 3
	writes := pick.Filter(app.Calls, func(c *facts.Call) bool { return c.Capture == 0 && c.Wrote() })
	if len(writes) < fewest {
		return
	}
	for name, v := range writes[0].Response.JSON.Members() {
		first, counts := v.Int()
		for i := 1; counts && i < len(writes); i++ {
			n, ok := writes[i].Response.JSON.Get(name).Int()
			counts = ok && n == first+int64(i)
		}
		if !counts || pick.Some(writes, func(c *facts.Call) bool { return c.Route.Write != nil && c.Route.Write.Table.Shows(name) }) ||
			!decide.Accept(app, decide.Decision{About: decide.Every("write"), Hypothesis: "sequence", Text: name + " goes up by one with each write", Support: writes, Settle: ""}) {
			continue
		}
		for _, r := range app.Routes {
			for _, w := range r.Handler.Writes {
				if numberReply(w.Reply, name, model.Serial{First: first}); w.Created != w.Reply {
					numberReply(w.Created, name, model.Serial{First: first})
				}
			}
		}
	}
}

// numberReply gives a receipt's member an expression.
func numberReply(reply *model.Reply, name string, serial model.Expr) {
	if reply == nil || reply.View != nil || !reply.From.Response.JSON.Get(name).Exists() {
		return
	}
	if reply.Body == nil {
		reply.Body = model.Const{Value: reply.From.Response.JSON}
	}
	reply.Body = model.Merge{Under: reply.Body, Over: model.Object{{Name: name, Value: serial}}}
}
