package solve

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var keyedElementsRule = decide.Rule{
	Name:    "keyed-elements",
	Doc:     "an array that stands for a map gains the elements that were sent, or loses the one whose key was sent",
	Example: `POST /runs/7/set-tag {"key":"team","value":"web"} leaves the other tags as they were`,
}

func proposeKeyedElements(p *Problem, try func(model.Expr) bool) {
	if !p.isColumn() || p.example(0).Env.Old == nil {
		return
	}
	column := p.Table.Column(p.Column)
	if column == nil || column.ElementMembers == nil {
		return
	}
	old, members := model.Field{Source: model.FromOld, Path: p.At}, column.ElementMembers
	tryPut := func(elements model.Expr) {
		for _, sorted := range p.sortings(members[0]) {
			try(model.Put{Into: old, Elements: elements, Members: members, Sorted: sorted})
		}
	}
	sent := p.example(0).Env.Sent
	if sent.Get(members[0]).Exists() && sent.Len() > 1 {
		tryPut(model.Field{Source: model.FromSent})
	}
	for name, v := range sent.Members() {
		field := model.Field{Source: model.FromSent, Path: model.Path{name}}
		if v.Kind() == jsonview.Array && name == p.Column {
			tryPut(field)
		}
		if v.IsScalar() && sent.Len() == 1 {
			try(model.Drop{From: old, Key: field, By: members[0]})
		}
	}
}

// sortings returns the values of Put.Sorted to try. True comes first if every stored array is in order of key.
func (p *Problem) sortings(key string) (sorted []bool) {
	isSorted := func(array jsonview.Value) bool {
		return slices.IsSortedFunc(model.Elements(array), func(a, b jsonview.Value) int {
			return strings.Compare(a.Get(key).Text(), b.Get(key).Text())
		})
	}
	if pick.Every(p.Table.Values(p.At), isSorted) {
		return []bool{true, false}
	}
	return []bool{false}
}
