package diverge

// Where two long texts differ. It goes by characters and not by lines, since a script or a prompt may be one line.

import (
	"strings"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

const (
	// anchor is how many bytes two texts must share for a change to have ended.
	anchor = 32
	// changeContext is how many bytes are shown on each side of a change.
	changeContext = 28
	// changeWidth is the most bytes shown of one side of a change.
	changeWidth = 480
	// maxChanges bounds the changes shown of one text. The rest are counted.
	maxChanges = 200
)

// A stretch is the bytes from one offset of a text up to another.
type stretch struct{ from, to int }

// A change is the stretch of one text that stands where the other has another.
type change struct{ a, b stretch }

// changesBetween returns every place where a and b differ, in order.
func changesBetween(a, b string) []change {
	end := sharedEnd(a, b, sharedStart(a, b))
	var changes []change
	for i, j := 0, 0; ; {
		same := sharedStart(a[i:], b[j:])
		i, j = i+same, j+same
		if i == len(a) && j == len(b) {
			return changes
		}
		skipA, skipB, found := nextAnchor(a[i:], b[j:])
		if !found {
			end = min(end, len(a)-i, len(b)-j)
			return append(changes, change{stretch{i, len(a) - end}, stretch{j, len(b) - end}})
		}
		changes = append(changes, change{stretch{i, i + skipA}, stretch{j, j + skipB}})
		i, j = i+skipA, j+skipB
	}
}

// sharedEnd counts the bytes with which both texts end, but none of their first skip bytes.
func sharedEnd(a, b string, skip int) int {
	n := 0
	for n < min(len(a), len(b))-skip && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

// nextAnchor finds the nearest places from which a and b agree again.
func nextAnchor(a, b string) (skipA, skipB int, found bool) {
	const farthest = 256 << 10 // A longer change takes in the rest of the text.
	inA, inB := map[string]int{}, map[string]int{}
	note := func(places map[string]int, text string, at int) string {
		if at+anchor > len(text) || !utf8.RuneStart(text[at]) {
			return ""
		}
		piece := text[at : at+anchor]
		if _, seen := places[piece]; !seen {
			places[piece] = at
		}
		return piece
	}
	for n := range min(max(len(a), len(b)), farthest) {
		pieceA, pieceB := note(inA, a, n), note(inB, b, n)
		if j, ok := inB[pieceA]; ok {
			return n, j, true
		}
		if i, ok := inA[pieceB]; ok {
			return i, n, true
		}
	}
	return 0, 0, false
}

// A shownChange is a change with the text around it, as two JSON strings.
type shownChange struct {
	line int // in the first text, from 1; 0 if that is one line
	a, b string
}

// changes shows where two texts differ, and counts the changes past maxChanges. It returns none if they differ only
// in secrets.
func (d display) changes(a, b string) (shown []shownChange, more int) {
	// Masking is slow, so it is spared what the texts share, but for enough to know a secret by.
	start := sharedStart(a, b)
	from, end := max(0, start-window/2), max(0, sharedEnd(a, b, start)-window/2)
	x, y := d.text(a[from:len(a)-end]), d.text(b[from:len(b)-end])
	changes, more := firstOf(changesBetween(x, y), maxChanges)
	line, counted := 1+strings.Count(a[:from], "\n"), 0
	hasLines := strings.Contains(a, "\n")
	for _, c := range changes {
		line, counted = line+strings.Count(x[counted:c.a.from], "\n"), c.a.from
		next := shownChange{a: inContext(x, c.a), b: inContext(y, c.b)}
		if hasLines {
			next.line = line
		}
		shown = append(shown, next)
	}
	return shown, more
}

// inContext quotes a stretch of text with a little of what is around it. "…" stands for what is left out.
func inContext(text string, s stretch) string {
	from, to := runeStart(text, s.from-changeContext), runeStart(text, s.to+changeContext)
	shown := text[from:to]
	if len(shown) > changeWidth {
		shown = text[from:runeStart(text, from+changeWidth/2)] + " … " + text[runeStart(text, to-changeWidth/2):to]
	}
	if from > 0 {
		shown = "…" + shown
	}
	if to < len(text) {
		shown += "…"
	}
	return string(jsonview.AppendQuoted(nil, shown))
}

// runeStart returns the start of the character at an offset, which may lie outside the text.
func runeStart(text string, at int) int {
	at = min(max(at, 0), len(text))
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
