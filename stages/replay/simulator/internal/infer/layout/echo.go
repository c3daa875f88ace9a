package layout

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on the work of looking for an echo. No envelope that we know is deeper or wider.
const (
	deepestEcho    = 3
	mostEchoPlaces = 32
)

// FindEcho returns the shallowest object that repeats a text, and the members that do, the likeliest key first.
//
//	"7" in {"data": {"number": 7, "id": 7}} is at data, in id and number
func FindEcho(body jsonview.Value, text string) (at model.Path, fields []string) {
	type place struct {
		at    model.Path
		value jsonview.Value
	}
	for queue := []place{{value: body}}; len(queue) > 0; queue = queue[1:] {
		here := queue[0]
		if hasOneElement(here.value) {
			here = place{here.at.Then("0"), here.value.First()}
		}
		if inner := repeatedInside(here.value, text); inner.Exists() {
			here = place{here.at.Then(inner.Key()), inner}
		}
		// What is inside an entity is not the entity.
		goesDeeper := IDOf(here.value) == "" && len(here.at) < deepestEcho
		for name, v := range here.value.Members() {
			switch {
			case IsKey(v) && v.Text() == text && !words.Types.Has(name):
				fields = append(fields, name)
			case !v.IsScalar() && goesDeeper && len(queue) < mostEchoPlaces:
				queue = append(queue, place{here.at.Then(name), v})
			}
		}
		if len(fields) > 0 {
			slices.SortStableFunc(fields, func(a, b string) int { return words.KeyRank(a) - words.KeyRank(b) })
			return here.at, fields
		}
	}
	return nil, nil
}

// repeatedInside returns the payload of an envelope that has its row's id beside the row. It is absent for any other value.
//
//	{"id": 7, "result": {"id": 7, "title": "Tides"}} is about the object at result
func repeatedInside(envelope jsonview.Value, key string) jsonview.Value {
	id := IDOf(envelope)
	if id == "" || envelope.Get(id).Text() != key {
		return jsonview.Value{}
	}
	for name, v := range envelope.Members() {
		if v.Kind() == jsonview.Object && words.Lists.Has(name) && v.Get(id).Text() == key {
			return v
		}
	}
	return jsonview.Value{}
}

func hasOneElement(v jsonview.Value) bool {
	return v.Kind() == jsonview.Array && v.First().Exists() && !v.First().Next().Exists()
}
