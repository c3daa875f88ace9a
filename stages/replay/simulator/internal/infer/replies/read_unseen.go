package replies

import (
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// assumeItemReads answers a read that was only ever made of deleted rows as the table's create does.
func assumeItemReads(app *facts.App) {
	for _, r := range pick.Filter(app.Routes, func(r *facts.Route) bool {
		return r.Intent == protocol.Read && len(r.Successes) == 0 && r.LastParam() != nil && r.LastParam().Table != nil
	}) {
		t := r.LastParam().Table
		create := pick.First(t.Sources, func(s *facts.Source) bool {
			return s.Route != nil && !s.Route.Lists && s.View != nil && s.Route.Handler.Writes[""] != nil && s.Route.Handler.Writes[""].Created != nil
		})
		if create == nil || !decide.Accept(app, decide.Decision{About: decide.Route(r), Hypothesis: "route", Text: "answers as " + create.Route.String() + " does", Support: nil, Settle: "read one that is there"}) {
			continue
		}
		reply := *create.Route.Handler.Writes[""].Created
		from, record := *reply.From, *reply.From.Record
		record.Status, from.Record, reply.From, reply.Headers, reply.Proof = 200, &record, &from, nil, nil
		h := r.Handler
		h.Table, h.Target, h.Why, h.Replies = t.Table, model.PathRow, "", map[string]*model.Reply{"": &reply}
	}
}
