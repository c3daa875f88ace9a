package failures

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// longestError is how many bytes of an error are searched for words. It is a cap on work.
const longestError = 16 << 10

// errorBody returns an answer's JSON, or its text as a string.
func errorBody(c *facts.Call) jsonview.Value {
	if c.Response.Kind == evidence.TextBody {
		return model.Str(c.Response.Text)
	}
	return c.Response.JSON
}

// errorText returns what an error says, in lower case, without the names and the status that all its kind have.
//
//	{"status": 422, "errors": {"title": ["Is blank"]}} says "; ; errors: ; title: , is blank"
func errorText(c *facts.Call) string {
	status := strconv.Itoa(c.Status)
	var text strings.Builder
	var write func(v jsonview.Value, root bool)
	write = func(v jsonview.Value, root bool) {
		if hasText(v) && v.Text() != status {
			text.WriteString(v.Text())
		}
		for part := v.First(); part.Exists() && text.Len() < longestError; part = part.Next() {
			switch {
			case v.Kind() == jsonview.Array:
				text.WriteString(", ") // So that an array of choices reads as a series.
			case model.NamesField(v, part, root):
				text.WriteString("; " + part.Key() + ": ")
			default:
				text.WriteString("; ")
			}
			write(part, false)
		}
	}
	write(errorBody(c), true)
	return strings.ToLower(text.String()[:min(text.Len(), longestError)])
}

// hasText reports whether a value is a string, a number or a boolean.
func hasText(v jsonview.Value) bool { return v.IsScalar() && v.Kind() != jsonview.Null }

var camelHump = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// wordsOf returns the words of a field's name in lower case, less a final "id": "parentTaskId" has "parent" and "task".
func wordsOf(name string) []string {
	parts := words.NameWord.FindAllString(strings.ToLower(camelHump.ReplaceAllString(name, "$1 $2")), -1)
	if last := len(parts) - 1; last > 0 && parts[last] == "id" {
		return parts[:last]
	}
	return parts
}

// spellings returns the ways that errors write a field's name: due_date, due date, Due date, DueDate.
func spellings(name string) []string {
	parts := wordsOf(name)
	spoken := strings.Join(parts, " ")
	var joined strings.Builder
	for _, part := range parts {
		joined.WriteString(capital(part))
	}
	return []string{name, spoken, capital(spoken), joined.String()}
}

func capital(text string) string {
	if text == "" || text[0] >= utf8.RuneSelf {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// mentions reports whether a text in lower case names a field.
func mentions(text, name string) bool {
	return pick.Some(spellings(name), func(spelling string) bool { return model.HasWord(text, strings.ToLower(spelling)) })
}

// hintsAt reports whether a text in lower case has one of the words of a field's name, as "% done" does of done_ratio.
func hintsAt(text, name string) bool {
	const shortestWord = 3 // A threshold of evidence: "is" and "at" are in any error.
	return pick.Some(wordsOf(name), func(word string) bool { return len(word) >= shortestWord && model.HasWord(text, word) })
}

// partAbout returns an error's body less the parts that speak only of the other fields.
func partAbout(body jsonview.Value, field string, others []string) jsonview.Value {
	return model.Pruned(body, func(part jsonview.Value) bool {
		text := strings.ToLower(part.Key() + " " + part.Raw())
		return !mentions(text, field) && pick.Some(others, func(other string) bool { return mentions(text, other) })
	})
}

// hasOwnPart reports whether an error has a part that speaks of a field and not of another.
func hasOwnPart(body jsonview.Value, field, other string) bool {
	if other == "" {
		return false
	}
	whole := partAbout(body, other, nil)
	if partAbout(body, other, []string{field}).Raw() == whole.Raw() {
		return false // Nothing can be cut that is about the field alone.
	}
	return mentions(strings.ToLower(partAbout(body, field, []string{other}).Raw()), field)
}
