package infer

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

func (l *learner) findRelations() {
	random := map[string]*table{}
	for _, t := range l.tables {
		t.findFields()
		t.addAliases()
		if some(sample(t.entities, 4), func(e *entity) bool { return looksRandom(e.key) }) {
			for _, e := range t.entities[:min(len(t.entities), 4096)] {
				random[e.key] = t
			}
		}
		if key := t.sites[0].key; idWords.has(key) {
			t.IDs = []path{{key}}
		}
	}
	for _, s := range l.slots {
		if s.table != nil && !some(s.table.IDs, func(p path) bool { return p[0] == s.by }) {
			s.table.IDs = append(s.table.IDs, path{s.by})
		}
	}
	for _, t := range l.tables {
		for _, column := range filter(t.Columns, func(c *model.Column) bool { return c.Name != t.Key && c.Name == label(c.Name) }) {
			if view := column.Embeds; view == nil {
				l.findReference(t, column.Name, random)
			} else if !t.holdsItself(column) {
				relate(t, l.of[view.Table], path{column.Name, view.Key}, path{view.Table.Key})
			}
		}
	}
	for _, t := range l.tables {
		for _, r := range t.Parents {
			l.learnDangling(t, r)
		}
	}
}

// values returns what the sampled rows have at a path.
func (t *table) values(at path) (values []value) {
	for _, v := range t.sampled {
		if held := v.row.At(at); held.Exists() {
			values = append(values, held)
		}
	}
	return values
}

func (l *learner) findReference(t *table, column string, random map[string]*table) {
	var keys []string
	var support []*call
	for _, v := range t.sampled {
		if held := v.row.Get(column); held.Kind() == jsonview.Object || held.First().Kind() > jsonview.String || held.Kind() == jsonview.Bool {
			return
		}
		for _, key := range v.row.Texts(path{column}) {
			if key != "" && key != "0" && !slices.Contains(keys, key) && (key != v.row.Key || !looksRandom(key)) {
				keys, support = append(keys, key), append(support, v.shownAt)
			}
		}
	}
	candidates := filter(l.named[stem(column)], func(p *table) bool { return p != t })
	if stem(column) == "parent" {
		candidates = append(candidates, t)
	}
	if len(keys) > 0 && random[keys[0]] != nil && looksRandom(keys[0]) {
		candidates = append(candidates, random[keys[0]])
	}
	plural := model.Singular(model.Fold(column)) != model.Fold(column)
	if plural && t.kindOf(column) != jsonview.Array {
		return
	}
	for _, parent := range filter(candidates, func(p *table) bool { return !p.Document && !p.scoped }) {
		to := first(parent.referableBy(), func(member string) bool {
			known := len(filter(keys, func(key string) bool { return len(parent.having(member, key)) > 0 }))
			return 4*known >= 3*len(keys) && (len(keys) > 0 || parent == t)
		})
		if to == "" {
			continue
		}
		if l.admit(claim{t.Name, "reference", column + " names one of " + parent.Name, support, "give it another value"}) {
			relate(t, parent, path{column}, path{to})
		}
		return
	}
}

// referableBy returns the members that another row may name the table's rows by.
func (t *table) referableBy() []string {
	members := []string{t.Key}
	for _, id := range t.IDs {
		members = appendNew(members, id[0])
	}
	return append(members, filter(t.sites[0].names, func(name string) bool {
		return t.Column(name) != nil && t.kindOf(name) == jsonview.String && (keyRank(name) < otherRank || linkWords.has(name))
	})...)
}

// holdsItself reports whether a column is a copy of its own row.
func (t *table) holdsItself(column *model.Column) bool {
	return column.Embeds != nil && column.Embeds.Table == t.Table && every(t.sampled, func(v *version) bool {
		held := v.row.Get(column.Name)
		return !held.Exists() || held.Get(column.Embeds.Key).Text() == v.row.Key
	})
}

// learnDangling decides what becomes of a child when its parent is deleted. Unless the capture shows that, a reference
// that was ever empty is cleared, and any other takes its row along.
func (l *learner) learnDangling(t *table, r *model.Relation) {
	deletes := filter(l.of[r.Parent].touches, func(t *touch) bool { return t.effect == deleted })
	held := t.values(r.From[:1])
	r.Dangling, r.Blank = model.DeleteChild, first(held, model.IsBlank)
	if r.Blank.Exists() || len(held) < len(t.sampled) && !t.linked[r.From[0]] || some(held, func(v value) bool { return v.Kind() == jsonview.Array }) {
		r.Dangling = model.ClearReference
	}
	var support []*call
	for _, gone := range sample(deletes, 8) {
		children, _ := l.stateBefore(gone.call).Select(&model.Selection{Table: t.Table, Terms: []model.Term{model.Equals(r.From, gone.before.row.Texts(r.To)...)}, Limit: 8})
		for _, row := range children {
			child := t.byKey[entityKey{gone.call.Capture, row.Key}]
			if child == nil {
				continue
			}
			next := first(child.sightings, func(s *sighting) bool { return s.call.time > gone.call.time && s.site.view == t.Main })
			switch last := child.lastTouch(gone.call.time); {
			case last != nil && last.call == gone.call:
				r.Dangling, support = model.DeleteChild, append(support, gone.call)
			case next == nil:
			case r.From.Any(next.object, func(v value) bool { return v.Text() == gone.before.row.At(r.To).Text() }):
				r.Dangling, support = model.KeepChild, append(support, next.call)
			default:
				r.Dangling, r.Blank, support = model.ClearReference, next.object.Get(r.From[0]), append(support, next.call)
			}
		}
	}
	text := "deleting what " + r.From.String() + " names " + [...]string{"leaves it as it is", "clears it", "deletes the row"}[r.Dangling]
	if len(deletes) > 0 && !l.admit(claim{t.Name, "dangling", text, support, "delete one of " + r.Parent.Name + " that has " + t.Name + ", then list those"}) {
		r.Dangling = model.KeepChild
	}
}
