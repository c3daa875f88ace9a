package replies

import (
	"strings"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var sharedEnvelopeRule = decide.Rule{
	Name:    "shared-envelope",
	Doc:     "a parameter that brings an envelope on one list brings it on the table's other lists, where it was never given",
	Example: `GET /books?page=1 wraps its rows and GET /books does not, so GET /authors/3/books?page=1 would`,
}

// assumeEnvelopes applies sharedEnvelopeRule to the lists among some reads.
func assumeEnvelopes(app *facts.App, reads []*facts.Route) {
	lists := pick.Filter(reads, func(r *facts.Route) bool { return r.Handler.Target == model.Listed && len(r.ListCalls) > 0 })
	// These are chosen first, so that what is assumed of one list is not passed on to a third.
	withVariants := pick.Filter(lists, func(r *facts.Route) bool { return len(r.Handler.VariantParams) > 0 })
	for _, from := range withVariants {
		for _, variantParam := range from.Handler.VariantParams {
			for _, r := range lists {
				assumeEnvelopeFrom(app, r, from, variantParam)
			}
		}
	}
}

func assumeEnvelopeFrom(app *facts.App, r, from *facts.Route, variantParam string) {
	h := r.Handler
	if r.Table != from.Table || len(h.VariantParams) > 0 {
		return
	}
	name, anyValue := strings.CutPrefix(variantParam, model.AnyValue)
	variant := variantParam + "&"
	wrapped := from.Handler.Replies[variant]
	if !anyValue || wrapped == nil {
		return // It is the parameter's value that chooses a reply, and not its being there.
	}
	if h.List.Params[name] == nil || pick.Some(r.ListCalls, func(c *facts.ListCall) bool { return c.Has(name) }) {
		return // The list does not take it, or was seen to need no envelope for it.
	}
	if !decide.Structure(app, decide.Decision{
		About: decide.Route(r), Question: "envelope/" + name, By: sharedEnvelopeRule,
		Text: name + " brings the envelope that it does on " + from.String(),
	}) {
		return
	}
	reply := *wrapped
	reply.View = h.Replies[""].View
	h.VariantParams = []string{variantParam}
	h.Replies[variant] = &reply
}

var readAsCreateRule = decide.Rule{
	Name:    "read-as-create",
	Doc:     "a read by key that never succeeded would show a row as the table's create does",
	Example: `POST /notes answers {"id":7}, and GET /notes/7 was only sent after DELETE /notes/7`,
}

func assumeReadFromCreate(app *facts.App, r *facts.Route) {
	if r.Intent != protocol.Read || len(r.Successes) > 0 || r.LastParam() == nil || r.LastParam().Table == nil {
		return
	}
	t := r.LastParam().Table
	create := pick.First(t.Sources, showsCreatedRow)
	if create == nil {
		return
	}
	if !decide.Accept(app, decide.Decision{
		About: decide.Route(r), Question: "shows", By: readAsCreateRule, Hypothesis: "route",
		Text: "answers as " + create.Route.String() + " does", Settle: "read one that is there",
	}) {
		return
	}
	h := r.Handler
	h.Table = t.Table
	h.Target = model.PathRow
	h.Replies = map[string]*model.Reply{"": asRead(*create.Route.Handler.Writes[""].Created)}
	h.ReplayReason = ""
}

// showsCreatedRow reports whether a source is the answers of a create, each with its one row.
func showsCreatedRow(s *facts.Source) bool {
	if s.Route == nil || s.Route.Lists || s.View == nil {
		return false
	}
	write := s.Route.Handler.Writes[""]
	return write != nil && write.Created != nil
}

// asRead turns a copy of a create's reply into a read's: a plain success, which issues nothing and has no headers.
func asRead(reply model.Reply) *model.Reply {
	record := *reply.From.Record
	answer := protocol.Answer{Outcome: protocol.Done, Payload: record.Response}
	record.Status, record.Response = protocol.REST.EncodeAnswer(&record.Request, answer)
	recording := *reply.From
	recording.Record = &record
	reply.From = &recording
	reply.Headers = nil
	reply.Proof = nil
	return &reply
}
