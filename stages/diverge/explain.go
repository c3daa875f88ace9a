package diverge

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
	"github.com/fidelity/fidelity/stages/internal/finding"
	"github.com/fidelity/fidelity/stages/report"
	judged "github.com/fidelity/fidelity/stages/step"
)

const maxDifferences = 20

// The categories of Difference that compare does not have.
const (
	otherTool   = "tool"
	missingCall = "missing-call"
	extraCall   = "extra-call"
	failedOnce  = "error"
)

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
	own := &Turn{Index: t.Index, Agent: strings.Clone(t.Agent), Content: strings.Clone(t.Content), File: strings.Clone(t.File), Line: t.Line, Depth: t.Depth}
	for _, c := range t.ToolCalls {
		own.ToolCalls = append(own.ToolCalls, ToolCall{strings.Clone(c.Name), strings.Clone(c.Arguments)})
	}
	return own
}

// differences keeps the first few, and counts the rest.
type differences struct {
	display
	first []Difference
	more  int
}

// add asks for the values only if they will be shown.
func (d *differences) add(of call, category, pointer string, values func() (a, b string)) {
	if len(d.first) == maxDifferences {
		d.more++
		return
	}
	a, b := values()
	d.first = append(d.first, Difference{of.at, strings.Clone(of.name()), category, d.text(pointer), strings.Clone(a), strings.Clone(b)})
}

// addValues adds what compare's differ finds between two values that are known to differ.
func (d *differences) addValues(of call, a, b jsonview.Value) {
	findings := finding.Between(a, b)
	if len(findings) == 0 {
		findings = []judged.Finding{{Category: report.Value, Live: a, Env: b}}
	}
	for _, f := range findings {
		d.add(of, string(f.Category), f.Pointer, func() (string, string) { return d.finding(f, a, b) })
	}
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
			found.add(a[i], missingCall, "", func() (string, string) { return w.display.call(a[i]), "" })
		case i >= len(a):
			found.add(b[i], extraCall, "", func() (string, string) { return "", w.display.call(b[i]) })
		case a[i].name() != b[i].name():
			found.add(a[i], otherTool, "", func() (string, string) { return a[i].name(), b[i].name() })
		case !t.match(a[i], b[i]):
			x, _ := asValue(a[i].arguments())
			y, _ := asValue(b[i].arguments())
			found.addValues(a[i], x, t.excuse(x, y, w.argumentRules(a[i].name())))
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

// cause looks for the first call before the divergence that both runs made alike, and that got different results.
func (w *walk) cause() Cause {
	cause := Cause{Verdict: Model}
	for _, p := range w.pairs {
		found, compared := w.resultDifferences(p)
		switch {
		case len(found) > 0:
			cause.Verdict, cause.A, cause.B, cause.Differences = Environment, p.a.turn.detached(), p.b.turn.detached(), found
			return cause
		case !compared:
			cause.Verdict = Unknown
			cause.Uncompared++
		case !p.a.record().Delegated:
			cause.Same++
		}
	}
	return cause
}

// resultDifferences compares the results of two calls. A sub-agent's answer is prose, so only its failure counts.
func (w *walk) resultDifferences(p pair) (_ []Difference, compared bool) {
	a, b := p.a.record(), p.b.record()
	delegated := a.Delegated || b.Delegated
	if p.byName || a.Result == nil || b.Result == nil {
		return nil, delegated
	}
	found := differences{display: w.display}
	if a.Result.IsError != b.Result.IsError {
		outcome := map[bool]string{false: "succeeded: ", true: "failed: "}
		found.add(p.a, failedOnce, "", func() (string, string) {
			return outcome[a.Result.IsError] + w.display.short(answerOf(a.Result)), outcome[b.Result.IsError] + w.display.short(answerOf(b.Result))
		})
	} else if !delegated && a.Result.JSON != b.Result.JSON {
		x, y := answerOf(a.Result), answerOf(b.Result)
		if w.on[mapIDs] || w.on[mapPaths] {
			y = (&trial{walk: w}).excuse(x, y, nil)
		}
		if !jsonview.Equal(x, y) {
			found.addValues(p.a, x, y)
		}
	}
	return found.first, true
}

// answerOf returns what a tool answered, out of its wrapping: blocks of text are one text, and text that holds a JSON
// object or list is that value.
func answerOf(result *session.Result) jsonview.Value {
	v, _ := asValue(result.JSON)
	text, isText := textOf(v)
	if !isText {
		return v
	}
	if inner, _ := jsonview.Parse(text); inner.Kind() >= jsonview.Array {
		return inner
	}
	if v.Kind() == jsonview.String {
		return v
	}
	var b jsonview.Builder
	b.String(text)
	return b.Finish()
}

func textOf(v jsonview.Value) (text string, isText bool) {
	if v.Kind() == jsonview.String {
		return v.Text(), true
	}
	var parts []string
	for _, block := range v.Elements() {
		if !strings.HasSuffix(block.Get("type").Text(), "text") || block.Get("text").Kind() != jsonview.String {
			return "", false
		}
		parts = append(parts, block.Get("text").Text())
	}
	return strings.Join(parts, "\n"), len(parts) > 0
}
