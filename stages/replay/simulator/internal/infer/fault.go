package infer

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A fault is a kind of cause that errors have.
type fault uint8

const (
	unexplainedFault fault = iota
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
var faultCues = map[fault]string{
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

func (f fault) cuedBy(text string) bool {
	return some(strings.Split(faultCues[f], "|"), func(cue string) bool { return cue != "" && strings.Contains(text, cue) })
}

func (f fault) isAboutValue() bool { return f >= absent }

// isRash reports whether good calls often meet a test of this kind, so that it needs the error's word for it.
func (f fault) isRash() bool { return f == absent || f == wrongState || f >= unlisted }

// A suspect is a possible cause of an error.
type suspect struct {
	model.Condition
	fault fault
	// member is the field or query name that the test is about, or "".
	member string
	// shows holds the values that the error may quote, the faulty one first.
	shows []model.Expr
	// wanted is the type that a mistyped value should have.
	wanted jsonview.Kind
}

// weight says how well an error's text, in lower case, supports a suspect that holds.
func (s suspect) weight(env *model.Env, text string) (weight int) {
	const certain = 8
	if s.fault == broken || s.fault == pastEnd {
		return certain
	}
	if s.member != "" && mentions(text, s.member) || s.fault == stale {
		weight += 2
	}
	if len(s.shows) > 0 && isDistinctive(s.shows[0].Eval(env)) && model.HasWord(text, strings.ToLower(s.shows[0].Eval(env).Text())) {
		weight += 2
	}
	if s.fault.cuedBy(text) {
		weight += 3
	}
	return weight
}
