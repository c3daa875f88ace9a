package replies

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// nextCursorWords suggest the token of the next page.
var nextCursorWords = words.Of("next cursor token after bookmark continue continuation")

// addTurns adds the ways in which an answer may point to other pages: tokens, URLs and Link headers. They are appended,
// since Scope.Add would take the spellings of one URL for the same operand.
func addTurns(s *solve.Scope, list *model.List) {
	names := slices.Sorted(maps.Keys(list.Params))
	var size string
	for _, name := range names {
		if list.Params[name].Role == model.LimitRole {
			size = name
		}
	}
	for _, name := range names {
		switch list.Params[name].Role {
		case model.CursorRole:
			cursor := &solve.Operand{Expr: model.NextCursor{}, Hints: nextCursorWords}
			useRecordedTokens(cursor, s.Examples, model.ToNext)
			s.Operands = append(s.Operands, cursor)
			addPageURLs(s, name, size, true)
		case model.PageRole, model.OffsetRole, model.AfterRole:
			addPageURLs(s, name, size, false)
		}
	}
}

// useRecordedTokens computes an operand with the token that each example had for a turn, since no rule can foretell one.
func useRecordedTokens(a *solve.Operand, examples []solve.Example, to model.PageMove) {
	for _, e := range examples {
		env := *e.Env
		env.Hint = e.Call.PageToken(to)
		a.Values = append(a.Values, a.Eval(&env))
		a.Known = append(a.Known, true)
	}
}

// addPageURLs adds each spelling of the URLs that move a parameter, if some answer seems to have one.
func addPageURLs(s *solve.Scope, param, size string, byToken bool) {
	first := pick.First(s.Examples, func(e solve.Example) bool {
		return linksToPages(e.Call) || strings.Contains(e.Call.Response.Text, param+"=") ||
			strings.Contains(e.Call.Response.Text, url.QueryEscape(param)+"=")
	})
	if first.Call == nil {
		return
	}
	escaped := pick.Some(s.Examples, func(e solve.Example) bool { return escapesQuery(e.Call) })
	for _, spelling := range urlSpellings(param, size, s.Examples[0].Call.Origin) {
		spelling.Escaped = escaped
		for _, turn := range model.PageMoves {
			address := spelling
			address.Move = turn
			a := &solve.Operand{Expr: address, Hints: words.List{turn.String()}}
			if byToken {
				useRecordedTokens(a, s.Examples, turn)
			}
			s.Operands = append(s.Operands, a)
			if !byToken && strings.Contains(first.Call.Response.Text, `"href"`) {
				// HAL has "next": {"href": …}, and leaves it out on the last page.
				link := model.If{Test: model.Blank(address), Then: model.Const{}, Else: model.Object{{Name: "href", Value: address}}}
				s.Operands = append(s.Operands, &solve.Operand{Expr: link, Hints: a.Hints})
			}
		}
		if linksToPages(first.Call) {
			addLinkHeader(s, spelling)
		}
	}
}

// escapesQuery reports whether an answer repeats a parameter with more escapes than the request wrote it with.
func escapesQuery(c *facts.Call) bool {
	answer := c.Response.Text + strings.Join(linkHeaders(c), "")
	return pick.Some(c.Sent.Pairs, func(pair evidence.QueryPair) bool {
		escaped := url.QueryEscape(pair.Name) + "=" + url.QueryEscape(pair.Value)
		return escaped != pair.Raw && strings.Contains(answer, escaped)
	})
}

// urlSpellings returns the ways to write a page's URL, the most usual first: with or without the origin, the
// page's size, the parameter on the first page, and a sorted query; or with nothing but the parameter.
func urlSpellings(param, size, origin string) (urls []model.PageURL) {
	for _, prefix := range []string{origin, ""} {
		for _, sizeParam := range []string{"", size} {
			for _, bare := range []bool{true, false} {
				for _, sorted := range []bool{true, false} {
					urls = append(urls, model.PageURL{Prefix: prefix, Param: param, Size: sizeParam, Bare: bare, Sorted: sorted})
				}
			}
		}
	}
	return append(urls, model.PageURL{Prefix: origin, Param: param, Alone: true}, model.PageURL{Param: param, Alone: true})
}

// addLinkHeader adds the Link header of URLs in one spelling. It has the turns that the examples had, in the order of
// the header that had most, and then of the others.
//
//	Link: </books?page=3>; rel="next", </books?page=1>; rel="prev"
func addLinkHeader(s *solve.Scope, spelling model.PageURL) {
	var headers []string
	for _, e := range s.Examples {
		headers = append(headers, linkHeaders(e.Call)...)
	}
	slices.SortStableFunc(headers, func(a, b string) int { return strings.Count(b, "rel=") - strings.Count(a, "rel=") })
	all := strings.Join(headers, "\n")
	place := func(address model.PageURL) int { return strings.Index(all, `rel="`+address.Move.String()) }

	links := model.PageLinks{Separator: ","}
	if strings.Contains(all, ", <") {
		links.Separator = ", "
	}
	for _, turn := range model.PageMoves {
		address := spelling
		address.Move = turn
		if turn != model.ToSame && place(address) >= 0 {
			links.URLs = append(links.URLs, address)
		}
	}
	slices.SortFunc(links.URLs, func(a, b model.PageURL) int { return place(a) - place(b) })
	for _, elsewhere := range []bool{false, true} {
		links.Elsewhere = elsewhere
		s.Operands = append(s.Operands, &solve.Operand{Expr: links, Name: "Link"})
	}
}

var pageRelation = regexp.MustCompile(`rel="?(next|prev)`)

// linksToPages reports whether an answer has a Link header that leads to another page.
func linksToPages(c *facts.Call) bool {
	return pick.Some(linkHeaders(c), func(value string) bool { return pageRelation.MatchString(value) })
}

func linkHeaders(c *facts.Call) (values []string) {
	for _, header := range c.Headers {
		if strings.EqualFold(header.Name, "Link") {
			values = append(values, header.Value)
		}
	}
	return values
}
