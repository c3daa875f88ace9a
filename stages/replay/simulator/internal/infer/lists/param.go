package lists

import (
	"regexp"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

func (f *listFit) valuesOf(name string) (values []string) {
	for _, c := range f.calls() {
		for _, pair := range f.list.Pairs(c.Sent) {
			if pair.Name == name && len(values) < 32 {
				values = pick.AppendNew(values, pair.Value)
			}
		}
	}
	return values
}

// conventional returns the meaning that a name and its values suggest.
func (f *listFit) conventional(name string) *model.Param {
	t, values := f.table, f.valuesOf(name)
	p := &model.Param{Role: words.RoleOf(name)}
	numeric := pick.Every(values, func(v string) bool { return strings.Trim(v, "-0123456789") == "" || v == "all" })
	switch {
	case p.Role == model.LimitRole && model.Fold(name) == "first" && pick.Some(f.route.Tool.Query, func(other string) bool { return other != name && words.RoleOf(other) == model.LimitRole }):
		p.Role = model.OffsetRole
	case p.Role == model.DirectionRole && !pick.Every(values, func(v string) bool { return words.Of("asc desc ascending descending 1").Has(v) }):
		p.Role = model.SortRole
	case p.Role == model.SortRole && pick.Every(values, func(v string) bool { return words.Of("asc desc").Has(v) }):
		p.Role = model.DirectionRole
	case p.Role == model.SearchRole:
		p.Term = model.Term{Op: model.Contains, Paths: searchPaths(t)}
	case p.Role == model.ExpandRole && numeric:
		p.Role, p.Term = model.FilterRole, model.Equals(model.Path{t.Key})
	case p.Role >= model.KeepRole:
		p = f.route.Shaper(name)
	case p.Role == model.InertRole || p.Role >= model.LimitRole && p.Role <= model.PageRole && !numeric:
		if *p = (model.Param{}); parseFilter(t, name, p) == nil {
			if head, _, nested := strings.Cut(name, "["); nested && words.RoleOf(head) == model.WhereRole {
				p.Role, p.Nested = model.WhereRole, true
			}
			return p
		}
		if pick.Some(values, func(v string) bool { return operandPattern.MatchString(v) }) && p.Term.Op == model.Eq {
			p.Role = model.OperandRole
		}
	}
	for _, v := range values {
		if (v == "*" || words.All.Has(v)) && p.Role < model.FixedRole && p.Role != model.SearchRole {
			p.Cases = map[string]*model.Param{v: {Role: model.FixedRole}}
		}
	}
	return p
}

var operandPattern = regexp.MustCompile(`^([<>!~]|(eq|neq|ne|gt|gte|lt|lte|in|is|not|like|ilike|cs)[.:])`)

// textPaths returns the paths that hold free text.
func textPaths(t *facts.Table) []model.Path {
	return pick.Filter(t.Paths, func(at model.Path) bool {
		var texts []string
		for _, v := range t.Sampled {
			texts = append(texts, v.Row.Texts(at)...)
		}
		return t.Column(at[0]).Embeds == nil && t.Fields[model.Fold(at.String())].Kind >= jsonview.String && !words.Links.Inside(at.String()) && !words.Types.Has(at[0]) &&
			pick.Some(texts, func(text string) bool { return text != "" }) &&
			!pick.Some(texts, func(text string) bool {
				return strings.HasPrefix(text, "http") || words.LooksRandom(text) && len(text) > 11 || layout.IsClock(model.Str(text))
			})
	})
}

// searchPaths returns the text that a search most likely covers: not the states, the references or what all rows share.
func searchPaths(t *facts.Table) []model.Path {
	all := textPaths(t)
	free := pick.Filter(all, func(at model.Path) bool {
		values := t.Values(at)
		return !words.States.Inside(at[0]) && t.Reference(at[0]) == nil && (len(values) < 3 || pick.Some(values, func(v jsonview.Value) bool { return v.Raw() != values[0].Raw() }))
	})
	if len(free) == 0 {
		return all
	}
	return free
}
