package failures

import (
	"cmp"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// maxWrites is how many of a table's writes are searched for members and their values. It is a cap on work.
const maxWrites = 32

// sentNames returns the members that writes to a table sent, in order of first use.
func sentNames(t *facts.Table) []string {
	const maxNames = 64 // A cap on work.
	var names pick.Ballot[string]
	for _, w := range pick.Sample(t.Mutations, maxWrites) {
		for name := range w.Sent.Members() {
			names.Add(name)
		}
	}
	return pick.AtMost(names.Choices, maxNames)
}

// knownValues returns some values, none blank, that were stored or sent at a path. Those sent come first.
func knownValues(t *facts.Table, at model.Path) (known []jsonview.Value) {
	for _, w := range pick.Sample(t.Mutations, maxWrites) {
		known = append(known, at.In(w.Sent))
	}
	known = append(known, t.Values(at)...)
	return pick.Filter(known, func(v jsonview.Value) bool { return !model.IsBlank(v) })
}

// alwaysSent reports whether the creates sent a member with a value, and no row was seen without one.
func alwaysSent(t *facts.Table, member string) bool {
	const maxSearched = 64 // A cap on work: this only suggests a guard, which the successes then test.
	made := pick.Filter(pick.Sample(t.Mutations, maxSearched), func(w *facts.Mutation) bool {
		return w.Effect == facts.Created && w.Sent.Exists()
	})
	if len(made) == 0 || pick.Some(t.Values(model.Path{member}), model.IsBlank) {
		return false
	}
	return pick.Every(made, func(w *facts.Mutation) bool { return !model.IsBlank(w.Sent.Get(member)) })
}

// allDiffer reports whether no two rows of one parent were seen with one value in a column.
func allDiffer(t *facts.Table, column string) bool {
	type valueUnder struct{ value, parent string }
	holders := map[valueUnder]*facts.Entity{}
	within := owner(t)
	for _, v := range t.Sampled {
		held := valueUnder{value: v.Row.Get(column).Text()}
		if held.value == "" {
			continue // Any number of rows may have no value.
		}
		if within != nil {
			held.parent = v.Row.At(within.From).Text()
		}
		if other := holders[held]; other != nil && other != v.Entity && other.Capture == v.Entity.Capture {
			return false
		}
		holders[held] = v.Entity
	}
	return t.Column(column) != nil
}

// owner returns the relation that ties a table's rows to a parent in the path, or nil.
func owner(t *facts.Table) *model.Relation {
	return pick.First(t.Parents, func(p *model.Relation) bool { return t.Linked[p.From[0]] })
}

// referenceFor returns the relation that a sent member such as "author" or "author_id" gives the key of, or nil.
func referenceFor(t *facts.Table, member string) *model.Relation {
	return cmp.Or(t.Reference(member), t.Reference(words.Stem(member)))
}
