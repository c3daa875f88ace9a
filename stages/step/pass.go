package step

import "github.com/fidelity/fidelity/stages/internal/judge"

// A Pass is a named rule that excuses differences. The report counts what each pass excused.
//
// Most passes need only the first three fields. The value holds the whole rule, and nothing depends on its name.
// Its functions are called from several goroutines, but for one probe one at a time: keep state in [State] or
// [FieldState]. They must not keep a Place or a Span. The order in which they are called is in normalise.Stage.
type Pass struct {
	// Name is what --pass and --no-pass take: lower-case words joined by hyphens.
	Name string
	// Doc says in one line what it excuses. Help shows it.
	Doc string
	// Excuse is asked, in walk order, about each difference that no earlier pass excused.
	Excuse func(*Place) bool

	// Prepare is shown each step that both sides answered, before its bodies are walked. It may note what was sent, and
	// may call [Replayed.Restate]. It reports whether it did, and the report counts that. With it, Excuse may be nil.
	Prepare func(*Replayed) bool

	// Spans explain parts of two strings. They count once Excuse asks [Place.Explained].
	Spans []SpanRule
	// Observe sees what Excuse is not asked about: places that an earlier pass excused, and equal values for as long
	// as their field may hold ids or tokens.
	Observe func(*Place)
	// Claims lets the pass speak before an earlier rule takes a place on weak evidence.
	Claims func(*Place, Question) bool
	// Rewrite translates a part of a later request. It is asked at the start of each word of each string of eight
	// bytes or more, and returns how many bytes to replace, or 0. Of several passes, the longest wins.
	Rewrite func(m *Memory, text string, start int) (n int, env string)
	// Settle is called at the end of a probe, before any deferred verdict.
	Settle func(*Probe)
	// ByCollection is a mode of the whole judge. While any pass has it, each collection has its own id map, a field
	// of any name may be bound to one, and elements pair by likeness. Otherwise the strict rules map ids.
	ByCollection bool
}

// A Question says why [Pass.Claims] is asked.
type Question uint8

// The questions.
const (
	// AnyReference is asked before two values are looked up as a reference. True keeps the id map from them.
	AnyReference = Question(judge.AnyReference)
	// UnknownID is asked before two words that no entity has shown are put on trial as an id. True prevents that.
	UnknownID = Question(judge.UnknownID)
	// PartOfID is asked when a new id is more than one word. True says that the pass has paired its parts.
	PartOfID = Question(judge.PartOfID)
	// ProvedFresh is asked before two values are accepted because the simulator made one up. True prevents that.
	ProvedFresh = Question(judge.ProvedFresh)
)

// A ValueKind says which of the report's counts an accepted value goes to.
type ValueKind uint8

// The kinds of value.
const (
	OtherValue     = ValueKind(judge.OtherValue)
	IDValue        = ValueKind(judge.IDValue)
	TimeValue      = ValueKind(judge.TimeValue)
	GeneratedValue = ValueKind(judge.GeneratedValue)
)

// A Verdict decides an excuse that was deferred.
type Verdict uint8

// The verdicts.
const (
	// Rejected leaves the difference standing.
	Rejected = Verdict(judge.Rejected)
	// Unverified accepts it, and the report counts it as a doubt.
	Unverified = Verdict(judge.Unverified)
	// Verified accepts it.
	Verified = Verdict(judge.Verified)
)

// If returns v if a condition holds, and else Rejected.
func (v Verdict) If(holds bool) Verdict { return Verdict(judge.Verdict(v).If(holds)) }
