package failures

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var (
	// neededWords name what few applications make an entity without, and uniqueWords what may tell two apart.
	neededWords = words.Of("name title subject username login sku code identifier key")
	uniqueWords = words.Of("name slug username login email mail sku code identifier key handle alias isbn")
)

// A writtenMember is a member that a route stores, and that may have guards like those of others.
type writtenMember struct {
	route *facts.Route
	table *facts.Table
	name  string
	at    model.Path
	// observed holds the errors that its guards may be modelled on, the nearest first.
	observed []*observedError
	// alwaysSent says that every create gave it a value.
	alwaysSent bool
	// needed says that, besides, its name or a recorded error suggests that a create must.
	needed bool
}

// A memberAssumption returns the guard that a member is likely to have, or nil.
type memberAssumption = rule[writtenMember, *assumption]

func newWrittenMember(r *facts.Route, name string, observed []*observedError) writtenMember {
	t := r.Write.Table
	seenNeeded := pick.Some(observed, func(o *observedError) bool {
		lacksValue := o.cause.kind == absent || o.cause.kind == empty
		return lacksValue && o.cause.member == name && o.Call.Route.Handler.Table == t.Table
	})
	always := alwaysSent(t, name)
	return writtenMember{
		route: r, table: t, name: name, at: model.Path{name},
		observed:   pick.Preferring(observed, func(o *observedError) bool { return o.cause.member == name }),
		alwaysSent: always,
		needed:     always && (neededWords.Has(name) || seenNeeded),
	}
}

// nearest returns the nearest error of a write, or nil. It tries the kinds in order.
func (m writtenMember) nearest(kinds ...errorKind) *observedError {
	for _, kind := range kinds {
		for _, o := range m.observed {
			if o.cause.kind == kind && o.Call.Route.Write != nil {
				return o
			}
		}
	}
	return nil
}

func (g *guardFinder) assumeForMember(m writtenMember) {
	for _, assumed := range memberAssumptions {
		if a := assumed.apply(m); a != nil {
			g.assume(m.route, assumed.Rule, *a)
		}
	}
}

var assumeRequired = memberAssumption{
	Rule: decide.Rule{
		Name:    "assume-required",
		Doc:     "a create needs a name or a title that it was always sent, as another member was seen to be needed",
		Example: `POST /books {} => 422 "title is required", so POST /authors {} => 422 "name is required"`,
	},
	apply: func(m writtenMember) *assumption {
		like := m.nearest(absent, empty)
		if like == nil || !creates(m.route) {
			return nil
		}
		if m.needed {
			return &assumption{like: like, cause: absentCause(m.at, true)}
		}
		if like.several && m.alwaysSent {
			// That is too little to fail a call by, but an error that lists every fault is likely to list this one.
			return &assumption{like: like, cause: absentCause(m.at, true), secondary: true}
		}
		return nil
	},
}

var assumeNotEmpty = memberAssumption{
	Rule: decide.Rule{
		Name:    "assume-not-empty",
		Doc:     "a member that is needed may not be empty either",
		Example: `POST /books {} => 422 "title is required", so POST /books {"title": ""} => 422`,
	},
	apply: func(m writtenMember) *assumption {
		like := m.nearest(empty, absent)
		if like == nil || !m.needed {
			return nil
		}
		return &assumption{like: like, cause: emptyCause(m.at)}
	},
}

var assumeUnique = memberAssumption{
	Rule: decide.Rule{
		Name:    "assume-unique",
		Doc:     "a key or a name that no two rows share must be unique, as another member was seen to be",
		Example: `POST /users {"email": "a@example.com"} => 409, so a "login" that is taken => 409`,
	},
	apply: func(m writtenMember) *assumption {
		like := m.nearest(taken)
		if like == nil {
			return nil
		}
		identifies := uniqueWords.Has(m.name) || m.name == like.cause.member || m.name == m.table.Key
		if !identifies || !allDiffer(m.table, m.name) {
			return nil
		}
		seenInTable := like.cause.member == m.name && like.Call.Route.Handler.Table == m.table.Table
		if words.Titles.Has(m.name) && !seenInTable && (words.People.Inside(m.table.Name) || m.hasOtherUnique()) {
			return nil // Two people or products may well have one name.
		}
		return &assumption{like: like, cause: takenCause(m.table, m.at)}
	},
}

// hasOtherUnique reports whether an error shows that another member tells the table's rows apart, such as a code.
func (m writtenMember) hasOtherUnique() bool {
	return pick.Some(m.observed, func(o *observedError) bool {
		return o.cause.kind == taken && o.cause.member != m.name && o.Call.Route.Handler.Table == m.table.Table
	})
}

var assumeKnownReference = memberAssumption{
	Rule: decide.Rule{
		Name:    "assume-known-reference",
		Doc:     "every reference must name a row, as one was seen to",
		Example: `POST /books {"author_id": 99} => 422, so POST /books {"shelf_id": 99} => 422`,
	},
	apply: func(m writtenMember) *assumption {
		like := m.nearest(unknown)
		relation := referenceFor(m.table, m.name)
		if like == nil || relation == nil {
			return nil
		}
		return &assumption{like: like, cause: unknownCause(relation, m.at)}
	},
}

var assumeTyped = memberAssumption{
	Rule: decide.Rule{
		Name:    "assume-typed",
		Doc:     "a member must keep its type, if another of that type was seen to",
		Example: `POST /books {"pages": "many"} => 422, so POST /books {"year": "many"} => 422`,
	},
	apply: func(m writtenMember) *assumption {
		like := m.nearest(mistyped)
		if like == nil || like.cause.wanted == jsonview.Object {
			return nil
		}
		known := knownValues(m.table, m.at)
		if len(known) == 0 || known[0].Kind() != like.cause.wanted {
			return nil // The error would name the wrong type.
		}
		return &assumption{like: like, cause: mistypedCause(m.at, like.cause.wanted)}
	},
}
