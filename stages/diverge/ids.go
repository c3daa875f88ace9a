package diverge

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/finding"
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/report"
)

// An idMap pairs the two runs' ids. It learns them from the results of the calls that matched.
type idMap struct {
	idmap.Strict
	learned int // pairs whose results have been read
}

// sameID reports whether an earlier result gave a to the first run where it gave b to the second.
// Results are large and most comparisons need no id, so none is parsed until some pair of them contains both ids.
func (w *walk) sameID(a, b string) bool {
	holds := func(c call, id string) bool {
		result := c.record().Result
		return result != nil && strings.Contains(result.JSON, id[:scalar.RunEnd(id, 0, scalar.IsWordByte)])
	}
	if w.ids.learned == 0 && !slices.ContainsFunc(w.pairs, func(p pair) bool { return holds(p.a, a) && holds(p.b, b) }) {
		return false
	}
	for ; w.ids.learned < len(w.pairs); w.ids.learned++ {
		p := w.pairs[w.ids.learned]
		if x, y := p.a.record().Result, p.b.record().Result; x != nil && y != nil && !x.IsError && !y.IsError {
			w.ids.learn(answerOf(x), answerOf(y))
		}
	}
	mapped, ok := w.ids.Lookup(a)
	return ok && mapped == b
}

// learn pairs the ids of two results. An id that both hold is paired with itself, so that it cannot stand for another.
func (m *idMap) learn(a, b jsonview.Value) {
	if a.Kind() == jsonview.String && b.Kind() == jsonview.String {
		m.learnLabelled(a.Text(), b.Text())
		return
	}
	changed := map[string]bool{}
	for _, f := range finding.Between(a, b) {
		if f.Category == report.Value && isID(f.Live) && isID(f.Env) {
			m.Learn(f.Live.Text(), f.Env.Text())
			changed[f.Live.Text()] = true
		}
	}
	inB := map[string]bool{}
	eachID(b, func(id string) { inB[id] = true })
	eachID(a, func(id string) {
		if inB[id] && !changed[id] {
			m.Learn(id, id)
		}
	})
}

func isID(v jsonview.Value) bool {
	return (v.Kind() == jsonview.String || v.Kind() == jsonview.Number) && names.IsStrictID(v.Key()) && v.Text() != ""
}

func eachID(v jsonview.Value, found func(string)) {
	if isID(v) {
		found(v.Text())
	}
	for child := v.First(); child.Exists(); child = child.Next() {
		eachID(child, found)
	}
}

// learnLabelled learns from results in prose, such as "started with ID: b3f2a1", if they label their ids alike.
func (m *idMap) learnLabelled(a, b string) {
	labelsA, idsA := labelledIDs(a)
	labelsB, idsB := labelledIDs(b)
	if slices.Equal(labelsA, labelsB) {
		for i := range idsA {
			m.Learn(idsA[i], idsB[i])
		}
	}
}

// labelledIDs finds the words with a digit that follow an id's name or a "#", and every UUID.
func labelledIDs(text string) (labels, ids []string) {
	for label := ""; text != ""; {
		gap := text[:scalar.RunEnd(text, 0, func(c byte) bool { return !scalar.IsWordByte(c) })]
		text = text[len(gap):]
		word := text[:scalar.RunEnd(text, 0, scalar.IsWordByte)]
		text = text[len(word):]
		isLabelled := gap == " #" || strings.Trim(gap, " :=#\"'`") == "" && names.IsStrictID(label)
		hasUUIDShape := len(word) == scalar.UUIDLength && strings.Count(word, "-") == 4
		if (isLabelled || hasUUIDShape) && strings.ContainsAny(word, digits) {
			labels, ids = append(labels, label), append(ids, word)
			word = ""
		}
		label = word
	}
	return labels, ids
}

// sameButForIDs reports whether two texts differ only in whole words that are mapped ids.
func (w *walk) sameButForIDs(a, b string) bool {
	return w.sameWords(a, b, scalar.IsWordByte) || w.sameWords(a, b, scalar.IsAlnum)
}

func (w *walk) sameWords(a, b string, inWord func(byte) bool) bool {
	at := scalar.RunStart(a, sharedStart(a, b), len(a), inWord)
	for b = b[at:]; at < len(a) && b != ""; {
		x, y := a[at:max(at+1, scalar.RunEnd(a, at, inWord))], b[:max(1, scalar.RunEnd(b, 0, inWord))]
		if x != y && (!isDistinctive(x) && !introducesID(a[:at]) || !w.sameID(x, y)) {
			return false
		}
		at, b = at+len(x), b[len(y):]
	}
	return at == len(a) && b == ""
}

const digits = "0123456789"

// The lengths from which an id is unlikely to stand in a text by chance.
const (
	shortestWordID   = 16 // longer than most words
	shortestNumberID = 6  // longer than a year, a port or most counts
	shortestMixedID  = 3  // letters and digits together, and more than "v2"
)

// isDistinctive reports whether an id could not be a count or a plain word, and so is known wherever it stands.
func isDistinctive(id string) bool {
	switch {
	case !strings.ContainsAny(id, digits):
		return len(id) >= shortestWordID
	case strings.Trim(id, digits+".-") == "":
		return len(id) >= shortestNumberID
	}
	return len(id) >= shortestMixedID
}

// introducesID reports whether text ends where a path, a "#" or an id's name leads one to expect an id.
func introducesID(text string) bool {
	if strings.HasSuffix(text, "/") || strings.HasSuffix(text, "#") {
		return true
	}
	text = strings.TrimRight(text, " :=\"'`")
	start := scalar.RunStart(text, len(text), len(text), scalar.IsWordByte)
	return names.IsStrictID(strings.TrimLeft(text[start:], "-"))
}

// namesIDs reports whether a field holds an id or a list of them.
func namesIDs(field string) bool {
	return names.IsStrictID(field) || names.IsStrictID(strings.TrimSuffix(field, "s"))
}
