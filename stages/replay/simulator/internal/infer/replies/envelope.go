package replies

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// hinted gives an atom, in each example, the token that was recorded for a turn, since no rule can foretell one.
func hinted(s *solve.Scope, a solve.Operand, to model.Turn) *solve.Operand {
	a.Values, a.Known = make([]jsonview.Value, len(s.Examples)), slices.Repeat([]bool{true}, len(s.Examples))
	for i, e := range s.Examples {
		env := *e.Env
		env.Hint = e.Call.Turn(to)
		a.Values[i] = a.Eval(&env)
	}
	return &a
}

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
func addPage(s *solve.Scope, r *facts.Route, known model.Object) {
	t, list := r.Table, r.Handler.List
	// A parameter with the name of a member likely asks for that member, so it is tried first.
	addQuery(s, list, func(e solve.Example, name string) bool { return e.Call.Response.JSON.Get(name).Exists() })
	for _, p := range known {
		s.Operands = append(s.Operands, &solve.Operand{Expr: p.Value, Name: p.Name})
	}
	if envelopeNames(s, words.Of("filter")) {
		s.Add(solve.Operand{Expr: model.Count{Table: t.Table, Range: model.WholeList}, Hints: words.Of("totalcount recordstotal")})
	}
	for _, figure := range []model.Figure{model.PageCount, model.PageCountOrOne, model.PageSize, model.NextPage, model.PreviousPage} {
		s.Add(solve.Operand{Expr: figure, Hints: words.Of(figureHints[figure])})
	}
	for figure := range model.Figures {
		s.Add(solve.Operand{Expr: figure, Hints: words.Of(figureHints[figure])})
	}
	for _, in := range []model.Range{model.WholeList, model.WholeTable, model.Matching} {
		s.Add(solve.Operand{Expr: model.Count{Table: t.Table, Range: in}, Hints: words.Counts})
		for _, term := range t.Categories[:min(len(t.Categories), 12)] {
			hints := words.List{model.Fold(term.Values[0]), model.Fold(term.Paths[0].String())}
			s.Add(solve.Operand{Expr: model.Count{Table: t.Table, Range: in, Terms: []model.Term{term}}, Hints: hints})
		}
	}
	addDistinct(s, t)
	s.AddRequest(&model.Request{Args: s.Examples[0].Env.Request.Args})
	addQuery(s, list, func(solve.Example, string) bool { return true })
	s.Add(solve.Operand{Expr: model.RequestPath{}, FromRequest: true})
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
			s.Operands = append(s.Operands, hinted(s, solve.Operand{Expr: model.NextCursor{}, Hints: words.Of("next cursor token after bookmark continu")}, model.ToNext))
			fallthrough
		case model.PageRole, model.OffsetRole, model.AfterRole:
			addPageURLs(s, name, size, list.Params[name].Role == model.CursorRole)
		}
	}
}

// addQuery adds the parameters that an envelope may echo or depend on. It leaves out the page and its size, which the
// figures have even when the query does not.
func addQuery(s *solve.Scope, list *model.List, keep func(e solve.Example, name string) bool) {
	for _, e := range s.Examples {
		for _, pair := range pick.Filter(list.Pairs(e.Env.Request), func(pair evidence.QueryPair) bool { return keep(e, pair.Name) }) {
			if p := list.Params[pair.Name]; p != nil && (p.Role == model.LimitRole || p.Role == model.OffsetRole || p.Role == model.PageRole) {
				continue
			}
			a := solve.Operand{Expr: model.Query(pair.Name), Name: pair.Name, FromRequest: true}
			if sent := (model.Path{pair.Name}); list.InBody && sent.In(e.Env.Request.JSON).Exists() {
				a.Expr = model.Field{Source: model.FromBody, Path: sent}
			}
			s.Add(a)
		}
	}
}

// addPageURLs adds the ways to spell the URL of another page, if some example has one.
func addPageURLs(s *solve.Scope, param, size string, tokens bool) {
	var link string
	if !pick.Some(s.Examples, func(e solve.Example) bool {
		link = cmp.Or(link, pick.First(e.Call.Headers, func(h evidence.Header) bool {
			return strings.EqualFold(h.Name, "Link") && strings.Contains(h.Value, "next")
		}).Value)
		return link != "" || strings.Contains(e.Call.Response.Text, param+"=")
	}) {
		return
	}
	for style := range 16 {
		u := model.PageURL{Param: param, Sorted: style&1 == 0, Bare: style&2 == 0}
		if style&4 != 0 {
			u.Size = size
		}
		if style&8 == 0 {
			u.Prefix = s.Examples[0].Call.Origin
		}
		var links model.PageLinks
		for u.Turn = range model.ToSame + 1 {
			a := &solve.Operand{Expr: u, Hints: words.List{u.Turn.String()}}
			if tokens {
				a = hinted(s, *a, u.Turn)
			}
			s.Operands = append(s.Operands, a)
			if u.Turn <= model.ToLast && link != "" {
				links.URLs = append(links.URLs, u)
			}
		}
		if link != "" {
			links = orderLinks(links, s.Examples)
			for _, links.Elsewhere = range []bool{false, true} {
				s.Operands = append(s.Operands, &solve.Operand{Expr: links, Name: "Link"})
			}
		}
	}
}

// envelopeNames reports whether some member of an envelope has one of these words in its name.
func envelopeNames(s *solve.Scope, names words.List) (found bool) {
	for _, e := range pick.Sample(s.Examples, 8) {
		layout.Leaves(e.Call.Response.JSON, nil, 2, false, func(at model.Path, v jsonview.Value) {
			found = found || v.Kind() == jsonview.Number && names.Inside(at[len(at)-1])
		})
	}
	return found
}

// pageFacts returns the members and headers of a reply that tell of its page, whatever the table.
func pageFacts(reply *model.Reply) (pageMembers model.Object) {
	model.Walk(model.Array{model.Object(reply.Headers), reply.Body}, func(x model.Expr) {
		object, _ := x.(model.Object)
		for _, p := range object {
			switch p.Value.(type) {
			case model.Figure, model.PageURL, model.PageLinks:
				pageMembers = append(pageMembers, p)
			}
		}
	})
	return pageMembers
}

// orderLinks keeps the links that the examples had, in the order of the header that had most, and then of the others.
func orderLinks(links model.PageLinks, examples []solve.Example) model.PageLinks {
	var headers []string
	for _, e := range examples {
		for _, h := range pick.Filter(e.Call.Headers, func(h evidence.Header) bool { return strings.EqualFold(h.Name, "Link") }) {
			headers = append(headers, h.Value)
		}
	}
	slices.SortStableFunc(headers, func(a, b string) int { return strings.Count(b, "rel=") - strings.Count(a, "rel=") })
	fullest := strings.Join(headers, "\n")
	place := func(u model.PageURL) int { return strings.Index(fullest, `rel="`+u.Turn.String()) }
	links.URLs = pick.Filter(links.URLs, func(u model.PageURL) bool { return place(u) >= 0 })
	slices.SortFunc(links.URLs, func(a, b model.PageURL) int { return place(a) - place(b) })
	if links.Separator = ","; strings.Contains(fullest, ", <") {
		links.Separator = ", "
	}
	return links
}

// addDistinct adds, for each array of strings in a table, all its values.
func addDistinct(s *solve.Scope, t *facts.Table) {
	for _, at := range pick.Filter(t.Paths, func(at model.Path) bool {
		return len(at) == 1 && t.KindOf(at[0]) == jsonview.Array && len(t.Entities) < 10000
	}) {
		s.Add(solve.Operand{Expr: model.Values{Table: t.Table, Path: at, Distinct: true}, Name: at[0], FromRequest: true})
	}
}

// shareEnvelopes lends the envelope that a parameter brings on one list to the other lists of the same table, which
// were never given that parameter.
func shareEnvelopes(lists []*facts.Route) {
	for _, r := range pick.Filter(lists, func(r *facts.Route) bool { return len(r.Handler.Shapers) > 0 }) {
		for _, name := range pick.Filter(r.Handler.Shapers, func(name string) bool { return strings.HasPrefix(name, model.AnyValue) }) {
			reply, bare := r.Handler.Replies[name+"&"], strings.TrimPrefix(name, model.AnyValue)
			for _, other := range pick.Filter(lists, func(other *facts.Route) bool { return other.Table == r.Table && reply != nil }) {
				h := other.Handler
				if len(h.Shapers) == 0 && h.List.Params[bare] != nil && !pick.Some(other.ListCalls, func(ln *facts.ListCall) bool { return ln.Has(bare) }) {
					lent := *reply
					lent.View = h.Replies[""].View
					h.Shapers, h.Replies[name+"&"] = []string{name}, &lent
				}
			}
		}
	}
}
