package history

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on the fields that a table offers to queries, and on the values that are looked at for each column.
const (
	deepestField    = 3
	mostFields      = 256
	valuesPerColumn = 3
)

// findFields sets the names that a query may use for the table's values, the paths of those, and the categories.
func findFields(app *facts.App, t *facts.Table) {
	t.Fields = map[string]model.Attribute{}
	f := fieldFinder{table: t, shortNames: map[string]model.Attribute{}, containers: map[string]bool{}}
	for _, column := range t.Columns {
		if column.Name == words.Label(column.Name) && !model.IsHidden(column.Name) {
			f.addColumn(column.Name)
		}
	}
	for name, attribute := range f.shortNames {
		if _, taken := t.Fields[name]; !taken && name != "" {
			t.Fields[name] = attribute
		}
	}
	useRenderedText(app, t)
	t.Paths = pick.Filter(t.Paths, func(at model.Path) bool { return !f.containers[at.String()] })
	slices.SortStableFunc(t.Paths, func(a, b model.Path) int { return len(a) - len(b) })
	findCategories(t)
	for _, at := range t.Paths {
		for _, rule := range aliasRules {
			rule.apply(app, t, at)
		}
	}
}

// A fieldFinder walks some values of each column.
type fieldFinder struct {
	table *facts.Table
	// shortNames holds the names that a field gets only if no path spells them, such as "city" for address.city.
	shortNames map[string]model.Attribute
	// containers holds the paths that have members of their own.
	containers map[string]bool
}

func (f *fieldFinder) addColumn(column string) {
	at, name := model.Path{column}, model.Fold(column)
	// So "tags" is also tag and tag_id, and "created_at" is also created.
	forms := []string{
		names.Singular(name), name + "s", words.Stem(name), words.Stem(name) + "id",
		strings.TrimSuffix(strings.TrimSuffix(name, "at"), "on"),
	}
	for _, v := range pick.Sample(pick.Preferring(f.table.Values(at), model.IsBlank), valuesPerColumn) {
		for _, form := range forms {
			noteField(f.shortNames, form, at, v)
		}
		f.addValue(at, v)
	}
}

func (f *fieldFinder) addValue(at model.Path, v jsonview.Value) {
	t := f.table
	isNew := noteField(t.Fields, model.Fold(at.String()), at, v)
	if isNew {
		t.Paths = append(t.Paths, at)
	}
	noteField(f.shortNames, model.Fold(at[len(at)-1]), at, v)
	if v.Kind() == jsonview.Array {
		v = v.First()
	}
	for name, member := range v.Members() {
		f.containers[at.String()] = true
		if len(t.Paths) < mostFields && isQueryable(at, v, name) {
			f.addValue(at.Then(name), member)
		}
	}
}

// isQueryable reports whether a query may name a member of the object at a path.
func isQueryable(at model.Path, object jsonview.Value, member string) bool {
	switch {
	case len(at) >= deepestField || strings.HasPrefix(at[0], "_"):
		return false // Too deep, or metadata such as _links.
	case len(at) == 1:
		return true
	}
	id := layout.IDOf(object)
	return id == "" || member == id // Of a row inside a row, as feed.category is, only the id.
}

// noteField lets a name stand for a path, unless it stands for another, and reports whether the name is new.
func noteField(fields map[string]model.Attribute, name string, at model.Path, v jsonview.Value) (isNew bool) {
	known, ok := fields[name]
	lacksKind := ok && !layout.HasValue(known.Kind) && slices.Equal(known.Path, at)
	if !ok || lacksKind {
		fields[name] = model.Attribute{Path: at, Kind: v.Kind()}
	}
	return !ok
}

// What makes a field a category: it has a few short values, each of which several rows share.
const (
	mostCategoryValues = 6
	longestCategory    = 23 // bytes of JSON
)

// Caps on the categories that are kept.
const (
	mostCategories  = 32
	deepestCategory = 2
)

// findCategories lists the terms that split the rows by a flag or by one of a few words, the likeliest first.
//
//	state is "open", state is "closed", pinned is true, pinned is false
func findCategories(t *facts.Table) {
	isState := func(at model.Path) bool { return words.States.Inside(at.String()) }
	for _, at := range pick.Preferring(t.Paths, isState) {
		if len(at) > deepestCategory || len(t.Categories) >= mostCategories {
			continue
		}
		values := t.Values(at)
		var texts pick.Ballot[string]
		for _, v := range pick.Filter(values, mayBeCategory) {
			texts.Add(v.Text())
		}
		n := len(texts.Choices)
		if n < 2 || n > mostCategoryValues {
			continue
		}
		if 2*n >= len(values) && !isState(at) {
			continue // The values hardly repeat, so they may be names.
		}
		for _, text := range texts.Choices {
			t.Categories = append(t.Categories, model.Equals(at, text))
		}
	}
}

func mayBeCategory(v jsonview.Value) bool {
	if v.Kind() != jsonview.String {
		return v.Kind() == jsonview.Bool
	}
	return v.Raw() != `""` && len(v.Raw()) <= longestCategory && !layout.IsTime(v)
}
