package lists

import (
	"strconv"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// countUnseen finds that a list's total is always the same number more than the rows that are known, as it is when
// the last pages were never read.
func (f *listFit) countUnseen() {
	var gaps pick.Ballot[int]
	var support []*facts.Call
	size := f.list.Limit
	for _, ln := range pick.Filter(f.lines, func(ln *facts.ListCall) bool { return ln.Capture == 0 && len(f.list.Links) == 0 }) {
		page := ln.State.Page(f.list, ln.Sent, ln.Found)
		total, stated := total(ln.Call)
		if !stated || !pick.Every(ln.Pairs, func(pair evidence.QueryPair) bool { return f.list.Params[pair.Name].Role >= model.SortRole }) {
			continue
		}
		gaps.Add(total - page.Matches)
		if support = append(support, ln.Call); size == 0 && page.Limit == model.NoLimit {
			size = len(ln.Rows)
		}
	}
	if len(gaps.Choices) != 1 || gaps.Choices[0] <= 0 {
		return
	}
	text := "counts " + strconv.Itoa(gaps.Choices[0]) + " rows that no recording shows"
	score, kept := f.total(f.lines), *f.list
	f.list.Unseen, f.list.Limit = gaps.Choices[0], size
	if f.total(f.lines) < score || !decide.Accept(f.App, decide.Decision{About: decide.Route(f.route), Hypothesis: "default", Text: text, Support: support, Settle: "read every page"}) {
		*f.list = kept
	}
}

// total returns the number of matches that an answer states, in its envelope or in a header.
func total(c *facts.Call) (total int, stated bool) {
	names := words.Of("total count totalcount totalitems totalelements totalresults totalrecords totaldocs xtotal xtotalcount")
	layout.Leaves(c.Response.JSON, nil, 3, false, func(at model.Path, v jsonview.Value) {
		if n, ok := v.Int(); ok && v.Kind() == jsonview.Number && names.Has(at[len(at)-1]) {
			total, stated = max(total, int(n)), true
		}
	})
	for _, header := range c.Headers {
		if n, err := strconv.Atoi(header.Value); err == nil && names.Has(header.Name) {
			total, stated = max(total, n), true
		}
	}
	return total, stated
}
