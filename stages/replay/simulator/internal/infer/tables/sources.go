package tables

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/spread"
)

// citedObservations is how many of a source's observations a decision cites the calls of. It is a cap on work.
const citedObservations = 3

// findSources gives each route its sources, and each call the observations of the rows that it shows.
func findSources(app *facts.App) {
	// Items go first, the deepest first, since the key of a list's rows is told by the items below it.
	routes := slices.Clone(app.Routes)
	slices.SortStableFunc(routes, func(a, b *facts.Route) int { return len(b.Parts) - len(a.Parts) })
	for _, r := range pick.Preferring(routes, func(r *facts.Route) bool { return r.LastParam() != nil }) {
		if r.IsRPC() || r.Intent == protocol.Describe {
			continue // These are only replayed.
		}
		answered := pick.Filter(r.Successes, func(c *facts.Call) bool { return layout.IsContainer(c.Body.Kind()) })
		if len(answered) == 0 {
			continue
		}
		shape := findRows(app, r, answered)
		r.Handler.VariantParams = findVariantParams(app, r, answered, shape.key)
		shown := spread.Map(answered, func(c *facts.Call) []jsonview.Value {
			return slices.DeleteFunc(layout.ObjectsIn(c.Payload), func(v jsonview.Value) bool { return !shape.isRow(v) })
		})
		for i, c := range answered {
			observe(c, shape, shown[i])
		}
	}
}

// observe adds the rows in a call's payload to the source of its variant.
func observe(c *facts.Call, shape rowShape, rows []jsonview.Value) {
	if !c.Payload.Exists() {
		return
	}
	c.Payload = c.At.In(c.Response.JSON) // Observations keep the extracted keys, but the payload is as it was recorded.
	if shape.document && len(c.Sent.Pairs) > 0 {
		return // With a query, it is something computed and not the document.
	}
	source := sourceFor(c, shape)
	c.Shown = slices.Grow(c.Shown, len(rows))
	for _, row := range rows {
		c.Shown = append(c.Shown, source.Add(c, row))
	}
}

// sourceFor returns the source of a call's variant, which it adds to the route if it is new.
func sourceFor(c *facts.Call, shape rowShape) *facts.Source {
	r := c.Route
	variant, cut := model.Variant(r.Handler.VariantParams, c.Sent.Pairs), r.IsCut(c)
	s := pick.First(r.Sources, func(s *facts.Source) bool { return s.Variant == variant && s.KeysOnly == cut })
	if s == nil {
		s = &facts.Source{Route: r, Variant: variant, Key: shape.key, KeysOnly: cut, Document: shape.document}
		r.Sources = append(r.Sources, s)
	}
	return s
}

// sourceName names a source in decisions: "GET /books", or "GET /books .author" for one that is embedded.
func sourceName(s *facts.Source) string {
	if s.Route != nil {
		return s.Route.String()
	}
	return sourceName(s.Owner.Sources[0]) + " ." + s.Member
}

// callsShowing returns a few calls of each source.
func callsShowing(sources ...*facts.Source) (calls []*facts.Call) {
	for _, s := range sources {
		for _, seen := range pick.Sample(s.Observations, citedObservations) {
			calls = append(calls, seen.Call)
		}
	}
	return calls
}

func hasRows(s *facts.Source) bool { return len(s.Observations) > 0 }
