package failures

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A sentMember is one member of a failed write's body.
type sentMember struct {
	table *facts.Table
	at    model.Path
	name  string
	value jsonview.Value
	// known holds some values that the member was seen to have.
	known []jsonview.Value
	// text is the error's, in lower case.
	text string
}

// membersOf returns what a failed write sent, with the members of its members.
func membersOf(f failure) (all []sentMember) {
	const maxDepth = 3 // A cap on work.
	t := f.route.Write.Table
	layout.Leaves(f.env.Sent, nil, maxDepth, true, func(at model.Path, v jsonview.Value) {
		all = append(all, sentMember{table: t, at: at, name: nameAt(at), value: v, known: knownValues(t, at), text: f.text})
	})
	return all
}

// isKnownColumn reports whether the member is a scalar for a column whose values have been seen.
func (m sentMember) isKnownColumn() bool {
	return len(m.known) > 0 && len(m.at) == 1 && m.table.Column(m.name) != nil && m.value.IsScalar()
}

// isKnownText reports whether the member is a string, and there are others to compare it with.
func (m sentMember) isKnownText() bool { return len(m.known) > 0 && m.value.Kind() == jsonview.String }

func sentAt(at model.Path) model.Field { return model.Field{Source: model.FromSent, Path: at} }

func oldAt(at model.Path) model.Field { return model.Field{Source: model.FromOld, Path: at} }

// nameAt returns the name that a member goes by.
func nameAt(at model.Path) string { return (&solve.Problem{At: at}).Name() }

var emptyMember = memberRule{
	Rule: decide.Rule{
		Name:    "empty-member",
		Doc:     "a write fails when a member is null or empty",
		Example: `POST /books {"title": ""} => 422`,
	},
	apply: func(m sentMember) []candidateCause { return one(emptyCause(m.at)) },
}

func emptyCause(at model.Path) candidateCause {
	return valueCause(empty, nameAt(at), model.Empty(sentAt(at)))
}

var mistypedMember = memberRule{
	Rule: decide.Rule{
		Name:    "mistyped-member",
		Doc:     "a write fails when a member has another type than its known values",
		Example: `POST /books {"pages": "many"} => 422`,
	},
	apply: func(m sentMember) []candidateCause {
		if len(m.known) == 0 {
			return nil
		}
		return one(mistypedCause(m.at, m.known[0].Kind()))
	},
}

func mistypedCause(at model.Path, wanted jsonview.Kind) candidateCause {
	cause := valueCause(mistyped, nameAt(at), model.NotOfKind(sentAt(at), wanted))
	cause.wanted = wanted
	return cause
}

var unknownReference = memberRule{
	Rule: decide.Rule{
		Name:    "unknown-reference",
		Doc:     "a write fails when a reference names no row",
		Example: `POST /books {"author_id": 99} => 422, when there is no author 99`,
	},
	apply: func(m sentMember) []candidateCause {
		relation := referenceFor(m.table, m.name)
		if len(m.known) == 0 || len(m.at) != 1 || relation == nil {
			return nil
		}
		return one(unknownCause(relation, m.at))
	},
}

func unknownCause(r *model.Relation, at model.Path) candidateCause {
	sent := sentAt(at)
	namesNone := model.UnknownKey{Table: r.Parent, By: r.To, Value: sent}
	return candidateCause{Condition: namesNone, kind: unknown, member: nameAt(at), quotes: []model.Expr{sent}}
}

var takenValue = memberRule{
	Rule: decide.Rule{
		Name:    "taken-value",
		Doc:     "a write fails when another row has its key, or a text that no two rows share",
		Example: `POST /users {"email": "a@example.com"} => 409, when a user has that email`,
	},
	apply: func(m sentMember) []candidateCause {
		if !m.isKnownColumn() {
			return nil
		}
		if m.value.Kind() != jsonview.String && m.name != m.table.Key {
			return nil // Numbers and flags differ by chance.
		}
		errorSaysSo := taken.cuedBy(m.text) && mentions(m.text, m.name)
		if !errorSaysSo && !allDiffer(m.table, m.name) {
			return nil
		}
		return one(takenCause(m.table, m.at))
	},
}

func takenCause(t *facts.Table, at model.Path) candidateCause {
	holder := model.OtherRow{Table: t.Table, Path: at, Value: sentAt(at), Within: owner(t)}
	return candidateCause{Condition: model.Taken(holder), kind: taken, member: nameAt(at), quotes: []model.Expr{holder.Value, holder}}
}

var alteredMember = memberRule{
	Rule: decide.Rule{
		Name:    "altered-member",
		Doc:     "an update fails when it changes a column that the error says may not change",
		Example: `PATCH /books/1 {"isbn": "another"} => 422 "isbn is immutable"`,
	},
	apply: func(m sentMember) []candidateCause {
		if !m.isKnownColumn() || !mentions(m.text, m.name) || !altered.cuedBy(m.text) {
			return nil
		}
		sent, held := sentAt(m.at), oldAt(m.at)
		changes := model.Both{model.RowExists, model.Given(sent), model.Differ{A: sent, B: held}}
		return one(candidateCause{Condition: changes, kind: altered, member: m.name, quotes: []model.Expr{sent, held}})
	},
}

var unwantedMember = memberRule{
	Rule: decide.Rule{
		Name:    "unwanted-member",
		Doc:     "a write fails when it sends a member that no row and no other write has",
		Example: `POST /books {"colour": "red"} => 400 "unknown field colour"`,
	},
	apply: func(m sentMember) []candidateCause {
		if len(m.known) > 0 {
			return nil
		}
		return one(valueCause(unwanted, m.name, model.Given(sentAt(m.at))))
	},
}

var absentMember = callRule{
	Rule: decide.Rule{
		Name:    "absent-member",
		Doc:     "a write fails when it leaves out a member that the route's first success sent",
		Example: `POST /books {"pages": 90} => 422 "title is required"`,
	},
	apply: func(f failure) (all []candidateCause) {
		const maxDepth = 2 // A cap on work.
		r := f.route
		written := r.Successes[0].Mutations
		if len(written) == 0 {
			return nil
		}
		onCreate := creates(r) && f.env.Old == nil
		layout.Leaves(written[0].Sent, nil, maxDepth, false, func(at model.Path, _ jsonview.Value) {
			// Where the object round a member is absent too, that is the fault. A body is no such object.
			inBody := len(at) == 1 && len(r.Write.At) == 0
			if inBody || at[:len(at)-1].In(f.env.Sent).Exists() {
				all = append(all, absentCause(at, onCreate))
			}
		})
		return all
	},
}

// absentCause returns the cause that a member is left out: of a new row only, or of any.
func absentCause(at model.Path, onCreate bool) candidateCause {
	cause := candidateCause{Condition: model.Absent(sentAt(at)), kind: absent, member: nameAt(at)}
	if onCreate {
		cause.Condition = model.Both{model.RowIsNew, cause.Condition}
	}
	return cause
}
