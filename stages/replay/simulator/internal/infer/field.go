package infer

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// findFields lists the names that a query may use for the table's values.
func (t *table) findFields() {
	t.Fields = map[string]model.Attribute{}
	aliases := map[string]model.Attribute{}
	note := func(into map[string]model.Attribute, name string, at path, v value) (isNew bool) {
		known, ok := into[name]
		if !ok || known.Kind <= jsonview.Null && slices.Equal(known.Path, at) {
			into[name] = model.Attribute{Path: at, Kind: v.Kind()}
		}
		return !ok
	}
	containers := map[string]bool{}
	var visit func(at path, v value)
	visit = func(at path, v value) {
		if note(t.Fields, model.Fold(at.String()), at, v) {
			t.paths = append(t.paths, at)
		}
		note(aliases, model.Fold(at[len(at)-1]), at, v)
		if v.Kind() == jsonview.Array {
			v = v.First()
		}
		for name, member := range v.Members() {
			if containers[at.String()] = true; len(at) < 3 && (len(at) < 2 || idOf(v) == "" || name == idOf(v)) && !strings.HasPrefix(at[0], "_") && len(t.paths) < 256 {
				visit(at.Then(name), member)
			}
		}
	}
	for _, column := range filter(t.Columns, func(c *model.Column) bool { return c.Name == label(c.Name) && !model.IsHidden(c.Name) }) {
		name, values := model.Fold(column.Name), sample(preferring(t.values(path{column.Name}), model.IsBlank), 3)
		for _, v := range values {
			for _, alias := range []string{model.Singular(name), name + "s", stem(name), stem(name) + "id", strings.TrimSuffix(strings.TrimSuffix(name, "at"), "on")} {
				note(aliases, alias, path{column.Name}, v)
			}
			visit(path{column.Name}, v)
		}
	}
	for alias, attribute := range aliases {
		if _, taken := t.Fields[alias]; !taken && alias != "" {
			t.Fields[alias] = attribute
		}
	}
	for _, at := range t.paths {
		if text, ok := t.Fields[model.Fold(at.String())+"rendered"]; ok {
			t.Fields[model.Fold(at.String())] = text
		}
	}
	t.paths = filter(t.paths, func(at path) bool { return !containers[at.String()] })
	slices.SortStableFunc(t.paths, func(a, b path) int { return len(a) - len(b) })
	t.findCategories()
}

// findCategories lists the terms that split the rows by a flag or by one of a few words, the likeliest first.
func (t *table) findCategories() {
	const fewValues = 6
	for _, at := range preferring(filter(t.paths, func(at path) bool { return len(at) < 3 }), func(at path) bool { return stateWords.inside(at.String()) }) {
		var texts ballot[string]
		values := t.values(at)
		for _, v := range values {
			if v.Kind() == jsonview.Bool || v.Kind() == jsonview.String && len(v.Raw()) < 24 && !isClock(v) && v.Raw() != `""` {
				texts.add(v.Text())
			}
		}
		if n := len(texts.choices); n > 1 && n <= fewValues && (2*n < len(values) || stateWords.inside(at.String())) && len(t.categories) < 32 {
			for _, text := range texts.choices {
				t.categories = append(t.categories, model.Equals(at, text))
			}
		}
	}
}
