package effects

import (
	"iter"
	"sort"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// newRowsSearched is how many of the rows that first appear after a write are compared with its input. It is a cap on work.
const newRowsSearched = 64

// describedEntities yields each row in a call's input whose entity can be found, with that entity.
func describedEntities(w *facts.WriteTarget, c *facts.Call) iter.Seq2[jsonview.Value, *facts.Entity] {
	return func(yield func(jsonview.Value, *facts.Entity) bool) {
		rows := sentRows(w, c)
		for i, sent := range rows {
			var e *facts.Entity
			if len(c.Shown) == len(rows) && c.Shown[i].Entity.Table == w.Table {
				e = c.Shown[i].Entity // The answer shows each row, in order.
			} else {
				e = unshownEntity(w.Table, c, sent)
			}
			if e != nil && !yield(sent, e) {
				return
			}
		}
	}
}

// unshownEntity returns the entity of a row that was sent and that the answer does not show, or nil. It is the one whose
// key the call mentions, or else the first new one afterwards that has what was sent.
func unshownEntity(t *facts.Table, c *facts.Call, sent jsonview.Value) *facts.Entity {
	keys := []string{sent.Get(t.Key).Text(), c.Response.JSON.Text()} // The answer may be the bare key.
	for _, header := range c.Headers {
		if strings.EqualFold(header.Name, "Location") {
			keys = append(keys, header.Value[strings.LastIndexByte(header.Value, '/')+1:])
		}
	}
	for _, key := range keys {
		if e := entityByKey(t, c, key); e != nil {
			return e
		}
	}
	// Entities are in order of their first observations, and those with none come last.
	from := sort.Search(len(t.Entities), func(i int) bool {
		return len(t.Entities[i].Observations) == 0 || t.Entities[i].Observations[0].Call.Time > c.Time
	})
	return pick.First(t.Entities[from:min(from+newRowsSearched, len(t.Entities))], func(e *facts.Entity) bool {
		return e.CreatedBy == nil && e.Capture == c.Capture && resembles(e, sent)
	})
}

// entityByKey returns the entity with a key in a call's capture, or nil.
func entityByKey(t *facts.Table, c *facts.Call, key string) *facts.Entity {
	return t.ByKey[facts.EntityKey{Capture: c.Capture, Key: key}]
}

// resembles reports whether an entity was first seen with more of the distinctive values that were sent than with other values.
func resembles(e *facts.Entity, sent jsonview.Value) bool {
	balance := 0
	for name, v := range sent.Members() {
		held := e.First(model.Path{name})
		if !held.IsScalar() {
			continue
		}
		same := held.Text() == v.Text()
		if same && layout.IsDistinctive(v) {
			balance++
		} else if !same && v.IsScalar() {
			balance--
		}
	}
	return balance > 0
}

// keyMember returns the member of what was sent that has an entity's key or id, or "".
func keyMember(w *facts.WriteTarget, e *facts.Entity, sent jsonview.Value) string {
	for name, v := range sent.Members() {
		if !layout.IsKey(v) {
			continue
		}
		identifies := words.IDs.Has(name) || name == w.Table.Sources[0].Key
		if identifies && e.First(model.Path{name}).Text() == v.Text() {
			return name
		}
	}
	return ""
}
