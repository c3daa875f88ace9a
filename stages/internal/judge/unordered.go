package judge

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

var (
	sortWords      = setOf("sort order orderby ordering sortby")
	directionWords = setOf("asc desc ascending descending")
)

// Unordered accepts another order where each side is sorted by its own random ids, and the request asked for no
// other order.
func Unordered(p *Place) bool {
	if p.kind != order {
		return false
	}
	request := p.comparison.Request
	asked := evidence.ParseQuery(request.Query)
	for key, value := range request.Body.JSON.Members() {
		asked = append(asked, evidence.QueryPair{Name: key, Value: value.Raw()})
	}
	descending := false
	for _, pair := range asked {
		name, value := words(pair.Name), words(pair.Value)
		if anyIn(sortWords, name) && p.flags&inEntity == 0 {
			for _, word := range value {
				if !idWords[word] && !directionWords[word] {
					return false
				}
			}
			descending = descending || strings.HasPrefix(pair.Value, "-")
		}
		descending = descending || strings.Contains(strings.ToLower(pair.Value), "desc") || pair.Name == "descending" && pair.Value == "true"
	}
	return sortedByRandomID(p.live, descending) && sortedByRandomID(p.env, descending)
}

// sortedByRandomID reports whether an array's elements, two or more, are in the order of ids that look random.
func sortedByRandomID(array jsonview.Value, descending bool) bool {
	if array.Kind() != jsonview.Array {
		return false
	}
	last, random, exact, folded := "", 0, true, true
	for element := array.First(); element.Exists(); element = element.Next() {
		id := idText(element)
		if element.Kind() == jsonview.Object {
			id = idText(ownIDOf(element))
		}
		if id == "" || isCounter(id) {
			return false
		}
		if last != "" {
			exact = exact && (last < id) != descending
			if folded = folded && (strings.ToLower(last) < strings.ToLower(id)) != descending; !exact && !folded {
				return false
			}
		}
		if last = id; looksRandom(id, 7) {
			random++
		}
	}
	return random > 0 && array.First().Next().Exists()
}
