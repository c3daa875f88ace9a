package lists

import (
	"regexp"
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A usage is a query name of a list, with some values that it was given.
type usage struct {
	route  *facts.Route
	name   string
	values []string
	// usual is what the name means in most applications.
	usual model.Role
}

// A nameRule returns the meaning that a name and its values suggest, or nil. It does not look at the rows.
type nameRule = rule[usage, *model.Param]

// nameRules are tried in order. The last always has an answer.
var nameRules = []nameRule{
	firstAsOffset, orderAsSort, sortAsDirection, searchName, includeAsKeys, projectionName, usualName,
	filterOfTable, operatorInValue, fieldName, nestedFilter, unknownName,
}

// takeSuggestedMeaning gives a name the meaning of the first rule that has one.
func (f *listFit) takeSuggestedMeaning(name string) {
	u := usage{route: f.route, name: name, values: f.values[name], usual: words.RoleOf(name)}
	for i := range nameRules {
		p := nameRules[i].apply(u)
		if p == nil {
			continue
		}
		p.Cases = wildcardCases(p, u.values)
		f.list.Params[name] = p
		f.meaningBy[name] = &nameRules[i].Rule
		f.casesBy[name] = &wildcardValue
		return
	}
}

// isNumeric reports whether every value is a whole number, or "all" in the place of one.
func (u usage) isNumeric() bool {
	return pick.Every(u.values, func(v string) bool { return strings.Trim(v, "-0123456789") == "" || v == "all" })
}

var firstAsOffset = nameRule{
	Rule: decide.Rule{
		Name:    "first-as-offset",
		Doc:     `"first" is the offset when another name is the page size`,
		Example: `GET /users?first=20&max=10`,
	},
	apply: func(u usage) *model.Param {
		isOtherLimit := func(other string) bool { return other != u.name && words.RoleOf(other) == model.LimitRole }
		if u.usual != model.LimitRole || model.Fold(u.name) != "first" || !pick.Some(u.route.Tool.Query, isOtherLimit) {
			return nil
		}
		return &model.Param{Role: model.OffsetRole}
	},
}

var (
	directions      = words.Of("asc desc ascending descending 1")
	shortDirections = words.Of("asc desc")
)

var orderAsSort = nameRule{
	Rule: decide.Rule{
		Name:    "order-as-sort",
		Doc:     `a name such as "order" names the field when its values are not directions`,
		Example: `GET /books?order=title`,
	},
	apply: func(u usage) *model.Param {
		if u.usual != model.DirectionRole || pick.Every(u.values, directions.Has) {
			return nil
		}
		return &model.Param{Role: model.SortRole}
	},
}

var sortAsDirection = nameRule{
	Rule: decide.Rule{
		Name:    "sort-as-direction",
		Doc:     `a name such as "sort" gives the direction when its values are directions`,
		Example: `GET /books?sort=desc`,
	},
	apply: func(u usage) *model.Param {
		if u.usual != model.SortRole || !pick.Every(u.values, shortDirections.Has) {
			return nil
		}
		return &model.Param{Role: model.DirectionRole}
	},
}

var searchName = nameRule{
	Rule: decide.Rule{
		Name:    "search-name",
		Doc:     `a name such as "q" looks for its value in the rows' free text`,
		Example: `GET /books?q=emma`,
	},
	apply: func(u usage) *model.Param {
		if u.usual != model.SearchRole {
			return nil
		}
		search := searchIn(searchPaths(u.route.Table))
		return &search
	},
}

func searchIn(paths []model.Path) model.Param {
	return model.Param{Role: model.SearchRole, Term: model.Term{Op: model.Contains, Paths: paths}}
}

var includeAsKeys = nameRule{
	Rule: decide.Rule{
		Name:    "include-as-keys",
		Doc:     `a name such as "include" filters by key when its values are numbers`,
		Example: `GET /books?include=3`,
	},
	apply: func(u usage) *model.Param {
		if u.usual != model.ExpandRole || !u.isNumeric() {
			return nil
		}
		return &model.Param{Role: model.FilterRole, Term: model.Equals(model.Path{u.route.Table.Key})}
	},
}

var projectionName = nameRule{
	Rule: decide.Rule{
		Name:    "projection-name",
		Doc:     `a name such as "fields" or "expand" changes what is shown of each row`,
		Example: `GET /books?fields=id,title`,
	},
	apply: func(u usage) *model.Param {
		if !u.usual.IsProjection() {
			return nil
		}
		return u.route.Projection(u.name)
	},
}

var usualName = nameRule{
	Rule: decide.Rule{
		Name:    "usual-name",
		Doc:     "a name that many applications share means what it does there",
		Example: `GET /books?limit=10&offset=20`,
	},
	apply: func(u usage) *model.Param {
		if u.usual == model.InertRole {
			return nil
		}
		if u.usual.IsNumericPaging() && !u.isNumeric() {
			return nil // As in ?size=large, it may be a field.
		}
		return &model.Param{Role: u.usual}
	},
}

var operandPattern = regexp.MustCompile(`^([<>!~]|(eq|neq|ne|gt|gte|lt|lte|in|is|not|like|ilike|cs)[.:])`)

var operatorInValue = nameRule{
	Rule: decide.Rule{
		Name:    "operator-in-value",
		Doc:     "a name that is a field's filters by the operator that its value starts with",
		Example: `GET /books?pages=gte.100`,
	},
	apply: func(u usage) *model.Param {
		if !pick.Some(u.values, operandPattern.MatchString) {
			return nil
		}
		p, _ := parseFilter(u.route.Table, u.name)
		if p == nil || p.Term.Op != model.Eq {
			return nil
		}
		p.Role = model.OperandRole
		return p
	},
}

var fieldName = nameRule{
	Rule: decide.Rule{
		Name:    "field-name",
		Doc:     "a name that spells a field, with or without an operator, filters by it",
		Example: `GET /books?pages_gte=100`,
	},
	apply: func(u usage) *model.Param {
		p, _ := parseFilter(u.route.Table, u.name)
		return p
	},
}

var nestedFilter = nameRule{
	Rule: decide.Rule{
		Name:    "nested-filter",
		Doc:     `a name such as "filter" with brackets after it is a path into a filter expression`,
		Example: `GET /books?filters[$or][0][pages][$gt]=100`,
	},
	apply: func(u usage) *model.Param {
		head, _, nested := strings.Cut(u.name, "[")
		if !nested || words.RoleOf(head) != model.WhereRole {
			return nil
		}
		return &model.Param{Role: model.WhereRole, Nested: true}
	},
}

var unknownName = nameRule{
	Rule: decide.Rule{
		Name:    "unknown-name",
		Doc:     "any other name changes nothing, until the rows say otherwise",
		Example: `GET /books?_=1772366400`,
	},
	apply: func(usage) *model.Param { return &model.Param{Role: model.InertRole} },
}
