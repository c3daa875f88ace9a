package diverge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

// modelName makes the model's name one more kind of input, though a session keeps it apart from the others.
const modelName session.InputKind = "model"

// compareInputs returns, of each kind of input, the first that differs up to the turn that diverged, and the kinds
// of which none does.
func (w *walk) compareInputs() (changed []ChangedInput, same []string) {
	for _, kind := range []session.InputKind{session.SystemPrompt, session.UserMessage, session.ToolList, modelName} {
		inBoth := w.a.records(kind) && w.b.records(kind)
		if !inBoth && w.a.session.Format != w.b.session.Format {
			continue // One format may record what another leaves out.
		}
		if in, found := w.firstChanged(kind); found {
			changed = append(changed, in)
		} else if inBoth {
			same = append(same, string(kind))
		}
	}
	return changed, same
}

func (w *walk) firstChanged(kind session.InputKind) (ChangedInput, bool) {
	for n := range w.matched + 1 {
		// Some formats repeat the other kinds with every turn, so a run that has ended would seem to lack them.
		if n >= min(len(w.a.steps), len(w.b.steps)) && kind != session.UserMessage {
			break
		}
		a, b := w.a.toldBefore(n, kind), w.b.toldBefore(n, kind)
		if found := w.inputDifferences(kind, a, b); len(found.first) > 0 {
			return ChangedInput{
				Kind: string(kind), A: w.a.placeOfInput(n, a), B: w.b.placeOfInput(n, b),
				Differences: found.first, MoreDifferences: found.more,
			}, true
		}
	}
	return ChangedInput{}, false
}

func (s *side) records(kind session.InputKind) bool {
	return slices.ContainsFunc(s.turns, func(t Turn) bool { return len(t.inputs(kind)) > 0 })
}

func (t *Turn) inputs(kind session.InputKind) []session.Input {
	switch {
	case t.message == nil:
		return nil
	case kind == modelName && t.message.Model != "":
		return []session.Input{{Kind: kind, Text: t.message.Model, File: t.File, Line: t.Line}}
	}
	return slices.DeleteFunc(slices.Clone(t.message.Told), func(in session.Input) bool { return in.Kind != kind })
}

// toldBefore returns the inputs of the nth step, and those of the skipped turns just before it.
func (s *side) toldBefore(n int, kind session.InputKind) []session.Input {
	at := s.turnAt(n)
	from := at - s.skippedBefore(n)
	if kind == modelName {
		from = at
	}
	var told []session.Input
	for t := from; t <= at && t < len(s.turns); t++ {
		told = append(told, s.turns[t].inputs(kind)...)
	}
	return told
}

func (s *side) placeOfInput(n int, told []session.Input) Place {
	place := Place{Turn: s.turnAt(n)}
	if n < len(s.steps) {
		place = placeOf(s.steps[n].Turn)
	}
	place.File, place.Line = "", 0
	if len(told) > 0 {
		place.File, place.Line = told[0].File, told[0].Line
	}
	return place
}

func (w *walk) inputDifferences(kind session.InputKind, a, b []session.Input) differences {
	found := differences{display: w.display}
	if kind == modelName && (len(a) == 0 || len(b) == 0) {
		return found
	}
	if slices.EqualFunc(a, b, func(x, y session.Input) bool { return x.Text == y.Text }) {
		return found
	}
	x, y := inputValue(kind, a), inputValue(kind, b)
	if x.Exists() && y.Exists() && (w.on[mapIDs] || w.on[mapPaths]) {
		y = (&trial{walk: w}).excuse(x, y)
	}
	if !jsonview.Equal(x, y) {
		found.addValues(subject{}, x, y)
	}
	return found
}

// inputValue joins inputs into one text, or tools into one object by name, in which their order does not count.
func inputValue(kind session.InputKind, told []session.Input) jsonview.Value {
	if kind == session.ToolList {
		var b jsonview.Builder
		b.BeginObject()
		named := map[string]int{}
		for _, in := range told {
			list, _ := asValue(in.Text)
			addTools(&b, list, named)
		}
		b.End()
		return b.Finish()
	}
	if len(told) == 0 {
		return jsonview.Value{}
	}
	var texts []string
	for _, in := range told {
		texts = append(texts, in.Text)
	}
	return quoted(strings.Join(texts, "\n"))
}

// addTools writes each tool of a list under its name, wherever its API puts that.
func addTools(b *jsonview.Builder, v jsonview.Value, named map[string]int) {
	for _, group := range []jsonview.Value{v, v.Get("functionDeclarations"), v.Get("function_declarations")} {
		if group.Kind() != jsonview.Array {
			continue
		}
		for _, tool := range group.Elements() {
			addTools(b, tool, named)
		}
		return
	}
	name := cmp.Or(v.Get("name").Text(), v.At("/function/name").Text(), v.At("/toolSpec/name").Text(),
		v.Get("server_label").Text(), v.Get("type").Text(), v.First().Key(), v.Text())
	named[name]++
	if named[name] > 1 {
		name = fmt.Sprintf("%s (%d)", name, named[name])
	}
	b.Key(name)
	b.Value(v)
}
