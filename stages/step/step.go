package step

import (
	"fmt"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/report"
)

// A Probe is one recorded sequence, with what its steps share.
type Probe struct {
	Capture *evidence.Capture
	// Origin is the application's origin in the recording.
	Origin string
	// EveryOrigin says that calls to other origins are replayed too.
	EveryOrigin bool
	// OnlyAPI says that a browser's own traffic is left out: pages, assets, preflights and websockets.
	OnlyAPI bool
	Router  *evidence.Router
	// EveryCall says that the routes were derived from the probe itself, so that no call lacks a tool.
	EveryCall bool
	// Strict says that the judge is strict, so that a call which its client aborted is a step like any other.
	Strict bool
	// HasHeaders says that the environment's answers carry their headers, so that a missing one is a difference.
	HasHeaders bool

	// Session, Memory and Failure are set after the order stage. Only the stages from translate to normalise may
	// use them, since only there is one step in flight at a time.
	Session Session
	Memory  *Memory
	Failure *Failure
	// MissedWrite says that no tool served some write so far. The replay stage sets it.
	MissedWrite bool
	// Settled says that the probe has ended, and that every verdict which waited for that has been given.
	Settled bool

	states states
}

// Place names the probe, for errors.
func (p *Probe) Place() string { return p.Capture.Label }

// Ordered is a record in its turn. Each later type adds one stage's work to it.
type Ordered struct {
	Probe  *Probe
	Record *evidence.Record
	// Position is the call's index in the Script, or -1 if it is not made.
	Position int
	// LeftOut says why the record is no step, or is "". A stage may set it; it is then listed and not compared.
	LeftOut evidence.Reason
}

// Place names the probe and the step, for errors.
func (o *Ordered) Place() string {
	return fmt.Sprintf("%s: record %d (%s %s)", o.Probe.Place(), o.Record.Ordinal, o.Record.Request.Method, o.Record.Request.Path)
}

// IsMade reports whether the call goes to the environment. One that had no response does, as it may change things.
func (o *Ordered) IsMade() bool {
	return o.Position >= 0 && (o.LeftOut == "" || o.LeftOut == evidence.NoResponse)
}

// OtherHost returns the host and port that the call went to, or "" if that is the application's own.
func (o *Ordered) OtherHost() string {
	if o.Record.Origin == o.Probe.Origin {
		return ""
	}
	_, host, _ := strings.Cut(o.Record.Origin, "://")
	return host
}

// Routed is a step with the tool that its live path fits.
type Routed struct {
	*Ordered
	Live evidence.Match
}

// Translated is a step with its call in the environment's ids. The call's tool is the one that counts.
type Translated struct {
	*Routed
	Call Call
	// IgnoredQuery lists the query names that the tool does not take.
	IgnoredQuery []string
	// UnknownID says that the path holds a value that neither the id map nor the state knows.
	UnknownID bool
}

// Replayed is a step with the environment's answer. If there is no tool, the answer is NotServed.
type Replayed struct {
	*Translated
	Answer Answer

	restated *[2]Side
}

// Learned is a step whose bodies have been walked, and whose ids are in the map.
type Learned struct {
	*Replayed
	// StatusOnly says that a body was too large or not recorded, so that the bodies are not compared.
	StatusOnly bool
	// Places is nil unless both bodies are JSON, or both are text.
	Places *Places
}

// Places is what the walk over two bodies found, which only the built-in normalise stage can read, and the call that
// they answered: Request, Translated, Match, the statuses, and the bodies as Live and Env. It belongs to its step.
type Places judge.Comparison

// Normalised is a step with the places that the passes left.
type Normalised struct {
	*Learned
	Findings []Finding
	// Remarks holds what the checks found.
	Remarks []Remark
}

// A Finding is a place where the bodies differ.
type Finding struct {
	Category report.Category
	// Pointer is into the live body. Pattern is Pointer with "*" for each index and id.
	Pointer, Pattern string
	// EnvPointer is into the environment's body. It is set only when details are kept.
	EnvPointer string
	Live, Env  jsonview.Value
	// Paired counts, for a length, the elements that found a partner.
	Paired int
	// Secret says that the place is at or below a credential.
	Secret bool
	// ExcusedBy names the pass that excused it. Such a finding is kept only if it is on trial, or for details.
	ExcusedBy string
	// Trial is set if the end of the probe decides whether the excuse holds.
	Trial *Trial
}

// A Trial is an excuse that waits for evidence. Only the built-in stages can decide it.
type Trial judge.Trial

// Judged is a step with its differences. It agrees if none of them stands.
type Judged struct {
	*Replayed
	Differences []Difference
	// Notes holds the remarks that cost no agreement. They move here from Differences when the probe is settled.
	Notes []Difference
}

// A Difference is a finding as the report shows it, except that a long value is cut shorter at the end of the run.
type Difference struct {
	report.Difference
	// Pattern, EnvPointer, ExcusedBy and Trial are as in a Finding.
	Pattern, EnvPointer, ExcusedBy string
	Trial                          *Trial
	// IgnoredBy names the ignore rule, or the noise, that excuses it if no pass does.
	IgnoredBy string
	// Remark is set if a check found it.
	Remark *Remark
}

// Finished is a probe with all its steps, in order.
type Finished struct {
	*Probe
	Steps []*Judged
}
