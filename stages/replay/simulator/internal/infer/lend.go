package infer

import (
	"regexp"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A lender is a guard that one route's error showed, and that other routes may share.
type lender struct {
	route   *route
	cause   suspect
	guard   *model.Guard
	failure example
}

// lendAcrossTables offers every list the answer to a page past the end, and every create the answer to a missing name.
func (l *learner) lendAcrossTables(lenders []lender) {
	pastEnd := first(lenders, func(x lender) bool { return x.cause.String() == model.PastEnd.Name })
	required := first(lenders, func(x lender) bool {
		test, ok := x.cause.Condition.(model.Test)
		return ok && x.cause.member != "" && (test.Name == "is absent" || test.Name == "is empty") && x.guard.Reply.Body == nil &&
			strings.Contains(strings.ToLower(x.failure.call.Response.Text), strings.ToLower(x.cause.member))
	})
	for _, r := range l.routes {
		h := r.handler
		if pastEnd.guard != nil && h.Target == model.Listed && h.Reads && r != pastEnd.route && !some(l.successes(r), model.PastEnd.Holds) &&
			l.admit(claim{r.String(), "guard", "a page past the last fails as on other lists", nil, "ask for such a page"}) {
			h.Guards = append(h.Guards, pastEnd.guard)
		}
		if w := h.Writes[""]; w != nil && !h.Reads && w.Members == nil && !w.Delete && !r.write.table.Open && !r.write.action {
			l.requireName(r, w, required)
		}
	}
}

// requireName guards the member that names a row, if every row has one. A create that lacks it gets the error that
// another table gave; what else cannot be a name is refused, since the application would not have stored it.
func (l *learner) requireName(r *route, w *model.Write, required lender) {
	t, h := r.write.table, r.handler
	member := first(t.sites[0].names, func(name string) bool {
		values := t.values(path{name})
		return textWords.has(name) && len(t.Inputs[name]) > 0 && len(values) > 1 && !some(values, model.IsBlank) &&
			every(sample(t.touches, 32), func(x *touch) bool { return x.effect != created || x.sent.Get(name).Kind() == jsonview.String })
	})
	if member == "" || !l.admit(claim{r.String(), "guard", member + " must be a text that is not empty", nil, "send it empty, and leave it out"}) {
		return
	}
	sent := model.Field{Source: model.FromSent, Path: path{member}}
	if w.Create != nil && w.Update == nil {
		guard := &model.Guard{Test: model.Blank(sent)}
		if required.guard != nil {
			guard.Reply = renamed(required.guard.Reply, required.cause.member, member)
		}
		h.Guards = append(h.Guards, guard)
	}
	h.Guards = append(h.Guards, &model.Guard{Test: model.Test{Of: sent, Name: "is empty or no text", Check: func(v value) bool {
		return v.Exists() && (model.IsBlank(v) || v.Kind() != jsonview.String && v.IsScalar())
	}}})
}

// renamed returns a recorded error with another member's name in it.
func renamed(reply *model.Reply, from, to string) *model.Reply {
	title := func(s string) string { return strings.ToUpper(s[:1]) + s[1:] }
	text := regexp.MustCompile(`\b(?i:`+regexp.QuoteMeta(from)+`)\b`).ReplaceAllStringFunc(reply.From.Response.Text, func(found string) string {
		if found == from {
			return to
		}
		return title(to)
	})
	body, err := jsonview.Parse(text)
	if err != nil {
		body = model.Str(text)
	}
	return &model.Reply{From: reply.From, Body: model.Const{Value: body}}
}
