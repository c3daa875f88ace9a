package lists

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A filterable is a field that a filter may name, with the path that spells it.
type filterable struct {
	spelled model.Path
	model.Attribute
	holder *model.Relation
	// ranged says that the values have an order, and short that "_at" is left out, as in created_after.
	ranged, short bool
}

// filterables returns the table's fields, and then the names and keys of the rows that it refers to.
func filterables(app *facts.App, t *facts.Table) (all []filterable) {
	add := func(owner *facts.Table, at, spelled model.Path, holder *model.Relation) {
		if !words.Links.Inside(at[len(at)-1]) && words.RoleOf(spelled.String()) == model.InertRole {
			kind, held := owner.Fields[model.Fold(at.String())].Kind, pick.First(owner.Values(at), layout.IsKey)
			ranged := kind == jsonview.Number || layout.IsClock(held) || held.Exists() && strings.Trim(held.Text(), "0123456789") == "."
			all = append(all, filterable{spelled, model.Attribute{Path: at, Kind: kind}, holder, ranged, false})
		}
	}
	for _, at := range pick.Filter(t.Paths, func(at model.Path) bool {
		return len(at) == 1 || len(at) == 2 && (t.Column(at[0]).Embeds == nil || words.KeyRank(at[1]) < words.OtherRank)
	}) {
		add(t, at, at, nil)
	}
	for _, field := range all {
		if short, ok := strings.CutSuffix(field.spelled[0], "_at"); ok && len(field.spelled) == 1 {
			field.spelled, field.short = model.Path{short}, true
			all = append(all, field)
		}
	}
	if name, ok := t.Attribute("name"); ok && name.Path[0] == "title" {
		add(t, name.Path, model.Path{"name"}, nil)
	}
	for _, r := range pick.Filter(t.Parents, func(r *model.Relation) bool { return len(r.From) == 1 && !model.IsHidden(r.From[0]) }) {
		for _, at := range pick.Filter(app.TableOf[r.Parent].Paths, func(at model.Path) bool { return len(at) == 1 && words.KeyRank(at[0]) < words.OtherRank }) {
			add(app.TableOf[r.Parent], at, model.Path{r.From[0], at[0]}, r)
		}
	}
	return all
}

// offerFilters offers each spelling for each field. Every field gets its commonest operator before any gets the next.
func offerFilters(app *facts.App, r *facts.Route, spellings []spelling) {
	const mostOperators = 12
	fields := filterables(app, r.Table)
	for _, s := range spellings {
		if s.before != "" && !s.leading {
			offer(r, strings.TrimRight(s.before, "[._"), model.Param{Role: model.WhereRole})
		} else if s.role == model.OperandRole && r.Handler.List.Params["select"] != nil {
			offer(r, "or", model.Param{Role: model.WhereRole})
		}
	}
	for rank := range mostOperators {
		for _, s := range spellings {
			for _, field := range fields {
				if name, p := s.spell(field, rank); name != "" {
					offer(r, name, p)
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
		p.Term.Paths = []model.Path{field.Path}
	}
	return s.name(field.spelled, operators[rank]), p
}
