package effects

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// targetFinders each recognise one way for a write to name its rows. The first that does wins.
var targetFinders = []func(*facts.App, *facts.Route) *facts.WriteTarget{
	addsToList, writesMembers, writesPathRow, writesHolders, writesDocument,
	writesNamedRows, writesBodyRows, writesListed, actsOnRow,
}

func findTargets(app *facts.App) {
	for _, r := range app.Routes {
		r.Handler.Reads = r.Handler.Reads || r.Intent == protocol.Submit && r.Lists && onlyLists(r)
	}
	for _, t := range app.Tables {
		markReceipts(t)
	}
	writes := pick.Filter(app.Routes, func(r *facts.Route) bool { return !r.Handler.Reads && len(r.Successes) > 0 && !r.IsRPC() })
	for _, r := range writes {
		for i := 0; i < len(targetFinders) && r.Write == nil; i++ {
			r.Write = targetFinders[i](app, r)
		}
	}
	app.LastWrite = make([]*facts.Call, len(app.Calls))
	var last *facts.Call
	for _, c := range app.Calls {
		if last != nil && last.Capture != c.Capture {
			last = nil
		}
		if c.Wrote() {
			if last = c; c.Route.Write != nil {
				touchRows(app, c, c.Route.Write)
			}
		}
		app.LastWrite[c.Time] = last
	}
	findVanished(app, writes)
}

// onlyLists reports whether a POST answers with rows that were all there before, just as they were.
func onlyLists(r *facts.Route) bool {
	return len(r.Params) == 0 && pick.Every(r.Successes, func(c *facts.Call) bool {
		return c.Status == 200 && pick.Every(c.Shown, func(s *facts.Observation) bool {
			return pick.Some(s.Entity.Observations, func(other *facts.Observation) bool {
				return other.Call.Time < c.Time && jsonview.Equal(other.Object, s.Object)
			})
		})
	})
}

// markReceipts finds the writes whose answers name a row without being a view of it.
func markReceipts(t *facts.Table) {
	reads := pick.Filter(t.Sources, func(s *facts.Source) bool { return (s.Reads() || s.Route == nil) && len(s.Names) > 0 })
	for _, s := range t.Sources {
		if s.Route == nil || s.Reads() || len(reads) == 0 {
			continue
		}
		shared := len(pick.Filter(s.Names, func(name string) bool {
			return pick.Some(reads, func(read *facts.Source) bool { return read.Shown[name] > 0 })
		}))
		// What only a delete shows is about the delete, not the row.
		own := s.Route.Intent == protocol.Remove && pick.Some(s.Names, func(name string) bool {
			return !pick.Some(t.Sources, func(other *facts.Source) bool { return other.Route != s.Route && other.Shown[name] > 0 })
		})
		s.KeysOnly = own || s.KeysOnly || 2*shared <= len(s.Names) && 2*shared <= len(reads[0].Names) || shared == 1
	}
}

// payloadAt returns the part of a route's bodies that describes rows of a table.
func payloadAt(r *facts.Route, t *facts.Table) (at model.Path) {
	c := pick.First(r.Successes, func(c *facts.Call) bool { return c.Sent.JSON.First().Exists() })
	if c == nil {
		return nil
	}
	known := func(v jsonview.Value) (n int) {
		if v.Kind() == jsonview.Array {
			v = v.First()
		}
		for name := range v.Members() {
			if t.Shows(name) || t.Shows(strings.TrimSuffix(name, "_id")) {
				n++
			}
		}
		return n
	}
	best := known(c.Sent.JSON)
	layout.Leaves(c.Sent.JSON, nil, 2, false, func(inner model.Path, v jsonview.Value) {
		wrapper := len(inner) == 1 && c.Sent.JSON.Len() == 1 && !v.IsScalar() && words.Stem(inner[0]) == words.Stem(t.Name)
		if n := known(v); (n > best || wrapper) && !t.Shows(inner[0]) {
			at, best = inner, n
		}
	})
	single := pick.Every(r.Successes, func(c *facts.Call) bool { v := at.In(c.Sent.JSON); return v.Kind() == jsonview.Array && v.Len() == 1 })
	if single && (len(at) > 0 && words.Stem(at[0]) == words.Stem(r.Noun()) || r.LastParam() != nil) {
		return at.Then("0")
	}
	return at
}

// addsToList recognises a POST to a list whose path ends in a parameter, such as /messages/{channel}.
func addsToList(app *facts.App, r *facts.Route) *facts.WriteTarget {
	if read := app.Sibling(r.Path, protocol.Read); r.Intent == protocol.Submit && r.LastParam() != nil && read != nil && read.Lists {
		return describesRows(app, r)
	}
	return nil
}

func writesPathRow(app *facts.App, r *facts.Route) *facts.WriteTarget {
	s := r.LastParam()
	if s == nil || s.Table == nil {
		return nil
	}
	return &facts.WriteTarget{Table: s.Table, Target: model.PathRow, Write: model.Write{At: payloadAt(r, s.Table), Delete: r.Intent == protocol.Remove}}
}

// actsOnRow recognises a verb after a key, such as /posts/7/publish.
func actsOnRow(app *facts.App, r *facts.Route) *facts.WriteTarget {
	if len(r.Params) == 0 || r.Params[len(r.Params)-1].Table == nil || r.LastParam() != nil {
		return nil
	}
	t := r.Params[len(r.Params)-1].Table
	if r.Table != nil && r.Table != t && !r.Sources[0].KeysOnly {
		return nil
	}
	return &facts.WriteTarget{Table: t, Target: model.PathRow, Action: true, Write: model.Write{At: payloadAt(r, t), Delete: words.Removals.Has(r.Noun())}}
}

// writesHolders recognises a write to a value that rows hold in an array, such as a tag.
func writesHolders(app *facts.App, r *facts.Route) *facts.WriteTarget {
	s := r.LastParam()
	if s == nil || len(s.Values) == 0 {
		return nil
	}
	for _, t := range pick.Sample(app.Tables, 64) {
		column := pick.First(t.Sources[0].Names, func(name string) bool {
			return words.Stem(name) == words.Stem(s.After) && t.KindOf(name) == jsonview.Array
		})
		w := &facts.WriteTarget{Table: t, Target: model.Holders, Write: model.Write{By: model.Path{column}, Delete: r.Intent == protocol.Remove}}
		if name := r.Successes[0].Sent.JSON.First(); name.Kind() == jsonview.String {
			w.Key = model.Path{name.Key()}
		}
		if column != "" && (w.Delete || w.Key != nil) {
			return w
		}
	}
	return nil
}

func writesDocument(app *facts.App, r *facts.Route) *facts.WriteTarget {
	read := app.Sibling(r.Path, protocol.Read)
	if read == nil || read.Table == nil || read.Lists || r.Intent == protocol.Remove || r.LastParam() != nil || len(read.Sources[0].Observations) == 0 ||
		r.Intent == protocol.Submit && r.Table != nil && r.Table != read.Table && words.IDs.Has(r.Sources[0].Key) {
		return nil
	}
	w := &facts.WriteTarget{Table: read.Table, Target: model.DocumentRow, Write: model.Write{At: payloadAt(r, read.Table)}}
	if !read.Table.Document {
		w.Target, r.Handler.Fixed = model.FixedRow, read.Sources[0].Observations[0].Entity.Key
	}
	return w
}

// near returns the tables that a write with no key in its path may be about, the likeliest first.
func near(app *facts.App, r *facts.Route) (tables []*facts.Table) {
	above := r.Path[:strings.LastIndexByte(r.Path, '/')]
	for _, other := range slices.Concat([]*facts.Route{r}, app.ByPath[r.Path], app.ByPath[above]) {
		if other.Table != nil && !other.Table.Document {
			tables = pick.AppendNew(tables, other.Table)
		}
	}
	for _, s := range []*facts.PathParam{app.ParamAfter[r.Path], app.ParamAfter[above]} {
		if s != nil && s.Table != nil {
			tables = pick.AppendNew(tables, s.Table)
		}
	}
	return tables
}

// writesNamedRows recognises a body that lists keys.
func writesNamedRows(app *facts.App, r *facts.Route) *facts.WriteTarget {
	c := pick.First(r.Successes, func(c *facts.Call) bool { return c.Sent.JSON.First().Exists() })
	if c == nil || r.LastParam() != nil || pick.Some(c.Shown, func(s *facts.Observation) bool { return !s.Entity.SeenBefore(c.Time) }) || c.Status == 201 {
		return nil
	}
	lists := []jsonview.Value{c.Sent.JSON}
	for _, v := range c.Sent.JSON.Members() {
		lists = append(lists, v)
	}
	for _, keys := range pick.Filter(lists, func(v jsonview.Value) bool { return v.Kind() == jsonview.Array && layout.IsKey(v.First()) }) {
		tables := near(app, r)
		if words.LooksRandom(keys.First().Text()) {
			tables = append(tables, pick.Sample(app.Tables, 64)...)
		}
		t := pick.First(tables, func(t *facts.Table) bool {
			return !t.Shows(keys.Key()) && pick.Every(model.Elements(keys), func(key jsonview.Value) bool { return len(t.Having(t.Key, key.Text())) > 0 })
		})
		if t == nil {
			continue
		}
		w := &facts.WriteTarget{Table: t, Target: model.NamedRows, Write: model.Write{At: payloadAt(r, t), By: model.Path{t.Key}, Key: model.Path{}}}
		if keys.Key() != "" {
			w.Key, t.Inputs[keys.Key()] = model.Path{keys.Key()}, nil
		}
		w.Delete = r.Intent == protocol.Remove || words.Removals.Inside(r.Noun())
		return w
	}
	return nil
}

// writesBodyRows recognises a body that describes rows, new or not.
func writesBodyRows(app *facts.App, r *facts.Route) *facts.WriteTarget {
	if r.Intent == protocol.Remove || r.LastParam() != nil || words.Sessions.Has(r.Noun()) && app.Sibling(r.Path, protocol.Read) == nil {
		return nil
	}
	return describesRows(app, r)
}

func describesRows(app *facts.App, r *facts.Route) *facts.WriteTarget {
	tables := near(app, r)
	for _, next := range app.Calls[r.Successes[0].Time+1 : min(r.Successes[0].Time+3, len(app.Calls))] {
		if r.Table == nil && next.Route.Table != nil && !next.Route.Table.Document {
			tables = pick.AppendNew(tables, next.Route.Table)
		}
	}
	for _, t := range tables {
		w := &facts.WriteTarget{Table: t, Target: model.BodyRows, Write: model.Write{At: payloadAt(r, t)}}
		for _, c := range pick.Sample(r.Successes, 8) {
			for i, sent := range parts(w, c) {
				if e := described(w, c, i, sent); e != nil && !slices.Contains(c.Named, e) && (!e.SeenBefore(c.Time) || keyMember(w, e, sent) != "") {
					return w
				}
			}
		}
	}
	return nil
}

func writesListed(app *facts.App, r *facts.Route) *facts.WriteTarget {
	read := app.Sibling(r.Path, protocol.Read)
	if r.Intent != protocol.Remove && r.Intent != protocol.Amend || read == nil || !read.Lists || read.Table == nil || r.LastParam() != nil {
		return nil
	}
	// With no query, a body that the recorder dropped may have named the rows.
	selects := pick.Every(r.Successes, func(c *facts.Call) bool {
		next := pick.First(read.Successes, func(later *facts.Call) bool { return later.Time > c.Time })
		return len(c.Sent.Pairs) > 0 || next != nil && len(next.Shown) == 0
	})
	if !selects {
		return nil
	}
	return &facts.WriteTarget{Table: read.Table, Target: model.Listed, Write: model.Write{At: payloadAt(r, read.Table), Delete: r.Intent == protocol.Remove}}
}
