package effects

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on work.
const (
	// tablesSearched is how many tables are tried for a write that nothing ties to one.
	tablesSearched = 64
	// writesSearched is how many of a route's calls are searched for a sign of what they send.
	writesSearched = 8
)

// A targetRule recognises one way for a write to name its rows.
type targetRule struct {
	decide.Rule
	// find returns the target of a route that has successful calls, or nil. It changes nothing.
	find func(*facts.App, *facts.Route) *facts.WriteTarget
}

// targetRules are tried in order. The first that holds decides.
var targetRules = []targetRule{
	addsToList, writesMembers, writesPathRow, writesElement, writesRowsContaining, writesDocument,
	writesNamedRows, writesBodyRows, writesListed, actsOnRow,
}

// findTarget sets a route's Write, if some rule recognises it.
func findTarget(app *facts.App, r *facts.Route) {
	for _, rule := range targetRules {
		w := rule.find(app, r)
		if w == nil {
			continue
		}
		text := "writes to " + w.Table.Name
		if w.Delete {
			text = "deletes from " + w.Table.Name
		}
		d := decide.Decision{About: decide.Route(r), Question: "target", By: rule.Rule, Text: text, Support: r.Successes}
		if decide.Structure(app, d) {
			setTarget(app, r, w)
			return
		}
	}
}

// setTarget gives a route its target, and notes what follows from that.
func setTarget(app *facts.App, r *facts.Route, w *facts.WriteTarget) {
	r.Write = w
	switch w.Target {
	case model.PathRow:
		// A few files among rows that are sent as objects do not make every body a text.
		calls := pick.Sample(r.Successes, writesSearched)
		sendsObject := func(c *facts.Call) bool { return c.Sent.JSON.Kind() == jsonview.Object }
		w.Raw = len(pick.Filter(calls, sendsText)) >= max(len(pick.Filter(calls, sendsObject)), 1)
	case model.FixedRow:
		r.Handler.Fixed = app.Sibling(r.Path, protocol.Read).Sources[0].Observations[0].Entity.Key
	case model.NamedRows:
		if len(w.Key) > 0 {
			w.Table.Inputs[w.Key[0]] = nil // The member that lists the keys is known, and sets no column.
		}
	}
}

// nearbyTables returns the tables that a write with no key at the end of its address may be about, the likeliest first.
// For POST /books/import, they are those of /books/import, /books, /books/import/{id} and /books/{id}.
func nearbyTables(app *facts.App, r *facts.Route) (tables []*facts.Table) {
	above := r.Path[:strings.LastIndexByte(r.Path, '/')]
	for _, other := range slices.Concat([]*facts.Route{r}, app.ByPath[r.Path], app.ByPath[above]) {
		if showsKeyedRows(other) {
			tables = pick.AppendNew(tables, other.Table)
		}
	}
	for _, param := range []*facts.PathParam{app.ParamAfter[r.Path], app.ParamAfter[above]} {
		if param != nil && param.Table != nil {
			tables = pick.AppendNew(tables, param.Table)
		}
	}
	return tables
}

func showsKeyedRows(r *facts.Route) bool { return r.Table != nil && !r.Table.Document }

// showsNewRow reports whether a call's answer has a row that no earlier call showed or wrote.
func showsNewRow(c *facts.Call) bool {
	return pick.Some(c.Shown, func(seen *facts.Observation) bool { return !seen.Entity.SeenBefore(c.Time) })
}
