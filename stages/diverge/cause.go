package diverge

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

// explainedResults is how many of the latest changed results say how they changed. Earlier ones are only listed.
const explainedResults = 50

// cause looks at what the model had been given before the divergence: the results of its calls, and its inputs.
func (w *walk) cause() Cause {
	cause := Cause{Verdict: Model}
	cause.Inputs, cause.SameInputs = w.compareInputs()
	var changed []pair
	for _, p := range w.pairs {
		differs, compared := w.compareResults(p)
		switch {
		case differs:
			changed = append(changed, p)
		case len(changed) > 0: // The counts stop at the first that differs.
		case !compared:
			cause.Verdict = Unknown
			cause.Uncompared++
		case !p.a.record().Delegated:
			cause.Same++
		}
	}
	if len(changed) == 0 {
		return cause
	}
	first := changed[0]
	cause.Verdict, cause.A, cause.B = Environment, first.a.turn.detached(), first.b.turn.detached()
	cause.Differences = w.resultDifferences(first).first
	for _, p := range slices.Backward(changed) {
		result := ChangedResult{
			Tool: strings.Clone(p.a.name()), Call: w.display.call(p.a), A: placeOf(p.a.turn), B: placeOf(p.b.turn),
		}
		if len(cause.Results) < explainedResults {
			found := w.resultDifferences(p)
			result.Differences, result.MoreDifferences = found.first, found.more
		}
		cause.Results = append(cause.Results, result)
	}
	return cause
}

func placeOf(t *Turn) Place {
	return Place{Turn: t.Index, Agent: strings.Clone(t.Agent), Depth: t.Depth, File: t.File, Line: t.Line}
}

// compareResults compares the results of two calls. A sub-agent's answer is prose, so only its failure counts.
func (w *walk) compareResults(p pair) (differs, compared bool) {
	a, b := p.a.record(), p.b.record()
	delegated := a.Delegated || b.Delegated
	switch {
	case p.byName || a.Result == nil || b.Result == nil:
		return false, delegated
	case a.Result.IsError != b.Result.IsError:
		return true, true
	case delegated || a.Result.JSON == b.Result.JSON:
		return false, true
	}
	return !jsonview.Equal(w.answers(p)), true
}

// answers returns the results of two calls, with the first's value wherever a pass excuses the second's.
func (w *walk) answers(p pair) (a, b jsonview.Value) {
	a, b = answerOf(p.a.record().Result), answerOf(p.b.record().Result)
	if w.on[mapIDs] || w.on[mapPaths] {
		b = (&trial{walk: w}).excuse(a, b)
	}
	return a, b
}

// resultDifferences says how the results of two calls differ. They are known to.
func (w *walk) resultDifferences(p pair) differences {
	found := differences{display: w.display}
	a, b := p.a.record().Result, p.b.record().Result
	if a.IsError == b.IsError {
		x, y := w.answers(p)
		found.addValues(p.a.subject(), x, y)
		return found
	}
	describe := func(result *session.Result) string {
		if result.IsError {
			return "failed: " + w.display.short(answerOf(result))
		}
		return "succeeded: " + w.display.short(answerOf(result))
	}
	found.add(p.a.subject(), failedOnce, "", func() (string, string) { return describe(a), describe(b) })
	return found
}
