// Package unordered is the pass for lists that are in the order of random ids.
package unordered

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// Pass accepts another order where each side is sorted by its own random ids, and the request asked for no other.
//
//	[{"id": "1a7f3c9e", "n": "x"}, {"id": "8b2d4e6f", "n": "y"}] and
//	[{"id": "3c5e7a9b", "n": "y"}, {"id": "9d1f2b4c", "n": "x"}]
var Pass = step.Pass{
	Name:   "unordered",
	Doc:    "the order of a list that each side sorts by its own random ids",
	Excuse: excuse,
}

var (
	sortWords      = names.SetOf("sort order orderby ordering sortby")
	directionWords = names.SetOf("asc desc ascending descending")
)

func excuse(p *step.Place) bool {
	if p.Category() != report.Order {
		return false
	}
	descending := false
	for _, asked := range parameters(p) {
		// A request sorts the answer's own list, and not the lists inside its entities.
		sorts := sortWords.HasAny(names.Split(asked.Name)) && !p.Is(step.InEntity)
		if sorts && namesOtherField(asked.Value) {
			return false
		}
		descending = descending || sorts && strings.HasPrefix(asked.Value, "-") || asksDescending(asked)
	}
	live, env := p.Values()
	return entity.SortedByRandomID(live, descending) && entity.SortedByRandomID(env, descending)
}

// parameters returns the request's query, and the top members of its body.
func parameters(p *step.Place) []evidence.QueryPair {
	request, _ := p.Call()
	all := evidence.ParseQuery(request.Query)
	for key, value := range request.Body.JSON.Members() {
		all = append(all, evidence.QueryPair{Name: key, Value: value.Raw()})
	}
	return all
}

// namesOtherField reports whether an order is by more than the id: "name", but not "-id" or "id,desc".
func namesOtherField(order string) bool {
	return slices.ContainsFunc(names.Split(order), func(word string) bool { return !names.IDs[word] && !directionWords[word] })
}

func asksDescending(asked evidence.QueryPair) bool {
	return strings.Contains(strings.ToLower(asked.Value), "desc") || asked.Name == "descending" && asked.Value == "true"
}
