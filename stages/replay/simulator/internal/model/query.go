package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

const unset = -1 << 31

// A query gathers what a request's parameters ask of a list.
type query struct {
	state *State
	list  *List
	terms []Term
	// lifted holds the columns whose default terms do not apply.
	lifted     []string
	order      []SortKey
	directions []bool
	reverse    bool
	all        bool
	shape      Shape
	picked     []*Row
	after      string

	limit, offset, page, end int
}

func (q *query) read(pairs []evidence.QueryPair) {
	q.readNested(pairs)
	for i, pair := range pairs {
		p := q.list.Params[pair.Name]
		if p == nil || p.Nested {
			continue
		}
		if special := p.Cases[pair.Value]; special != nil {
			p = special
		}
		if p.Role != FilterRole || p.Term.Op != Eq || p.Every {
			q.apply(p, pair.Value)
		} else if sameName := func(other evidence.QueryPair) bool { return other.Name == pair.Name }; !slices.ContainsFunc(pairs[:i], sameName) {
			var values []string
			for _, other := range pairs[i:] {
				if sameName(other) && other.Value != "" {
					values = append(values, other.Value)
				}
			}
			q.filter(p, values)
		}
	}
}

func (q *query) apply(p *Param, value string) {
	switch p.Role {
	case FilterRole:
		if value != "" {
			q.filter(p, []string{value})
		}
	case OperandRole:
		q.addFor(p, operand(Attribute{p.Term.Paths[0], p.Kind}, value))
	case SearchRole, WhereRole:
		q.where(p, value)
	case FixedRole:
		for _, term := range q.list.Defaults {
			if len(p.Terms)+len(p.Order) == 0 {
				q.lifted = append(q.lifted, term.Paths[0][0])
			}
		}
		q.add(p.Terms...)
		q.order = append(q.order, p.Order...)
	case PickRole:
		q.picked = []*Row{}
		for _, key := range Names(value) {
			if row := q.state.Find(q.list.Table, p.Term.Paths[0], key, q.terms...); row != nil {
				q.picked = append(q.picked, row)
			}
		}
	case ListedByRole:
		q.add(Equals(p.Holder.To, q.state.Row(p.Holder.Child, value).Texts(p.Holder.From)...))
	case SortRole:
		q.sort(value, p.Descending)
	case DirectionRole:
		for _, word := range Names(value) {
			q.directions = append(q.directions, isDescending(word))
		}
	case ReverseRole:
		q.reverse, _ = parseBool(value)
	case KeepRole:
		q.shape.keep(value, p.Extra)
	case ExpandRole:
		q.shape.Expand, q.shape.Into = append(q.shape.Expand, Names(value)...), p.Into
	default:
		q.window(p.Role, value)
	}
}

func (q *query) window(role Role, value string) {
	n, err := strconv.ParseInt(value, 10, 32)
	switch {
	case role == AfterRole:
		q.after = value
	case role == CursorRole:
		q.offset = cmp.Or(q.state.cursors[value], q.list.Cursors[value])
	case role == LimitRole && value == "all":
		q.limit, q.all = NoLimit, true
	case err != nil:
	case role == LimitRole:
		q.limit = int(n)
	case role == OffsetRole:
		q.offset = int(max(n, 0))
	case role == EndRole:
		q.end = int(n)
	case role == PageRole:
		q.page = int(n)
	}
}

func (q *query) add(terms ...Term) {
	q.terms = append(q.terms, terms...)
	q.lift(terms)
}

// addFor adds a parameter's test, which may be of the row that a reference names.
func (q *query) addFor(p *Param, term Term) {
	if p.Holder != nil {
		term = q.through(p.Holder, []Term{term})
	}
	q.add(term)
}

func (q *query) lift(terms []Term) {
	for _, term := range terms {
		if q.lift(term.Terms); len(term.Paths) == 1 && term.Op == Eq {
			q.lifted = append(q.lifted, term.Paths[0][0])
		}
	}
}

func (q *query) filter(p *Param, values []string) {
	term := p.Term
	if term.Op == Filled || term.Op == Present {
		truth, _ := parseBool(values[0])
		term.Not = term.Not == truth
		q.addFor(p, term)
		return
	}
	for _, value := range values {
		term.Values = append(term.Values, operandTexts(value, term.Op, p.Kind)...)
	}
	if p.Every {
		for _, value := range term.Values {
			q.addFor(p, Term{Op: term.Op, Not: term.Not, Paths: term.Paths, Values: []string{value}})
		}
	} else if len(values) > 0 {
		q.addFor(p, term)
	}
}

// operandTexts returns what a value may stand for: itself less any quotes, and for equality the items of a list.
func operandTexts(value string, op Op, kind jsonview.Kind) []string {
	if len(value) >= 2 && value[0] == '"' && value[len(value)-1] == '"' {
		return []string{value[1 : len(value)-1]}
	}
	texts := []string{value}
	if op == Eq && (value == "True" || value == "False") && kind == jsonview.Bool {
		texts[0] = strings.ToLower(value)
	} else if op == Eq && strings.HasPrefix(value, "[") {
		texts = Names(value)
	} else if op == Eq && strings.ContainsAny(value, ",|") {
		texts = strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == '|' })
		if kind == jsonview.String && strings.Contains(value, ", ") {
			texts = []string{value}
		}
	}
	for i, text := range texts {
		if kind == jsonview.Bool || kind == jsonview.Number && strings.Contains(text, ".") {
			texts[i] = equalityText(Cast(Str(text), kind))
		}
	}
	return texts
}

func (q *query) selection() Selection {
	l := q.list
	s := Selection{Table: l.Table, Terms: q.terms, Order: q.sortKeys(), Offset: q.offset, Limit: q.limit}
	for _, term := range l.Defaults {
		if !slices.Contains(q.lifted, term.Paths[0][0]) {
			s.Terms = append(s.Terms, term)
		}
	}
	for i := range s.Terms {
		s.Terms[i] = q.current(s.Terms[i])
	}
	if s.Limit == unset || s.Limit == 0 {
		if s.Limit = l.Limit; q.page != unset {
			s.Limit = cmp.Or(l.Limit, l.PagedLimit)
		}
	}
	if s.Limit <= 0 {
		s.Limit = NoLimit
	}
	if l.MaxLimit > 0 && (s.Limit > l.MaxLimit || s.Limit == NoLimit) {
		s.Limit = l.MaxLimit
	}
	if q.page > l.FirstPage && s.Limit > 0 {
		s.Offset += (q.page - l.FirstPage) * s.Limit
	} else if q.page > l.FirstPage {
		s.Offset += q.state.Count(l.Table, s.Terms) // the first page has them all
	}
	if q.end != unset {
		s.Limit = max(q.end-s.Offset, 0)
	}
	return s
}

// current makes a test of an embedded copy look at the row itself, which may have changed since it was copied.
func (q *query) current(term Term) Term {
	t := q.list.Table
	if len(term.Paths) != 1 || len(term.Paths[0]) < 2 || term.Not || term.Op > Like {
		return term
	}
	at := term.Paths[0]
	r, column := t.Reference(at[0]), t.Column(at[0])
	if column == nil || column.Embeds == nil || at[1] == column.Embeds.Key || r == nil || q.state.changes(r.Parent) == nil || r.Parent.Column(at[1]) == nil {
		return term
	}
	term.Paths = []Path{at[1:]}
	return q.through(r, []Term{term})
}

// shapeOf returns what a request's parameters do to the row of a call that has no list.
func (s *State) shapeOf(l *List, request *Request) Shape {
	q := query{state: s, list: l}
	q.read(request.Pairs)
	return q.shape
}
