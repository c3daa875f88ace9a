package infer

import "github.com/fidelity/fidelity/stages/replay/simulator/internal/model"

// lendItemReads answers a read that was only ever made of deleted rows as the table's create does.
func (l *learner) lendItemReads() {
	for _, r := range filter(l.routes, func(r *route) bool {
		return r.tool.Method == "GET" && len(r.ok) == 0 && r.last() != nil && r.last().table != nil
	}) {
		t := r.last().table
		create := first(t.sites, func(s *site) bool {
			return s.route != nil && !s.route.lists && s.view != nil && s.route.handler.Writes[""] != nil && s.route.handler.Writes[""].Created != nil
		})
		if create == nil || !l.admit(claim{r.String(), "route", "answers as " + create.route.String() + " does", nil, "read one that is there"}) {
			continue
		}
		reply := *create.route.handler.Writes[""].Created
		from, record := *reply.From, *reply.From.Record
		record.Status, from.Record, reply.From, reply.Headers, reply.Proof = 200, &record, &from, nil, nil
		h := r.handler
		h.Table, h.Target, h.Why, h.Replies = t.Table, model.PathRow, "", map[string]*model.Reply{"": &reply}
	}
}
