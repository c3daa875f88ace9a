package lists

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var assumeFilters = nameAssumption{
	Rule: decide.Rule{
		Name:    "assume-filters",
		Doc:     "a way to spell a filter works for every field, with the operators that usually go with it",
		Example: `GET /books?pages_gte=100, so GET /users?age_lt=30`,
	},
	offer: func(o *offers) {
		if o.route.Lists && len(o.dialect.spellings) > 0 {
			o.addExpressions()
			o.addFilters()
		}
	},
}

// addExpressions offers the names that take a whole filter expression.
func (o *offers) addExpressions() {
	expression := model.Param{Role: model.WhereRole}
	for _, s := range o.dialect.spellings {
		if s.before != "" && !s.leading {
			o.add(strings.TrimRight(s.before, "[._"), expression) // filter[year]=1 goes with filter={"year":1}.
		} else if s.role == model.OperandRole && o.list.Params["select"] != nil {
			o.add("or", expression) // year=eq.1&select=id goes with or=(year.eq.1,year.eq.2).
		}
	}
}

// addFilters offers each spelling for each field. Every field gets its commonest operator before any gets the next,
// since a list takes only so many names.
func (o *offers) addFilters() {
	const maxOperators = 12 // A cap on work.
	type combination struct {
		spelling  *spelling
		field     *filterable
		operators []string
	}
	var all []combination
	fields := filterables(o.app, o.route.Table)
	for i := range o.dialect.spellings {
		for j := range fields {
			s, field := &o.dialect.spellings[i], &fields[j]
			all = append(all, combination{s, field, s.operatorsFor(*field)})
		}
	}
	for rank := range maxOperators {
		for _, c := range all {
			if rank >= len(c.operators) {
				continue
			}
			if name, p := c.spelling.spell(*c.field, c.operators[rank]); name != "" {
				o.add(name, p)
			}
		}
	}
}

// operatorsFor returns the operators that a field is offered with.
func (s spelling) operatorsFor(field filterable) []string {
	if _, paired := opposite(s.operator); field.short && !paired {
		return nil // There is created_after, but no created_gte.
	}
	operators := s.operators(field.Kind, field.ranged)
	if !isColumn(field.spelled) {
		return pick.AtMost(operators, 1) // It gets only equality.
	}
	return operators
}

// spell returns the name and the meaning of a field's filter with an operator. The name is "" if there is none.
func (s spelling) spell(field filterable, operator string) (string, model.Param) {
	p := model.Param{Role: s.role, Term: model.Equals(field.Path), Kind: field.Kind, Via: field.holder}
	if !isColumn(field.spelled) {
		switch {
		case s.between == "__":
			return strings.Join(field.spelled, s.between), p // author__name
		case s.before == "" && (s.operator != "" || field.holder != nil):
			return "", p // Such a dialect has author.name at most, and only for what is inside the row.
		case s.operator != "":
			return s.name(field.spelled, "eq"), p // filter[author][name][_eq]
		}
	}
	switch {
	case strings.Contains(operator, "["):
		p = model.Param{Role: model.WhereRole, Nested: true} // filters[year][$in][0]
	case s.loose && isName(field.Path):
		p.Term.Op = model.Contains
	default:
		p.Term, _ = model.Operator(operator)
		p.Term.Paths = []model.Path{field.Path}
	}
	return s.name(field.spelled, operator), p
}

// A filterable is a field that a filter may name, with the path that spells it.
type filterable struct {
	spelled model.Path
	model.Attribute
	// holder is the reference that leads to the field, if it is another row's.
	holder *model.Relation
	// ranged says that the values have an order, and short that "_at" is left out, as in created_after.
	ranged, short bool
}

// filterables returns the table's fields, and then the names and keys of the rows that it refers to.
func filterables(app *facts.App, t *facts.Table) (all []filterable) {
	add := func(owner *facts.Table, at, spelled model.Path, holder *model.Relation) {
		if isLink(at) || words.RoleOf(spelled.String()) != model.InertRole {
			return // Few filter by a URL, and a field named "page" must not take that name from paging.
		}
		field := model.Attribute{Path: at, Kind: kindAt(owner, at)}
		all = append(all, filterable{spelled: spelled, Attribute: field, holder: holder, ranged: isRanged(owner, field)})
	}
	for _, at := range t.Paths {
		if len(at) == 2 && at[0] == "attributes" {
			add(t, at, at[1:], nil) // A JSON:API query names an attribute as if the row had it.
		} else if isColumn(at) || isShallowMember(t, at) {
			add(t, at, at, nil)
		}
	}
	all = append(all, shortened(all)...)
	if field, ok := t.Attribute("name"); ok && field.Path[0] == "title" {
		add(t, field.Path, model.Path{"name"}, nil)
	}
	for _, r := range t.Parents {
		if !isColumn(r.From) || model.IsHidden(r.From[0]) {
			continue
		}
		parent := app.TableOf[r.Parent]
		for _, at := range parent.Paths {
			if isColumn(at) && isKeyName(at[0]) {
				add(parent, at, model.Path{r.From[0], at[0]}, r)
			}
		}
	}
	return all
}

// isShallowMember reports whether a path is a member of one of the row's own objects, or the key or name of an embedded row.
func isShallowMember(t *facts.Table, at model.Path) bool {
	return len(at) == 2 && (t.Column(at[0]).Embeds == nil || isKeyName(at[1]))
}

// isRanged reports whether a field holds numbers, times or decimals such as "12.50".
func isRanged(t *facts.Table, field model.Attribute) bool {
	if field.Kind == jsonview.Number {
		return true
	}
	held := pick.First(t.Values(field.Path), layout.IsKey)
	return layout.IsTime(held) || strings.Trim(held.Text(), "0123456789") == "."
}

// shortened returns the fields such as created_at, spelled without the ending.
func shortened(fields []filterable) (all []filterable) {
	for _, field := range fields {
		if stem, ok := strings.CutSuffix(field.spelled[0], "_at"); ok && isColumn(field.spelled) {
			field.spelled = model.Path{stem}
			field.short = true
			all = append(all, field)
		}
	}
	return all
}
