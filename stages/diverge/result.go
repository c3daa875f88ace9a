package diverge

// Kind says how two runs differ.
type Kind string

const (
	// KindToolCalls means that both runs took the turn, and called other tools or gave other arguments.
	KindToolCalls Kind = "tool_calls"
	// KindExtraTurn means that the second run went on after the first had ended.
	KindExtraTurn Kind = "extra_turn"
	// KindMissingTurn means that the second run ended while the first went on.
	KindMissingTurn Kind = "missing_turn"
)

// A Result is the outcome of comparing two runs.
type Result struct {
	TurnsA int `json:"turns_a"`
	TurnsB int `json:"turns_b"`
	// TurnsMatched counts the leading turns that behaved alike. Turns that a pass skipped are not among them.
	TurnsMatched int `json:"turns_matched"`
	// Divergence is nil if the runs behaved alike to the end.
	Divergence *Divergence `json:"divergence,omitempty"`
	// Excused has a row for each pass and ignore rule that was on.
	Excused []Excused `json:"excused,omitempty"`
	// WithoutPasses is where the runs part with no pass or rule, if that is elsewhere.
	WithoutPasses *Alternative `json:"without_passes,omitempty"`
	// WouldMove lists the passes that were off and would have moved the divergence.
	WouldMove []Alternative `json:"would_move,omitempty"`
	// Warnings say what was not compared, and so what "identical" does not cover.
	Warnings []string `json:"warnings,omitempty"`
}

// Identical reports whether the runs behaved alike to the end.
func (r Result) Identical() bool { return r.Divergence == nil }

// A Divergence is the first difference in behaviour.
type Divergence struct {
	Kind Kind `json:"kind"`
	// TurnIndex is the turn at which the runs part, from 0. If passes skipped turns, it is the first run's count,
	// and B has the second's.
	TurnIndex int `json:"turn_index"`
	// A and B are the two turns. The one of a run that had ended is nil.
	A *Turn `json:"a,omitempty"`
	B *Turn `json:"b,omitempty"`
	// Differences says how the two turns' calls differ. MoreDifferences counts those past the first twenty.
	Differences     []Difference `json:"differences,omitempty"`
	MoreDifferences int          `json:"more_differences,omitempty"`
	Cause           Cause        `json:"cause"`
}

// A Difference is one place where two calls, or two results, disagree.
type Difference struct {
	// Call is the call's position in its turn, from 0, and Tool is its name. Both are the first run's, if it has one.
	Call int    `json:"call"`
	Tool string `json:"tool"`
	// Category is "tool", "missing-call" or "extra-call" for a whole call, "error" for a result that failed on one
	// side, and else the category that compare would give: "value", "missing-field", "extra-field", "length", "order".
	Category string `json:"category"`
	// Pointer is an RFC 6901 pointer into the arguments or the result.
	Pointer string `json:"pointer"`
	// A and B are short values for display, with secrets masked. The side that has no value is "".
	A string `json:"a,omitempty"`
	B string `json:"b,omitempty"`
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

// A Cause is what the results of the calls before a divergence show.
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
	// TurnA and TurnB are where each run would then diverge, or end.
	TurnA int `json:"turn_a"`
	TurnB int `json:"turn_b"`
}
