package history

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// This file finds the table of a reference that is not named after it.

// tablesTriedForQuotes caps the tables whose texts are looked for in the rows that may refer to them.
const tablesTriedForQuotes = 32

var (
	// roleWords name a person by what they are to a row, and peopleWords the table that such a person is in.
	roleWords   = words.Of("author owner creator createdby updatedby assignee assignedto reporter reviewer")
	peopleWords = words.Of("user account")
)

// unnamedCandidates returns the tables that a column may refer to, though none goes by its name.
//
//	"owner": 3 is a user, and "source_id": 3 beside "source_name": "Tides" is the book that has that title
func (f referenceFinder) unnamedCandidates(t *facts.Table, column string) (tables []*facts.Table) {
	folded := model.Fold(column)
	if roleWords.Has(strings.TrimSuffix(folded, "id")) {
		for _, word := range peopleWords {
			tables = append(tables, f.app.TablesNamed[words.Stem(word)]...)
		}
		return tables
	}
	if !strings.HasSuffix(folded, "id") || words.IDs.Has(column) {
		return nil
	}
	return pick.Filter(pick.Sample(f.app.Tables, tablesTriedForQuotes), func(parent *facts.Table) bool {
		return parent != t && quotesParent(t, column, parent)
	})
}

// quotesParent reports whether each row repeats a text of the parent that a column would name, which differs from
// parent to parent.
func quotesParent(t *facts.Table, column string, parent *facts.Table) bool {
	const fewestTexts = 2 // A threshold of evidence: one text may be in every row of both tables.
	return pick.Some(parent.Sources[0].Names, func(member string) bool {
		var texts pick.Ballot[string]
		for _, v := range t.Sampled {
			named := parent.Having(parent.Key, v.Row.Get(column).Text())
			if len(named) == 0 || v.Since != nil {
				continue // A row that was written may hold a text that was last seen before.
			}
			text := named[0].First(model.Path{member})
			if text.Kind() != jsonview.String || !layout.IsDistinctive(text) || layout.IsTime(text) {
				return false
			}
			if len(parent.Having(member, text.Text())) > 1 || !holds(v.Row.Data, text) {
				return false
			}
			texts.Add(text.Text())
		}
		return len(texts.Choices) >= fewestTexts
	})
}
