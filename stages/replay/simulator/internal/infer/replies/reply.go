package replies

import (
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// LearnReply finds how the body and the headers of some examples' answers are made. The first example gives the status.
func LearnReply(app *facts.App, s *solve.Scope) *model.Reply {
	return solveReply(app, s).settle("reply " + strconv.Itoa(s.Examples[0].Call.Status))
}

// A draft is a reply whose body and headers are solved, and not yet decided.
type draft struct {
	app   *facts.App
	reply *model.Reply
	// from is the first example's call.
	from *facts.Call
	// body has no expression if the recorded body is to be repeated.
	body    part
	headers []part
}

// A part is a body, or a header with its name.
type part struct {
	solve.Solution
	name    string
	support []*facts.Call
}

// solveReply solves the body and each header. A body that is constant, or wholly unexplained, is left to the recording.
func solveReply(app *facts.App, s *solve.Scope) *draft {
	s.Allows = nil
	s.Fresh = true
	from := s.Examples[0].Call
	d := &draft{app: app, reply: &model.Reply{From: from.Recording}, from: from, body: solveBody(app, s)}
	d.headers = solveHeaders(app, s)
	return d
}

func solveBody(app *facts.App, s *solve.Scope) part {
	from := s.Examples[0].Call
	p := solve.Ask(app, s, nil, func(i int) (jsonview.Value, bool) { return bodyLike(s.Examples[i].Call, from) })
	if len(p.Cases) == 0 {
		return part{}
	}
	found := p.Solve()
	if solve.IsLiteral(found.Expr) || solve.IsUnexplained(found.Expr) {
		return part{}
	}
	return part{Solution: found, support: p.Support()}
}

// bodyLike returns a call's body if it is text or JSON, and the same kind of answer as another call's.
func bodyLike(c, other *facts.Call) (jsonview.Value, bool) {
	if c.Response.Kind != other.Response.Kind {
		return jsonview.Value{}, false
	}
	if c.Response.Kind == evidence.TextBody {
		return model.Str(c.Response.Text), true
	}
	return c.Response.JSON, c.Response.Kind == evidence.JSONBody && c.Status == other.Status
}

// settle decides the body and each header, and returns the reply with those that stand. Its name tells it from the
// route's other replies.
func (d *draft) settle(name string) *model.Reply {
	if d.body.Expr != nil && d.stands(d.body, name, "body") {
		d.reply.Body = d.body.Expr
	}
	for _, header := range d.headers {
		if d.stands(header, name, "header "+header.name) {
			d.reply.Headers = append(d.reply.Headers, model.Property{Name: header.name, Value: header.Expr})
		}
	}
	return d.reply
}

func (d *draft) stands(p part, reply, what string) bool {
	return decide.Structure(d.app, decide.Decision{
		About: decide.Route(d.from.Route), Question: d.question(reply, what), By: p.By,
		Text: "its " + what + " is " + p.String(), Support: p.support,
	})
}

// question names one thing about a reply, such as "reply/body" or "reply to ?view=full/header Link".
func (d *draft) question(reply, what string) string {
	if variant := strings.Trim(variantOf(d.from), "&"+model.AnyValue); variant != "" {
		reply += " to ?" + variant
	}
	return reply + "/" + what
}

// withRows tells an example where its answer shows one row, or many.
func withRows(e solve.Example, many bool) solve.Example {
	c := e.Call
	if !c.Payload.Exists() {
		return e
	}
	if len(c.Shown) > 0 && c.Shown[0].Source.KeysOnly && !c.Route.Handler.Reads {
		return e // A write's receipt names a row, and does not show it.
	}
	e.Rows = model.Payload{Many: many}
	e.Payload = c.Payload
	if !many && c.Payload.Kind() == jsonview.Array {
		e.Payload = c.Payload.First()
	}
	return e
}
