package failures

import (
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
)

// An errorKind is a kind of cause that errors have. Its text is part of a guard's decision id.
type errorKind string

// The kinds that are about the whole call, or the row that it names.
const (
	unexplained errorKind = "unexplained" // No rule knows the cause.
	broken      errorKind = "broken"      // The body is not JSON.
	pastEnd     errorKind = "past-end"    // The page is beyond the last.
	stale       errorKind = "stale"       // The row has another version than was sent.
	exists      errorKind = "exists"      // The row to be made is there.
	inUse       errorKind = "in-use"      // Other rows refer to the row.
	wrongState  errorKind = "wrong-state" // The row is in no state for the call.
	tooMuch     errorKind = "too-much"    // Another row has less than the call would take from it.
	unwrapped   errorKind = "unwrapped"   // The body lacks the member that holds the row.
)

// The kinds that are about one value that was sent, or was not.
const (
	absent     errorKind = "absent"
	empty      errorKind = "empty"
	mistyped   errorKind = "mistyped"
	unknown    errorKind = "unknown" // It names no row, or no field.
	taken      errorKind = "taken"   // Another row has it.
	outOfRange errorKind = "out-of-range"
	misspelled errorKind = "misspelled"
	unlisted   errorKind = "unlisted" // It is none of a few choices.
	altered    errorKind = "altered"  // It may not change.
	unwanted   errorKind = "unwanted" // It may not be sent at all.
)

func (k errorKind) isAboutValue() bool {
	switch k {
	case absent, empty, mistyped, unknown, taken, outOfRange, misspelled, unlisted, altered, unwanted:
		return true
	}
	return false
}

// isLastResort reports whether a cause of the kind holds for almost any value, and so explains little.
func (k errorKind) isLastResort() bool { return k == altered || k == unwanted }

// cues holds what errors of each kind tend to say. Many are stems, such as "requir" for "required" and "requires".
// Cues choose among the causes that fit the calls, and never stand in for that evidence.
var cues = map[errorKind][]string{
	stale:      {"conflict", "stale", "version", "revision", "collision", "modified", "outdated"},
	exists:     {"exist", "conflict", "duplicate", "already"},
	inUse:      {"in use", "referenc", "constraint", "foreign", "protected", "not empty", "associated", "cannot delete", "still"},
	wrongState: {"already", "state", "status", "cannot", "only"},
	tooMuch:    {"stock", "insufficient", "enough", "available", "exceed", "sold out"},
	unwrapped:  {"requir", "missing", "root"},
	absent:     {"requir", "missing", "blank", "mandatory", "not set", "empty", "must be provided", "null", "must have"},
	empty:      {"requir", "blank", "mandatory", "empty", "null", "at least", "too short"},
	mistyped:   {"type", "must be a", "expected", "unmarshal", "a number", "integer", "boolean", "numeric"},
	unknown: {
		"not exist", "n't exist", "not found", "not_found", "notfound", "foreign", "no such", "must exist", "unknown",
		"could not find",
	},
	taken:      {"already", "taken", "unique", "duplicate", "exists", "conflict", "in use"},
	outOfRange: {"greater", "less", "between", "range", "least", "most", "minimum", "maximum", "exceed", "positive", "negative"},
	misspelled: {"valid", "format", "match"},
	unlisted:   {"one of", "choice", "valid", "allowed", "included", "enum", "unknown", "unsupported"},
	altered:    {"immutable", "read-only", "readonly", "chang", "current"},
	unwanted:   {"unknown", "unexpected", "not allowed", "unrecogni", "special", "reserved", "additional", "unsupported"},
}

// cuedBy reports whether an error's text, in lower case, has one of the kind's cues.
func (k errorKind) cuedBy(text string) bool {
	return pick.Some(cues[k], func(cue string) bool { return strings.Contains(text, cue) })
}
