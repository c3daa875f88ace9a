package lists

import (
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var unseenRows = decide.Rule{
	Name:    "unseen-rows",
	Doc:     "a total that is always the same number above the known rows counts pages that were never read",
	Example: `GET /books => {"total": 40, "items": [25 rows]}, and no second page`,
}

func (f *listFit) countUnseen() {
	if len(f.list.Links) > 0 {
		return // Each parent would have a number of its own.
	}
	var gaps pick.Ballot[int]
	var support []*facts.Call
	size := f.list.Limit
	for _, c := range f.calls {
		total, stated := statedTotal(c.Call)
		if c.Capture != 0 || !stated || !f.isUnfiltered(c) {
			continue
		}
		page := c.State.Page(f.list, c.Sent, c.Found)
		gaps.Add(total - page.Matches)
		support = append(support, c.Call)
		if size == 0 && page.Limit == model.NoLimit {
			size = len(c.Rows) // There were more, so this page was full.
		}
	}
	if len(gaps.Choices) != 1 || gaps.Choices[0] <= 0 {
		return
	}

	unseen := gaps.Choices[0]
	before := *f.list
	if !f.tryChange(func(l *model.List) { l.Unseen, l.Limit = unseen, size }) {
		return
	}
	accepted := decide.Accept(f.app, decide.Decision{
		About: decide.Route(f.route), Question: "unseen rows", By: unseenRows, Hypothesis: "default",
		Text:    "counts " + strconv.Itoa(unseen) + " rows that no recording shows",
		Support: support,
		Settle:  "read every page",
	})
	if !accepted {
		*f.list = before
	}
}

var totalNames = words.Of("total count totalcount totalitems totalelements totalresults totalrecords totaldocs xtotal xtotalcount")

// statedTotal returns the number of matches that an answer states, in its envelope or in a header. Of several it takes
// the largest, since "count" may be that of the page.
func statedTotal(c *facts.Call) (total int, stated bool) {
	envelopeMembers(c, func(name string, v jsonview.Value) {
		if n, ok := v.Int(); ok && v.Kind() == jsonview.Number && totalNames.Has(name) {
			total, stated = max(total, int(n)), true
		}
	})
	for _, header := range c.Headers {
		if n, err := strconv.Atoi(header.Value); err == nil && totalNames.Has(header.Name) {
			total, stated = max(total, n), true
		}
	}
	return total, stated
}
