package lists

import (
	"cmp"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var fittedWindow = decide.Rule{
	Name:    "fitted-window",
	Doc:     "pages count from 0, or have a default or a largest size, if that explains the calls",
	Example: `GET /books?limit=500 => 50 rows of 80`,
}

func (f *listFit) fitWindow() {
	choose(f, &f.list.FirstPage, f.calls, func() []candidate[int] { return proposed(&fittedWindow, 0) })
	f.pageSizeBy = cmp.Or(choose(f, &f.list.Limit, f.calls, f.recordedSizes), f.pageSizeBy)
	choose(f, &f.list.PagedLimit, f.calls, f.recordedSizes)
	choose(f, &f.list.MaxLimit, f.calls, f.recordedSizes)
}

// recordedSizes returns the numbers of rows that the calls listed.
func (f *listFit) recordedSizes() []candidate[int] {
	var sizes []int
	for _, c := range f.calls {
		sizes = pick.AppendNew(sizes, len(c.Rows))
	}
	return proposed(&fittedWindow, sizes...)
}

var statedPageSize = decide.Rule{
	Name:    "stated-page-size",
	Doc:     "the default page size is the one that an answer states, when the call asked for none",
	Example: `GET /books => {"limit": 25, "items": […]}`,
}

var pageSizeNames = words.Of("limit perpage pagesize itemsperpage maxresults size")

// takeStatedPageSize gives a list that has no default page size the first that an answer states.
func (f *listFit) takeStatedPageSize() {
	isLimit := func(pair evidence.QueryPair) bool { return f.list.Params[pair.Name].Role == model.LimitRole }
	for _, c := range f.calls {
		if f.list.Limit > 0 {
			return
		}
		if pick.Some(c.Pairs, isLimit) {
			continue
		}
		envelopeMembers(c.Call, func(name string, v jsonview.Value) {
			// A number that equals the rows listed may only be their count.
			if n, ok := v.Int(); ok && n > int64(len(c.Rows)) && pageSizeNames.Has(name) {
				f.list.Limit = int(n)
				f.pageSizeBy = &statedPageSize
			}
		})
	}
}
