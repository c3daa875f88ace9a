package infer

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A filterable is a field that a filter may name, with the path that spells it.
type filterable struct {
	spelled path
	model.Attribute
	holder *model.Relation
	// ranged says that the values have an order, and short that "_at" is left out, as in created_after.
	ranged, short bool
}

// filterables returns the table's fields, and then the names and keys of the rows that it refers to.
func (l *learner) filterables(t *table) (all []filterable) {
	add := func(owner *table, at, spelled path, holder *model.Relation) {
		if !linkWords.inside(at[len(at)-1]) && roleOf(spelled.String()) == model.InertRole {
			kind, held := owner.Fields[model.Fold(at.String())].Kind, first(owner.values(at), isKey)
			ranged := kind == jsonview.Number || isClock(held) || held.Exists() && strings.Trim(held.Text(), "0123456789") == "."
			all = append(all, filterable{spelled, model.Attribute{Path: at, Kind: kind}, holder, ranged, false})
		}
	}
	for _, at := range filter(t.paths, func(at path) bool {
		return len(at) == 1 || len(at) == 2 && (t.Column(at[0]).Embeds == nil || keyRank(at[1]) < otherRank)
	}) {
		add(t, at, at, nil)
	}
	for _, field := range all {
		if short, ok := strings.CutSuffix(field.spelled[0], "_at"); ok && len(field.spelled) == 1 {
			field.spelled, field.short = path{short}, true
			all = append(all, field)
		}
	}
	if name, ok := t.Attribute("name"); ok && name.Path[0] == "title" {
		add(t, name.Path, path{"name"}, nil)
	}
	for _, r := range filter(t.Parents, func(r *model.Relation) bool { return len(r.From) == 1 && !model.IsHidden(r.From[0]) }) {
		for _, at := range filter(l.of[r.Parent].paths, func(at path) bool { return len(at) == 1 && keyRank(at[0]) < otherRank }) {
			add(l.of[r.Parent], at, path{r.From[0], at[0]}, r)
		}
	}
	return all
}

// offerFilters offers each spelling for each field. Every field gets its commonest operator before any gets the next.
func (l *learner) offerFilters(r *route, spellings []spelling) {
	const mostOperators = 12
	fields := l.filterables(r.table)
	for _, s := range spellings {
		if s.before != "" && !s.leading {
			r.offer(strings.TrimRight(s.before, "[._"), model.Param{Role: model.WhereRole})
		} else if s.role == model.OperandRole && r.handler.List.Params["select"] != nil {
			r.offer("or", model.Param{Role: model.WhereRole})
		}
	}
	for rank := range mostOperators {
		for _, s := range spellings {
			for _, field := range fields {
				if name, p := s.spell(field, rank); name != "" {
					r.offer(name, p)
				}
			}
		}
	}
}

// spell returns a field's filter with the spelling's operator of some rank. The name is "" if there is none.
func (s spelling) spell(field filterable, rank int) (string, model.Param) {
	p := model.Param{Role: s.role, Term: model.Equals(field.Path), Kind: field.Kind, Holder: field.holder}
	operators, deep := s.operators(field.Kind, field.ranged), len(field.spelled) > 1
	_, paired := opposite(s.operator)
	switch {
	case rank >= len(operators) || field.short && !paired || deep && rank > 0:
		return "", p
	case deep && s.between == "__":
		return strings.Join(field.spelled, s.between), p
	case deep && s.before == "" && (s.operator != "" || field.holder != nil):
		return "", p
	case deep && s.operator != "":
		return s.name(field.spelled, "eq"), p
	case strings.Contains(operators[rank], "["):
		p = model.Param{Role: model.WhereRole, Nested: true}
	case s.loose && isName(field.Path):
		p.Term.Op = model.Contains
	default:
		p.Term, _ = model.Operator(operators[rank])
		p.Term.Paths = []path{field.Path}
	}
	return s.name(field.spelled, operators[rank]), p
}
