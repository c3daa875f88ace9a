package tables

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

func findSources(app *facts.App) {
	routes := slices.Clone(app.Routes)
	slices.SortStableFunc(routes, func(a, b *facts.Route) int { return len(b.Parts) - len(a.Parts) })
	for _, r := range pick.Preferring(routes, func(r *facts.Route) bool { return r.LastParam() != nil }) {
		answered := pick.Filter(r.Successes, func(c *facts.Call) bool { return c.Body.Kind() >= jsonview.Array })
		if len(answered) == 0 || r.IsRPC() || r.Tool.Method == "HEAD" || r.Tool.Method == "OPTIONS" {
			continue
		}
		key, document := locate(app, r, answered)
		r.Handler.Shapers = append(findShapers(r, answered, key), envelopeShapers(answered)...)
		for _, c := range answered {
			rows := c.Payload
			if !rows.Exists() {
				continue
			}
			if c.Payload = c.At.In(c.Response.JSON); document && len(c.Sent.Pairs) > 0 {
				continue
			}
			s := siteFor(r, c, key, document)
			for _, object := range layout.ObjectsIn(rows) {
				if object.Kind() == jsonview.Object && (key == "" && !r.Lists || key == model.HiddenKey || layout.IsKey(object.Get(key)) || object.Get(key).Raw() == `""`) {
					c.Shown = append(c.Shown, s.Add(c, object))
				}
			}
		}
	}
}

func siteFor(r *facts.Route, c *facts.Call, key string, document bool) *facts.Source {
	variant, cut := model.Variant(r.Handler.Shapers, c.Sent.Pairs), r.IsCut(c)
	s := pick.First(r.Sources, func(s *facts.Source) bool { return s.Variant == variant && s.KeysOnly == cut })
	if s == nil {
		s = &facts.Source{Route: r, Variant: variant, Key: key, KeysOnly: cut, Document: document}
		r.Sources = append(r.Sources, s)
	}
	return s
}

// findShapers returns the query names that change which members the rows have, or what a delete does.
func findShapers(r *facts.Route, answered []*facts.Call, key string) (shapers []string) {
	plainest := map[string]facts.Observation{}
	calls := slices.Clone(pick.Sample(pick.Filter(answered, func(c *facts.Call) bool { return !r.IsCut(c) }), 64))
	slices.SortStableFunc(calls, func(a, b *facts.Call) int { return len(a.Sent.Pairs) - len(b.Sent.Pairs) })
	for _, c := range calls {
		for _, pair := range c.Sent.Pairs {
			if words.RoleOf(pair.Name) == model.ExpandRole && strings.Trim(pair.Value, "0123456789,") != "" || r.Intent == protocol.Remove && pair.Value == "true" {
				shapers = pick.AppendNew(shapers, pair.Name)
			}
		}
		for _, object := range pick.Sample(layout.ObjectsIn(c.Payload), 32) {
			plain, known := plainest[object.Get(key).Text()]
			if !known {
				plainest[object.Get(key).Text()] = facts.Observation{Call: c, Object: object}
			} else if key != "" && r.Handler.Reads && !layout.SameNames(object, plain.Object) && (object.Len() != plain.Object.Len() || layout.SharedNames(object, plain.Object) != object.Len()) {
				extra := pick.Filter(c.Sent.Pairs, func(pair evidence.QueryPair) bool {
					held, _ := plain.Call.Sent.Param(pair.Name)
					return held != pair.Value && words.RoleOf(pair.Name) == model.InertRole && !object.Get(pair.Name).Exists()
				})
				if len(extra) == 1 {
					shapers = pick.AppendNew(shapers, extra[0].Name)
				}
			}
		}
	}
	return shapers
}

// keyOfLike returns the key of an item that has the same members as some lists' rows, or "".
func keyOfLike(app *facts.App, lists []*facts.Call) string {
	c := pick.First(lists, func(c *facts.Call) bool { return c.Payload.First().Exists() })
	for _, r := range pick.Filter(pick.Sample(app.Routes, 256), func(r *facts.Route) bool {
		return c != nil && len(r.Sources) > 0 && r.Sources[0].IsItem() && len(r.Sources[0].Observations) > 0
	}) {
		if item, row := r.Sources[0].Observations[0].Object, c.Payload.First(); row.Get(r.Sources[0].Key).Exists() && 5*layout.SharedNames(row, item) >= 4*row.Len() {
			return r.Sources[0].Key
		}
	}
	return ""
}
