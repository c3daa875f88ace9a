package replies

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// LearnReply finds how the answers of some examples are made.
func LearnReply(app *facts.App, s *solve.Scope) *model.Reply {
	from := s.Examples[0].Call
	reply := &model.Reply{From: from.Recording}
	s.Allows, s.Fresh = nil, true
	body := solve.Ask(app, s, nil, func(i int) (jsonview.Value, bool) {
		c := s.Examples[i].Call
		if c.Response.Kind == evidence.TextBody {
			return model.Str(c.Response.Text), from.Response.Kind == c.Response.Kind
		}
		return c.Response.JSON, c.Status == from.Status && c.Response.Kind == evidence.JSONBody && from.Response.Kind == c.Response.Kind
	})
	if len(body.Cases) > 0 {
		if reply.Body = body.Solve().Expr; solve.IsLiteral(reply.Body) || solve.IsUnexplained(reply.Body) {
			reply.Body = nil
		}
	}
	var names pick.Ballot[string]
	for _, e := range s.Examples {
		for _, header := range e.Call.Headers {
			names.Add(header.Name)
		}
	}
	for _, name := range names.Choices {
		header := solve.Ask(app, s, model.Path{name}, func(i int) (jsonview.Value, bool) {
			if h := pick.First(s.Examples[i].Call.Headers, func(h evidence.Header) bool { return h.Name == name }); h.Name != "" {
				return model.Str(h.Value), true
			}
			return jsonview.Value{}, false
		})
		header.Branched = true // a condition is costly to look for, and headers that follow the state need none
		if found := header.Solve(); found.Exact && !solve.IsLiteral(found.Expr) {
			reply.Headers = append(reply.Headers, model.Property{Name: name, Value: found.Expr})
		}
	}
	return reply
}

// withRows tells an example where its answer shows rows.
func withRows(e solve.Example, many bool) solve.Example {
	if c := e.Call; c.Payload.Exists() && (len(c.Shown) == 0 || !c.Shown[0].Source.KeysOnly || c.Route.Handler.Reads) {
		if e.Payload, e.Rows = c.Payload, (model.Payload{Many: many}); !many && c.Payload.Kind() == jsonview.Array {
			e.Payload = c.Payload.First()
		}
	}
	return e
}

// viewOf returns the view that a call's rows are shown in.
func viewOf(r *facts.Route, c *facts.Call) *model.View {
	variant := model.Variant(r.Handler.Shapers, c.Sent.Pairs)
	if s := pick.First(r.Sources, func(s *facts.Source) bool { return s.Variant == variant && s.View != nil }); s != nil {
		return s.View
	}
	return r.Table.Main
}

// noteIssued lists the names under which an expression makes up random values.
func noteIssued(app *facts.App, name string, x model.Expr) {
	switch x := x.(type) {
	case model.Token, model.Revision:
		app.Model.Issued[name] = true
	case model.Object:
		for _, p := range x {
			noteIssued(app, p.Name, p.Value)
		}
	case model.Field:
		if len(x.Path) > 0 && app.Model.Issued[words.Label(x.Path[len(x.Path)-1])] {
			app.Model.Issued[name] = true
		}
	}
}
