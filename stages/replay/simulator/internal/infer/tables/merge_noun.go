package tables

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

const (
	// groupsPerNoun is how many different sources with one noun later ones are compared with. It is a cap on work.
	groupsPerNoun = 8
	// sameShapePercent is the share of the smaller source's members that two must have in common. It is a threshold of
	// evidence, and high because the rule needs no row in common.
	sameShapePercent = 90
)

var mergeByNoun = mergeRule{
	Rule: decide.Rule{
		Name:    "merge-by-noun",
		Doc:     "routes with one noun, key and shape show one table; an empty list joins the only table with its noun",
		Example: `GET /books => [{"id": 7, "title": "Tides"}], and GET /shelves/1/books => [{"id": 8, "title": "Dunes"}]`,
	},
	run: func(m *merger) {
		whole := pick.Filter(m.sources, func(s *facts.Source) bool { return !s.Document && !s.KeysOnly })
		byNoun := map[string][]*facts.Source{}
		for _, s := range pick.Preferring(whole, hasRows) {
			noun := words.Stem(s.Route.Noun())
			if earlier := namesakeOf(s, byNoun[noun]); earlier != nil && m.join(earlier, s) {
				continue
			}
			if hasRows(s) && len(byNoun[noun]) < groupsPerNoun {
				byNoun[noun] = append(byNoun[noun], s)
			}
		}
	},
}

// namesakeOf returns the source that shows the same table as s, among some with its noun, or nil.
func namesakeOf(s *facts.Source, sameNoun []*facts.Source) *facts.Source {
	if hasRows(s) {
		return pick.First(sameNoun, func(other *facts.Source) bool { return haveSameShape(s, other) })
	}
	if len(sameNoun) != 1 || s.Merged != nil {
		return nil // There is a choice and nothing to choose by, or it has its table.
	}
	if words.Lists.Has(s.Route.Noun()) {
		return nil // A noun such as "records" names no kind of thing.
	}
	return sameNoun[0]
}

func haveSameShape(s, other *facts.Source) bool {
	if s.Key == "" || s.Key != other.Key {
		return false
	}
	shared := len(pick.Filter(s.Names, func(name string) bool { return other.Shown[name] > 0 }))
	if 100*shared < sameShapePercent*min(len(s.Names), len(other.Names)) {
		return false
	}
	if words.IDs.Has(s.Key) && !mostlyAlike(s, other) {
		return false // One id names different things in the two.
	}
	return !areParallel(s.Route, other.Route)
}

// areParallel reports whether two paths part at literals and then go on alike, as the collections of a database do.
//
//	/dbs/books/records and /dbs/users/records
func areParallel(a, b *facts.Route) bool {
	for i := range min(len(a.Parts), len(b.Parts)) - 1 {
		if a.Parts[i] == b.Parts[i] {
			continue
		}
		if a.Parts[i].Param != nil || b.Parts[i].Param != nil {
			return false
		}
		next := a.Parts[i+1]
		return next.Param == nil && next == b.Parts[i+1]
	}
	return false
}
