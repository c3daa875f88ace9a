package failures

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// replyFor words an observed error as a route's answer to a like cause.
//
//	"title of book 7 is required" becomes "name of author {id} is required"
func (o *observedError) replyFor(app *facts.App, r *facts.Route, cause candidateCause) *model.Reply {
	swaps := slices.Concat(o.fieldSwaps(cause), routeSwaps(o.Call.Route, r), verbSwaps(app, o.Call, r), o.keySwaps(r, cause))
	return rewordedReply(app, o.Example, o.body, swaps)
}

// fieldSwaps puts another cause's field and values in the place of those that the error quotes.
func (o *observedError) fieldSwaps(cause candidateCause) (swaps []model.Swap) {
	if o.cause.member != "" && o.cause.member != cause.member {
		swaps = nameSwaps(o.cause.member, cause.member, true)
	}
	for i := range min(len(o.cause.quotes), len(cause.quotes)) {
		if quoted := o.cause.quotes[i].Eval(o.Env); hasText(quoted) {
			swaps = append(swaps, model.Swap{Old: quoted.Text(), New: cause.quotes[i]})
		}
	}
	return swaps
}

// routeSwaps puts one route's table and noun in the place of another's.
func routeSwaps(from, to *facts.Route) (swaps []model.Swap) {
	if a, b := from.Handler.Table, to.Handler.Table; a != nil && b != nil && a != b {
		swaps = nounSwaps(a.Name, b.Name)
	}
	if from.Noun() != to.Noun() {
		swaps = append(swaps, nounSwaps(from.Noun(), to.Noun())...)
	}
	return swaps
}

// keySwaps puts a call's path values in the place of the recorded ones, if the route has as many.
func (o *observedError) keySwaps(r *facts.Route, cause candidateCause) (swaps []model.Swap) {
	// A threshold of evidence: in an error about a field, a number this short is more likely a bound than a key.
	const shortNumber = 3
	if len(r.Params) != len(o.Call.Sent.Args) {
		return nil
	}
	for i, key := range o.Call.Sent.Args {
		if _, err := strconv.Atoi(key); err == nil && len(key) <= shortNumber && cause.member != "" {
			continue
		}
		swaps = append(swaps, model.Swap{Old: key, New: model.Arg(i)})
	}
	return swaps
}

// nameSwaps puts one name in the place of another, in each spelling. keys says to rename members too.
func nameSwaps(from, to string, keys bool) (swaps []model.Swap) {
	news := spellings(to)
	for i, old := range spellings(from) {
		swaps = append(swaps, model.Swap{Old: old, New: model.Const{Value: model.Str(news[i])}, InCodes: true, Keys: keys})
	}
	return swaps
}

// tableNumber matches what tells apart two tables of one name, as in "posts_2".
var tableNumber = regexp.MustCompile(`_[0-9]+$`)

// nounSwaps puts one table's name in the place of another's, in the singular and the plural.
func nounSwaps(from, to string) []model.Swap {
	from = tableNumber.ReplaceAllString(from, "")
	to = tableNumber.ReplaceAllString(to, "")
	return append(nameSwaps(names.Singular(from), names.Singular(to), false), nameSwaps(from, to, false)...)
}

// rewordedReply answers as a recorded error did, with this call's path and time, and with some words swapped.
func rewordedReply(app *facts.App, e solve.Example, body jsonview.Value, swaps []model.Swap) *model.Reply {
	reply := &model.Reply{From: e.Call.Recording}
	for _, header := range e.Call.Headers {
		if strings.EqualFold(header.Name, "Link") { // On an error it leads to the API's index or its manual, whatever the call.
			reply.Headers = append(reply.Headers, model.Property{Name: header.Name, Value: model.Const{Value: model.Str(header.Value)}})
		}
	}
	if !body.Exists() || len(body.Raw()) > longestError {
		return reply // It is given as it was recorded.
	}
	scope := &solve.Scope{Examples: []solve.Example{e}, Fresh: true}
	if e.Call.Sent.JSON.First().Exists() {
		// Some errors repeat all that was sent.
		scope.Add(solve.Operand{Expr: model.Field{Source: model.FromBody}, FromRequest: true})
	}
	reply.Body = solve.Ask(app, scope, nil, func(int) (jsonview.Value, bool) { return body, true }).Solve().Expr

	swaps = slices.Insert(swaps, 0, model.Swap{Old: e.Call.Sent.Path, New: model.RequestPath{}})
	swaps = pick.Filter(swaps, func(s model.Swap) bool { return s.Old != "/" && strings.Contains(body.Raw(), s.Old) })
	if len(swaps) > 0 {
		reply.Body = model.Reworded{Of: reply.Body, Swaps: swaps}
	}
	return reply
}
