package tables

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A keyRule chooses the member that is a table's key.
type keyRule struct {
	decide.Rule
	// find returns the member, or "", given the table's views with the main one first.
	find func(views []*facts.Source) string
	// forAll says that every source which shows the member takes it as its own key.
	forAll bool
}

// keyRules are tried in order. The first that holds decides. If none does, the key is a hidden column.
var keyRules = []keyRule{keyInEveryView, keyOfMainView}

var keyInEveryView = keyRule{
	Rule: decide.Rule{
		Name:    "key-in-every-view",
		Doc:     "a table's key is the first key of a view that all its views show",
		Example: `GET /books/tides => {"id": 7, "slug": "tides"}, and GET /books => [{"slug": "tides"}]`,
	},
	forAll: true,
	find: func(views []*facts.Source) string {
		for _, s := range views {
			if s.Key != "" && pick.Every(views, func(view *facts.Source) bool { return view.Shown[s.Key] > 0 }) {
				return s.Key
			}
		}
		return ""
	},
}

var keyOfMainView = keyRule{
	Rule: decide.Rule{
		Name:    "key-of-main-view",
		Doc:     "where views call the key by different names, the table uses that of the main one",
		Example: `GET /docs/7 => {"_id": 7}, and GET /docs => [{"id": 7}]`,
	},
	find: func(views []*facts.Source) string { return views[0].Key },
}

// keyGiven is the user's word on a table's key. It holds if the main view shows that member.
func keyGiven(app *facts.App, t *facts.Table) keyRule {
	return keyRule{
		Rule:   decide.Rule{Name: "key-given", Doc: "the rules file names the key"},
		forAll: true,
		find: func(views []*facts.Source) (key string) {
			app.Overruled(facts.NameKey, func(o *facts.Overrule) bool {
				isOfTable := o.Subject == t.Name || facts.Fits(o.Subject, t.Type)
				if key != "" || !isOfTable || t.Document || views[0].Shown[o.Other] == 0 {
					return false
				}
				key = o.Other
				return true
			})
			return key
		},
	}
}

func chooseKey(app *facts.App, t *facts.Table, views []*facts.Source) {
	t.Key = model.HiddenKey
	for _, rule := range append([]keyRule{keyGiven(app, t)}, keyRules...) {
		key := rule.find(views)
		if key == "" {
			continue
		}
		d := decide.Decision{
			About: decide.Table(t), Question: "key", By: rule.Rule,
			Text: "is keyed by " + key, Support: callsShowing(views...),
		}
		if !decide.Structure(app, d) {
			continue
		}
		t.Key = key
		for _, s := range t.Sources {
			if rule.forAll && s.Shown[key] > 0 {
				s.Key = key
			}
		}
		return
	}
}
