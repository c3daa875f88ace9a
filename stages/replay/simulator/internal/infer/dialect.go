package infer

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A spelling is how an application names a filter: the text around a field and an operator's word.
type spelling struct {
	before, between, operator, after string
	// leading says that the operator comes before the field, as in min_price.
	leading bool
	role    model.Role
}

var nameWord = regexp.MustCompile(`[\p{L}\p{N}]+`)

// parseFilter reads a name such as year_gte or filter[author][name][_eq] into p, and returns its spelling, or nil.
func (t *table) parseFilter(name string, p *model.Param) *spelling {
	spans := nameWord.FindAllStringIndex(name, 8)
	word := func(i int) string { return name[spans[i][0]:spans[i][1]] }
	for from := 0; from < min(len(spans), 2); from++ {
		leading, isLeading := model.Operator(word(0))
		if from == 1 && !isLeading && roleOf(word(0)) != model.WhereRole && word(0) != "q" {
			break
		}
		for to := len(spans); to > from; to-- {
			field, ok := t.Attribute(name[spans[from][0]:spans[to-1][1]])
			s := &spelling{before: name[:spans[from][0]], after: name[spans[to-1][1]:], role: model.FilterRole}
			var term model.Term
			if ok && to < len(spans) {
				s.between, s.operator, s.after = name[spans[to-1][1]:spans[to][0]], name[spans[to][0]:spans[len(spans)-1][1]], name[spans[len(spans)-1][1]:]
				term, ok = model.Operator(s.operator)
			} else if ok && from == 1 && isLeading {
				term, s.leading, s.operator, s.before, s.between = leading, true, word(0), name[:spans[0][0]], name[spans[0][1]:spans[1][0]]
			}
			if ok {
				term.Paths = []path{field.Path}
				*p = model.Param{Role: model.FilterRole, Term: term, Kind: field.Kind}
				return s
			}
		}
	}
	return nil
}

func (s spelling) name(field path, operator string) string {
	joint := "."
	if strings.HasSuffix(s.before, "[") {
		joint = "]["
	} else if s.between == "__" {
		joint = "__"
	}
	if s.leading {
		return s.before + operator + s.between + strings.Join(field, joint) + s.after
	}
	return s.before + strings.Join(field, joint) + s.between + operator + s.after
}

// operators returns the words that go with the spelling's own, for a field of some kind.
func (s spelling) operators(kind jsonview.Kind, ranged bool) []string {
	switch {
	case s.operator == "":
		return []string{""}
	case s.leading && ranged:
		return []string{s.operator, "min", "max", "gt", "lt"}
	case s.leading:
		return []string{s.operator}
	}
	all := []string{"ne", "neq", "in"}
	if s.before != "" {
		all = append(all, "eq")
	}
	if ranged {
		all = append(all, "gt", "gte", "lt", "lte")
	} else if kind == jsonview.String {
		all = append(all, "like", "contains")
	}
	if term, _ := model.Operator(s.operator); ranged || term.Op == model.Eq || term.Op > model.Le && kind == jsonview.String {
		all = appendNew(all, s.operator)
	}
	return all
}

// shareDialect offers every list the names and spellings that some list of the application understood.
func (l *learner) shareDialect(lists []*route) {
	var names ballot[string]
	var spellings []spelling
	shared := map[string]*model.Param{}
	for _, r := range lists {
		for _, name := range slices.Sorted(maps.Keys(r.handler.List.Params)) {
			p, parsed := r.handler.List.Params[name], model.Param{}
			if s := r.table.parseFilter(name, &parsed); s != nil && (p.Role == model.FilterRole || p.Role == model.OperandRole) && p.Term.Op == parsed.Term.Op && !r.handler.List.InBody {
				if s.role = p.Role; len(spellings) < 8 {
					spellings = appendNew(spellings, *s)
				}
			} else if p.Role >= model.SortRole && p.Role != model.CursorRole || p.Role == model.SearchRole || p.Role == model.WhereRole {
				if shared[name] == nil && !r.handler.List.InBody && len(shared) < 32 {
					shared[name] = p
					names.add(name)
				}
			}
		}
	}
	text := "a query name that one list understands works on every list, and for every field"
	if len(shared)+len(spellings) == 0 || !l.admit(claim{"every list", "query", text, nil, "use each parameter on each list"}) {
		return
	}
	for _, r := range l.routes {
		if r.handler.List == nil && r.tool.Method == "GET" && r.table != nil {
			r.handler.List = &model.List{Table: r.table.Table, Params: map[string]*model.Param{}}
		}
		for _, name := range names.choices {
			if p := *shared[name]; r.handler.List != nil && (r.lists || p.Role >= model.KeepRole) {
				if p.Cases = nil; p.Role == model.SearchRole && p.Term.Paths != nil {
					p.Term.Paths = r.table.textPaths()
				}
				r.offer(name, p)
			}
		}
		if r.lists && r.handler.List != nil {
			r.offerFilters(spellings)
		}
	}
}

func (r *route) offer(name string, p model.Param) {
	const mostNames = 256
	if list := r.handler.List; list.Params[name] == nil && len(list.Params) < mostNames {
		if list.Params[name] = &p; !list.InBody {
			r.tool.Query = append(r.tool.Query, name)
		}
	}
}

func (r *route) offerFilters(spellings []spelling) {
	t := r.table
	for _, s := range spellings {
		if s.before != "" && !s.leading {
			r.offer(strings.TrimRight(s.before, "[._"), model.Param{Role: model.WhereRole})
		}
		for _, at := range filter(t.paths, func(at path) bool {
			return len(at) == 1 || len(at) == 2 && (t.Column(at[0]).Embeds == nil && s.operator == "" || s.before != "")
		}) {
			kind := t.Fields[model.Fold(at.String())].Kind
			if linkWords.inside(at[len(at)-1]) || roleOf(at.String()) != model.InertRole {
				continue
			}
			for _, operator := range s.operators(kind, kind == jsonview.Number || isClock(first(t.values(at), isKey))) {
				term, _ := model.Operator(operator)
				term.Paths = []path{at}
				r.offer(s.name(at, operator), model.Param{Role: s.role, Term: term, Kind: kind})
			}
		}
	}
}
