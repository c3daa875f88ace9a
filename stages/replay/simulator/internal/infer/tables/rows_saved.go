package tables

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
)

var savedWhole = rowRule{
	Rule: decide.Rule{
		Name:    "saved-whole",
		Doc:     "an answer that holds a list is one document, if a write to its address sends the whole list, old rows and all",
		Example: `GET /board => {"cards": [{"id": 1}]}, POST /board {"cards": [{"id": 1}, {"id": 2}]}, and GET /board shows just those`,
	},
	find: func(a *answers) (rowShape, bool) {
		if a.route.LastParam() != nil || a.route.Binding != nil {
			return rowShape{}, false
		}
		read := a.app.Sibling(a.route.Path, protocol.Read)
		isSave := func(r *facts.Route) bool { return r.Intent.Sends() && savesWhole(r, read) }
		if read == nil || a.route != read || !pick.Some(a.app.ByPath[read.Path], isSave) {
			return rowShape{}, false
		}
		for _, c := range a.all {
			setPayload(c, nil)
		}
		return rowShape{document: true}, true
	},
}

// savesWhole reports whether each write that was read back left a list just as it was sent, and one of them sent a row
// that was there before. A write that only adds rows would not.
func savesWhole(write, read *facts.Route) (resendsRow bool) {
	calls := slices.Concat(write.Successes, read.Successes)
	slices.SortFunc(calls, func(a, b *facts.Call) int { return a.Time - b.Time })
	var held jsonview.Value
	for i, c := range calls {
		if c.Route == read {
			held = c.Response.JSON
			continue
		}
		if i+1 == len(calls) || calls[i+1].Route != read || calls[i+1].Capture != c.Capture || !slices.Equal(calls[i+1].Args, c.Args) {
			continue // It was not read back.
		}
		name := listReadBack(c.Sent.JSON, calls[i+1].Response.JSON)
		if name == "" {
			return false
		}
		resendsRow = resendsRow || sharesRow(held.Get(name), c.Sent.JSON.Get(name))
	}
	return resendsRow
}

// listReadBack returns the member that holds the same list in what was sent and what was then read, or "".
func listReadBack(sent, read jsonview.Value) string {
	for name, list := range sent.Members() {
		if list.Kind() == jsonview.Array && jsonview.Equal(list, read.Get(name)) {
			return name
		}
	}
	return ""
}

func sharesRow(before, sent jsonview.Value) bool {
	sentRows := layout.ObjectsIn(sent)
	return pick.Some(pick.Sample(layout.ObjectsIn(before), rowsSearched), func(old jsonview.Value) bool {
		return pick.Some(sentRows, func(row jsonview.Value) bool { return jsonview.Equal(row, old) })
	})
}
