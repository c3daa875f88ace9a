package operations

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// An intentRule says whether an operation writes.
type intentRule struct {
	decide.Rule
	writes bool
	holds  func(*operation) bool
}

// intentRules are tried in order. The first that holds decides, so what the calls did comes before what a name suggests.
var intentRules = []intentRule{
	declaredWrite, writeByChange, declaredRead, writeByRemoval, readByRepetition, readByVerb, writeByVerb, readByRows, writeByDefault,
}

func (o *operation) findIntent() {
	for _, rule := range intentRules {
		text := "only reads"
		if rule.writes {
			text = "may write"
		}
		if rule.holds(o) && o.decides("writes", rule.Rule, text) {
			o.writes = rule.writes
			return
		}
	}
}

var declaredWrite = intentRule{
	Rule: decide.Rule{
		Name:    "declared-write",
		Doc:     "an operation writes if its protocol says so",
		Example: "mutation { addBook(title: \"Tides\") { id } }",
	},
	writes: true,
	holds:  func(o *operation) bool { return o.id.Intent.MayWrite() },
}

var declaredRead = intentRule{
	Rule: decide.Rule{
		Name:    "declared-read",
		Doc:     "an operation reads if its protocol says so",
		Example: "GET /models/alias?name=tides",
	},
	holds: func(o *operation) bool { return o.id.Intent == protocol.Read },
}

var writeByChange = intentRule{
	Rule: decide.Rule{
		Name:    "write-by-change",
		Doc:     "an operation writes, whatever it is called, if the row that it named was changed each time with no other cause",
		Example: `getBook {"id": 7} => {"id": 7, "seen": false}, readBook {"id": 7}, and getBook {"id": 7} => {"id": 7, "seen": true}`,
	},
	writes: true,
	holds: func(o *operation) bool {
		key := o.keyOf(o.subject())
		if key == nil {
			return false
		}
		changes := 0
		for _, e := range o.examples() {
			before, after := o.sightingsAround(e, key)
			if before.call == nil || after.call == nil || o.api.hasWriteBetween(before.call, after.call, o) {
				continue
			}
			if !differ(before.row, after.row) {
				return false
			}
			changes++
		}
		return changes > 0
	},
}

var writeByRemoval = intentRule{
	Rule: decide.Rule{
		Name:    "write-by-removal",
		Doc:     "an operation with no known verb removes a row if that is never shown again, and the next call to name it is a read that fails",
		Example: `shred {"id": 7} => {"id": 7, "title": "Tides"}, and then getBook {"id": 7} => null`,
	},
	writes: true,
	holds:  (*operation).leavesRowsGone,
}

// leavesRowsGone reports whether no row that the operation named was shown again, and one was next asked for in vain.
func (o *operation) leavesRowsGone() bool {
	key := o.keyOf(o.subject())
	if key == nil || o.title.verb != protocol.NoVerb || len(o.successes) == 0 {
		return false
	}
	missed := false
	for _, e := range o.examples() {
		sent := keysIn(key.at.In(e.named))[0]
		if _, after := o.sightingsAround(e, key); after.call != nil {
			return false
		}
		later := o.api.calls[e.time+1:]
		next := pick.First(pick.AtMost(later, callsSearched), func(c *call) bool { return c.sends(sent) })
		if next == nil || next.operation == o {
			continue
		}
		isLookup := next.operation.shows == key.kind && next.arguments[0].Len() == 1
		missed = missed || isLookup && !next.succeeded()
	}
	return missed
}

// sightingsAround returns the last time before a call that another operation showed the row which it names, and the
// first time after it. Each is zero if there is none.
func (o *operation) sightingsAround(e example, key *keyArgument) (before, after sighting) {
	for _, seen := range key.kind.sightings[keysIn(key.at.In(e.named))[0]] {
		if seen.call.operation == o || seen.call.carrier.Capture != e.carrier.Capture {
			continue
		}
		if seen.call.time > e.time {
			return before, seen
		}
		before = seen
	}
	return before, sighting{}
}

// hasWriteBetween reports whether some call after from, up to and including to, may write. It skips the calls of except.
func (a *api) hasWriteBetween(from, to *call, except *operation) bool {
	return pick.Some(a.calls[from.time+1:to.time+1], func(c *call) bool {
		o := c.operation
		return o != except && !o.title.reads() && o.id.Intent != protocol.Read
	})
}

// differ reports whether two rows differ in a scalar that both have. A number may be a gauge that moves by itself.
func differ(a, b model.Value) bool {
	for name, v := range a.Members() {
		other := b.Get(name)
		if v.IsScalar() && other.IsScalar() && v.Kind() != jsonview.Number && !model.EqualButTimes(v, other) {
			return true
		}
	}
	return false
}

var readByRepetition = intentRule{
	Rule: decide.Rule{
		Name:    "read-by-repetition",
		Doc:     "an operation reads, whatever it is called, if it lists rows without naming one, and only as they were shown before",
		Example: `listBooks => [{"id": 7, "title": "Tides"}], and then openBooks => [{"id": 7, "title": "Tides"}]`,
	},
	holds: func(o *operation) bool {
		if !o.lists || o.shows.key == "" || o.keyOf(o.shows) != nil {
			return false
		}
		return pick.Every(o.successes, func(c *call) bool {
			return pick.Every(c.rows, func(row model.Value) bool {
				return pick.Some(o.shows.sightings[row.Get(o.shows.key).Text()], func(seen sighting) bool {
					return seen.call.time < c.time && !differ(seen.row, row)
				})
			})
		})
	},
}

var readByVerb = intentRule{
	Rule: decide.Rule{
		Name:    "read-by-verb",
		Doc:     "an operation that was not seen to change anything reads if its verb is one for reading",
		Example: "listBooks",
	},
	holds: func(o *operation) bool { return o.title.reads() },
}

var writeByVerb = intentRule{
	Rule: decide.Rule{
		Name:    "write-by-verb",
		Doc:     "an operation with any other verb may write",
		Example: "createAccount",
	},
	writes: true,
	holds:  func(o *operation) bool { return o.title.verb != protocol.NoVerb },
}

var readByRows = intentRule{
	Rule: decide.Rule{
		Name:    "read-by-rows",
		Doc:     "an operation with no verb reads if it lists rows, or shows one and is sent nothing but keys and the members to show",
		Example: `book {"id": 7} => {"id": 7, "title": "Tides"}`,
	},
	holds: func(o *operation) bool {
		if o.shows == nil {
			return false
		}
		return o.lists || pick.Every(o.examples(), func(e example) bool {
			others := 0
			for _, v := range e.named.Members() {
				if v.Kind() != jsonview.Array || len(e.rows) == 0 || !isCutTo(e.rows[0], v) {
					others++
				}
			}
			return others <= len(o.keys)
		})
	},
}

var writeByDefault = intentRule{
	Rule: decide.Rule{
		Name:    "write-by-default",
		Doc:     "an operation of which nothing else is known may write",
		Example: `frobnicate {"level": 3} => true`,
	},
	writes: true,
	holds:  func(*operation) bool { return true },
}
