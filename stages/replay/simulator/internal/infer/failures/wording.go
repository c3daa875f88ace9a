package failures

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var camelHump = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// spellings returns the ways that errors write a field's name: due_date, due date, Due date, DueDate.
func spellings(name string) [4]string {
	parts := words.NameWord.FindAllString(strings.ToLower(camelHump.ReplaceAllString(name, "$1 $2")), -1)
	if last := len(parts) - 1; last > 0 && parts[last] == "id" {
		parts = parts[:last]
	}
	spoken, joined := strings.Join(parts, " "), ""
	for _, part := range parts {
		joined += capital(part)
	}
	return [...]string{name, spoken, capital(spoken), joined}
}

func capital(text string) string {
	if text == "" || text[0] >= 0x80 {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// mentions reports whether a text in lower case names a field.
func mentions(text, name string) bool {
	all := spellings(name)
	return pick.Some(all[:], func(spelling string) bool { return model.HasWord(text, strings.ToLower(spelling)) })
}

// hintsAt reports whether a text in lower case has one of the words of a field's name, as "% done" does of done_ratio.
func hintsAt(text, name string) bool {
	return pick.Some(strings.Fields(spellings(name)[1]), func(word string) bool { return len(word) > 2 && model.HasWord(text, word) })
}

// nameSwaps puts one name in the place of another, in each spelling.
func nameSwaps(from, to string, keys bool) (swaps []model.Swap) {
	olds, news := spellings(from), spellings(to)
	for i := range olds {
		swaps = append(swaps, model.Swap{Old: olds[i], New: model.Const{Value: model.Str(news[i])}, InCodes: true, Keys: keys})
	}
	return swaps
}

var tableNumber = regexp.MustCompile(`_[0-9]+$`)

// nounSwaps puts one table's name in the place of another's, in the plural and the singular.
func nounSwaps(from, to string) []model.Swap {
	from, to = tableNumber.ReplaceAllString(from, ""), tableNumber.ReplaceAllString(to, "")
	return append(nameSwaps(model.Singular(from), model.Singular(to), false), nameSwaps(from, to, false)...)
}

// errorBody returns an answer's JSON, or its text as a string.
func errorBody(c *facts.Call) jsonview.Value {
	if c.Response.Kind == evidence.TextBody {
		return model.Str(c.Response.Text)
	}
	return c.Response.JSON
}

// errorText returns what an error says, in lower case, without the names and the status that all its kind have.
func errorText(c *facts.Call) string {
	var text strings.Builder
	var write func(v jsonview.Value, root bool)
	write = func(v jsonview.Value, root bool) {
		if v.IsScalar() && v.Raw() != "null" && v.Text() != strconv.Itoa(c.Status) {
			text.WriteString(v.Text())
		}
		for part := v.First(); part.Exists() && text.Len() < longestError; part = part.Next() {
			if v.Kind() == jsonview.Array {
				text.WriteString(", ")
			} else if text.WriteString("; "); model.NamesField(v, part, root) {
				text.WriteString(part.Key() + ": ")
			}
			write(part, false)
		}
	}
	write(errorBody(c), true)
	return strings.ToLower(text.String()[:min(text.Len(), longestError)])
}

// longestError is how many bytes of an error are searched for words.
const longestError = 16 << 10

// rewordedReply answers as a recorded error did, with this call's path and time, and with some words swapped.
func rewordedReply(app *facts.App, e solve.Example, body jsonview.Value, swaps []model.Swap) *model.Reply {
	reply := &model.Reply{From: e.Call.Recording}
	if !body.Exists() || len(body.Raw()) > longestError {
		return reply
	}
	s := &solve.Scope{Examples: []solve.Example{e}, Fresh: true}
	if e.Call.Sent.JSON.First().Exists() {
		s.Add(solve.Operand{Expr: model.Field{Source: model.FromBody}, FromRequest: true}) // some errors repeat all that was sent
	}
	reply.Body = solve.Ask(app, s, nil, func(int) (jsonview.Value, bool) { return body, true }).Solve().Expr
	swaps = slices.Insert(swaps, 0, model.Swap{Old: e.Call.Sent.Path, New: model.RequestPath{}})
	swaps = pick.Filter(swaps, func(s model.Swap) bool { return s.Old != "/" && strings.Contains(body.Raw(), s.Old) })
	if len(swaps) > 0 {
		reply.Body = model.Reworded{Of: reply.Body, Swaps: swaps}
	}
	return reply
}

// partAbout returns an error's body less the parts that speak only of the other fields.
func partAbout(body jsonview.Value, field string, others []string) jsonview.Value {
	return model.Pruned(body, func(part jsonview.Value) bool {
		text := strings.ToLower(part.Key() + " " + part.Raw())
		return !mentions(text, field) && pick.Some(others, func(other string) bool { return mentions(text, other) })
	})
}
