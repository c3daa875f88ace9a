package tables

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/protocol"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// addToTables puts each source in the table of its group, which it makes if there is none.
func addToTables(app *facts.App, sources []*facts.Source) {
	for _, s := range sources {
		group := groupOf(s)
		if group.Table == nil {
			group.Table = newTable(app, group.Document)
		}
		s.Table = group.Table
		s.Table.Sources = append(s.Table.Sources, s)
		if s.Route != nil {
			s.Route.Table = s.Table
		}
	}
}

func newTable(app *facts.App, document bool) *facts.Table {
	t := &facts.Table{
		Table:      &model.Table{Document: document, Inputs: map[string][]model.Set{}},
		Embedded:   map[string]*facts.Source{},
		Linked:     map[string]bool{},
		Aggregated: map[string]bool{},
		Needs:      map[string][]string{},
	}
	app.Tables = append(app.Tables, t)
	app.TableOf[t.Table] = t
	return t
}

// The ranks of sources, from the one that shows a table's rows best.
const (
	plainReadRank = iota
	otherReadRank
	writeRank
	embeddedRank
	noRowsRank
)

// sortSources puts a table's sources in order of how well they show its rows. It returns the views: the first source,
// which is the main one, and the other reads of whole rows.
func sortSources(t *facts.Table) (views []*facts.Source) {
	rank := map[*facts.Source]int{}
	for _, s := range t.Sources {
		rank[s] = rankOf(s)
	}
	size := func(s *facts.Source) int { return len(s.Observations) * len(s.Names) }
	slices.SortStableFunc(t.Sources, func(a, b *facts.Source) int { return cmp.Or(rank[a]-rank[b], size(b)-size(a)) })
	return pick.Filter(t.Sources, func(s *facts.Source) bool {
		return s == t.Sources[0] || rank[s] == plainReadRank || rank[s] == otherReadRank
	})
}

func rankOf(s *facts.Source) int {
	switch {
	case s.KeysOnly || !hasRows(s):
		return noRowsRank
	case s.Route == nil:
		return embeddedRank
	case !s.Reads():
		return writeRank
	case s.Variant != "" || isIndex(s):
		return otherReadRank
	}
	return plainReadRank
}

// isIndex reports whether a source is a list whose rows lack the key that the table's items have.
//
//	GET /docs/a => {"_id": "a", "title": "Tides"}, and GET /docs => [{"id": "a", "value": …}]
func isIndex(s *facts.Source) bool {
	return s.Route.Lists && pick.Some(s.Table.Sources, func(item *facts.Source) bool {
		return item.IsItem() && item.Key != "" && s.Shown[item.Key] == 0
	})
}

// nameTable names a table for its items, or else its main source, and adds it to the model. taken counts the names
// and types that earlier tables wanted.
func nameTable(app *facts.App, t *facts.Table, taken map[string]int) {
	main := pick.Preferring(t.Sources, (*facts.Source).IsItem)[0]
	t.Name = main.Member
	if main.Route != nil {
		t.Name = kindNoun(main.Route)
		t.Type = main.Route.Collection
	}
	taken[t.Name]++
	if n := taken[t.Name]; n > 1 {
		t.Name += "_" + strconv.Itoa(n)
	}
	if t.Type == "" || taken[t.Type] > 0 {
		t.Type = strings.TrimSuffix(t.Type, "/") + "/#" + t.Name
	}
	taken[t.Type]++
	for _, stem := range stemsOf(t) {
		app.TablesNamed[stem] = append(app.TablesNamed[stem], t)
	}
	app.Model.Tables = append(app.Model.Tables, t.Table)
}

// holderWords end the address of any collection in a store of many, and so name no kind of thing.
var holderWords = words.Of("records rows documents docs objects")

// kindNoun returns the word of a route's address that says what its rows are.
//
//	/collections/books/records holds books, and /api/records holds records
func kindNoun(r *facts.Route) string {
	const shortestStore = 2 // the segments before the holder: the word for collections, and the name of one
	noun := r.Noun()
	at := slices.Index(r.Parts, facts.Part{Literal: noun})
	if at > 0 && r.Intent == protocol.Submit && listingVerbs.Has(noun) {
		return cmp.Or(r.Parts[at-1].Literal, noun) // POST /books/filter
	}
	if !holderWords.Has(noun) || at < shortestStore || !storeWords.Has(r.Parts[at-shortestStore].Literal) {
		return noun
	}
	return cmp.Or(r.Parts[at-1].Literal, noun)
}

var storeWords = words.Of("collections collection tables table indexes indices classes dbs databases types")

// stemsOf returns the stem of each name by which other rows may refer to a table.
func stemsOf(t *facts.Table) (stems []string) {
	for _, s := range t.Sources {
		if s.Route == nil {
			stems = pick.AppendNew(stems, words.Stem(s.Member))
		} else if !t.Document {
			stems = pick.AppendNew(stems, words.Stem(s.Route.Noun()))
			stems = pick.AppendNew(stems, words.Stem(kindNoun(s.Route)))
		}
	}
	return stems
}
