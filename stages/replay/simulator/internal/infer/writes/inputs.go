package writes

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var mostlyStoredRule = decide.Rule{
	Name:    "mostly-stored",
	Doc:     "a member that most writes stored as sent is stored as sent, since dropping it would be further from the capture",
	Example: `"title":"Tides" and "title":"Winds" are stored as sent, and "title":"Rain" as "Hail"`,
}

// Caps on the work of learning inputs: the members that are looked for in columns of other names, the writes of each
// member, and the depth inside one.
const (
	mostUnnamed     = 256
	writesPerMember = 16
	deepestSent     = 2
)

// Thresholds of evidence.
const (
	// fewestForOtherName is how many common values must match for a member to set a column of another name.
	fewestForOtherName = 3
	// fewestSortedArrays is how many different arrays must be sorted for that to be the application's doing.
	fewestSortedArrays = 10
)

// learnInputs finds, for each member that was sent, the columns that it set and how.
func learnInputs(app *facts.App, t *facts.Table) {
	var members pick.Ballot[string]
	sending := map[string][]*facts.Mutation{}
	for _, w := range t.Mutations {
		for name := range w.Sent.Members() {
			if isOperation(w) && !t.Shows(name) {
				continue // It is an argument of that one operation, whose own plan says what it does.
			}
			members.Add(name)
			if len(sending[name]) < writesPerMember {
				sending[name] = append(sending[name], w)
			}
		}
	}
	byStem := columnsByStem(t)
	unsent := pick.Filter(t.Columns, func(c *model.Column) bool { return isPlainColumn(c.Name) && members.Votes[c.Name] == 0 })
	ignoresSome, unnamed := false, 0
	for _, member := range members.Choices {
		if _, picksRows := t.Inputs[member]; picksRows {
			continue // It is a list of keys, and sets nothing.
		}
		columns := columnsNamed(byStem, member)
		named := len(columns) > 0
		if !named {
			columns = unsent
			unnamed++
		}
		if !named && unnamed > mostUnnamed {
			continue // It stays out of the inputs, so nothing claims that it is ignored.
		}
		in := newInput(app, t, member, sending[member])
		in.named = named
		in.learn(columns)
		if !in.named && t.Inputs[member] == nil && !strings.HasPrefix(member, "_") {
			ignoresSome = true
		}
	}
	t.Open = !ignoresSome && storesOnlyWhatIsSent(t)
	for _, s := range t.Sources {
		if s.View != nil && s.View == t.Main {
			s.View.Open = t.Open
		}
	}
}

// isOperation reports whether a write is an action that restates a named operation, such as set-tag.
func isOperation(w *facts.Mutation) bool {
	target := w.Call.Route.Write
	return w.Call.Binding != nil && target != nil && target.Action
}

// An input is one member that writes sent.
type input struct {
	app       *facts.App
	table     *facts.Table
	member    string
	mutations []*facts.Mutation
	scope     *solve.Scope
	// named says that some column has the member's name.
	named bool
}

func newInput(app *facts.App, t *facts.Table, member string, mutations []*facts.Mutation) *input {
	if member == t.Key || words.IDs.Has(member) {
		// An id that an update repeats only says which row is meant.
		mutations = pick.Filter(mutations, func(w *facts.Mutation) bool {
			return w.Effect == facts.Created || w.Before.Row.Get(member).Raw() != w.After.Row.Get(member).Raw()
		})
	}
	scope := solve.NewScope(solve.WriteExamples(app, mutations), func(s *solve.Scope, env *model.Env) {
		add := func(at model.Path, _ jsonview.Value) {
			s.Add(solve.Operand{Expr: model.Field{Source: model.FromSent, Path: at}, Name: at[len(at)-1], FromRequest: true})
		}
		at := model.Path{member}
		add(at, jsonview.Value{})
		layout.Leaves(at.In(env.Sent), at, deepestSent, false, add)
	})
	scope.Table = t
	return &input{app: app, table: t, member: member, mutations: mutations, scope: scope}
}

// learn tries some columns: those of the member's name or, if there are none, all that no other member is named for.
func (in *input) learn(columns []*model.Column) {
	t := in.table
	t.Inputs[in.member] = nil
	for _, column := range columns {
		if x := in.valueFor(column); x != nil {
			t.Inputs[in.member] = append(t.Inputs[in.member], model.Set{Column: column.Name, Value: x})
		}
	}
}

// columnsByStem returns the columns that a member may be named for, by the stems of their names.
func columnsByStem(t *facts.Table) map[string][]*model.Column {
	byStem := map[string][]*model.Column{}
	for _, c := range t.Columns {
		if c.Name == words.Label(c.Name) || c.Embeds != nil {
			stem := words.Stem(c.Name)
			byStem[stem] = append(byStem[stem], c)
		}
	}
	return byStem
}

// columnsNamed returns the columns that a member's name suggests: "author_id" may set both author_id and author.
func columnsNamed(byStem map[string][]*model.Column, member string) []*model.Column {
	columns := byStem[words.Stem(member)]
	exact := pick.First(columns, func(c *model.Column) bool { return c.Name == member })
	if exact != nil && !pick.Some(columns, func(c *model.Column) bool { return c.Embeds != nil }) {
		return []*model.Column{exact}
	}
	return columns
}

// valueFor returns what sending the member sets a column to, or nil if it does not set it.
func (in *input) valueFor(column *model.Column) model.Expr {
	t, name := in.table, column.Name
	problem := in.ask(column)
	if len(problem.Cases) == 0 {
		if in.named && len(in.mutations) > 0 && name != t.Key {
			return asSent(t, in.member, column) // No read showed it, so the name is all there is to go by.
		}
		return nil
	}
	in.scope.Column = name
	if !in.named && !in.couldBeRecognised(problem) {
		return nil
	}
	problem.Branched = !in.named // With no name to go by, a condition would fit too much.
	if in.named && isGroup(problem, in.member) {
		return learnGroup(in.app, t, in.member, name, in.mutations)
	}
	found := problem.SolveColumn()
	readsSent := solve.UsesSource(found.Expr, model.FromSent)
	if !in.named && (!readsSent || !found.Exact) {
		return nil
	}
	if !readsSent {
		return in.fallBack(column, problem, found)
	}
	found.Expr = normalised(t, column, found.Expr)
	if !decide.Accept(in.app, decide.Decision{
		About: decide.Table(t), Question: in.question(name), By: found.By, Hypothesis: found.Hypothesis,
		Text: "a write sets " + name + " to " + found.String(), Support: problem.Support(),
		Settle: "send another " + in.member + ", then read the entity",
	}) {
		return nil
	}
	if name == t.Key && len(having(facts.Updated, in.mutations)) > 0 {
		t.Renames = true
	}
	return found.Expr
}

func (in *input) question(column string) string { return "input/" + in.member + "/" + column }

// ask returns the problem of a column's value after each write. A blank that clears something says nothing of how
// values are stored, and is left out.
func (in *input) ask(column *model.Column) *solve.Problem {
	return solve.Ask(in.app, in.scope, model.Path{column.Name}, func(i int) (jsonview.Value, bool) {
		w := in.mutations[i]
		stored := w.After.Row.Get(column.Name)
		isPlainCopy := in.named && column.Embeds == nil && stored.IsScalar()
		clears := model.IsBlank(w.Sent.Get(in.member)) && !isPlainCopy
		return stored, w.After.Sure(column.Name) && !clears
	})
}

// couldBeRecognised reports whether the values are enough to find a member in a column of another name.
func (in *input) couldBeRecognised(problem *solve.Problem) bool {
	isDistinctive := func(i int) bool { return layout.IsDistinctive(in.mutations[i].Sent.Get(in.member)) }
	return pick.Some(problem.Cases, isDistinctive) || len(problem.Support()) >= fewestForOtherName
}

// fallBack stores a member as sent although no rule gives the column of its name from it, or returns nil.
func (in *input) fallBack(column *model.Column, problem *solve.Problem, found solve.Solution) model.Expr {
	t, name := in.table, column.Name
	firstSent := in.mutations[problem.Cases[0]].Sent.Get(in.member).Text()
	isFirstSent := func(x model.Expr) bool { return solve.IsLiteral(x) && x.Eval(nil).Text() == firstSent }
	if column.Embeds != nil && solve.Uses(found.Expr, isFirstSent) {
		return asSent(t, in.member, column) // Every write named the same row, so its key passed for a constant.
	}
	stored := pick.Filter(problem.Cases, func(i int) bool {
		return model.EqualButTimes(in.mutations[i].Sent.Get(in.member), in.mutations[i].After.Row.Get(name))
	})
	if 2*len(stored) <= len(problem.Cases) || layout.IsTime(problem.Expected[0]) {
		return nil
	}
	if !decide.Accept(in.app, decide.Decision{
		About: decide.Table(t), Question: in.question(name), By: mostlyStoredRule, Hypothesis: "unexplained",
		Text:   "no rule gives " + name + " from every " + in.member + " that was sent, so it is stored as sent",
		Settle: "send more values like those that were changed",
	}) {
		return nil
	}
	return asSent(t, in.member, column)
}

// normalised makes a plain copy sort its array, or write its decimals, as all the column's values do.
func normalised(t *facts.Table, column *model.Column, x model.Expr) model.Expr {
	if _, plain := x.(model.Field); !plain {
		return x
	}
	if column.Embeds == nil && keepsSorted(t, column) {
		return model.Apply{Function: model.Sorted, To: x}
	}
	if decimals := t.Decimals(column.Name); decimals != nil {
		return model.Apply{Function: decimals, To: x}
	}
	return x
}

func keepsSorted(t *facts.Table, column *model.Column) bool {
	var arrays pick.Ballot[string]
	for _, v := range t.ArraysIn(column.Name) {
		arrays.Add(v.Raw())
	}
	return len(arrays.Choices) >= fewestSortedArrays && t.OrderOf(column) != nil
}

// asSent returns the expression that stores a member as it was sent, in the column's type.
func asSent(t *facts.Table, member string, column *model.Column) model.Expr {
	sent := model.Field{Source: model.FromSent, Path: model.Path{member}}
	if view := column.Embeds; view != nil {
		return model.Embed{View: view, By: model.Path{view.Key}, Key: sent}
	}
	if t.Open {
		return sent // Such a table has no types.
	}
	switch t.KindOf(column.Name) {
	case jsonview.Number:
		return model.Apply{Function: model.AsNumber, To: sent}
	case jsonview.Bool:
		return model.Apply{Function: model.AsBool, To: sent}
	}
	return sent
}

// storesOnlyWhatIsSent reports whether new rows had nothing but what was sent, keys, timestamps and tokens, as in a
// document store.
func storesOnlyWhatIsSent(t *facts.Table) bool {
	creates := having(facts.Created, someMutations(t))
	for _, w := range creates {
		for _, m := range t.Main.Members {
			v := w.After.Row.Get(m.Column.Name)
			if !v.Exists() || w.Sent.Get(m.Name).Exists() {
				continue
			}
			isBookkeeping := m.Name == t.Key || t.Linked[m.Name] || strings.HasPrefix(words.Label(m.Column.Name), "_") ||
				layout.IsTime(v) || words.LooksRandom(v.Text())
			if !isBookkeeping {
				return false
			}
		}
	}
	return len(creates) > 0
}
