package diverge

import "github.com/fidelity/fidelity/evidence/session"

// Kind says how two runs differ.
type Kind string

const (
	// KindToolCalls means that both runs took the turn, and called other tools or gave other arguments.
	KindToolCalls Kind = "tool_calls"
	// KindExtraTurn means that the second run went on after the first had ended.
	KindExtraTurn Kind = "extra_turn"
	// KindMissingTurn means that the second run ended while the first went on.
	KindMissingTurn Kind = "missing_turn"
	// KindCannotTell means that all that could be compared matched, and Result.Gaps could not be. The Divergence has
	// no turns. It is there so that no program which looks for a divergence takes the runs to be identical.
	KindCannotTell Kind = "cannot_tell"
)

// A Result is the outcome of comparing two runs.
type Result struct {
	TurnsA int `json:"turns_a"`
	TurnsB int `json:"turns_b"`
	// TurnsMatched counts the leading turns that behaved alike. Turns that a pass skipped are not among them.
	TurnsMatched int `json:"turns_matched"`
	// Divergence is nil if the runs are known to have behaved alike to the end.
	Divergence *Divergence `json:"divergence,omitempty"`
	// Excused has a row for each pass and ignore rule that was on.
	Excused []Excused `json:"excused,omitempty"`
	// WithoutPasses is where the runs part with no pass or rule, if that is elsewhere.
	WithoutPasses *Alternative `json:"without_passes,omitempty"`
	// WouldMove lists the passes that were off and would have moved the divergence.
	WouldMove []Alternative `json:"would_move,omitempty"`
	// Warnings say what was not compared, and so what "identical" does not cover. They start with the gaps.
	Warnings []string `json:"warnings,omitempty"`
	// Gaps are the places where a run did something that could not be compared.
	Gaps []session.Gap `json:"gaps,omitempty"`
}

// Identical reports whether the runs are known to have behaved alike to the end.
func (r Result) Identical() bool { return r.Divergence == nil }

// outcome tells runs that diverged from those of which it cannot be told.
func (r Result) outcome() Outcome {
	return outcomeOf(r.Divergence != nil && r.Divergence.Kind != KindCannotTell, r.Divergence != nil)
}

// An Outcome is the answer of a Report in a word.
type Outcome string

const (
	// OutcomeIdentical means that all of every run was compared, and matched.
	OutcomeIdentical Outcome = "identical"
	// OutcomeDiverged means that runs differ, or that a file has no partner.
	OutcomeDiverged Outcome = "diverged"
	// OutcomeCannotTell means that no difference was found, but something could not be read or compared.
	OutcomeCannotTell Outcome = "cannot_tell"
)

func outcomeOf(diverged, hasGaps bool) Outcome {
	switch {
	case diverged:
		return OutcomeDiverged
	case hasGaps:
		return OutcomeCannotTell
	}
	return OutcomeIdentical
}

// A Divergence is the first difference in behaviour.
type Divergence struct {
	Kind Kind `json:"kind"`
	// TurnIndex is the turn at which the runs part, from 0. If passes skipped turns, it is the first run's count,
	// and B has the second's.
	TurnIndex int `json:"turn_index"`
	// A and B are the two turns. The one of a run that had ended is nil.
	A *Turn `json:"a,omitempty"`
	B *Turn `json:"b,omitempty"`
	// Differences says how the two turns' calls differ. MoreDifferences counts those past the first twenty places.
	Differences     []Difference `json:"differences,omitempty"`
	MoreDifferences int          `json:"more_differences,omitempty"`
	Cause           Cause        `json:"cause"`
}

// A Difference is one place where two calls, two results or two inputs disagree. A long text has one for
// each change.
type Difference struct {
	// Call is the call's position in its turn, from 0, and Tool is its name. Both are the first run's, if it has one.
	Call int    `json:"call"`
	Tool string `json:"tool"`
	// Category is "tool", "missing-call" or "extra-call" for a whole call, "error" for a result that failed on one
	// side, "encrypted" for an argument that could not be compared, and else the category that compare would give:
	// "value", "missing-field", "extra-field", "length", "order".
	Category string `json:"category"`
	// Pointer is an RFC 6901 pointer into the arguments or the result.
	Pointer string `json:"pointer"`
	// A and B are short values for display, with secrets masked. The side that has no value is "".
	A string `json:"a,omitempty"`
	B string `json:"b,omitempty"`
	// Line is where a change starts in the first run's text, from 1. It is 0 unless the text is long and has lines.
	Line int `json:"line,omitempty"`
}

// A Verdict says where to look for the cause of a divergence.
type Verdict string

const (
	// Environment means that an earlier call, which both runs made alike, got different results.
	Environment Verdict = "environment"
	// Model means that every earlier call got the same result, so the model, or what it was told, changed.
	Model Verdict = "model"
	// Unknown means that no earlier result is known to differ, but some could not be compared.
	Unknown Verdict = "unknown"
)

// A Cause is what the model had been given before a divergence: the results of its calls, and its inputs.
type Cause struct {
	Verdict Verdict `json:"verdict"`
	// Same counts the earlier calls that got equal results, up to the first that did not.
	Same int `json:"same_results"`
	// Uncompared counts those that lack a result on either side, or that matched by name alone.
	Uncompared int `json:"uncompared_results"`
	// A and B are the turns of the first call that got different results, and Differences says how they differ.
	// They are set only for Environment.
	A           *Turn        `json:"a,omitempty"`
	B           *Turn        `json:"b,omitempty"`
	Differences []Difference `json:"differences,omitempty"`
	// Results has every earlier call that got different results, the last before the divergence first.
	Results []ChangedResult `json:"changed_results,omitempty"`
	// Inputs has the first system prompt, user's message, list of tools and model's name that differ.
	// They explain a divergence, and never make one.
	Inputs []ChangedInput `json:"changed_inputs,omitempty"`
	// SameInputs lists the kinds of input that the transcripts hold, and that did not differ.
	SameInputs []string `json:"same_inputs,omitempty"`
}

// A Place is a turn of one run, and where it or its input is written. File is "" for an input that the run lacks.
type Place struct {
	Turn int `json:"turn"`
	// Agent and Depth are the Turn's.
	Agent string `json:"agent,omitempty"`
	Depth int    `json:"depth,omitempty"`
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
}

// A ChangedResult is a call that both runs made alike, and that got different results.
type ChangedResult struct {
	Tool string `json:"tool"`
	// Call is the call, shortened for display, with secrets masked.
	Call string `json:"call"`
	A    Place  `json:"a"`
	B    Place  `json:"b"`
	// Differences says how the results differ. Only the first fifty of a Cause's Results have them.
	Differences     []Difference `json:"differences,omitempty"`
	MoreDifferences int          `json:"more_differences,omitempty"`
}

// A ChangedInput is something that the model was told in one run, and told otherwise or not at all in the other.
type ChangedInput struct {
	// Kind is "system", "user", "tools" or "model".
	Kind string `json:"kind"`
	A    Place  `json:"a"`
	B    Place  `json:"b"`
	// Differences belong to no call. For tools, each pointer starts with a tool's name.
	Differences     []Difference `json:"differences"`
	MoreDifferences int          `json:"more_differences,omitempty"`
}

// Excused counts what one pass or ignore rule let through, up to and in the turn that diverged.
type Excused struct {
	// By is a pass's name, or "ignore" and a rule.
	By    string `json:"by"`
	Count int    `json:"count"`
	// Unit is what is counted: "turn", "call" or "value".
	Unit string `json:"unit"`
}

// An Alternative is the outcome that other passes would give.
type Alternative struct {
	// Passes are those to add.
	Passes    []string `json:"passes,omitempty"`
	Identical bool     `json:"identical"`
	// TurnA and TurnB are where each run would then diverge, or end. If both end and Identical is not set, only gaps
	// would be left.
	TurnA int `json:"turn_a"`
	TurnB int `json:"turn_b"`
}
