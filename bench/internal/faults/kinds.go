package faults

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Kind is one way to spoil an answer. It is chosen from the recordings alone, never from what the judge did.
type Kind struct {
	Name string
	// Mapping says that only a judge which maps references can be expected to tell it from a new id.
	Mapping bool
	// edits returns nothing if the kind does not apply at n.
	edits func(n node, all []node, random *rand.Rand) []edit
}

// statusKind changes no body.
const statusKind = "status"

// Kinds lists every kind of fault.
var Kinds = []Kind{
	{Name: "text", edits: changeText},
	{Name: "number", edits: changeNumber},
	{Name: "flag", edits: flipFlag},
	{Name: statusKind, edits: func(n node, _ []node, _ *rand.Rand) []edit { return []edit{{n.Value, n.Raw()}} }},
	{Name: "field added", edits: addField},
	{Name: "field dropped", edits: dropChild(jsonview.Object)},
	{Name: "item dropped", edits: dropChild(jsonview.Array)},
	{Name: "reference", Mapping: true, edits: redirect},
	{Name: "id in URL", Mapping: true, edits: changeURL},
	{Name: "ids swapped", Mapping: true, edits: swapIDs},
	{Name: "checksum", Mapping: true, edits: changeChecksum},
}

func changeText(n node, _ []node, random *rand.Rand) []edit {
	if n.Kind() != jsonview.String || !n.isData() {
		return nil
	}
	text := []rune(n.Text() + "x")
	if at := random.IntN(len(text)); at < len(text)-1 && text[at] != 'x' {
		text[at], text = 'x', text[:len(text)-1]
	}
	return []edit{{n.Value, quoted(string(text))}}
}

func changeNumber(n node, _ []node, random *rand.Rand) []edit {
	number, ok := n.Int()
	if !ok || !n.isData() {
		return nil
	}
	return []edit{{n.Value, strconv.FormatInt(number+1+random.Int64N(3), 10)}}
}

func flipFlag(n node, _ []node, _ *rand.Rand) []edit {
	if n.Kind() != jsonview.Bool {
		return nil
	}
	return []edit{{n.Value, strconv.FormatBool(n.Raw() != "true")}}
}

func addField(n node, _ []node, _ *rand.Rand) []edit {
	if n.Kind() != jsonview.Object || n.Len() == 0 {
		return nil
	}
	return []edit{{n.Value, `{"planted":1,` + n.Raw()[1:]}}
}

func dropChild(kind jsonview.Kind) func(node, []node, *rand.Rand) []edit {
	return func(n node, _ []node, random *rand.Rand) []edit {
		if n.Kind() != kind || n.Len() == 0 {
			return nil
		}
		child := n.First()
		for range random.IntN(n.Len()) {
			child = child.Next()
		}
		return []edit{{child, ""}}
	}
}

// redirect points a reference at another id that the probe has shown in that field, in this answer or before.
func redirect(n node, all []node, random *rand.Rand) []edit {
	isReference := func(n node) bool {
		return n.IsScalar() && !n.steady && idLike.MatchString(n.Text()) && !ownIDName.MatchString(n.name)
	}
	if !isReference(n) {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(all), func(o node) bool {
		return o.record > n.record || o.name != n.name || o.Kind() != n.Kind() || o.Raw() == n.Raw() || !isReference(o)
	})
	if len(others) == 0 {
		return nil
	}
	return []edit{{n.Value, others[random.IntN(len(others))].Raw()}}
}

func changeURL(n node, _ []node, random *rand.Rand) []edit {
	url := n.Text()
	numbers := urlNumber.FindAllStringSubmatchIndex(url, -1)
	if !n.isURL() || len(numbers) == 0 {
		return nil
	}
	at := numbers[random.IntN(len(numbers))]
	id, _ := strconv.Atoi(url[at[2]:at[3]])
	return []edit{{n.Value, quoted(url[:at[2]] + strconv.Itoa(id+1+random.IntN(3)) + url[at[3]:])}}
}

// swapIDs exchanges the ids of two listed entities. One of them must be shown in another answer too: otherwise the
// result is a true recording of an application that numbered them the other way round.
func swapIDs(n node, all []node, random *rand.Rand) []edit {
	if n.Kind() != jsonview.Array || n.Len() < 2 {
		return nil
	}
	picks := random.Perm(n.Len())
	a, b := n.Index(picks[0]), n.Index(picks[1])
	shownAgain := slices.ContainsFunc(all, func(o node) bool { return o.record != n.record && o.Raw() == a.Raw() })
	for key, id := range a.Members() {
		if other := b.Get(key); shownAgain && ownIDName.MatchString(key) && id.IsScalar() && other.IsScalar() && other.Raw() != id.Raw() {
			return []edit{{id, other.Raw()}, {other, id.Raw()}}
		}
	}
	return nil
}

// changeChecksum gives a digest, which both runs agree on, new digits throughout.
func changeChecksum(n node, _ []node, random *rand.Rand) []edit {
	text := []byte(n.Text())
	at := checksum.FindIndex(text)
	if n.Kind() != jsonview.String || !n.isData() || at == nil {
		return nil
	}
	for i := at[0]; i < at[1]; i++ {
		text[i] = "0123456789abcdef"[random.IntN(16)]
	}
	return []edit{{n.Value, quoted(string(text))}}
}
