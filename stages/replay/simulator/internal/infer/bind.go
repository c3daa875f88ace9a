package infer

import (
	"cmp"
	"slices"
)

// tablesFor returns the tables that a parameter may name a row of, the likeliest first. The first near of them are
// shown by its own routes.
func (l *learner) tablesFor(s *slot) (tables []*table, near int) {
	items := preferring(l.byPath[s.collection+s.segment()], func(r *route) bool { return r.tool.Method == "GET" })
	for _, r := range slices.Concat(filter(items, func(r *route) bool { return !r.lists }), l.byPath[s.collection]) {
		if r.table != nil && !r.table.Document {
			tables = appendNew(tables, r.table)
		}
	}
	elsewhere := slices.Concat(l.named[stem(s.field)], l.named[stem(s.after)])
	if s.within != "" {
		// The rows that repeat the value are below it, and it names none of them.
		return filter(slices.Concat(elsewhere, tables, sample(l.tables, 64)), func(t *table) bool { return !t.shows(s.within) }), 0
	}
	if len(tables) == 0 && len(s.values) > 0 && looksRandom(s.values[0]) {
		elsewhere = append(elsewhere, sample(l.tables, 64)...)
	}
	return append(tables, elsewhere...), len(tables)
}

// bind finds the table and the column that a path parameter names.
func (l *learner) bind(s *slot) {
	if read := l.sibling(s.collection+s.segment(), "GET"); read != nil && read.lists && keyRank(s.field) == otherRank {
		s.within = s.field
	}
	candidates, near := l.tablesFor(s)
	for i, t := range candidates {
		left := s.values
		for _, member := range slices.Concat([]string{s.field, t.Key}, filter(t.sites[0].names, func(name string) bool {
			return keyRank(name) < otherRank || i < near && s.format == "" && endsLikeKey(name)
		})) {
			if member == "" || t.Document || s.by != "" && s.format != "" {
				continue
			}
			rest := filter(left, func(text string) bool { return len(t.having(member, text)) == 0 })
			if len(rest) < len(left) && s.by == "" {
				s.by = member
			} else if len(rest) < len(left) {
				s.also = append(s.also, member)
			}
			left = rest
		}
		if 2*len(left) < len(s.values) || i < near && (s.by != "" || len(s.values) == 0 || len(t.entities) == 0) {
			s.table, s.by = t, cmp.Or(s.by, t.Key)
			return
		}
		s.by, s.also = "", nil
	}
}
