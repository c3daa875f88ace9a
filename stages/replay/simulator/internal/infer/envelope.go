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
	model.Matches: "total count matches", model.Shown: "count size returned numberof", model.Skipped: "offset start skip",
	model.PageSize: "limit perpage pagesize size", model.PageNumber: "page number", model.PageCount: "pages pagecount lastpage",
	model.PageCountOrOne: "pages pagecount lastpage", model.NextPage: "next", model.PreviousPage: "prev", model.NextOffset: "next",
	model.FirstPosition: "from", model.LastPosition: "to end", model.Remaining: "remaining", model.HasMore: "more next truncated",
	model.HasPrevious: "prev", model.IsLast: "last", model.IsFirst: "first", model.FirstKey: "first", model.LastKey: "last cursor",
}

// addPage adds what an envelope may say of a route's page.
func (s *scope) addPage(r *route) {
	t, list := r.table, r.handler.List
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
	for _, e := range s.examples {
		s.addRequest(e.env.Request)
	}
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
			s.add(atom{Expr: model.NextCursor{}, hints: words("next cursor token")})
			fallthrough
		case model.PageRole, model.OffsetRole, model.AfterRole:
			s.addPageURLs(name, size)
		}
	}
}

// addPageURLs adds the ways to spell the URL of another page, if some example has one.
func (s *scope) addPageURLs(param, size string) {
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
			s.atoms = append(s.atoms, &atom{Expr: u, hints: wordList{u.Turn.String()}})
			if u.Turn <= model.ToLast && link != "" {
				links.URLs = append(links.URLs, u)
			}
		}
		if link != "" {
			s.atoms = append(s.atoms, &atom{Expr: orderLinks(links, s.examples), name: "Link"})
		}
	}
}

// orderLinks keeps the links that the examples had, in the order of the header that had most.
func orderLinks(links model.PageLinks, examples []example) model.PageLinks {
	var fullest string
	for _, e := range examples {
		for _, h := range e.call.Headers {
			if strings.EqualFold(h.Name, "Link") && strings.Count(h.Value, "rel=") > strings.Count(fullest, "rel=") {
				fullest = h.Value
			}
		}
	}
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
