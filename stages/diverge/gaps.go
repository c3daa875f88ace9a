package diverge

import (
	"fmt"
	"slices"

	"github.com/fidelity/fidelity/evidence/session"
)

// gapsOf returns what the transcripts of these runs hide from a comparison.
func (c *Comparer) gapsOf(sides ...*side) []session.Gap {
	var gaps []session.Gap
	for _, s := range sides {
		gaps = append(gaps, s.session.Gaps...)
		if !c.on[namesOnly] {
			gaps = append(gaps, s.unrecordedGaps()...)
		}
	}
	return gaps
}

// unrecordedGaps returns a gap at the first call whose arguments the transcript left out, if there is one.
func (s *side) unrecordedGaps() []session.Gap {
	for _, step := range s.steps {
		if slices.ContainsFunc(step.calls, func(c call) bool { return c.record().Unrecorded }) {
			return []session.Gap{s.gapAt(step.Turn, s.describeUnrecorded()+"; --pass names-only accepts that")}
		}
	}
	return nil
}

// describeUnrecorded says which arguments the transcript left out, or "" if none.
func (s *side) describeUnrecorded() string {
	calls, unrecorded := countCalls(s.turns)
	switch {
	case s.namesOnly:
		return "the arguments were not recorded, so only the tools' names were compared"
	case unrecorded > 0:
		return fmt.Sprintf("the arguments of %d of %s were not recorded", unrecorded, plural(calls, "call"))
	}
	return ""
}

// gaps returns all that keeps a walk that matched to the end from showing the runs to be identical.
func (w *walk) gaps() []session.Gap { return append(w.gapsOf(w.a, w.b), w.encryptedGaps()...) }

// encryptedGaps returns the calls that matched but for an encrypted argument. Encrypting one text twice gives two
// ciphertexts, so they may or may not have said the same.
func (w *walk) encryptedGaps() []session.Gap {
	var gaps []session.Gap
	for _, p := range w.pairs {
		if p.encrypted {
			pointer := p.a.record().Encrypted
			reason := fmt.Sprintf("the argument %s of %s is encrypted, so it could not be compared; --ignore %s:%s leaves it out",
				pointer, p.a.name(), p.a.bareName(), pointer)
			gaps = append(gaps, w.a.gapAt(p.a.turn, reason), w.b.gapAt(p.b.turn, reason))
		}
	}
	return gaps
}

func (r *run) gapAt(t *Turn, reason string) session.Gap {
	if t.File == "" {
		return session.Gap{File: r.name, Reason: reason}
	}
	return session.Gap{File: t.File, Line: t.Line, Reason: reason}
}

// caveats returns the gaps, masked and each once, and all that a comparison of these runs has to warn of.
func (c *Comparer) caveats(found []session.Gap, sides ...*side) (gaps []session.Gap, warnings []string) {
	seen := map[string]bool{}
	isNew := func(text string) bool {
		repeated := seen[text]
		seen[text] = true
		return !repeated
	}
	for _, gap := range found {
		gap.Reason = c.display.text(gap.Reason)
		if text := c.display.text(gap.String()); isNew(text) {
			gaps, warnings = append(gaps, gap), append(warnings, text)
		}
	}
	for _, text := range c.warnings(sides) {
		if masked := c.display.text(text); isNew(masked) {
			warnings = append(warnings, masked)
		}
	}
	return gaps, warnings
}

func (c *Comparer) warnings(sides []*side) []string {
	var all []string
	anyCall, anyCompared := false, false
	for _, s := range sides {
		all = append(all, s.session.Warnings...)
		if unrecorded := s.describeUnrecorded(); unrecorded != "" && c.on[namesOnly] { // Without the pass, it is a gap.
			all = append(all, s.name+": "+unrecorded)
		}
		anyCall = anyCall || slices.ContainsFunc(s.turns, func(t Turn) bool { return len(t.ToolCalls) > 0 })
		anyCompared = anyCompared || slices.ContainsFunc(s.steps, func(t step) bool { return len(t.calls) > 0 })
	}
	switch {
	case !anyCall:
		return append(all, "no tool calls were found in any run, so no behaviour was compared")
	case !anyCompared:
		return append(all, "the ignore rules leave no tool calls, so no behaviour was compared")
	}
	return all
}
