package graphs

import (
	"fmt"
	"maps"
	"slices"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var listRule = decide.Rule{
	Name:    "list-of-field",
	Doc:     "a field's arguments have their usual meanings, with the order, page size and filters that give most of its recorded rows",
	Example: `{ books(where: {year: {gt: 1990}}, take: 2) { id } }`,
}

// Caps on work: the columns that are tried in a rule, and the values of one that may be a default filter.
const (
	columnsTried = 24
	valuesTried  = 6
)

// roundSize divides the usual page sizes, such as 10, 25 and 100.
const roundSize = 5

// A fitter changes a field's list, one thing at a time, while that gives more of its samples.
type fitter struct {
	*member
	list    *graph.List
	samples []*sample
	// usual is an order of creation that an earlier list has, or nil.
	usual []model.SortKey
}

// fitLists fits the root fields, and then the others, which start from what a root of their kind does.
func (a *api) fitLists() {
	var usual []model.SortKey
	for _, m := range pick.Preferring(a.links, func(m *member) bool { return m.owner == nil }) {
		if m.isMutation() || m.field.Link == graph.ToOne {
			continue
		}
		f := &fitter{member: m, list: m.field.List, samples: a.samplesOf(m), usual: usual}
		f.list.Meanings, f.list.Orders = map[string]graph.Meaning{}, map[string][]model.SortKey{}
		like := pick.First(a.roots, func(r *root) bool { return r.lists(m.target) })
		if like != nil && m.field.Link == graph.Inverse {
			f.list.Order, f.list.Collation = like.List.Order, like.List.Collation
		}
		f.fit()
		isByCreation := len(f.list.Order) > 0 && namesCreation(f.list.Order[0].Path.String())
		if usual == nil && isByCreation && f.showsOrder() {
			usual = f.list.Order
		}
		right := f.rightUses()
		if f.list.Unexplained || !decide.Accept(a.app, decision(m.title(), "list", listRule, f.describe(), right)) {
			f.list.Unexplained = true
		}
		if m.field.Link == graph.Inverse && !a.listsAll(m.target) {
			f.list.Owners = map[string]bool{}
			for _, u := range m.uses {
				f.list.Owners[u.entity().key.Text()] = true
			}
		}
	}
}

// lists reports whether a root is a query that lists the rows of a kind.
func (r *root) lists(k *kind) bool { return r.target == k && !r.mutates && r.List.Many }

// namesCreation reports whether a column is named as "createdAt" is.
func namesCreation(column string) bool { return slices.Contains(names.Split(column), "created") }

// listsAll reports whether some root field was asked for all the rows of a kind.
func (a *api) listsAll(k *kind) bool {
	return pick.Some(a.roots, func(r *root) bool {
		return r.lists(k) && pick.Some(r.uses, func(u *use) bool {
			rows, selected := u.rows(k)
			return selected && showsAll(u, len(rows))
		})
	})
}

// rightUses returns the uses whose rows the rules give.
func (f *fitter) rightUses() (right []*use) {
	for _, s := range f.samples {
		if s.fit(f.field) == rightOrder {
			right = append(right, s.use)
		}
	}
	return right
}

func (f *fitter) describe() string {
	text := "reads " + f.target.Table.Name
	if f.list.Default != nil {
		text += " where " + f.list.Default.String()
	}
	if len(f.list.Order) > 0 {
		text += " in order of " + f.list.Order[0].String()
	}
	if f.list.Limit > 0 {
		text += fmt.Sprintf(", %d at a time", f.list.Limit)
	}
	for _, name := range slices.Sorted(maps.Keys(f.list.Meanings)) {
		if test := f.list.Meanings[name].Test; test != nil {
			text += "; " + test.String() + " " + name
		}
	}
	return text
}

func (f *fitter) fit() {
	f.findLimit()
	// What one step finds may let an earlier one do better.
	for range 2 {
		f.fitWindow()
		f.fitOrder()
		f.fitArguments()
		f.fitDefault()
	}
	f.markUnexplained()
}

// score returns how well some samples are given, and whether all are given exactly.
func (f *fitter) score(samples []*sample) (score int, perfect bool) {
	for _, s := range samples {
		score += s.fit(f.field)
	}
	return score, score == rightOrder*len(samples)
}

// choose sets the candidate with the best score, or keeps the current value if none is better. The earliest wins a tie.
func choose[T any](f *fitter, samples []*sample, current T, candidates []T, set func(T)) {
	best, perfect := f.score(samples)
	for _, candidate := range candidates {
		if perfect {
			break
		}
		set(candidate)
		if score, all := f.score(samples); score > best {
			current, best, perfect = candidate, score, all
		}
	}
	set(current)
}

// findLimit takes the default page size from an envelope that states it.
func (f *fitter) findLimit() {
	for _, s := range f.samples {
		if s.limit > 0 && !s.hasRole(graph.Limits) {
			f.list.Limit, f.list.ZeroIsAll = s.limit, true
		}
	}
}

func (f *fitter) fitWindow() {
	l := f.list
	var sizes, unseen []int
	for _, s := range f.samples {
		if len(s.keys) > 1 {
			sizes = pick.AppendNew(sizes, len(s.keys))
		}
		if n := s.total - len(s.run.State.Rows(f.target.Table)); n > 0 && f.field.Link == graph.AllRows {
			unseen = pick.AppendNew(unseen, n)
		}
	}
	// A page size is a round number, unless an envelope counts more than its longest page has.
	isCounted := pick.Some(f.samples, func(s *sample) bool { return s.total > len(s.keys) })
	sizes = pick.Filter(sizes, func(n int) bool { return n%roundSize == 0 || isCounted && n == slices.Max(sizes) })
	choose(f, f.samples, l.Limit, sizes, func(n int) { l.Limit = n })
	choose(f, f.samples, l.MaxLimit, sizes, func(n int) { l.MaxLimit = n })
	choose(f, f.samples, l.Unseen, unseen, func(n int) { l.Unseen = n })
	choose(f, f.samples, l.FromZero, []bool{true}, func(v bool) { l.FromZero = v })
	choose(f, f.samples, l.ZeroIsAll, []bool{true, false}, func(v bool) { l.ZeroIsAll = v })
}

// columns returns the target's columns that hold scalars: times of creation and the key first.
func (f *fitter) columns() (columns []string) {
	for _, name := range slices.Sorted(maps.Keys(f.target.Columns)) {
		if field := f.target.Columns[name]; !field.Selects && field.Template == nil {
			columns = pick.AppendNew(columns, field.Column)
		}
	}
	columns = pick.Preferring(columns, func(column string) bool { return column == f.target.Key || namesCreation(column) })
	return pick.AtMost(columns, columnsTried)
}

// wholeColumns returns those of the columns that every row was shown with. A rule on another would rest on what is not known.
func (f *fitter) wholeColumns() []string {
	return pick.Filter(f.columns(), func(column string) bool {
		return pick.Every(pick.Sample(f.target.Table.Rows, objectsSearched), func(row *model.Row) bool { return row.Get(column).Exists() })
	})
}

// orders returns the orders by one column, and last those by when the rows were added.
func (f *fitter) orders() [][]model.SortKey {
	orders := [][]model.SortKey{nil}
	for _, column := range f.columns() {
		at := model.Path{column}
		orders = append(orders, []model.SortKey{{Path: at}}, []model.SortKey{{Path: at, Descending: true}})
	}
	return append(orders, []model.SortKey{{Added: true, Descending: true}}, []model.SortKey{{Descending: true}})
}

func (f *fitter) fitOrder() {
	l := f.list
	if !l.Many {
		return
	}
	choose(f, f.samples, l.Order, f.orders(), func(order []model.SortKey) { l.Order = order })
	f.preferCreation()
	choose(f, f.samples, l.BreaksTies, []bool{true}, func(v bool) { l.BreaksTies = v })
	collations := []model.SortKey{{Cased: true}, {NullsLow: true}, {Cased: true, NullsLow: true}}
	choose(f, f.samples, l.Collation, collations, func(c model.SortKey) { l.Collation = c })
	for _, s := range f.samples {
		for _, argument := range graph.Flatten(s.field.Arguments) {
			by := argument.Value
			if _, known := graph.SortKeys(f.field.Target, by); !known && graph.RoleOf(argument.Column, by) == graph.Sorts {
				f.fitNamedOrder(argument.Column, by)
			}
		}
	}
}

// preferCreation gives a list with no order one by time of creation or by a counted key, if that fits the samples as well.
// It says where new rows go, which the order in which rows were first shown does not.
func (f *fitter) preferCreation() {
	if f.list.Order != nil || f.field.Link == graph.ToMany {
		return
	}
	var candidates [][]model.SortKey
	if len(f.usual) > 0 && slices.Contains(f.wholeColumns(), f.usual[0].Path[0]) {
		candidates = append(candidates, f.usual)
	}
	for _, column := range f.wholeColumns() {
		isCounter := column == f.target.Key && pick.Every(f.target.Table.Rows, func(row *model.Row) bool { return scalar.IsCounter(row.Key) })
		if isCounter || f.showsOrder() && namesCreation(column) {
			at := model.Path{column}
			candidates = append(candidates, []model.SortKey{{Path: at}}, []model.SortKey{{Path: at, Descending: true}})
		}
	}
	before, _ := f.score(f.samples)
	for _, order := range candidates {
		f.list.Order = order
		if score, _ := f.score(f.samples); score >= before {
			return
		}
	}
	f.list.Order = nil
}

// showsOrder reports whether some sample has rows enough in the default order to tell what that is.
func (f *fitter) showsOrder() bool {
	const fewestRows = 3 // A threshold of evidence: two rows are in order by almost any column, one way or the other.
	return pick.Some(f.samples, func(s *sample) bool { return len(s.keys) >= fewestRows && !s.hasRole(graph.Sorts) })
}

// fitNamedOrder finds what an order such as NEWEST stands for.
func (f *fitter) fitNamedOrder(argument string, by model.Value) {
	samples := pick.Filter(f.samples, func(s *sample) bool { return s.argument(argument).Raw() == by.Raw() })
	for _, order := range f.orders() {
		f.list.Orders[by.Raw()] = order
		if _, perfect := f.score(samples); perfect {
			return
		}
	}
	delete(f.list.Orders, by.Raw())
}

// fitDefault looks for a test that a list makes unasked, as one may leave out what is archived.
func (f *fitter) fitDefault() {
	var candidates []*model.Term
	for _, column := range f.wholeColumns() {
		var values []string
		for _, o := range pick.Sample(f.target.class.objects, objectsSearched) {
			if v := o.cells.Get(column); v.IsScalar() && column != f.target.Key {
				values = pick.AppendNew(values, v.Text())
			}
		}
		isLink := f.target.Columns[model.Fold(column)].Target != nil
		if isLink && f.from != nil {
			continue // A link's rows are chosen by a link already.
		}
		at := []model.Path{{column}}
		candidates = append(candidates, &model.Term{Op: model.Present, Not: true, Paths: at}, &model.Term{Op: model.Present, Paths: at})
		if len(values) > valuesTried || f.holdsProse(column) || isLink {
			continue
		}
		for _, value := range values {
			candidates = append(candidates, &model.Term{Paths: at, Values: []string{value}}, &model.Term{Not: true, Paths: at, Values: []string{value}})
		}
	}
	choose(f, f.samples, f.list.Default, candidates, func(term *model.Term) { f.list.Default = term })
}

// markUnexplained withholds the arguments with which every sample is wrong, and the list if most of the rest are.
func (f *fitter) markUnexplained() {
	isWrong := func(s *sample) bool { return s.fit(f.field) == wrong }
	for _, name := range f.argumentNames() {
		if pick.Every(f.sending(name), isWrong) && len(f.sending(name)) < len(f.samples) {
			f.list.Meanings[name] = graph.Meaning{}
		}
	}
	f.list.Unexplained = 2*len(pick.Filter(f.samples, isWrong)) > len(f.samples)
}
