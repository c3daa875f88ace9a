package infer

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A writing is how a route's calls find the rows that they write.
type writing struct {
	model.Write
	table  *table
	target model.Target
	// action says that the path ends in a verb, after the row's key.
	action bool
}

// targetFinders each recognise one way for a write to name its rows. The first that does wins.
var targetFinders = []func(*learner, *route) *writing{
	(*learner).addsToList, (*learner).writesMembers, (*learner).writesPathRow, (*learner).writesHolders, (*learner).writesDocument,
	(*learner).writesNamedRows, (*learner).writesBodyRows, (*learner).writesListed, (*learner).actsOnRow,
}

func (l *learner) findTargets() {
	for _, r := range l.routes {
		r.handler.Reads = r.handler.Reads || r.tool.Method == "POST" && r.lists && r.onlyLists()
	}
	for _, t := range l.tables {
		t.markReceipts()
	}
	writes := filter(l.routes, func(r *route) bool { return !r.handler.Reads && len(r.ok) > 0 && !r.isRPC() })
	for _, r := range writes {
		for i := 0; i < len(targetFinders) && r.write == nil; i++ {
			r.write = targetFinders[i](l, r)
		}
	}
	l.lastWrite = make([]*call, len(l.calls))
	var last *call
	for _, c := range l.calls {
		if last != nil && last.Capture != c.Capture {
			last = nil
		}
		if c.wrote() {
			if last = c; c.route.write != nil {
				l.touchRows(c, c.route.write)
			}
		}
		l.lastWrite[c.time] = last
	}
	l.findVanished(writes)
}

// onlyLists reports whether a POST answers with rows that were all there before, just as they were.
func (r *route) onlyLists() bool {
	return len(r.slots) == 0 && every(r.ok, func(c *call) bool {
		return c.Status == 200 && every(c.shown, func(s *sighting) bool {
			return some(s.entity.sightings, func(other *sighting) bool { return other.call.time < c.time && jsonview.Equal(other.object, s.object) })
		})
	})
}

// markReceipts finds the writes whose answers name a row without being a view of it.
func (t *table) markReceipts() {
	reads := filter(t.sites, func(s *site) bool { return (s.reads() || s.route == nil) && len(s.names) > 0 })
	for _, s := range t.sites {
		if s.route == nil || s.reads() || len(reads) == 0 {
			continue
		}
		shared := len(filter(s.names, func(name string) bool { return some(reads, func(read *site) bool { return read.shown[name] > 0 }) }))
		// What only a delete shows is about the delete, not the row.
		own := s.route.tool.Method == "DELETE" && some(s.names, func(name string) bool {
			return !some(t.sites, func(other *site) bool { return other.route != s.route && other.shown[name] > 0 })
		})
		s.keysOnly = own || s.keysOnly || 2*shared <= len(s.names) && 2*shared <= len(reads[0].names) || shared == 1
	}
}

// payloadAt returns the part of a route's bodies that describes rows of a table.
func (r *route) payloadAt(t *table) (at path) {
	c := first(r.ok, func(c *call) bool { return c.Sent.JSON.First().Exists() })
	if c == nil {
		return nil
	}
	known := func(v value) (n int) {
		if v.Kind() == jsonview.Array {
			v = v.First()
		}
		for name := range v.Members() {
			if t.shows(name) || t.shows(strings.TrimSuffix(name, "_id")) {
				n++
			}
		}
		return n
	}
	best := known(c.Sent.JSON)
	leaves(c.Sent.JSON, nil, 2, false, func(inner path, v value) {
		wrapper := len(inner) == 1 && c.Sent.JSON.Len() == 1 && !v.IsScalar() && stem(inner[0]) == stem(t.Name)
		if n := known(v); (n > best || wrapper) && !t.shows(inner[0]) {
			at, best = inner, n
		}
	})
	single := every(r.ok, func(c *call) bool { v := at.In(c.Sent.JSON); return v.Kind() == jsonview.Array && v.Len() == 1 })
	if single && (len(at) > 0 && stem(at[0]) == stem(r.noun()) || r.last() != nil) {
		return at.Then("0")
	}
	return at
}

// addsToList recognises a POST to a list whose path ends in a parameter, such as /messages/{channel}.
func (l *learner) addsToList(r *route) *writing {
	if read := l.sibling(r.path, "GET"); r.tool.Method == "POST" && r.last() != nil && read != nil && read.lists {
		return l.describesRows(r)
	}
	return nil
}

func (l *learner) writesPathRow(r *route) *writing {
	s := r.last()
	if s == nil || s.table == nil {
		return nil
	}
	return &writing{table: s.table, target: model.PathRow, Write: model.Write{At: r.payloadAt(s.table), Delete: r.tool.Method == "DELETE"}}
}

// actsOnRow recognises a verb after a key, such as /posts/7/publish.
func (l *learner) actsOnRow(r *route) *writing {
	if len(r.slots) == 0 || r.slots[len(r.slots)-1].table == nil || r.last() != nil {
		return nil
	}
	t := r.slots[len(r.slots)-1].table
	if r.table != nil && r.table != t && !r.sites[0].keysOnly {
		return nil
	}
	return &writing{table: t, target: model.PathRow, action: true, Write: model.Write{At: r.payloadAt(t), Delete: removeWords.has(r.noun())}}
}

// writesHolders recognises a write to a value that rows hold in an array, such as a tag.
func (l *learner) writesHolders(r *route) *writing {
	s := r.last()
	if s == nil || len(s.values) == 0 {
		return nil
	}
	for _, t := range sample(l.tables, 64) {
		column := first(t.sites[0].names, func(name string) bool { return stem(name) == stem(s.after) && t.kindOf(name) == jsonview.Array })
		w := &writing{table: t, target: model.Holders, Write: model.Write{By: path{column}, Delete: r.tool.Method == "DELETE"}}
		if name := r.ok[0].Sent.JSON.First(); name.Kind() == jsonview.String {
			w.Key = path{name.Key()}
		}
		if column != "" && (w.Delete || w.Key != nil) {
			return w
		}
	}
	return nil
}

func (l *learner) writesDocument(r *route) *writing {
	read := l.sibling(r.path, "GET")
	if read == nil || read.table == nil || read.lists || r.tool.Method == "DELETE" || r.last() != nil || len(read.sites[0].sightings) == 0 ||
		r.tool.Method == "POST" && r.table != nil && r.table != read.table && idWords.has(r.sites[0].key) {
		return nil
	}
	w := &writing{table: read.table, target: model.DocumentRow, Write: model.Write{At: r.payloadAt(read.table)}}
	if !read.table.Document {
		w.target, r.handler.Fixed = model.FixedRow, read.sites[0].sightings[0].entity.key
	}
	return w
}

// near returns the tables that a write with no key in its path may be about, the likeliest first.
func (l *learner) near(r *route) (tables []*table) {
	above := r.path[:strings.LastIndexByte(r.path, '/')]
	for _, other := range slices.Concat([]*route{r}, l.byPath[r.path], l.byPath[above]) {
		if other.table != nil && !other.table.Document {
			tables = appendNew(tables, other.table)
		}
	}
	for _, s := range []*slot{l.slotAt[r.path], l.slotAt[above]} {
		if s != nil && s.table != nil {
			tables = appendNew(tables, s.table)
		}
	}
	return tables
}

// writesNamedRows recognises a body that lists keys.
func (l *learner) writesNamedRows(r *route) *writing {
	c := first(r.ok, func(c *call) bool { return c.Sent.JSON.First().Exists() })
	if c == nil || r.last() != nil || some(c.shown, func(s *sighting) bool { return !s.entity.seenBefore(c.time) }) || c.Status == 201 {
		return nil
	}
	lists := []value{c.Sent.JSON}
	for _, v := range c.Sent.JSON.Members() {
		lists = append(lists, v)
	}
	for _, keys := range filter(lists, func(v value) bool { return v.Kind() == jsonview.Array && isKey(v.First()) }) {
		tables := l.near(r)
		if looksRandom(keys.First().Text()) {
			tables = append(tables, sample(l.tables, 64)...)
		}
		t := first(tables, func(t *table) bool {
			return !t.shows(keys.Key()) && every(model.Elements(keys), func(key value) bool { return len(t.having(t.Key, key.Text())) > 0 })
		})
		if t == nil {
			continue
		}
		w := &writing{table: t, target: model.NamedRows, Write: model.Write{At: r.payloadAt(t), By: path{t.Key}, Key: path{}}}
		if keys.Key() != "" {
			w.Key, t.Inputs[keys.Key()] = path{keys.Key()}, nil
		}
		w.Delete = r.tool.Method == "DELETE" || removeWords.inside(r.noun())
		return w
	}
	return nil
}

// writesBodyRows recognises a body that describes rows, new or not.
func (l *learner) writesBodyRows(r *route) *writing {
	if r.tool.Method == "DELETE" || r.last() != nil || sessionWords.has(r.noun()) && l.sibling(r.path, "GET") == nil {
		return nil
	}
	return l.describesRows(r)
}

func (l *learner) describesRows(r *route) *writing {
	tables := l.near(r)
	for _, next := range l.calls[r.ok[0].time+1 : min(r.ok[0].time+3, len(l.calls))] {
		if r.table == nil && next.route.table != nil && !next.route.table.Document {
			tables = appendNew(tables, next.route.table)
		}
	}
	for _, t := range tables {
		w := &writing{table: t, target: model.BodyRows, Write: model.Write{At: r.payloadAt(t)}}
		for _, c := range sample(r.ok, 8) {
			for i, sent := range w.parts(c) {
				if e := w.described(c, i, sent); e != nil && !slices.Contains(c.named, e) && (!e.seenBefore(c.time) || w.keyMember(e, sent) != "") {
					return w
				}
			}
		}
	}
	return nil
}

func (l *learner) writesListed(r *route) *writing {
	read := l.sibling(r.path, "GET")
	if r.tool.Method != "DELETE" && r.tool.Method != "PATCH" || read == nil || !read.lists || read.table == nil || r.last() != nil {
		return nil
	}
	// With no query, a body that the recorder dropped may have named the rows.
	selects := every(r.ok, func(c *call) bool {
		next := first(read.ok, func(later *call) bool { return later.time > c.time })
		return len(c.Sent.Pairs) > 0 || next != nil && len(next.shown) == 0
	})
	if !selects {
		return nil
	}
	return &writing{table: read.table, target: model.Listed, Write: model.Write{At: r.payloadAt(read.table), Delete: r.tool.Method == "DELETE"}}
}
