package history

import (
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// An aliasRule gives a field further names that a query may mean it by. A name that is taken keeps its meaning.
type aliasRule struct {
	decide.Rule
	// names returns the further names, folded. It is given the last two parts of the field's path, folded and joined.
	names func(folded string) []string
}

// aliasRules are tried in order on each field.
var aliasRules = []aliasRule{lastTwoParts, flagWithoutIs, alphabetical}

var lastTwoParts = aliasRule{
	Rule: decide.Rule{
		Name:    "last-two-parts",
		Doc:     "a deep field goes by the last two parts of its path",
		Example: `?category_id=2 for {"feed":{"category":{"id":2}}}`,
	},
	names: func(folded string) []string { return []string{folded} },
}

var flagWithoutIs = aliasRule{
	Rule: decide.Rule{
		Name:    "flag-without-is",
		Doc:     `a field that starts with "is" goes by the rest of its name`,
		Example: `?starred=true for {"isStarred":true}`,
	},
	names: func(folded string) []string { return []string{strings.TrimPrefix(folded, "is")} },
}

var alphabetical = aliasRule{
	Rule: decide.Rule{
		Name:    "alphabetical",
		Doc:     "a title or a name is what an alphabetical order goes by",
		Example: `?sort=alphabetically for {"title":"Tides"}`,
	},
	names: func(folded string) []string {
		if folded != "title" && folded != "name" {
			return nil
		}
		return []string{"name", "alpha", "alphabetically"}
	},
}

func (rule aliasRule) apply(app *facts.App, t *facts.Table, at model.Path) {
	var free []string
	for _, name := range rule.names(model.Fold(at[max(len(at)-2, 0):].String())) {
		if _, taken := t.Fields[name]; !taken && name != "" {
			free = append(free, name)
		}
	}
	if len(free) == 0 || !decide.Structure(app, decide.Decision{
		About: decide.Table(t), Question: "alias/" + rule.Name + "/" + at.String(), By: rule.Rule,
		Text: at.String() + " also goes by " + strings.Join(free, ", "),
	}) {
		return
	}
	for _, name := range free {
		t.Fields[name] = t.Fields[model.Fold(at.String())]
	}
}

var renderedTextRule = decide.Rule{
	Name:    "rendered-text",
	Doc:     `a field that is an object with a "rendered" text stands for that text`,
	Example: `?orderby=title for {"title":{"rendered":"Tides"}}`,
}

// useRenderedText makes the name of each such object mean its text.
func useRenderedText(app *facts.App, t *facts.Table) {
	for _, at := range t.Paths {
		name := model.Fold(at.String())
		text, ok := t.Fields[name+"rendered"]
		if ok && decide.Structure(app, decide.Decision{
			About: decide.Table(t), Question: "field/" + at.String(), By: renderedTextRule,
			Text: at.String() + " stands for " + text.Path.String(),
		}) {
			t.Fields[name] = text
		}
	}
}
