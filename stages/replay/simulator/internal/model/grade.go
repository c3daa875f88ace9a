package model

// A Grade says how well the capture supports an answer or a rule.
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
	// ID is stable from run to run. A rules file names the decision by it.
	ID string
	// Subject is the tool or table that the rule is about, and Hypothesis the kind of rule.
	Subject, Hypothesis, Text string
	Grade                     Grade
	// Served is false for a rule that the user has dropped.
	Served bool
	// Entries cites a few of the recordings that support it, and Uncited counts the others that it was tried on.
	Entries []*Recording
	Uncited int
	// Settle says what to record to confirm or refute it.
	Settle string
}
