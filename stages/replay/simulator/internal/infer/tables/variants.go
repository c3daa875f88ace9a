package tables

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on work.
const (
	// callsCompared is how many of a route's calls are searched for variants.
	callsCompared = 64
	// rowsCompared is how many rows of each are compared with the same rows in other calls.
	rowsCompared = 32
)

// A variantRule recognises, by itself, a query parameter that chooses between variants of a route's answer.
type variantRule struct {
	decide.Rule
	holds func(*facts.Route, evidence.QueryPair) bool
}

// variantRules are tried on each parameter of each call.
var variantRules = []variantRule{variantExpands, variantOfDelete}

var variantExpands = variantRule{
	Rule: decide.Rule{
		Name:    "variant-expands",
		Doc:     "a parameter that is named for expanding chooses a variant, unless it holds only numbers, which are ids",
		Example: "GET /books?expand=author",
	},
	holds: func(_ *facts.Route, pair evidence.QueryPair) bool {
		return words.RoleOf(pair.Name) == model.ExpandRole && strings.Trim(pair.Value, "0123456789,") != ""
	},
}

var variantOfDelete = variantRule{
	Rule: decide.Rule{
		Name:    "variant-of-delete",
		Doc:     "a flag on a delete chooses a variant",
		Example: "DELETE /books/7?force=true",
	},
	holds: func(r *facts.Route, pair evidence.QueryPair) bool {
		return r.Intent == protocol.Remove && pair.Value == "true"
	},
}

// These two rules compare calls, so they are not in the list.
var (
	variantChangesMembers = decide.Rule{
		Name:    "variant-changes-members",
		Doc:     "a parameter chooses a variant if it alone explains why one row was shown with other members",
		Example: `GET /books/7 => {"id": 7}, and GET /books/7?context=edit => {"id": 7, "draft": true}`,
	}
	variantMovesRows = decide.Rule{
		Name:    "variant-moves-rows",
		Doc:     "a parameter chooses a variant if the rows are in one place with it, and elsewhere without",
		Example: `GET /books => [{"id": 7}], and GET /books?page=1 => {"items": [{"id": 7}]}`,
	}
)

// A variantSearch collects the parameters that choose between the variants of one route.
type variantSearch struct {
	app   *facts.App
	route *facts.Route
	// decided holds the names that have been decided on, and params those that stand.
	decided, params []string
}

// findVariantParams returns the query names that change which members a route's rows have, where they are, or what a
// delete does. key is the member that has the rows' keys.
func findVariantParams(app *facts.App, r *facts.Route, answered []*facts.Call, key string) []string {
	search := &variantSearch{app: app, route: r}
	calls := slices.Clone(pick.Sample(uncut(answered), callsCompared))
	slices.SortStableFunc(calls, func(a, b *facts.Call) int { return len(a.Sent.Pairs) - len(b.Sent.Pairs) })
	plainest := map[string]facts.Observation{} // each row as the call with fewest parameters showed it
	for _, c := range calls {
		search.tryRules(c)
		if key != "" && r.Handler.Reads && !c.ShowsPart() {
			search.compareRows(c, key, plainest)
		}
	}
	if !r.Lists && r.Handler.Reads {
		search.compareWithPlainCalls(calls)
	}
	if name, support := paramMovingRows(answered); support != nil {
		search.add(model.AnyValue+name, variantMovesRows, support...)
	}
	return search.params
}

func (s *variantSearch) add(name string, by decide.Rule, support ...*facts.Call) {
	if slices.Contains(s.decided, name) {
		return
	}
	s.decided = append(s.decided, name)
	d := decide.Decision{
		About: decide.Route(s.route), Question: "variant/" + name, By: by,
		Text: "chooses a variant", Support: support,
	}
	if decide.Structure(s.app, d) {
		s.params = append(s.params, name)
	}
}

func (s *variantSearch) tryRules(c *facts.Call) {
	for _, pair := range c.Sent.Pairs {
		for _, rule := range variantRules {
			if rule.holds(s.route, pair) {
				s.add(pair.Name, rule.Rule, c)
			}
		}
	}
}

// compareRows compares a call's rows with their plainest observations, and notes there those that are new.
func (s *variantSearch) compareRows(c *facts.Call, key string, plainest map[string]facts.Observation) {
	for _, row := range pick.Sample(layout.ObjectsIn(c.Payload), rowsCompared) {
		plain, known := plainest[row.Get(key).Text()]
		if !known {
			plainest[row.Get(key).Text()] = facts.Observation{Call: c, Object: row}
			continue
		}
		if haveSameMembers(row, plain.Object) {
			continue
		}
		causes := pick.Filter(c.Sent.Pairs, func(pair evidence.QueryPair) bool {
			// A parameter with a usual meaning has that meaning, and one that is named for a member is a filter.
			plainValue, _ := plain.Call.Sent.Param(pair.Name)
			return pair.Value != plainValue && words.RoleOf(pair.Name) == model.InertRole && !row.Get(pair.Name).Exists()
		})
		if len(causes) == 1 {
			s.add(causes[0].Name, variantChangesMembers, plain.Call, c)
		}
	}
}

// compareWithPlainCalls looks for a call of one row that has other members than all those with no query have. It is the
// evidence there is when no row was read both ways.
func (s *variantSearch) compareWithPlainCalls(calls []*facts.Call) {
	const fewestPlain = 2 // A threshold of evidence: one row does not show which members all have.
	plain := pick.Filter(calls, func(c *facts.Call) bool { return len(c.Sent.Pairs) == 0 && hasPayload(c) })
	if len(plain) < fewestPlain {
		return
	}
	var members pick.Ballot[string]
	for _, c := range plain {
		for name := range c.Payload.Members() {
			members.Add(name)
		}
	}
	isUsual := func(c *facts.Call) bool {
		for name := range c.Payload.Members() {
			if members.Votes[name] == 0 {
				return false
			}
		}
		return pick.Every(members.Choices, func(name string) bool { return members.Votes[name] < len(plain) || c.Payload.Get(name).Exists() })
	}
	for _, c := range calls {
		if len(c.Sent.Pairs) != 1 || !hasPayload(c) || c.Binding != nil || isUsual(c) {
			continue
		}
		if name := c.Sent.Pairs[0].Name; words.RoleOf(name) == model.InertRole {
			s.add(name, variantChangesMembers, plain[0], c)
		}
	}
}

// haveSameMembers reports whether two objects have the same names, in any order.
func haveSameMembers(a, b jsonview.Value) bool {
	return layout.SameNames(a, b) || a.Len() == b.Len() && layout.SharedNames(a, b) == a.Len()
}

// paramMovingRows returns the query name that just those calls have whose rows are in one place, and the calls that
// were compared. They are nil if there is no such name.
func paramMovingRows(answered []*facts.Call) (name string, compared []*facts.Call) {
	calls := pick.Sample(pick.Filter(answered, func(c *facts.Call) bool { return c.Payload.Exists() }), callsCompared)
	if pick.Every(calls, func(c *facts.Call) bool { return slices.Equal(c.At, calls[0].At) }) {
		return "", nil
	}
	for _, c := range calls {
		for _, pair := range c.Sent.Pairs {
			explains := pick.Every(calls, func(other *facts.Call) bool {
				_, has := other.Sent.Param(pair.Name)
				return has == slices.Equal(other.At, c.At)
			})
			if explains {
				return pair.Name, calls
			}
		}
	}
	return "", nil
}
