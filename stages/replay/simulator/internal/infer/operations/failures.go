package operations

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// findHiddenFailures takes out of the successes the failures that look like successes, without reading their words.
// It starts from the answers that lack the row which their operation otherwise shows. Where one has another value in a
// member that never varies beside rows, that value marks a failure of any operation. If the usual value is 0, so does
// every other value.
//
//	{"rc": 0, "data": {"id": 7, …}} beside {"rc": 4, "why": "no such book"}: any answer with another rc than 0 failed
func (a *api) findHiddenFailures() {
	usual := a.usualFlags()
	marks := map[string][]string{}
	for _, c := range a.calls {
		if !c.succeeded() || !c.lacksItsRow() {
			continue
		}
		for name, v := range c.payload().Members() {
			if held := usual[name]; held != "" && held != v.Raw() {
				marks[name] = pick.AppendNew(marks[name], v.Raw())
			}
		}
	}
	isMarked := func(c *call) bool {
		for name, v := range c.payload().Members() {
			isOtherCode := marks[name] != nil && usual[name] == "0" && v.Raw() != "0"
			if isOtherCode || slices.Contains(marks[name], v.Raw()) {
				return true
			}
		}
		return false
	}
	for _, o := range a.operations {
		o.successes = pick.Filter(o.successes, func(c *call) bool { return !isMarked(c) && !c.lacksItsRow() })
	}
}

// lacksItsRow reports whether a call's payload is an object without the one row that its operation shows, and says
// something in its place that no answer with the row has.
func (c *call) lacksItsRow() bool {
	o := c.operation
	if o.Layout.Rows == nil || o.lists || c.payload().Kind() != jsonview.Object || c.hasRow() {
		return false
	}
	whole := pick.First(pick.Sample(o.successes, callsSearched), (*call).hasRow)
	if whole == nil {
		return false
	}
	for name, v := range c.payload().Members() {
		if v.Raw() != whole.payload().Get(name).Raw() && v.Raw() != "true" && !slices.Contains(o.Layout.Rows, name) {
			return true
		}
	}
	return false
}

// hasRow reports whether a payload has rows where its operation's are. With no envelope, they are told by a key.
func (c *call) hasRow() bool {
	o := c.operation
	if len(o.Layout.Rows) == 0 {
		return slices.ContainsFunc(pick.Sample(o.successes, callsSearched), func(other *call) bool {
			return hasIdentity(other.payload()) && sharesMember(other.payload(), c.payload())
		})
	}
	return len(c.rows) > 0 && c.rows[0].Kind() == jsonview.Object
}

func sharesMember(a, b model.Value) bool {
	for name := range a.Members() {
		if b.Get(name).Exists() {
			return true
		}
	}
	return false
}

// usualFlags returns the JSON of each scalar in the envelopes that hold rows, or "" for one that varies.
func (a *api) usualFlags() map[string]string {
	usual := map[string]string{}
	for _, c := range a.calls {
		if len(c.operation.Layout.Rows) == 0 || !c.hasRow() {
			continue
		}
		for name, v := range c.payload().Members() {
			held, seen := usual[name]
			usual[name] = v.Raw()
			if !v.IsScalar() || seen && held != v.Raw() {
				usual[name] = ""
			}
		}
	}
	return usual
}
