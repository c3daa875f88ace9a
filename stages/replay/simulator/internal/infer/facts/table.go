package facts

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// objectsTriedForKind caps the objects of each source that are looked at for a member's type.
const objectsTriedForKind = 16

// A Table is one kind of thing, with every source that shows it.
type Table struct {
	*model.Table
	// Sources has the main one first. Embedded holds those inside the table's rows, by member.
	Sources  []*Source
	Embedded map[string]*Source
	// Scoped says that a key is unique only under one parent. Within is the member that names that parent, or "".
	Scoped   bool
	Within   string
	Entities []*Entity
	ByKey    map[EntityKey]*Entity

	// Mutations is set by phase effects.
	Mutations []*Mutation

	// Log holds every change to the rows, in order. Phase history sets it, and the fields down to Linked.
	Log []TimedChange
	// Sampled holds some versions of some rows, for rules to be tried on.
	Sampled []*Version
	// Paths holds the paths of the scalars, and Categories the terms that split the rows by a flag or a few words.
	Paths      []model.Path
	Categories []model.Term
	// Linked holds the columns that tie a row to the parent in its path.
	Linked map[string]bool

	// List is the first list of the table that phase lists learned.
	List *model.List

	// Aggregated holds the columns that count or list the row's children. Phase writes sets it.
	Aggregated map[string]bool
	// Needs holds, for each column, those that its rules read.
	Needs map[string][]string

	// lastCapture is the last that has an entity.
	lastCapture int
	// byMember holds the indexes of Having.
	byMember map[string]map[string][]*Entity
	// timelines holds the log by capture, as the states of StateAt read it.
	timelines map[int]*model.Timeline
}

// Entity returns the entity of a key in a capture, which it adds if need be.
func (t *Table) Entity(capture int, key string) *Entity {
	id := EntityKey{Capture: capture, Key: key}
	if e := t.ByKey[id]; e != nil {
		return e
	}
	e := &Entity{Table: t, Key: key, Capture: capture}
	t.ByKey[id], t.lastCapture = e, max(t.lastCapture, capture)
	t.Entities = append(t.Entities, e)
	return e
}

// Having returns the entities that were ever seen with a text in a member.
func (t *Table) Having(member, text string) (found []*Entity) {
	if member != t.Key {
		return t.index(member)[text]
	}
	for capture := range t.lastCapture + 1 {
		if e := t.ByKey[EntityKey{Capture: capture, Key: text}]; e != nil {
			found = append(found, e)
		}
	}
	return found
}

// index returns the entities by each text that they had in a member. It is built on first use.
func (t *Table) index(member string) map[string][]*Entity {
	if index := t.byMember[member]; index != nil {
		return index
	}
	index := map[string][]*Entity{}
	for _, e := range t.Entities {
		for _, seen := range e.Observations {
			v := seen.Object.Get(member)
			if !layout.IsKey(v) {
				continue
			}
			if held := index[v.Text()]; len(held) == 0 || held[len(held)-1] != e {
				index[v.Text()] = append(held, e)
			}
		}
	}
	if t.byMember == nil {
		t.byMember = map[string]map[string][]*Entity{}
	}
	t.byMember[member] = index
	return index
}

// KindOf returns the type that a member was first seen to have. One that was only ever null counts as a string.
func (t *Table) KindOf(member string) jsonview.Kind {
	for _, s := range t.Sources {
		for _, seen := range s.Observations[:min(len(s.Observations), objectsTriedForKind)] {
			if kind := seen.Object.Get(member).Kind(); layout.HasValue(kind) {
				return kind
			}
		}
	}
	return jsonview.String
}

// Shows reports whether some source shows the rows with a member of this name.
func (t *Table) Shows(member string) bool {
	return pick.Some(t.Sources, func(s *Source) bool {
		_, has := s.Shown[member]
		return has && !s.KeysOnly
	})
}

// MemberColumn returns the array in which the table's rows hold those of a route: one that they show, or a hidden one.
//
//	for /issues/7/labels, the "labels", or else "@labels"
func (t *Table) MemberColumn(members *Table, r *Route) string {
	for _, name := range t.Sources[0].Names {
		if words.Stem(name) != words.Stem(r.Noun()) || t.KindOf(name) != jsonview.Array {
			continue
		}
		if inner := t.Embedded[name]; inner == nil || inner.Table == members {
			return name
		}
	}
	return "@" + r.Noun()
}
