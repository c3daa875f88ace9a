package infer

import (
	"strconv"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// countUnseen finds that a list's total is always the same number more than the rows that are known, as it is when
// the last pages were never read.
func (f *listFit) countUnseen() {
	var gaps ballot[int]
	var support []*call
	size := f.list.Limit
	for _, ln := range filter(f.lines, func(ln *line) bool { return ln.Capture == 0 && len(f.list.Links) == 0 }) {
		page := ln.state.Page(f.list, ln.Sent, ln.found)
		total, stated := ln.total()
		if !stated || !every(ln.pairs, func(pair evidence.QueryPair) bool { return f.list.Params[pair.Name].Role >= model.SortRole }) {
			continue
		}
		gaps.add(total - page.Matches)
		if support = append(support, ln.call); size == 0 && page.Limit == model.NoLimit {
			size = len(ln.rows)
		}
	}
	if len(gaps.choices) != 1 || gaps.choices[0] <= 0 {
		return
	}
	text := "counts " + strconv.Itoa(gaps.choices[0]) + " rows that no recording shows"
	score, kept := f.total(f.lines), *f.list
	f.list.Unseen, f.list.Limit = gaps.choices[0], size
	if f.total(f.lines) < score || !f.admit(claim{f.route.String(), "default", text, support, "read every page"}) {
		*f.list = kept
	}
}

// total returns the number of matches that an answer states, in its envelope or in a header.
func (c *call) total() (total int, stated bool) {
	names := words("total count totalcount totalitems totalelements totalresults totalrecords totaldocs xtotal xtotalcount")
	leaves(c.Response.JSON, nil, 3, false, func(at path, v value) {
		if n, ok := v.Int(); ok && v.Kind() == jsonview.Number && names.has(at[len(at)-1]) {
			total, stated = max(total, int(n)), true
		}
	})
	for _, header := range c.Headers {
		if n, err := strconv.Atoi(header.Value); err == nil && names.has(header.Name) {
			total, stated = max(total, n), true
		}
	}
	return total, stated
}
