package replies

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on the work of explaining an envelope.
const (
	// categoriesCounted is how many of a table's categories an envelope may have a count of.
	categoriesCounted = 12
	// The names of members are looked for in envelopesSearched answers, down to envelopeDepth.
	envelopesSearched = 8
	envelopeDepth     = 2
)

// figureHints holds the words that suggest each figure of a page.
var figureHints = [model.FigureCount]words.List{
	model.Matches:        words.Of("total count matches hits found"),
	model.Shown:          words.Of("count size returned numberof"),
	model.Skipped:        words.Of("offset start skip"),
	model.PageSize:       words.Of("limit perpage pagesize size"),
	model.PageNumber:     words.Of("page number"),
	model.PageCount:      words.Of("pages pagecount"),
	model.PageCountOrOne: words.Of("pages pagecount lastpage"),
	model.NextPage:       words.Of("next"),
	model.PreviousPage:   words.Of("prev previous"),
	model.NextOffset:     words.Of("next"),
	model.FirstPosition:  words.Of("from"),
	model.LastPosition:   words.Of("to end"),
	model.Remaining:      words.Of("remaining"),
	model.HasMore:        words.Of("more next truncated"),
	model.HasPrevious:    words.Of("prev previous"),
	model.IsLast:         words.Of("last"),
	model.IsFirst:        words.Of("first"),
	model.IsEmpty:        words.Of("empty"),
	model.FirstShown:     words.Of("from"),
	model.LastShown:      words.Of("to"),
	model.FirstKey:       words.Of("first"),
	model.LastKey:        words.Of("last cursor"),
	model.NextKey:        words.Of("next cursor after"),
}

// specificFigures are tried before the rest, whose hints are often part of their names: "total_pages" is no total.
var specificFigures = []model.PageFigure{
	model.PageCount, model.PageCountOrOne, model.PageSize, model.NextPage, model.PreviousPage, model.FirstShown, model.LastShown,
}

var (
	// filteredWords name a count of the rows that a query matches, and unfilteredWords the total that stands beside one.
	filteredWords   = words.Of("filter filtered")
	unfilteredWords = words.Of("totalcount recordstotal")
)

// pageKeysWords name an array of the keys of the page's rows.
var pageKeysWords = words.Of("ids keys order")

// addPage adds the operands that an envelope may be made of, the likeliest first. known holds what the members of
// other envelopes were found to be.
func addPage(s *solve.Scope, r *facts.Route, known model.Object) {
	list := r.Handler.List
	addQuery(s, list, asksForMember)
	for _, member := range known {
		s.Operands = append(s.Operands, &solve.Operand{Expr: member.Value, Name: member.Name})
	}
	// Beside "filter_count", "total_count" is not the number of matches.
	if hasFilteredCount(s.Examples) {
		s.Add(solve.Operand{Expr: model.Count{Table: r.Table.Table, Scope: model.WholeList}, Hints: unfilteredWords})
	}
	addFigures(s)
	s.Add(solve.Operand{Expr: model.EachRow{Make: keyOf(r.Table)}, Hints: pageKeysWords})
	addCounts(s, r.Table)
	addDistinct(s, r.Table)
	s.AddRequest(&model.Request{Args: s.Examples[0].Env.Request.Args})
	addQuery(s, list, func(*facts.Call, string) bool { return true })
	s.Add(solve.Operand{Expr: model.RequestPath{}, FromRequest: true})
	addTurns(s, list)
}

// asksForMember reports whether a parameter ends in the same word as a member of the envelope, and so likely asks for it.
//
//	withTotal=true and "total", or $count=true and "@odata.count"
func asksForMember(c *facts.Call, parameter string) bool {
	for member := range c.Response.JSON.Members() {
		if names.Last(names.Split(member)) == names.Last(names.Split(parameter)) {
			return true
		}
	}
	return false
}

// addQuery adds the parameters that an envelope may echo or depend on. It leaves out the page and its size, which the
// figures have even when the query does not.
func addQuery(s *solve.Scope, list *model.List, keep func(c *facts.Call, name string) bool) {
	for _, e := range s.Examples {
		for _, pair := range list.Pairs(e.Env.Request) {
			if !keep(e.Call, pair.Name) || isFigure(list.Params[pair.Name]) {
				continue
			}
			a := solve.Operand{Expr: model.Query(pair.Name), Name: pair.Name, FromRequest: true}
			if member := (model.Path{pair.Name}); list.InBody && member.In(e.Env.Request.JSON).Exists() {
				a.Expr = model.Field{Source: model.FromBody, Path: member}
			}
			s.Add(a)
		}
	}
}

// isFigure reports whether a parameter, which may be nil, sets one of the page's figures.
func isFigure(p *model.Param) bool {
	return p != nil && (p.Role == model.LimitRole || p.Role == model.OffsetRole || p.Role == model.PageRole)
}

// hasFilteredCount reports whether some envelope has a number that is named for filtering.
func hasFilteredCount(examples []solve.Example) (found bool) {
	for _, e := range pick.Sample(examples, envelopesSearched) {
		layout.Leaves(e.Call.Response.JSON, nil, envelopeDepth, false, func(at model.Path, v jsonview.Value) {
			found = found || v.Kind() == jsonview.Number && filteredWords.Inside(at[len(at)-1])
		})
	}
	return found
}

func addFigures(s *solve.Scope) {
	for _, figure := range specificFigures {
		s.Add(solve.Operand{Expr: figure, Hints: figureHints[figure]})
	}
	for figure := range model.FigureCount {
		s.Add(solve.Operand{Expr: figure, Hints: figureHints[figure]})
	}
}

// addCounts adds the number of rows in each scope, in all and by category, as in {"total": 5, "unread": 2}.
func addCounts(s *solve.Scope, t *facts.Table) {
	for _, in := range []model.CountScope{model.WholeList, model.WholeTable, model.Matching} {
		s.Add(solve.Operand{Expr: model.Count{Table: t.Table, Scope: in}, Hints: words.Counts})
		for _, term := range pick.AtMost(t.Categories, categoriesCounted) {
			hints := words.List{model.Fold(term.Values[0]), model.Fold(term.Paths[0].String())}
			s.Add(solve.Operand{Expr: model.Count{Table: t.Table, Scope: in, Terms: []model.Term{term}}, Hints: hints})
		}
	}
}
