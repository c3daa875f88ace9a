package failures

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A parameter is one pair of a failed call's query.
type parameter struct {
	route       *facts.Route
	name, value string
	role        model.Role
	// known holds some values that the name succeeded with, and numeric says that there are some, and all are numbers.
	known   []jsonview.Value
	numeric bool
	// text is the error's, in lower case.
	text string
}

func newParameter(r *facts.Route, name, value, text string) parameter {
	known := queryValues(r, name)
	isNumber := func(v jsonview.Value) bool { return model.Cast(v, jsonview.Number).Kind() == jsonview.Number }
	return parameter{
		route: r, name: name, value: value, role: words.RoleOf(name), text: text,
		known: known, numeric: len(known) > 0 && pick.Every(known, isNumber),
	}
}

// queryValues returns some values that a query name succeeded with.
func queryValues(r *facts.Route, name string) (values []jsonview.Value) {
	const maxCalls = 64 // A cap on work.
	for _, c := range pick.Sample(r.Successes, maxCalls) {
		if given, _ := c.Sent.Param(name); given != "" {
			values = append(values, model.Str(given))
		}
	}
	return values
}

// sortsBy reports whether a query name such as "order" was ever given a field, rather than a direction.
func sortsBy(r *facts.Route, name string) bool {
	if r.Table == nil {
		return false
	}
	return pick.Some(queryValues(r, name), func(v jsonview.Value) bool {
		return model.ParseOrder(r.Table.Table, v.Text(), false) != nil
	})
}

var parameterOutOfRange = parameterRule{
	Rule: decide.Rule{
		Name:    "parameter-out-of-range",
		Doc:     "a call fails when a number in its query is past zero, or past a bound that the error names",
		Example: `GET /books?limit=500 => 400 "limit must be at most 100"`,
	},
	apply: func(p parameter) []candidateCause {
		if p.role == model.PageRole && p.value != "0" && !strings.HasPrefix(p.value, "-") {
			return nil // The last page moves with the rows, so it is no fixed bound.
		}
		return rangeCauses(model.Query(p.name), p.name, p.value, p.text)
	},
}

var mistypedParameter = parameterRule{
	Rule: decide.Rule{
		Name:    "mistyped-parameter",
		Doc:     "a call fails when a query name that always had numbers is given something else",
		Example: `GET /books?limit=many => 400`,
	},
	apply: func(p parameter) []candidateCause {
		if !p.numeric {
			return nil
		}
		return one(valueCause(mistyped, p.name, model.NotANumber(model.Query(p.name))))
	},
}

var unlistedParameter = parameterRule{
	Rule: decide.Rule{
		Name:    "unlisted-parameter",
		Doc:     "a call fails when a value in its query is none of the choices that the error lists",
		Example: `GET /books?format=scroll => 400 "must be one of paper, audio or ebook"`,
	},
	apply: func(p parameter) []candidateCause {
		if p.numeric {
			return nil
		}
		return listedCauses(model.Query(p.name), p.name, listedChoices(p.known, p.text, p.value))
	},
}

var unknownSortField = parameterRule{
	Rule: decide.Rule{
		Name:    "unknown-sort-field",
		Doc:     "a list fails when it is asked to sort by a field that the rows lack",
		Example: `GET /books?sort=colour => 400`,
	},
	apply: func(p parameter) []candidateCause {
		if p.numeric || p.route.Table == nil {
			return nil
		}
		namesField := p.role == model.SortRole || (p.role == model.DirectionRole && sortsBy(p.route, p.name))
		if !namesField {
			return nil
		}
		return one(valueCause(unknown, p.name, model.NoSortField(model.Query(p.name), p.route.Table.Table)))
	},
}

var directions = words.Of("asc desc ascending descending")

var unknownDirection = parameterRule{
	Rule: decide.Rule{
		Name:    "unknown-direction",
		Doc:     "a list fails when its direction is neither ascending nor descending",
		Example: `GET /books?order=sideways => 400`,
	},
	apply: func(p parameter) []candidateCause {
		if p.numeric || p.role != model.DirectionRole || sortsBy(p.route, p.name) {
			return nil
		}
		return one(valueCause(unlisted, p.name, model.NoneOf(model.Query(p.name), directions)))
	},
}

var unwantedParameter = parameterRule{
	Rule: decide.Rule{
		Name:    "unwanted-parameter",
		Doc:     "a call fails when its query has a name with no usual meaning",
		Example: `GET /books?colour=red => 400 "unknown parameter colour"`,
	},
	apply: func(p parameter) []candidateCause {
		if p.numeric || p.role != model.InertRole {
			return nil
		}
		return one(valueCause(unwanted, p.name, model.Given(model.Query(p.name))))
	},
}

var absentParameter = callRule{
	Rule: decide.Rule{
		Name:    "absent-parameter",
		Doc:     "a call fails when it leaves out a query name that the route's first success had",
		Example: `GET /books?q=emma => 200, but GET /books => 400 "q is required"`,
	},
	apply: func(f failure) (all []candidateCause) {
		if len(f.route.Successes) == 0 {
			return nil
		}
		for _, pair := range f.route.Successes[0].Sent.Pairs {
			all = append(all, valueCause(absent, pair.Name, model.Blank(model.Query(pair.Name))))
		}
		return all
	},
}
