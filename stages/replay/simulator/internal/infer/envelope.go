package infer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// figureHints holds the words that suggest each figure of a page.
var figureHints = [model.Figures]string{
	model.Matches: "total count matches hits found", model.Shown: "count size returned numberof", model.Skipped: "offset start skip",
	model.PageSize: "limit perpage pagesize size", model.PageNumber: "page number", model.PageCount: "pages pagecount lastpage",
	model.PageCountOrOne: "pages pagecount lastpage", model.NextPage: "next", model.PreviousPage: "prev", model.NextOffset: "next",
	model.FirstPosition: "from", model.LastPosition: "to end", model.Remaining: "remaining", model.HasMore: "more next truncated",
	model.HasPrevious: "prev", model.IsLast: "last", model.IsFirst: "first", model.FirstKey: "first", model.LastKey: "last cursor",
	model.NextKey: "next cursor after",
}

// addPage adds what an envelope may say of a route's page.
// known holds what the members of other envelopes were found to be.
func (s *scope) addPage(r *route, known model.Object) {
	t, list := r.table, r.handler.List
	// A parameter with the name of a member likely asks for that member, so it is tried first.
	s.addQuery(list, func(e example, name string) bool { return e.call.Response.JSON.Get(name).Exists() })
	for _, p := range known {
		s.atoms = append(s.atoms, &atom{Expr: p.Value, name: p.Name})
	}
	if s.envelopeNames(words("filter")) {
		s.add(atom{Expr: model.Count{Table: t.Table, Range: model.WholeList}, hints: words("totalcount recordstotal")})
	}
	for _, figure := range []model.Figure{model.PageCount, model.PageCountOrOne, model.PageSize, model.NextPage, model.PreviousPage} {
		s.add(atom{Expr: figure, hints: words(figureHints[figure])})
	}
	for figure := range model.Figures {
		s.add(atom{Expr: figure, hints: words(figureHints[figure])})
	}
	for _, in := range []model.Range{model.WholeList, model.WholeTable, model.Matching} {
		s.add(atom{Expr: model.Count{Table: t.Table, Range: in}, hints: countWords})
		for _, term := range t.categories[:min(len(t.categories), 12)] {
			hints := wordList{model.Fold(term.Values[0]), model.Fold(term.Paths[0].String())}
			s.add(atom{Expr: model.Count{Table: t.Table, Range: in, Terms: []model.Term{term}}, hints: hints})
		}
	}
	s.addDistinct(t)
	s.addRequest(&model.Request{Args: s.examples[0].env.Request.Args})
	s.addQuery(list, func(example, string) bool { return true })
	s.add(atom{Expr: model.RequestPath{}, telling: true})
	var size string
	names := slices.Sorted(maps.Keys(list.Params))
	for _, name := range names {
		if list.Params[name].Role == model.LimitRole {
			size = name
		}
	}
	for _, name := range names {
		switch list.Params[name].Role {
		case model.CursorRole:
			s.atoms = append(s.atoms, s.hinted(atom{Expr: model.NextCursor{}, hints: words("next cursor token after bookmark continu")}, model.ToNext))
			fallthrough
		case model.PageRole, model.OffsetRole, model.AfterRole:
			s.addPageURLs(name, size, list.Params[name].Role == model.CursorRole)
		}
	}
}

// addQuery adds the parameters that an envelope may echo or depend on. It leaves out the page and its size, which the
// figures have even when the query does not.
func (s *scope) addQuery(list *model.List, keep func(e example, name string) bool) {
	for _, e := range s.examples {
		for _, pair := range filter(list.Pairs(e.env.Request), func(pair evidence.QueryPair) bool { return keep(e, pair.Name) }) {
			if p := list.Params[pair.Name]; p != nil && (p.Role == model.LimitRole || p.Role == model.OffsetRole || p.Role == model.PageRole) {
				continue
			}
			a := atom{Expr: model.Query(pair.Name), name: pair.Name, telling: true}
			if sent := (path{pair.Name}); list.InBody && sent.In(e.env.Request.JSON).Exists() {
				a.Expr = model.Field{Source: model.FromBody, Path: sent}
			}
			s.add(a)
		}
	}
}

// addPageURLs adds the ways to spell the URL of another page, if some example has one.
func (s *scope) addPageURLs(param, size string, tokens bool) {
	var link string
	if !some(s.examples, func(e example) bool {
		link = cmp.Or(link, first(e.call.Headers, func(h evidence.Header) bool {
			return strings.EqualFold(h.Name, "Link") && strings.Contains(h.Value, "next")
		}).Value)
		return link != "" || strings.Contains(e.call.Response.Text, param+"=")
	}) {
		return
	}
	for style := range 16 {
		u := model.PageURL{Param: param, Sorted: style&1 == 0, Bare: style&2 == 0}
		if style&4 != 0 {
			u.Size = size
		}
		if style&8 == 0 {
			u.Prefix = s.examples[0].call.Origin
		}
		var links model.PageLinks
		for u.Turn = range model.ToSame + 1 {
			a := &atom{Expr: u, hints: wordList{u.Turn.String()}}
			if tokens {
				a = s.hinted(*a, u.Turn)
			}
			s.atoms = append(s.atoms, a)
			if u.Turn <= model.ToLast && link != "" {
				links.URLs = append(links.URLs, u)
			}
		}
		if link != "" {
			links = orderLinks(links, s.examples)
			for _, links.Elsewhere = range []bool{false, true} {
				s.atoms = append(s.atoms, &atom{Expr: links, name: "Link"})
			}
		}
	}
}

// envelopeNames reports whether some member of an envelope has one of these words in its name.
func (s *scope) envelopeNames(names wordList) (found bool) {
	for _, e := range sample(s.examples, 8) {
		leaves(e.call.Response.JSON, nil, 2, false, func(at path, v value) {
			found = found || v.Kind() == jsonview.Number && names.inside(at[len(at)-1])
		})
	}
	return found
}

// pageFacts returns the members and headers of a reply that tell of its page, whatever the table.
func pageFacts(reply *model.Reply) (facts model.Object) {
	model.Walk(model.Array{model.Object(reply.Headers), reply.Body}, func(x model.Expr) {
		object, _ := x.(model.Object)
		for _, p := range object {
			switch p.Value.(type) {
			case model.Figure, model.PageURL, model.PageLinks:
				facts = append(facts, p)
			}
		}
	})
	return facts
}

// orderLinks keeps the links that the examples had, in the order of the header that had most, and then of the others.
func orderLinks(links model.PageLinks, examples []example) model.PageLinks {
	var headers []string
	for _, e := range examples {
		for _, h := range filter(e.call.Headers, func(h evidence.Header) bool { return strings.EqualFold(h.Name, "Link") }) {
			headers = append(headers, h.Value)
		}
	}
	slices.SortStableFunc(headers, func(a, b string) int { return strings.Count(b, "rel=") - strings.Count(a, "rel=") })
	fullest := strings.Join(headers, "\n")
	place := func(u model.PageURL) int { return strings.Index(fullest, `rel="`+u.Turn.String()) }
	links.URLs = filter(links.URLs, func(u model.PageURL) bool { return place(u) >= 0 })
	slices.SortFunc(links.URLs, func(a, b model.PageURL) int { return place(a) - place(b) })
	if links.Separator = ","; strings.Contains(fullest, ", <") {
		links.Separator = ", "
	}
	return links
}

// addDistinct adds, for each array of strings in a table, all its values.
func (s *scope) addDistinct(t *table) {
	for _, at := range filter(t.paths, func(at path) bool {
		return len(at) == 1 && t.kindOf(at[0]) == jsonview.Array && len(t.entities) < 10000
	}) {
		s.add(atom{Expr: model.Values{Table: t.Table, Path: at, Distinct: true}, name: at[0], telling: true})
	}
}

// shareEnvelopes lends the envelope that a parameter brings on one list to the other lists of the same table, which
// were never given that parameter.
func shareEnvelopes(lists []*route) {
	for _, r := range filter(lists, func(r *route) bool { return len(r.handler.Shapers) > 0 }) {
		for _, name := range filter(r.handler.Shapers, func(name string) bool { return strings.HasPrefix(name, model.AnyValue) }) {
			reply, bare := r.handler.Replies[name+"&"], strings.TrimPrefix(name, model.AnyValue)
			for _, other := range filter(lists, func(other *route) bool { return other.table == r.table && reply != nil }) {
				h := other.handler
				if len(h.Shapers) == 0 && h.List.Params[bare] != nil && !some(other.lines, func(ln *line) bool { return ln.has(bare) }) {
					lent := *reply
					lent.View = h.Replies[""].View
					h.Shapers, h.Replies[name+"&"] = []string{name}, &lent
				}
			}
		}
	}
}
