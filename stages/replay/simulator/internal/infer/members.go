package infer

import (
	"cmp"
	"slices"
	"sort"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// writesMembers recognises a write that ties rows which live elsewhere to a parent, as labels are tied to an issue.
func (l *learner) writesMembers(r *route) *writing {
	list := l.sibling(r.collection, "GET")
	step, t := len(r.slots)-1, r.table
	var keys model.Expr
	if s := r.last(); s != nil {
		step, t, keys = step-1, s.table, model.LastArg{}
	} else if list != nil && list.lists {
		t = list.table
	}
	if step < 0 || t == nil || r.slots[step].table == nil || t.Type == r.collection {
		return nil
	}
	m := &model.Membership{Step: step, Table: t.Table, Keys: keys, Remove: r.tool.Method == "DELETE", Replace: keys == nil && r.tool.Method == "PUT"}
	if c := r.ok[0]; keys != nil {
		m.By = path{r.last().by}
		e := c.named[step+1]
		if e == nil || r.tool.Method == "PATCH" || m.Remove && !l.outlives(e, c) && l.sibling(r.path, "GET") != nil ||
			!m.Remove && (!e.seenBefore(c.time) || r.table == t && c.Sent.JSON.First().Exists()) {
			return nil
		}
	} else if m.Keys, m.By = t.keysIn(c); m.Keys == nil || t == r.slots[step].table && list == nil {
		return nil
	}
	parent := r.slots[step].table
	m.Column = parent.memberColumn(t, r)
	return &writing{table: parent, target: model.PathRow, Write: model.Write{Members: m}}
}

// keysIn finds where a body names rows of the table that were there before.
func (t *table) keysIn(c *call) (keys model.Expr, by path) {
	if some(c.shown, func(s *sighting) bool { return !s.entity.seenBefore(c.time) }) || c.Sent.JSON.Kind() == jsonview.Object && c.Sent.JSON.Len() > 2 {
		return nil, nil
	}
	try := func(at path, v value) {
		if v.Kind() == jsonview.Array {
			v = v.First()
		}
		for _, member := range []string{t.Key, "name", "login", "username"} {
			if keys == nil && isKey(v) && some(t.having(member, v.Text()), func(e *entity) bool { return e.seenBefore(c.time) }) {
				keys, by = model.Field{Source: model.FromBody, Path: at}, path{member}
			}
		}
	}
	if try(nil, c.Sent.JSON); c.Status != 201 || c.Sent.JSON.Len() == 1 {
		leaves(c.Sent.JSON, nil, 1, false, try)
	}
	return keys, by
}

// memberColumn returns the table's array of a route's rows: one that it shows, or else a hidden one.
func (t *table) memberColumn(members *table, r *route) string {
	return cmp.Or(first(t.sites[0].names, func(name string) bool {
		return stem(name) == stem(r.noun()) && t.kindOf(name) == jsonview.Array && (t.embedded[name] == nil || t.embedded[name].table == members)
	}), "@"+r.noun())
}

// listsMembers reports whether a list's rows are tied to the parent rather than owned by it: a write ties them, or
// one is below two parents.
func (l *learner) listsMembers(r *route) bool {
	writes := l.byPath[r.path]
	if item := l.slotAt[r.path]; item != nil {
		writes = slices.Concat(writes, l.byPath[r.path+item.segment()])
	}
	parents := map[*entity]*entity{}
	return some(writes, func(w *route) bool { return w.write != nil && w.write.Members != nil }) || some(r.ok, func(c *call) bool {
		return some(c.shown, func(seen *sighting) bool {
			other, parent := parents[seen.entity], c.named[len(c.named)-1]
			parents[seen.entity] = parent
			return other != nil && other != parent && !seen.entity.changed()
		})
	})
}

// linkMembers ties a list to its parent's array, and takes each whole list as a sighting of that array.
func (r *route) linkMembers() []model.Link {
	step, t := len(r.slots)-1, r.table
	parent := r.slots[step].table
	column := parent.memberColumn(t, r)
	link := model.Link{Step: step, Child: path{t.Key}, Parent: path{column}}
	if parent.embedded[column] != nil {
		link.Parent = path{column, parent.embedded[column].key}
	}
	implied := &site{route: r, table: parent, implied: true}
	for _, c := range filter(r.ok, func(c *call) bool { return len(c.Sent.Pairs) == 0 && c.named[step] != nil }) {
		members := make([]value, len(c.shown))
		for i, seen := range c.shown {
			if members[i] = seen.object; len(link.Parent) == 1 {
				members[i] = model.Cast(model.Str(seen.entity.key), t.kindOf(t.Key))
			}
		}
		e, seen := c.named[step], implied.add(c, model.Object{{Name: column, Value: model.Const{Value: model.ArrayOf(members)}}}.Eval(&model.Env{}))
		at := sort.Search(len(e.sightings), func(i int) bool { return e.sightings[i].call.time > c.time })
		seen.entity, e.sightings = e, slices.Insert(e.sightings, at, seen)
	}
	implied.survey()
	parent.sites = append(parent.sites, implied)
	return []model.Link{link}
}
