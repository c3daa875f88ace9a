package infer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A wordList is names that many APIs share, folded, the most usual first. They suggest and order rules, and never
// decide one against the capture.
type wordList []string

func words(list string) wordList { return strings.Fields(list) }

func (w wordList) has(name string) bool { return slices.Contains(w, model.Fold(name)) }

// inside reports whether a name contains one of the words.
func (w wordList) inside(name string) bool {
	name = model.Fold(name)
	return some(w, func(word string) bool { return strings.Contains(name, word) })
}

var (
	idWords      = words("id uid uuid guid objectid pk documentid sid gid")
	nameWords    = words("key slug name login username path code number iid handle identifier alias shortcode sku email title")
	typeWords    = words("type kind object resource model status state class typename")
	linkWords    = words("url href self link uri location")
	listWords    = words("data items results result rows records docs hits list content entries values value elements objects nodes resources")
	queryWords   = words("search query list find fuzzy lookup count aggregate stats msearch filter")
	sessionWords = words("login logout refresh token auth signin session authenticate")
	removeWords  = words("delete remove destroy")
	createdWords = words("creat added insert")
	updatedWords = words("updat modif chang edit")
	stateWords   = words("state status type kind done complet closed archiv publish active enabled deleted resolved")
	textWords    = words("title name subject summary label headline")
	countWords   = words("count total num size")
	allWords     = words("all any both")
)

// stem folds a name, and drops a plural's ending and any "id" after it.
func stem(name string) string {
	name = model.Singular(model.Fold(label(name)))
	for _, suffix := range [...]string{"uuid", "id"} {
		if rest, ok := strings.CutSuffix(name, suffix); ok && len(rest) > 2 {
			return model.Singular(rest)
		}
	}
	return name
}

// isKey reports whether a value can be a key.
func isKey(v value) bool {
	return v.Kind() == jsonview.Number || v.Kind() == jsonview.String && len(v.Raw()) > 2
}

func isClock(v value) bool {
	_, _, ok := model.ParseClock(v)
	return ok
}

// isDistinctive reports whether a value is unlikely to turn up twice by chance.
func isDistinctive(v value) bool {
	if !v.IsScalar() {
		return path(nil).Any(v, isDistinctive)
	}
	return v.Kind() == jsonview.String && len(v.Raw()) >= len(`"abc"`) || v.Kind() == jsonview.Number && len(v.Raw()) > 3
}

// looksRandom reports whether text seems to be made up by a machine.
func looksRandom(text string) bool {
	const shortest = 7
	if rule := evidence.FormatRule(text); rule == "uuid" || rule == "hex" {
		return true
	}
	changes, digits, last := 0, 0, 0
	for _, r := range text {
		class := last
		switch {
		case r == ' ' || r == '/' || r > unicode.MaxASCII:
			return false
		case unicode.IsDigit(r):
			class, digits = 1, digits+1
		case unicode.IsLower(r):
			class = 2
		case unicode.IsUpper(r):
			class = 3
		}
		if class != last && last != 0 {
			changes++
		}
		last = class
	}
	return len(text) >= shortest && (digits > 0 && changes >= 3 && changes*7 >= len(text) || changes*2 > len(text))
}

// leaves calls visit for each member of an object down to a depth, containers too. It enters the first elements
// of arrays if indexed is set.
func leaves(v value, at path, depth int, indexed bool, visit func(path, value)) {
	const maxMembers, maxElements = 200, 1
	i := 0
	for c := v.First(); c.Exists() && depth > 0 && i < maxMembers; c, i = c.Next(), i+1 {
		inner := at.Then(c.Key())
		if v.Kind() == jsonview.Array {
			if !indexed || i == maxElements {
				return
			}
			inner[len(at)] = "0"
		}
		visit(inner, c)
		leaves(c, inner, depth-1, indexed, visit)
	}
}
