package tables

import (
	"cmp"
	"slices"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

// tablesFor returns the tables that a parameter may name a row of, the likeliest first. The first near of them are
// shown by its own routes.
func tablesFor(app *facts.App, s *facts.PathParam) (tables []*facts.Table, near int) {
	items := pick.Preferring(app.ByPath[s.Collection+s.Segment()], func(r *facts.Route) bool { return r.Intent == protocol.Read })
	for _, r := range slices.Concat(pick.Filter(items, func(r *facts.Route) bool { return !r.Lists }), app.ByPath[s.Collection]) {
		if r.Table != nil && !r.Table.Document {
			tables = pick.AppendNew(tables, r.Table)
		}
	}
	elsewhere := slices.Concat(app.TablesNamed[words.Stem(s.Field)], app.TablesNamed[words.Stem(s.After)])
	if s.Within != "" {
		// The rows that repeat the value are below it, and it names none of them.
		return pick.Filter(slices.Concat(elsewhere, tables, pick.Sample(app.Tables, 64)), func(t *facts.Table) bool { return !t.Shows(s.Within) }), 0
	}
	if len(tables) == 0 && len(s.Values) > 0 && words.LooksRandom(s.Values[0]) {
		elsewhere = append(elsewhere, pick.Sample(app.Tables, 64)...)
	}
	return append(tables, elsewhere...), len(tables)
}

// bind finds the table and the column that a path parameter names.
func bind(app *facts.App, s *facts.PathParam) {
	if read := app.Sibling(s.Collection+s.Segment(), protocol.Read); read != nil && read.Lists && words.KeyRank(s.Field) == words.OtherRank {
		s.Within = s.Field
	}
	candidates, near := tablesFor(app, s)
	for i, t := range candidates {
		left := s.Values
		for _, member := range slices.Concat([]string{s.Field, t.Key}, pick.Filter(t.Sources[0].Names, func(name string) bool {
			return words.KeyRank(name) < words.OtherRank || i < near && s.Format == "" && words.EndsLikeKey(name)
		})) {
			if member == "" || t.Document || s.By != "" && s.Format != "" {
				continue
			}
			rest := pick.Filter(left, func(text string) bool { return len(t.Having(member, text)) == 0 })
			if len(rest) < len(left) && s.By == "" {
				s.By = member
			} else if len(rest) < len(left) {
				s.Also = append(s.Also, member)
			}
			left = rest
		}
		if 2*len(left) < len(s.Values) || i < near && (s.By != "" || len(s.Values) == 0 || len(t.Entities) == 0) {
			s.Table, s.By = t, cmp.Or(s.By, t.Key)
			return
		}
		s.By, s.Also = "", nil
	}
}
