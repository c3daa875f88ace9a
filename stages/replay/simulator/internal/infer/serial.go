package infer

import "github.com/fidelity/fidelity/stages/replay/simulator/internal/model"

// learnSerials finds a member of writes' receipts that counts all the application's writes.
func (l *learner) learnSerials() {
	const fewest = 3
	writes := filter(l.calls, func(c *call) bool { return c.Capture == 0 && c.wrote() })
	if len(writes) < fewest {
		return
	}
	for name, v := range writes[0].Response.JSON.Members() {
		first, counts := v.Int()
		for i := 1; counts && i < len(writes); i++ {
			n, ok := writes[i].Response.JSON.Get(name).Int()
			counts = ok && n == first+int64(i)
		}
		if !counts || some(writes, func(c *call) bool { return c.route.write != nil && c.route.write.table.shows(name) }) ||
			!l.admit(claim{"every write", "sequence", name + " goes up by one with each write", writes, ""}) {
			continue
		}
		for _, r := range l.routes {
			for _, w := range r.handler.Writes {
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
