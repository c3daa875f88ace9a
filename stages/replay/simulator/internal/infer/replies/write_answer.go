package replies

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A writeAnswer is the reply to some writes, while it is being learned.
type writeAnswer struct {
	*draft
	route *facts.Route
	calls []*facts.Call
	// many says that it is about any number of rows.
	many bool
	// shown is the first call whose answer has them whole, or nil. Other calls may answer without them.
	shown *facts.Call
}

// An answerRule recognises one way in which an answer tells of the rows that were written.
type answerRule struct {
	decide.Rule
	// text is the decision, in words.
	text    string
	applies func(*writeAnswer) bool
	apply   func(*writeAnswer)
}

// answerRules is tried in order, and the first that applies is taken.
var answerRules = []answerRule{answerRowsRule, receiptsRule, oneReceiptRule, bareKeyRule, wrappedKeyRule}

// findRows decides how the reply of a name tells of its rows, if it does.
func (a *writeAnswer) findRows(name string) {
	for _, rule := range answerRules {
		if !rule.applies(a) {
			continue
		}
		if decide.Structure(a.app, decide.Decision{
			About: decide.Route(a.route), Question: a.question(name, "rows"), By: rule.Rule,
			Text: rule.text, Support: []*facts.Call{a.from},
		}) {
			rule.apply(a)
			return
		}
	}
}

var answerRowsRule = answerRule{
	Rule: decide.Rule{
		Name:    "answer-rows",
		Doc:     "a write whose answer has the members of its rows shows them as they are afterwards",
		Example: `POST /notes {"title":"Tides"} answers {"id":7,"title":"Tides"}`,
	},
	text:    "answers with the rows that it wrote",
	applies: func(a *writeAnswer) bool { return a.shown != nil && a.route.Table != nil },
	apply: func(a *writeAnswer) {
		a.reply.View = viewOf(a.route, a.shown)
		a.reply.Entities = a.shown.At.Pointer()
	},
}

var receiptsRule = answerRule{
	Rule: decide.Rule{
		Name:    "answer-receipts",
		Doc:     "a write of many rows whose answer has as many objects gives a receipt for each",
		Example: `POST /notes [{"title":"Tides"},{"title":"Winds"}] answers [{"id":7,"ok":true},{"id":8,"ok":true}]`,
	},
	text: "answers with a receipt for each row",
	applies: func(a *writeAnswer) bool {
		return a.many && a.from.Payload.Kind() == jsonview.Array && hasReceiptForEach(a.from)
	},
	apply: func(a *writeAnswer) {
		a.body = solveReceipts(a.app, a.calls)
		a.reply.Entities = a.from.At.Pointer()
	},
}

func hasReceiptForEach(c *facts.Call) bool { return len(c.Mutations) == len(c.Shown) }

// solveReceipts solves one receipt from its row, and then the envelope round them.
func solveReceipts(app *facts.App, calls []*facts.Call) part {
	var mutations []*facts.Mutation
	var receipts []jsonview.Value
	for _, c := range pick.Filter(calls, hasReceiptForEach) {
		for i, m := range c.Mutations {
			if m.After.ShownAt != nil {
				mutations = append(mutations, m)
				receipts = append(receipts, c.Shown[i].Object)
			}
		}
	}
	if len(mutations) == 0 {
		return part{} // No row was read afterwards, so none is known.
	}
	examples := solve.WriteExamples(app, mutations)
	rows := solve.NewScope(examples, func(s *solve.Scope, env *model.Env) { s.AddRow(model.FromRow, env.Row) })
	receipt := solve.Ask(app, rows, nil, func(i int) (jsonview.Value, bool) { return receipts[i], true }).Solve()
	whole := solve.Example{Env: examples[0].Env, Call: calls[0], Payload: calls[0].Payload, Rows: model.EachRow{Make: receipt.Expr}}
	return solveBody(app, &solve.Scope{Examples: []solve.Example{whole}, Fresh: true})
}

var oneReceiptRule = answerRule{
	Rule: decide.Rule{
		Name:    "answer-receipt",
		Doc:     "a write whose answer has one object with a key names a row there, though it does not show what it wrote",
		Example: `POST /notes {"title":"Tides"} answers {"id":7,"ok":true}`,
	},
	text:    "answers with an object that names a row",
	applies: func(a *writeAnswer) bool { return len(a.from.Shown) == 1 },
	apply:   func(a *writeAnswer) { a.reply.Entities = a.from.At.Pointer() },
}

var bareKeyRule = answerRule{
	Rule: decide.Rule{
		Name:    "answer-bare-key",
		Doc:     "a write whose whole answer is the key of its row always answers with that key",
		Example: `POST /notes {"title":"Tides"} answers 7`,
	},
	text: "answers with nothing but the row's key",
	applies: func(a *writeAnswer) bool {
		answer := a.from.Response.JSON
		return len(a.from.Mutations) == 1 && answer.IsScalar() && answer.Text() == a.from.Mutations[0].Entity.Key
	},
	apply: func(a *writeAnswer) {
		a.reply.BareID = true
		// One short key looks like a constant to the solver.
		t := a.route.Write.Table
		if a.body.Expr == nil && a.from.Response.JSON.Kind() == t.KindOf(t.Key) {
			a.reply.Body = keyOf(t)
		}
	},
}

var wrappedKeyRule = answerRule{
	Rule: decide.Rule{
		Name:    "answer-wrapped-key",
		Doc:     "a create whose answer has the new key under some other name gives the id of its row there",
		Example: `POST /notes {"title":"Tides"} answers {"result":7}`,
	},
	text: "answers with the new row's key",
	applies: func(a *writeAnswer) bool {
		return !a.many && madeRow(a.from) && a.placeOfKey(a.body.Expr, nil) != nil
	},
	apply: func(a *writeAnswer) {
		a.reply.BareID = true
		a.reply.Entities = a.placeOfKey(a.body.Expr, nil).Pointer()
	},
}

func madeRow(c *facts.Call) bool {
	return pick.Some(c.Mutations, func(m *facts.Mutation) bool { return m.Effect == facts.Created })
}

// placeOfKey returns the first member of a body that is the row's key, or nil.
func (a *writeAnswer) placeOfKey(body model.Expr, at model.Path) model.Path {
	object, _ := body.(model.Object)
	for _, member := range object {
		if member.Value.String() == keyOf(a.route.Write.Table).String() {
			return at.Then(member.Name)
		}
		if inner := a.placeOfKey(member.Value, at.Then(member.Name)); inner != nil {
			return inner
		}
	}
	return nil
}
