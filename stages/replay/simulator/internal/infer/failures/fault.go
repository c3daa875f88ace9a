package failures

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// An errorKind is a kind of cause that errors have.
type errorKind uint8

const (
	unexplainedFault errorKind = iota
	broken
	pastEnd
	stale
	exists
	inUse
	wrongState
	unwrapped
	// The rest are about one value that was sent, or was not.
	absent
	empty
	mistyped
	unknown
	taken
	outOfRange
	misspelled
	unlisted
	altered
	unwanted
)

// faultCues holds what errors tend to say of each fault. Cues choose among the tests that fit, and never admit one.
var faultCues = map[errorKind]string{
	stale:      "conflict|stale|version|revision|collision|modified|outdated",
	exists:     "exist|conflict|duplicate|already",
	inUse:      "in use|referenc|constraint|foreign|protected|not empty|associated|cannot delete|still",
	wrongState: "already|state|status|cannot|only",
	unwrapped:  "requir|missing|root",
	absent:     "requir|missing|blank|mandatory|not set|empty|must be provided|null|must have",
	empty:      "requir|blank|mandatory|empty|null|at least|too short",
	mistyped:   "type|must be a|expected|unmarshal|a number|integer|boolean|numeric",
	unknown:    "not exist|n't exist|not found|not_found|notfound|foreign|no such|must exist|unknown|could not find",
	taken:      "already|taken|unique|duplicate|exists|conflict|in use",
	outOfRange: "greater|less|between|range|least|most|minimum|maximum|exceed|positive|negative",
	misspelled: "valid|format|match",
	unlisted:   "one of|choice|valid|allowed|included|enum|unknown|unsupported",
	altered:    "immutable|read-only|readonly|chang|current",
	unwanted:   "unknown|unexpected|not allowed|unrecogni|special|reserved|additional|unsupported",
}

func (f errorKind) cuedBy(text string) bool {
	return pick.Some(strings.Split(faultCues[f], "|"), func(cue string) bool { return cue != "" && strings.Contains(text, cue) })
}

func (f errorKind) isAboutValue() bool { return f >= absent }

// A candidateCause is a possible cause of an error.
type candidateCause struct {
	model.Condition
	kind errorKind
	// member is the field or query name that the test is about, or "".
	member string
	// shows holds the values that the error may quote, the faulty one first.
	shows []model.Expr
	// wanted is the type that a mistyped value should have.
	wanted jsonview.Kind
	// listed says that the error lists the values that are allowed.
	listed bool
}

// weight says how well an error's text, in lower case, supports a suspect that holds.
func (s candidateCause) weight(env *model.Env, text string) int {
	const certain, cued = 16, 3
	switch {
	case s.kind == broken || s.kind == pastEnd:
		return certain
	case s.kind.cuedBy(text):
		return s.link(env, text) + cued
	}
	return s.link(env, text)
}

// link says how clearly an error is about the suspect's field: it names it, quotes its value or lists its choices.
func (s candidateCause) link(env *model.Env, text string) (link int) {
	if s.member != "" && mentions(text, s.member) || s.kind == stale || s.listed {
		link = 2
	} else if hintsAt(text, s.member) {
		link = 1
	}
	for _, x := range s.shows[:min(len(s.shows), 1)] {
		if v := x.Eval(env); v.IsScalar() && layout.IsDistinctive(v) && model.HasWord(text, strings.ToLower(v.Text())) {
			link += 2
		}
	}
	return link
}

// isPlausible demands more of the tests that good calls often meet. alone says that no other test fits the error.
func (s candidateCause) isPlausible(env *model.Env, text string, alone bool) bool {
	if s.link(env, text) > 0 {
		return true
	}
	switch s.kind {
	case absent:
		return env.Old == nil && (alone || absent.cuedBy(text)) || !env.Sent.First().Exists()
	case wrongState:
		return alone || wrongState.cuedBy(text)
	case unlisted:
		return alone && words.States.Inside(s.member)
	case altered, unwanted:
		return alone && s.kind.cuedBy(text)
	}
	return true
}
