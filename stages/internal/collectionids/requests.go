package collectionids

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/sent"
)

// requestValues is what the two requests of one exchange hold. It is read once, and only if it is asked for.
type requestValues struct {
	of    *judge.Exchange
	pairs map[[2]string]bool
	// alike holds each number that both sent, with each word of the names that it was sent under.
	alike map[[2]string]bool
}

func (m *mode) requests() *requestValues {
	if m.asked.of == m.Exchange {
		return &m.asked
	}
	m.asked = requestValues{of: m.Exchange, pairs: map[[2]string]bool{}, alike: map[[2]string]bool{}}
	if m.Translated != nil {
		sent.Each(m.Request, m.Translated, m.asked.add)
	}
	return &m.asked
}

// longestFilter bounds the text in which numbers are looked for.
const longestFilter = 2 << 10

func (r *requestValues) add(v *sent.Value) {
	r.pairs[[2]string{v.Live, v.Env}] = true
	if v.Live != v.Env || len(v.Live) > longestFilter {
		return
	}
	text := strings.TrimPrefix(v.Live, "eq.")
	if scalar.IsCounter(text) {
		// A 1 may be a flag: ?with_owner=1.
		if words := names.SplitKey(v.Name); text != "1" || v.Part == sent.Path || names.IDs.HasAny(words) {
			r.addNumber(text, words)
		}
		return
	}
	for start := 1; start < len(text); start++ {
		end := scalar.RunEnd(text, start, scalar.IsDigit)
		isAssigned := strings.ContainsAny(text[max(0, start-len(`: "`)):start], ":=")
		if end > start && isAssigned && scalar.StartsWord(text, start) && scalar.EndsWord(text, end) {
			r.addNumber(text[start:end], names.Before(text[:start]))
		}
	}
}

func (r *requestValues) addNumber(number string, words []string) {
	if names.Measures.HasAny(words) {
		return
	}
	for _, word := range words {
		r.alike[[2]string{number, names.Singular(word)}] = true
	}
}

// wasSentHere reports whether the two requests of the step in flight have a pair in one place.
func (m *mode) wasSentHere(pair *idmap.Pair) bool {
	return m.requests().pairs[[2]string{pair.Live, pair.Env}]
}

// bothNamed reports whether both requests held the live number of a pair, under a name like a field's. Then one side gives
// back what was asked for, and the other does not.
//
//	GET /shops/12/items, ?filter[shop]=12 or {items(shopId: 12)}, answered with "shop_id": 12 and 13
func (m *mode) bothNamed(field []string, pair *idmap.Pair) bool {
	if len(field) == 0 || !scalar.IsCounter(pair.Live) {
		return false
	}
	alike := m.requests().alike
	// "shop_owner_id" is no shop, but "from_account_id" is what was sent as "from".
	isNamed := func(word string) bool {
		fits := word == names.Last(field) || word == "from" || word == "to"
		return fits && alike[[2]string{pair.Live, names.Singular(word)}]
	}
	return slices.ContainsFunc(field, isNamed)
}
