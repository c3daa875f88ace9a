package writes

import (
	"math"
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var tallyRule = decide.Rule{
	Name:    "child-amount",
	Doc:     "a number that moves by an amount of each child that comes, changes or goes keeps doing so",
	Example: `POST /orders {"product_id":1,"quantity":3} takes the product's "stock" from 10 to 7, and a cancellation gives it back`,
}

// Caps on the work of finding amounts: the readings of one parent, and the amounts of one child.
const (
	readingsOfEach = 16
	amountsTried   = 8
)

// The evidence for an amount is how many moves it explains. The less its name says, the more it needs.
const (
	movesIfNamed   = 1
	movesIfUnnamed = 2
	// movesByOne is for a number that each child moves by one, as many things do.
	movesByOne = 3
)

// A move is what became of a parent's number, and of its children, between two readings. The first starts from nothing.
type move struct {
	call          *facts.Call
	by            float64
	before, after []*model.Row
	isFirst       bool
}

// learnTallies finds a table's numbers that its children's amounts are added to, or are taken from.
func learnTallies(app *facts.App, t *facts.Table, relations []*model.Relation, parents []*facts.Entity) {
	for _, column := range amountColumns(t) {
		for _, r := range relations {
			if r.From != nil && !t.Aggregated[column] {
				learnTally(app, r, column, movesOf(app, r, column, parents))
			}
		}
	}
}

// amountColumns returns the columns that hold numbers which are no keys, references or times.
func amountColumns(t *facts.Table) (columns []string) {
	for _, column := range t.Columns {
		name := column.Name
		isReference := pick.Some(t.Parents, func(r *model.Relation) bool { return r.From[0] == name })
		if name == t.Key || isReference || !isPlainColumn(name) || words.IDs.Inside(name) {
			continue
		}
		values := pick.Filter(t.Values(model.Path{name}), func(v jsonview.Value) bool { return v.Kind() != jsonview.Null })
		isAmount := func(v jsonview.Value) bool {
			return model.Cast(v, jsonview.Number).Kind() == jsonview.Number && !layout.IsTime(v)
		}
		if len(values) > 0 && pick.Every(values, isAmount) {
			columns = append(columns, name)
		}
	}
	return columns
}

// movesOf returns the moves of a column in some parents, but for those that a write sent it in.
func movesOf(app *facts.App, r *model.Relation, column string, parents []*facts.Entity) (moves []move) {
	shows := func(seen *facts.Observation) bool {
		return seen.Source.Column[column] == column && seen.Object.Get(column).Exists()
	}
	for i, e := range parents {
		if slices.Index(parents, e) < i {
			continue
		}
		var last *facts.Observation
		var before []*model.Row
		for _, seen := range pick.Sample(pick.Filter(e.Observations, shows), readingsOfEach) {
			m := move{call: seen.Call, by: numberIn(seen.Object.Get(column)), before: before, isFirst: last == nil}
			m.after = childrenAt(app.StateAt(seen.Call), r, e.Key)
			if last != nil {
				m.by -= numberIn(last.Object.Get(column))
			}
			if !wasSent(e, column, last, seen) && (m.by != 0 || !slices.Equal(m.before, m.after)) {
				moves = append(moves, m)
			}
			last, before = seen, m.after
		}
	}
	return moves
}

// numberIn returns 0 for a value that spells no number.
func numberIn(v jsonview.Value) float64 {
	n, _ := strconv.ParseFloat(v.Text(), 64)
	return n
}

func childrenAt(state *model.State, r *model.Relation, key string) []*model.Row {
	parent := state.Row(r.Parent, key)
	if parent == nil {
		return nil
	}
	return state.Where(r.Child, []model.Term{model.Equals(r.From, parent.Texts(r.To)...)})
}

// wasSent reports whether a write sent a column after one reading, which may be nil, and up to another.
func wasSent(e *facts.Entity, column string, from, to *facts.Observation) bool {
	return pick.Some(e.Mutations, func(w *facts.Mutation) bool {
		isBetween := (from == nil || w.Call.Time > from.Call.Time) && w.Call.Time <= to.Call.Time
		return isBetween && w.Sent.Get(column).Exists()
	})
}

// learnTally makes a column follow the first amount that explains its moves.
func learnTally(app *facts.App, r *model.Relation, column string, moves []move) {
	if !pick.Some(moves, func(m move) bool { return m.by != 0 && (len(m.before) > 0 || len(m.after) > 0) }) {
		return
	}
	t, child := app.TableOf[r.Parent], app.TableOf[r.Child]
	for _, tally := range candidateTallies(t, child, r, column) {
		support := tally.support(moves)
		if len(support) < tally.needed {
			continue
		}
		if decide.Accept(app, decide.Decision{
			About: decide.Table(t), Question: "aggregate/" + column, By: tallyRule, Hypothesis: "tally",
			Text: tally.String(), Support: support, Settle: "add one of " + child.Name + ", then read its " + t.Name,
		}) {
			t.Aggregated[column] = true
			child.Aggregates = append(child.Aggregates, &tally.ChildAggregate)
		}
		return
	}
}

// A tally is a candidate for how children move their parent's number.
type tally struct {
	model.ChildAggregate
	needed int
}

// candidateTallies returns the ways in which children may move a column, the simplest first.
func candidateTallies(t, child *facts.Table, r *model.Relation, column string) (all []tally) {
	selections := countedRows(child, column, r)
	for _, terms := range selections {
		if len(terms) == 1 {
			allBut := terms[0]
			allBut.Not = true
			selections = append(selections, []model.Term{allBut})
		}
	}
	// The values that no call tried are taken to count as a new child does. If a cancellation gave stock back, that is
	// "not cancelled" rather than "pending", so that a payment gives none.
	selections = pick.Preferring(selections, func(terms []model.Term) bool {
		return len(terms) != 1 || words.PhrasesOf(column).Has(model.Fold(terms[0].Values[0])) || !startsWith(child, terms[0])
	})
	add := func(amount model.Expr, needed int) {
		for _, terms := range selections {
			for _, subtracts := range []bool{false, true} {
				aggregate := model.ChildAggregate{Relation: r, Path: model.Path{column}, Terms: terms, Amount: amount, Subtracts: subtracts}
				all = append(all, tally{ChildAggregate: aggregate, needed: needed})
			}
		}
	}
	// A number that writes set is no plain sum, whatever its name.
	isSent := pick.Some(someMutations(t), func(w *facts.Mutation) bool { return w.Sent.Get(column).Exists() })
	for _, name := range pick.Sample(amountColumns(child), amountsTried) {
		needed := movesIfUnnamed
		if !isSent && name != column && words.PhrasesOf(column).Has(words.Stem(name)) {
			needed = movesIfNamed // as "spent_hours" is named for "hours"
		}
		add(model.Field{Path: model.Path{name}}, needed)
	}
	add(model.Const{Value: model.Int(1)}, movesByOne)
	return all
}

// startsWith reports whether a new row has the value that a term names.
func startsWith(t *facts.Table, term model.Term) bool {
	created := pick.First(t.Mutations, func(w *facts.Mutation) bool { return w.Effect == facts.Created })
	term.Not = false
	return created != nil && model.Match(created.After.Row, []model.Term{term})
}

// support returns the calls that show a move which the tally explains, or none if it fails to explain one.
// A first reading need not be the sum of the children, and speaks only for a column that is named as their sum, and
// mostly is.
func (t tally) support(moves []move) (calls []*facts.Call) {
	const roundingError = 1e-6
	var sums []*facts.Call
	unlike := 0
	for _, m := range moves {
		fits := math.Abs(t.sum(m.after)-t.sum(m.before)-m.by) < roundingError
		switch {
		case !fits && !m.isFirst:
			return nil
		case !fits:
			unlike++
		case m.by != 0 && m.isFirst:
			sums = append(sums, m.call)
		case m.by != 0:
			calls = append(calls, m.call)
		}
	}
	if t.needed == movesIfNamed && len(sums) > unlike {
		return append(sums, calls...)
	}
	return calls
}

func (t tally) sum(children []*model.Row) (sum float64) {
	for _, child := range children {
		if model.Match(child, t.Terms) {
			sum += numberIn(amountOf(t.Amount, child))
		}
	}
	if t.Subtracts {
		return -sum
	}
	return sum
}

// amountOf reads only what was seen, and fills nothing in.
func amountOf(amount model.Expr, child *model.Row) jsonview.Value {
	if field, ok := amount.(model.Field); ok {
		return child.At(field.Path)
	}
	return amount.Eval(nil)
}

func (t tally) String() string {
	direction := " goes up by "
	if t.Subtracts {
		direction = " goes down by "
	}
	text := t.Path.String() + direction + t.Amount.String() + " for each of " + t.Relation.Child.Name
	for _, term := range t.Terms {
		text += " where " + term.String()
	}
	return text
}
