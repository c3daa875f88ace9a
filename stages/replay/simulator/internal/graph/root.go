package graph

import (
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// fromState returns the result of a root that was answered from some rows, but for its body.
func (root *Root) fromState(call graphql.Root, page *Page) model.Result {
	result := model.Result{View: model.ListView, Recording: root.example().Recording, Handler: &model.Handler{Table: page.Type.Table}}
	if root.Finds && len(page.Rows) > 0 {
		result.View, result.Key = model.ItemView, page.Rows[0].Key
	}
	result.Entities = root.entities(call)
	return result
}

func (root *Root) example() *Recorded { return root.Calls[root.exampleKey][0] }

// Record adds a recorded call.
func (root *Root) Record(recorded *Recorded) {
	key := graphql.Spell(recorded.Field().Arguments)
	if root.Calls == nil {
		root.Calls = map[string][]*Recorded{}
	}
	if len(root.Calls) == 0 || root.example().Failed {
		root.exampleKey = key
	}
	root.Calls[key] = append(root.Calls[key], recorded)
}

// entities returns the JSON Pointer of the rows in a call's answer.
func (root *Root) entities(call graphql.Root) string {
	at := model.Path{"data"}
	for _, f := range call.Path {
		at = at.Then(f.Key)
	}
	inner, _ := rowsIn(root.Shape, call.Field())
	return append(at, inner...).Pointer()
}

func rowsIn(shape *Shape, f *graphql.Field) (at model.Path, found bool) {
	if shape == nil || shape.IsRow || shape.Each {
		return nil, shape != nil
	}
	for _, inner := range f.Fields {
		if rest, found := rowsIn(shape.Members[inner.Name], inner); found {
			return append(model.Path{inner.Key}, rest...), true
		}
	}
	return nil, false
}
