package tables

import (
	"slices"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// This file has the rules for routes that restate operations, of whose rows phase operations has found out already.

var rowsOfOperation = rowRule{
	Rule: decide.Rule{
		Name:    "rows-of-operation",
		Doc:     "an operation shows rows where all those of its kind have their key, and a write that shows none has none",
		Example: `chat.post {"text": "Hello"} => {"channel": "C1", "message": {"ts": "1003", "text": "Hello"}}`,
	},
	find: func(a *answers) (rowShape, bool) {
		b := a.route.Binding
		if b == nil {
			return rowShape{}, false
		}
		at, each := b.Layout.Rows, slices.Index(b.Layout.Rows, model.EachElement)
		switch {
		case b.Collection == "" && b.Intent.MayWrite():
			for _, c := range a.all {
				c.Payload = model.Value{}
			}
			return rowShape{}, true
		case b.Key == "", each >= 0 && each < len(at)-1:
			return rowShape{}, false // The other rules may know of more ways to place and tell apart rows.
		case each >= 0:
			at = at[:each]
		}
		shape := rowShape{key: b.Key, list: each >= 0}
		if !shape.list {
			_, shape.echo = a.findEcho()
		}
		for _, c := range a.all {
			setPayload(c, at)
		}
		return shape, true
	},
}

var mergeByOperations = mergeRule{
	Rule: decide.Rule{
		Name:    "merge-by-operations",
		Doc:     "the operations that show one kind of row show one table",
		Example: "listBooks and searchBooks",
	},
	run: func(m *merger) {
		first := map[string]*facts.Source{} // by collection
		for _, r := range m.app.Routes {
			if r.Binding == nil || r.Binding.Key == "" || len(r.Sources) == 0 {
				continue
			}
			if earlier := first[r.Binding.Collection]; earlier != nil {
				m.join(earlier, r.Sources[0])
			} else {
				first[r.Binding.Collection] = r.Sources[0]
			}
		}
	},
}

// areOfTwoTypes reports whether a protocol that has types gave two sources different ones.
func areOfTwoTypes(a, b *facts.Source) bool {
	typeOf := func(s *facts.Source) string {
		if s.Route == nil || s.Route.Binding == nil || !s.Route.Binding.Typed {
			return ""
		}
		return s.Route.Binding.Collection
	}
	return typeOf(a) != "" && typeOf(b) != "" && typeOf(a) != typeOf(b)
}
