package tables

import (
	"path"
	"slices"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var listingVerbs = words.Of("filter list paginate")

var mergeByCollection = mergeRule{
	Rule: decide.Rule{
		Name:    "merge-by-collection",
		Doc:     "the routes of one collection show one table, unless their keys are at odds",
		Example: "GET /books, POST /books and GET /books/7",
	},
	run: func(m *merger) {
		first := map[string]*facts.Source{} // by collection
		for _, r := range m.app.Routes {
			if len(r.Sources) == 0 || r.Sources[0].Document {
				continue
			}
			collection := r.Collection
			if r.Lists && r.Handler.Reads {
				collection = r.Path // GET /messages/{channel} is a collection itself.
			}
			if r.Lists && r.Intent == protocol.Submit && r.LastParam() == nil && listingVerbs.Has(r.Noun()) {
				collection = path.Dir(r.Path) // POST /books/filter lists /books.
			}
			if rows := actedOn(m, r); rows != nil {
				collection = rows.Route.Collection // POST /orders/7/pay answers with order 7.
			}
			if earlier := first[collection]; earlier == nil {
				first[collection] = r.Sources[0]
			} else if keysAgree(r.Sources[0], earlier) {
				m.join(earlier, r.Sources[0])
			}
		}
	},
}

// actedOn returns a source of the row that a write below it always answers with, key and members alike, or nil.
func actedOn(m *merger, r *facts.Route) *facts.Source {
	s := r.Sources[0]
	if r.Handler.Reads || r.Lists || len(r.Params) == 0 || r.LastParam() != nil || s.KeysOnly || !hasRows(s) {
		return nil
	}
	last := len(r.Params) - 1
	if !pick.Every(s.Observations, func(seen *facts.Observation) bool { return seen.Key() == seen.Call.Sent.Args[last] }) {
		return nil
	}
	return pick.First(m.sources, func(other *facts.Source) bool {
		return other.Route.Collection == r.Params[last].Collection && other.Key == s.Key && slices.Equal(other.Names, s.Names)
	})
}

// keysAgree reports whether the keys of two sources allow them to be of one table.
func keysAgree(a, b *facts.Source) bool {
	if !hasRows(a) || !hasRows(b) {
		return true // There is nothing to disagree.
	}
	if (a.Key == model.HiddenKey) != (b.Key == model.HiddenKey) {
		return false // Rows that are known by all that they hold cannot be matched with rows that have keys.
	}
	if a.Key == "" || b.Key == "" {
		return true // The address has the key.
	}
	if !a.Reads() || !b.Reads() {
		return true // The answer to a write may call the key anything.
	}
	return a.Shown[b.Key] > 0 || b.Shown[a.Key] > 0 || words.IDs.Has(a.Key) && words.IDs.Has(b.Key)
}
