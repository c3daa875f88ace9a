package facts

import (
	"fmt"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on the work of describing a source.
const (
	// Surveyed is how many of its objects say which members it always has.
	Surveyed = 256
	// mostNames is how many members are noted besides the first object's. Objects that keep bringing new ones are maps.
	mostNames = 1024
	// objectsTriedForEmbedding is how many objects are looked at for one that has a member filled.
	objectsTriedForEmbedding = 64
)

// A Source is one place where rows are shown: a route's answers, or a member of another table's rows.
// Phase tables finds the sources.
type Source struct {
	// Route is nil for an embedded source. Variant is the part of the query that changes which members its rows have.
	Route   *Route
	Variant string
	// Owner and Member place an embedded source, such as the author inside each book.
	Owner  *Table
	Member string
	// Key is the member that has each row's key, or "" if only the path has it.
	Key          string
	Observations []*Observation
	// KeysOnly says that the objects name rows but do not show them: they are cut, or a write's receipts.
	KeysOnly bool
	// Implied says that the objects were not recorded, but follow from what was.
	Implied bool
	// Document says that the objects have no key of their own, as the answer of /settings has none.
	Document bool
	// Lifted says that the objects have a lifted key.
	Lifted bool
	// Merged is a source of the same table, while tables are being formed.
	Merged *Source
	Table  *Table
	// Names holds the members in order, and Shown how many surveyed objects had each.
	Names []string
	Shown map[string]int

	// Column gives each member's column, and View shows a row as this source does. Phase history sets them.
	Column map[string]string
	View   *model.View
}

// An Observation is one object in one answer.
type Observation struct {
	Source *Source
	Call   *Call
	Object jsonview.Value
	Entity *Entity
}

// Key returns the text that tells the object from the others of its source.
func (o *Observation) Key() string {
	args := o.Call.Sent.Args
	switch {
	case o.Source.Document:
		return model.DocumentKey(args)
	case o.Source.Key == model.HiddenKey:
		return fmt.Sprintf("%032x", o.Object.Hash()) // A row with no key is known by all that it holds.
	case o.Source.Key != "":
		if key := o.Object.Get(o.Source.Key); key.Exists() || !o.Source.IsItem() {
			return key.Text()
		}
	}
	return args[len(args)-1] // Only the address has it.
}

// Add notes that a call showed an object.
func (s *Source) Add(c *Call, object jsonview.Value) *Observation {
	seen := &Observation{Source: s, Call: c, Object: object}
	s.Observations = append(s.Observations, seen)
	return seen
}

// Reads reports whether the source is the answers of a read.
func (s *Source) Reads() bool { return s.Route != nil && s.Route.Handler.Reads }

// IsItem reports whether the source is a read of one row by its key, such as GET /books/7.
func (s *Source) IsItem() bool { return s.Reads() && s.Route.LastParam() != nil && !s.Route.Lists }

// Survey sets Names, Shown and Lifted from the observations.
func (s *Source) Survey() {
	s.Names, s.Shown = nil, map[string]int{}
	most := mostNames
	for i, seen := range s.Observations {
		if i == 0 {
			most += seen.Object.Len()
		}
		counted := i < Surveyed
		if !counted && layout.SameNames(s.Observations[i-1].Object, seen.Object) {
			continue // It has no new member.
		}
		for name := range seen.Object.Members() {
			s.addName(name, most)
			if counted {
				s.Shown[name]++
			}
		}
	}
}

func (s *Source) addName(name string, most int) {
	if _, known := s.Shown[name]; known || len(s.Names) >= most {
		return
	}
	s.Names = append(s.Names, name)
	s.Shown[name] = 0
	s.Lifted = s.Lifted || words.IsLifted(name)
}

// EmbeddedKey returns the id of the objects that a member holds, or "" if it holds none.
//
//	{"id": 7, "author": {"uid": "a1"}} embeds its author by uid
func (s *Source) EmbeddedKey(member string) string {
	for _, seen := range pick.Sample(s.Observations, objectsTriedForEmbedding) {
		v := seen.Object.Get(member)
		if v.Kind() == jsonview.Array {
			v = v.First()
		}
		if v.Kind() == jsonview.Object {
			return s.idIn(v, member)
		}
		if v.IsScalar() && !model.IsBlank(v) {
			return ""
		}
	}
	return ""
}

// idIn returns the id of an embedded object. Operations often name theirs for the kind, as in "hosts": [{"hostid": 7}].
// In REST, such an object is as likely to be a link.
func (s *Source) idIn(object jsonview.Value, member string) string {
	if s.Route != nil && s.Route.Binding != nil {
		return layout.IDNamed(object, member)
	}
	return layout.IDOf(object)
}
