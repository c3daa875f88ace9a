package step

import (
	"context"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/proof"
	"github.com/fidelity/fidelity/stages/report"
)

// An Environment is what probes are replayed against. It never sees a probe's responses.
// Its methods are called from several goroutines.
type Environment interface {
	// Describe is called once, before any probe.
	Describe() Description
	// Open returns a session in the initial state, for one probe.
	Open(ctx context.Context, script Script) (Session, error)
}

// A Description is what the judge and the report know of an environment.
type Description struct {
	// Name, ManifestID and EvidenceID are echoed in the report.
	Name, ManifestID, EvidenceID string
	// State is "served", or "replay-only" if nothing ever changes.
	State string
	// Rules names the file that corrects the environment, and RulesSHA256 is its digest. Both are "" if there is none.
	Rules, RulesSHA256 string
	// Router finds a call's tool. If it is nil, routes are derived from each probe, and every call has one.
	Router *evidence.Router
	// EveryOrigin asks for the calls to other origins than the application's too.
	EveryOrigin bool
	// RealData says that a write changes data which outlasts the probe. A write is then refused, and the session does not
	// see it, if an id in it could not be translated.
	RealData bool
	// NoHeaders says that its answers cannot carry headers, as an MCP server's cannot. None is then expected of it.
	NoHeaders bool
	// Proof is the built-in simulator's. Other environments leave it nil.
	Proof *proof.Capture
}

// A Script is the requests of a probe, untranslated and in the order they will be made.
type Script struct {
	Label string
	// Origin is the application's origin in the probe.
	Origin   string
	Requests []Scripted
	// Router is the one that routes this probe.
	Router *evidence.Router
	// Strict says that the judge is strict.
	Strict bool
	// Headers names, in lower case, the response headers that checks and stages ask for. An environment that has one
	// of them puts it in its Answer.
	Headers []string
	// ShowsCookies is as in the probe's Capture.
	ShowsCookies bool
}

// A Scripted is one request of a Script.
type Scripted struct {
	Origin  string
	Request *evidence.Request
	// LeftOut says that the call is made but will not be compared.
	LeftOut bool
	// Ordinal, Tokens and Headers are the record's Ordinal, Tokens and RequestHeaders. They hold nothing of an answer.
	Ordinal int
	Tokens  []evidence.Token
	Headers []evidence.Header
}

// A Session answers one probe's calls, one at a time.
type Session interface {
	// Answer makes a call. Declining it is an Answer. An error ends the run, unless it is a *Failure.
	Answer(ctx context.Context, call *Call) (Answer, error)
	// Close is called once, whatever happened.
	Close() error
}

// A Failure is a Session's error that spoils one probe and lets the others go on, such as a server's crash.
// The probe's remaining steps are refused, and the report says why.
type Failure struct{ Cause error }

func (f *Failure) Error() string { return f.Cause.Error() }

// Unwrap returns the cause.
func (f *Failure) Unwrap() error { return f.Cause }

// A Holder is a Session that knows its state. With others, the judge maps fewer ids.
type Holder interface {
	// Holds reports whether id is now some entity's identifier field, or a key that some route's path uses.
	Holds(id string) bool
}

// An Expecter is a Session that expected certain calls, as a recording does.
type Expecter interface {
	// Leftovers lists, after the last call, those that were never made.
	Leftovers() []report.Leftover
}

// Recorded is an Environment or a Session that answers from recordings.
type Recorded interface {
	// Captures returns them, so that the credentials which they name are masked in the report.
	Captures() []*evidence.Capture
}

// A Skipper is a Session that expected certain calls, and must know of one that a stage left out.
type Skipper interface {
	// Skip is called in Answer's place, with the index in the Script of a call that is not made.
	Skip(position int)
}

// A Call is a request in the environment's own ids, fitted to a tool.
type Call struct {
	// Request has the whole query, names that the tool lacks included, and the body that was sent, if any.
	Request evidence.Request
	evidence.Match
	// Position is the call's index in the Script.
	Position int
	// InProbe says that the application made the call, whatever is answered here. AfterMissedWrite says that it also
	// made an earlier write which no tool served.
	InProbe, AfterMissedWrite bool
}

// An Answer is an environment's reply to a call.
type Answer struct {
	Outcome Outcome
	// Reason says why the call was not answered.
	Reason string

	Status  int
	Body    evidence.Body
	Headers []evidence.Header
	// Start is when the call began by the environment's own clock, and Duration how long it took. Each is zero if the
	// environment does not say. The pipeline measures neither, so that a report is the same on every run.
	Start    time.Time
	Duration time.Duration

	// Grade says how far the environment vouches for the answer, or is "" if it does not say. Doubts says why the grade
	// is no higher, weakest first. The caller must not change them.
	Grade  report.Grade
	Doubts []string

	// Source decides whether the answer teaches ids.
	Source Source
	// Recorded is the request that a recording made in this call's place, or nil.
	Recorded *evidence.Request
	// Origin is the one that the answer's URLs are written with.
	Origin string
	// Entities points at the answer's own entities: an object, or an array or id-keyed object of them.
	Entities string
	// BareID says that the value at Entities is the id of the entity that the call made.
	BareID bool
	// Proof is the built-in simulator's. Other environments leave it nil.
	Proof *proof.Write
}

// An Outcome says whether a call was answered.
type Outcome uint8

// The outcomes.
const (
	// Answered is any HTTP answer, a 404 too.
	Answered Outcome = iota
	// NotServed means that the environment does not offer the tool.
	NotServed
	// Refused means that it declined this call, and changed nothing.
	Refused
)

// A Source says where an answer came from.
type Source uint8

// The sources. Only the first two teach ids.
const (
	// FromState is an answer made for this call.
	FromState Source = iota
	// FromSameCall is a recording of this very request line and body.
	FromSameCall
	// FromOtherCall is a recording of another call, which holds other entities.
	FromOtherCall
	// FromMissing is the answer for an entity that is not there.
	FromMissing
)
