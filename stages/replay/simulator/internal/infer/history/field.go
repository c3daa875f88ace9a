package history

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// addAliases adds more names for the table's fields: "starred" for isStarred, "category_id" for feed.category.id.
func addAliases(t *facts.Table) {
	for _, at := range t.Paths {
		name := model.Fold(at[max(len(at)-2, 0):].String())
		aliases := []string{name, strings.TrimPrefix(name, "is")}
		if name == "title" || name == "name" {
			aliases = append(aliases, "name", "alpha", "alphabetically")
		}
		for _, alias := range aliases {
			if _, taken := t.Fields[alias]; !taken && alias != "" {
				t.Fields[alias] = t.Fields[model.Fold(at.String())]
			}
		}
	}
}

// findFields lists the names that a query may use for the table's values.
func findFields(t *facts.Table) {
	t.Fields = map[string]model.Attribute{}
	aliases := map[string]model.Attribute{}
	note := func(into map[string]model.Attribute, name string, at model.Path, v jsonview.Value) (isNew bool) {
		known, ok := into[name]
		if !ok || known.Kind <= jsonview.Null && slices.Equal(known.Path, at) {
			into[name] = model.Attribute{Path: at, Kind: v.Kind()}
		}
		return !ok
	}
	containers := map[string]bool{}
	var visit func(at model.Path, v jsonview.Value)
	visit = func(at model.Path, v jsonview.Value) {
		if note(t.Fields, model.Fold(at.String()), at, v) {
			t.Paths = append(t.Paths, at)
		}
		note(aliases, model.Fold(at[len(at)-1]), at, v)
		if v.Kind() == jsonview.Array {
			v = v.First()
		}
		for name, member := range v.Members() {
			if containers[at.String()] = true; len(at) < 3 && (len(at) < 2 || layout.IDOf(v) == "" || name == layout.IDOf(v)) && !strings.HasPrefix(at[0], "_") && len(t.Paths) < 256 {
				visit(at.Then(name), member)
			}
		}
	}
	for _, column := range pick.Filter(t.Columns, func(c *model.Column) bool { return c.Name == words.Label(c.Name) && !model.IsHidden(c.Name) }) {
		name, values := model.Fold(column.Name), pick.Sample(pick.Preferring(t.Values(model.Path{column.Name}), model.IsBlank), 3)
		for _, v := range values {
			for _, alias := range []string{model.Singular(name), name + "s", words.Stem(name), words.Stem(name) + "id", strings.TrimSuffix(strings.TrimSuffix(name, "at"), "on")} {
				note(aliases, alias, model.Path{column.Name}, v)
			}
			visit(model.Path{column.Name}, v)
		}
	}
	for alias, attribute := range aliases {
		if _, taken := t.Fields[alias]; !taken && alias != "" {
			t.Fields[alias] = attribute
		}
	}
	for _, at := range t.Paths {
		if text, ok := t.Fields[model.Fold(at.String())+"rendered"]; ok {
			t.Fields[model.Fold(at.String())] = text
		}
	}
	t.Paths = pick.Filter(t.Paths, func(at model.Path) bool { return !containers[at.String()] })
	slices.SortStableFunc(t.Paths, func(a, b model.Path) int { return len(a) - len(b) })
	findCategories(t)
}

// findCategories lists the terms that split the rows by a flag or by one of a few words, the likeliest first.
func findCategories(t *facts.Table) {
	const fewValues = 6
	for _, at := range pick.Preferring(pick.Filter(t.Paths, func(at model.Path) bool { return len(at) < 3 }), func(at model.Path) bool { return words.States.Inside(at.String()) }) {
		var texts pick.Ballot[string]
		values := t.Values(at)
		for _, v := range values {
			if v.Kind() == jsonview.Bool || v.Kind() == jsonview.String && len(v.Raw()) < 24 && !layout.IsClock(v) && v.Raw() != `""` {
				texts.Add(v.Text())
			}
		}
		if n := len(texts.Choices); n > 1 && n <= fewValues && (2*n < len(values) || words.States.Inside(at.String())) && len(t.Categories) < 32 {
			for _, text := range texts.Choices {
				t.Categories = append(t.Categories, model.Equals(at, text))
			}
		}
	}
}
