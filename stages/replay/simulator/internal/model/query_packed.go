package model

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// This file reads a whole query that is packed into one value, as Rison or as JSON. Each member becomes a parameter,
// whose meaning is learned as any other's is.

// packedIn joins a member's name to that of the value which holds it.
const packedIn = " in "

// packedClauses are the folded members that tell a packed query from a filter, which is a JSON object too.
var packedClauses = strings.Fields(`filter filters where selector sort orderby ordercolumn
	page pagesize perpage limit offset skip columns fields`)

// Unpack returns a query's pairs, with the members of each packed value in its place.
//
//	q=(page:1,order_column:title) gives "page in q" and "order_column in q"
func Unpack(pairs []evidence.QueryPair) []evidence.QueryPair {
	mayUnpack := func(pair evidence.QueryPair) bool {
		return mayBePacked(pair) || strings.HasSuffix(pair.Name, "]") && isDirection(pair.Value)
	}
	if !slices.ContainsFunc(pairs, mayUnpack) {
		return pairs
	}
	var unpacked []evidence.QueryPair
	for _, pair := range pairs {
		if field, ok := sortedField(pair); ok {
			unpacked = append(unpacked, evidence.QueryPair{Name: SortBy(pair.Name), Value: field + " " + pair.Value})
			continue
		}
		members := packedMembers(pair)
		if !members.Exists() {
			unpacked = append(unpacked, pair)
		}
		for name, v := range members.Members() {
			unpacked = append(unpacked, evidence.QueryPair{Name: name + packedIn + pair.Name, Value: v.Text()})
		}
	}
	return unpacked
}

// SplitPacked returns the member that a parameter is, and the name that the query has for it. They are one unless the
// parameter was packed.
func SplitPacked(name string) (member, inQuery string) {
	member, inQuery, packed := strings.Cut(name, packedIn)
	if !packed {
		return name, name
	}
	return member, inQuery
}

// SortBy returns the parameter that a name such as order[year] holds.
func SortBy(inQuery string) string { return "sort" + packedIn + inQuery }

// sortedField returns the field of a pair that has it in its name, and the direction for a value: order[year]=desc.
func sortedField(pair evidence.QueryPair) (field string, ok bool) {
	head, field, _ := strings.Cut(strings.TrimSuffix(pair.Name, "]"), "[")
	if !isDirection(pair.Value) || !slices.Contains([]string{"sort", "order", "orderby"}, Fold(head)) {
		return "", false
	}
	isIndexed := field == "" || scalar.IsDigit(field[0]) // as order[0][dir] is
	return field, !isIndexed && !slices.Contains([]string{"dir", "direction", "order"}, field)
}

func mayBePacked(pair evidence.QueryPair) bool {
	return strings.HasPrefix(pair.Value, "(") || strings.HasPrefix(pair.Value, "{")
}

// packedMembers returns the object that a value packs, which is absent if it packs none.
func packedMembers(pair evidence.QueryPair) Value {
	if !mayBePacked(pair) || slices.Contains(packedClauses, Fold(pair.Name)) {
		return Value{} // As in filter=(status:draft), it is one clause and not the whole query.
	}
	v, err := jsonview.Parse(pair.Value)
	if err != nil {
		v = parseRison(pair.Value)
	}
	for name := range v.Members() {
		if slices.Contains(packedClauses, Fold(name)) {
			return v
		}
	}
	return Value{}
}
