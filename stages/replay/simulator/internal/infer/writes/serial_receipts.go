package writes

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var serialReceipts = convention{
	Rule: decide.Rule{
		Name:    "serial-receipts",
		Doc:     "a number that goes up by one from each write's answer to the next counts all the application's writes",
		Example: `three writes to any routes answer {"task":4}, {"task":5} and {"task":6}`,
	},
	apply: learnSerials,
}

// fewestReceipts is the evidence for a counter. Two numbers follow each other by chance too often.
const fewestReceipts = 3

func learnSerials(app *facts.App, by decide.Rule) {
	calls := pick.Filter(app.Calls, func(c *facts.Call) bool { return c.Capture == 0 && c.Wrote() })
	if len(calls) < fewestReceipts {
		return
	}
	for name, v := range calls[0].Response.JSON.Members() {
		first, isNumber := v.Int()
		if !isNumber || !countsFrom(first, name, calls[1:]) {
			continue
		}
		if pick.Some(calls, func(c *facts.Call) bool { return c.Route.Write != nil && c.Route.Write.Table.Shows(name) }) {
			continue // It is a row's own, such as its id.
		}
		if decide.Accept(app, decide.Decision{
			About: decide.Every("write"), Question: "serial/" + name, By: by, Hypothesis: "sequence",
			Text: name + " goes up by one with each write", Support: calls,
		}) {
			numberReplies(app, name, model.Serial{First: first})
		}
	}
}

// countsFrom reports whether a member of the calls' answers counts on from a number.
func countsFrom(first int64, member string, calls []*facts.Call) bool {
	for i, c := range calls {
		if n, ok := c.Response.JSON.Get(member).Int(); !ok || n != first+int64(i)+1 {
			return false
		}
	}
	return true
}

func numberReplies(app *facts.App, member string, serial model.Expr) {
	for _, r := range app.Routes {
		for _, w := range r.Handler.Writes {
			numberReply(w.Reply, member, serial)
			if w.Created != w.Reply {
				numberReply(w.Created, member, serial)
			}
		}
	}
}

// numberReply gives a receipt's member an expression.
func numberReply(reply *model.Reply, member string, serial model.Expr) {
	if reply == nil || reply.View != nil || !reply.From.Response.JSON.Get(member).Exists() {
		return
	}
	if reply.Body == nil {
		reply.Body = model.Const{Value: reply.From.Response.JSON}
	}
	reply.Body = model.Merge{Under: reply.Body, Over: model.Object{{Name: member, Value: serial}}}
}
