package model

// A Grade says how well the capture supports a rule.
type Grade uint8

// The grades, weakest first.
const (
	Assumed Grade = iota
	Seen
	Confirmed
)

func (g Grade) String() string { return [...]string{"assumed", "seen", "confirmed"}[min(g, Confirmed)] }

// A Rule is one thing that was learned, as it is shown to a person.
type Rule struct {
	// Subject is the tool or table that the rule is about, and Hypothesis the kind of rule.
	Subject, Hypothesis, Text string
	Grade                     Grade
	// Served is false for a rule that is below the trusted grade.
	Served bool
	// Entries cites a few of the recordings that support it.
	Entries []*Recording
	// Settle says what to record to confirm or refute it.
	Settle string
}

// AtLeast reports whether g is as strong as another grade, or stronger.
func (g Grade) AtLeast(other Grade) bool { return g >= other }
