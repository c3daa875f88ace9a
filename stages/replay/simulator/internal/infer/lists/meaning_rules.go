package lists

import (
	"cmp"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A doubtfulName is a query name whose meaning so far leaves some of its calls unexplained.
type doubtfulName struct {
	fit     *listFit
	name    string
	current model.Param
	// calls holds those that have the name.
	calls []*facts.ListCall
	// proposed is how many meanings the rules before have proposed.
	proposed int
}

// A meaningRule proposes what else a name might mean. Each proposal is tried on the name's calls.
type meaningRule = rule[doubtfulName, []model.Param]

// meaningRules are in order of likelihood. Of two meanings that do equally well, the earlier is kept.
var meaningRules = []meaningRule{noEffect, otherWayRound, otherSearch, filterByRows, pickByKey, otherRole, listedByRow}

// fitMeaning looks for a better meaning. A name keeps the role that it has unless another explains more calls in full.
func (f *listFit) fitMeaning(name string) {
	calls := having(f.calls, name)
	before := f.countExplained(calls)
	if before == len(calls) {
		return
	}
	p := f.list.Params[name]
	current := *p
	by := choose(f, p, calls, func() []candidate[model.Param] {
		return otherMeanings(doubtfulName{fit: f, name: name, current: current, calls: calls})
	})
	if current.Role != model.InertRole && p.Role != current.Role && f.countExplained(calls) <= before {
		*p = current
		return
	}
	f.meaningBy[name] = cmp.Or(by, f.meaningBy[name])
}

func otherMeanings(d doubtfulName) (all []candidate[model.Param]) {
	for i := range meaningRules {
		d.proposed = len(all)
		for _, p := range meaningRules[i].apply(d) {
			if p.Role != model.ListedByRole { // Each of its values is a key.
				p.Cases = d.current.Cases
			}
			all = append(all, candidate[model.Param]{p, &meaningRules[i].Rule})
		}
	}
	return all
}

var noEffect = meaningRule{
	Rule: decide.Rule{
		Name:    "no-effect",
		Doc:     "a name changes nothing, whatever it suggests",
		Example: `GET /books?title=Emma => all the books`,
	},
	apply: func(doubtfulName) []model.Param { return []model.Param{{Role: model.InertRole}} },
}

var otherWayRound = meaningRule{
	Rule: decide.Rule{
		Name:    "other-way-round",
		Doc:     "a sort descends unless it is told otherwise, or a filter wants all of its values rather than any",
		Example: `GET /books?sort=pages => the longest first`,
	},
	apply: func(d doubtfulName) []model.Param {
		if d.current.Role != model.SortRole && d.current.Role != model.FilterRole {
			return nil
		}
		turned := d.current
		turned.Descending, turned.Every = true, true // A sort reads only the first, and a filter only the second.
		return []model.Param{turned}
	},
}

var otherSearch = meaningRule{
	Rule: decide.Rule{
		Name:    "other-search",
		Doc:     "a search covers all the text, the row's own, its titles, or every field",
		Example: `GET /books?q=sea => those with it in the title, and not those with it in the blurb`,
	},
	apply: func(d doubtfulName) []model.Param {
		if d.current.Role != model.SearchRole {
			return nil
		}
		texts := textPaths(d.fit.table)
		titles := pick.Filter(texts, func(at model.Path) bool { return words.Titles.Inside(at[0]) })
		return []model.Param{searchIn(texts), searchIn(pick.Filter(texts, isColumn)), searchIn(titles), searchIn(nil)}
	},
}

var pickByKey = meaningRule{
	Rule: decide.Rule{
		Name:    "pick-by-key",
		Doc:     "a name lists the rows whose keys it gives, in that order",
		Example: `GET /books?ids=3,1 => books 3 and 1`,
	},
	apply: func(d doubtfulName) []model.Param {
		return []model.Param{{Role: model.PickRole, Term: model.Equals(model.Path{d.fit.table.Key})}}
	},
}

var otherRole = meaningRule{
	Rule: decide.Rule{
		Name:    "other-role",
		Doc:     "a name pages, sorts or holds a filter expression, though it is not the usual word for that",
		Example: `GET /books?howmany=2 => two books`,
	},
	apply: func(doubtfulName) []model.Param {
		return []model.Param{
			{Role: model.LimitRole}, {Role: model.OffsetRole}, {Role: model.PageRole}, {Role: model.AfterRole},
			{Role: model.SortRole}, {Role: model.ReverseRole}, {Role: model.WhereRole},
		}
	},
}

var listedByRow = meaningRule{
	Rule: decide.Rule{
		Name:    "listed-by-row",
		Doc:     "a name that is another table's picks the rows which one of its rows refers to",
		Example: `GET /tags?post=7 => the tags that post 7 has`,
	},
	apply: func(d doubtfulName) (all []model.Param) {
		for _, r := range childrenNamed(d.fit.app, d.fit.table, d.name) {
			all = append(all, model.Param{Role: model.ListedByRole, Via: r})
		}
		return all
	},
}

// childrenNamed returns the references to a table from the tables that go by a name.
func childrenNamed(app *facts.App, t *facts.Table, name string) []*model.Relation {
	return pick.Filter(t.Children, func(r *model.Relation) bool { return app.GoesBy(app.TableOf[r.Child], name) })
}
