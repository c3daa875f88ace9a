package diverge

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/finding"
	"github.com/fidelity/fidelity/stages/report"
	judged "github.com/fidelity/fidelity/stages/step"
)

// maxDifferences is how many places are described. The rest are counted.
const maxDifferences = 20

// The categories of Difference that are not among those of package report.
const (
	otherTool   = "tool"
	missingCall = "missing-call"
	extraCall   = "extra-call"
	failedOnce  = "error"
	encrypted   = "encrypted"
)

// ciphertext is shown in place of an encrypted argument.
const ciphertext = "(encrypted, so it could not be compared)"

// divergence describes the place where a walk stopped.
func (w *walk) divergence() *Divergence {
	d := &Divergence{Kind: KindToolCalls, TurnIndex: w.a.turnAt(w.matched)}
	switch w.matched {
	case len(w.a.steps):
		d.Kind, d.B = KindExtraTurn, w.b.steps[w.matched].detached()
	case len(w.b.steps):
		d.Kind, d.A = KindMissingTurn, w.a.steps[w.matched].detached()
	default:
		a, b := w.a.steps[w.matched], w.b.steps[w.matched]
		d.A, d.B = a.detached(), b.detached()
		found := w.callDifferences(a.calls, b.calls)
		d.Differences, d.MoreDifferences = found.first, found.more
	}
	d.Cause = w.cause()
	return d
}

// detached copies a turn, so that a Result does not keep a whole transcript in memory.
func (t *Turn) detached() *Turn {
	own := &Turn{
		Index: t.Index, Agent: strings.Clone(t.Agent), Content: strings.Clone(t.Content),
		File: strings.Clone(t.File), Line: t.Line, Depth: t.Depth,
	}
	for _, c := range t.ToolCalls {
		own.ToolCalls = append(own.ToolCalls, ToolCall{strings.Clone(c.Name), strings.Clone(c.Arguments)})
	}
	return own
}

// differences keeps the first few places that differ, and counts the rest.
type differences struct {
	display
	first  []Difference
	places int // fewer than first, since a long text is one place with a Difference for each change
	more   int
}

// A subject is the call that a Difference is about. An input has none.
type subject struct {
	call int
	tool string
}

func (c call) subject() subject { return subject{c.at, strings.Clone(c.name())} }

// add asks for the values only if they will be shown.
func (d *differences) add(of subject, category, pointer string, values func() (a, b string)) {
	if d.places == maxDifferences {
		d.more++
		return
	}
	a, b := values()
	d.places++
	d.first = append(d.first, Difference{
		Call: of.call, Tool: of.tool, Category: category, Pointer: d.text(pointer), A: strings.Clone(a), B: strings.Clone(b),
	})
}

// addValues adds the differences between two values that are known to differ.
func (d *differences) addValues(of subject, a, b jsonview.Value) {
	var findings []judged.Finding
	if a.Exists() && b.Exists() {
		findings = finding.Between(a, b)
	}
	if len(findings) == 0 {
		findings = []judged.Finding{{Category: report.Value, Live: a, Env: b}}
	}
	for _, f := range findings {
		if !d.addChanges(of, f, a, b) {
			d.add(of, string(f.Category), f.Pointer, func() (string, string) { return d.finding(f, a, b) })
		}
	}
}

// addChanges adds each change between two long texts, and reports whether it did.
func (d *differences) addChanges(of subject, f judged.Finding, a, b jsonview.Value) bool {
	if f.Live.Kind() != jsonview.String || f.Env.Kind() != jsonview.String {
		return false
	}
	if d.places == maxDifferences || max(len(f.Live.Raw()), len(f.Env.Raw())) <= shortWidth || d.hides(f, a, b) {
		return false
	}
	changes, more := d.changes(f.Live.Text(), f.Env.Text())
	if len(changes) == 0 {
		return false
	}
	d.places, d.more = d.places+1, d.more+more
	for _, c := range changes {
		d.first = append(d.first, Difference{
			Call: of.call, Tool: of.tool, Category: string(f.Category), Pointer: d.text(f.Pointer), A: c.a, B: c.b, Line: c.line,
		})
	}
	return true
}

func (w *walk) callDifferences(a, b []call) differences {
	found := differences{display: w.display}
	t := trial{walk: w}
	if w.on[anyOrder] {
		_, a, b = t.pairUp(a, b)
		alignByName(a, b)
	}
	for i := range max(len(a), len(b)) {
		switch {
		case i >= len(b):
			found.add(a[i].subject(), missingCall, "", func() (string, string) { return w.display.call(a[i]), "" })
		case i >= len(a):
			found.add(b[i].subject(), extraCall, "", func() (string, string) { return "", w.display.call(b[i]) })
		case a[i].name() != b[i].name():
			found.add(a[i].subject(), otherTool, "", func() (string, string) { return a[i].name(), b[i].name() })
		case !t.match(a[i], b[i]):
			x, _ := asValue(a[i].arguments())
			y, _ := asValue(b[i].arguments())
			y, sealed := t.excuseArguments(a[i], b[i], x, y)
			found.addValues(a[i].subject(), x, y)
			if sealed {
				pointer := a[i].record().Encrypted
				found.add(a[i].subject(), encrypted, pointer, func() (string, string) { return ciphertext, ciphertext })
			}
		}
	}
	w.counts.add(t.used) // what was excused here is missing from the differences, so it counts
	return found
}

// alignByName reorders b so that, where it can, a call stands opposite one of the same tool.
func alignByName(a, b []call) {
	for i := range min(len(a), len(b), maxDifferences) {
		for j := i + 1; j < len(b) && b[i].name() != a[i].name(); j++ {
			if b[j].name() == a[i].name() {
				b[i], b[j] = b[j], b[i]
			}
		}
	}
}
