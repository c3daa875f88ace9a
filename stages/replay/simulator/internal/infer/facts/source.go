package facts

import (
	"fmt"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Source is one place where rows are shown: a route's answers, or a member of another table's rows.
type Source struct {
	Route   *Route
	Variant string
	// owner and member place an embedded site, which has no route.
	Owner  *Table
	Member string
	// key is the member that has each row's key, or "" if only the path has it.
	Key          string
	Observations []*Observation
	// keysOnly says that the objects name rows but do not show them: they are cut, or a write's receipts.
	KeysOnly bool
	// implied says that the objects were not recorded, but follow from what was.
	Implied bool
	// document says that the objects have no key of their own.
	Document bool
	// lifted says that the objects have hidden members.
	Lifted bool
	Merged *Source
	Table  *Table
	// names holds the members in order, shown how many surveyed objects had each, and column the column of each.
	Names  []string
	Shown  map[string]int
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

// surveyed is how many of a site's objects say which members it always has.
const Surveyed = 256

func (s *Source) EmbeddedKey(name string) string {
	for _, seen := range pick.Sample(s.Observations, 64) {
		v := seen.Object.Get(name)
		if v.Kind() == jsonview.Array {
			v = v.First()
		}
		if v.Kind() == jsonview.Object {
			return layout.IDOf(v)
		} else if v.IsScalar() && !model.IsBlank(v) {
			break
		}
	}
	return ""
}

func (s *Source) Add(c *Call, object jsonview.Value) *Observation {
	seen := &Observation{Source: s, Call: c, Object: object}
	s.Observations = append(s.Observations, seen)
	return seen
}

func (s *Observation) Key() string {
	switch {
	case s.Source.Document:
		return model.DocumentKey(s.Call.Sent.Args)
	case s.Source.Key == model.HiddenKey:
		return fmt.Sprintf("%032x", s.Object.Hash()) // a row with no key is known by all that it holds
	case s.Source.Key == "":
		return s.Call.Sent.Args[len(s.Call.Args)-1]
	}
	return s.Object.Get(s.Source.Key).Text()
}

func (s *Source) Reads() bool { return s.Route != nil && s.Route.Handler.Reads }

// Survey notes which members the site's objects have.
func (s *Source) Survey() {
	const mostNames = 1024
	s.Names, s.Shown = nil, map[string]int{}
	for i, seen := range s.Observations {
		if i >= Surveyed && layout.SameNames(s.Observations[i-1].Object, seen.Object) {
			continue
		}
		for name := range seen.Object.Members() {
			if _, known := s.Shown[name]; !known && len(s.Names) < mostNames {
				s.Names, s.Shown[name], s.Lifted = append(s.Names, name), 0, s.Lifted || words.IsLifted(name)
			}
			if i < Surveyed {
				s.Shown[name]++
			}
		}
	}
}

func (s *Source) IsItem() bool { return s.Reads() && s.Route.LastParam() != nil && !s.Route.Lists }
