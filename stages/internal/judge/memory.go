// Package judge holds what the translate, learn, normalise and aggregate stages share: the id maps, the pairing of
// arrays, the one walk over two bodies, and the rules that the built-in passes apply to the places it finds.
//
// A Memory belongs to one probe. Only the step in flight, from translate to normalise, may use it.
package judge

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/proof"
	"github.com/fidelity/fidelity/stages/report"
)

// The names of the built-in passes.
const (
	IDsPass        = "ids"
	ClocksPass     = "clocks"
	GeneratedPass  = "generated"
	ReferencesPass = "references"
	EmbeddedPass   = "embedded-ids"
	TokensPass     = "tokens"
	DatesPass      = "dates"
	UnorderedPass  = "unordered"
	OriginPass     = "origin"
)

// Rules says which optional passes are on, where that changes more than their own verdicts, and what is kept.
type Rules struct {
	References, Embedded, Tokens, Dates, Origin bool
	// Strict takes a body that the other recording lacks for an empty one.
	Strict bool
	// MaxBody is the largest body that is compared whole.
	MaxBody int
	// Details keeps the excused places too.
	Details bool
}

// A Memory is all that one probe has taught so far.
type Memory struct {
	rules  Rules
	routes *Routes
	proof  *proof.Capture
	holds  func(id string) bool

	liveOrigin, envOrigin string

	spec specMap // the map of the strict rules, which the references pass replaces
	// texts maps ids and tokens that are not numbers. They do not clash between collections, so one map serves all.
	texts *space
	// spaces maps numeric ids, a space for each collection.
	spaces map[string]*space
	order  []*space
	// sawNumbered and sawShifted say that some entity had a numeric id, and that one differed between the sides.
	sawNumbered, sawShifted bool
	sawTextIDs, settled     bool
	conflicts               int
	// asked holds the pairs that the two sides' paths had in one place, with the collection that the place names.
	asked map[[2]string]string
	spare []link

	shapes      map[string]*shape
	tokenFields []*field
	writes      int
	secrets     map[string]bool

	comparison Comparison
	tally      Tally
}

// A Tally counts what a probe's passes accepted.
type Tally struct {
	report.Normalised
	Unverified int
	// ByPass has a row for each pass that accepted something.
	ByPass []report.Excused
}

// A Setting is what a probe's judge knows before the first step.
type Setting struct {
	Rules
	Routes *Routes
	Proof  *proof.Capture
	// Holds reports whether the environment's state holds an id. It may be nil.
	Holds                 func(id string) bool
	LiveOrigin, EnvOrigin string
}

// NewMemory returns a memory that knows no id.
func NewMemory(s Setting) *Memory {
	m := &Memory{
		rules: s.Rules, routes: s.Routes, proof: s.Proof, holds: s.Holds, liveOrigin: s.LiveOrigin, envOrigin: s.EnvOrigin,
		texts: &space{}, spaces: map[string]*space{}, shapes: map[string]*shape{}, secrets: map[string]bool{},
	}
	if m.routes == nil {
		m.routes = NewRoutes(&evidence.Manifest{})
	}
	m.comparison.borrowSpots()
	return m
}

// Rules returns the rules in force.
func (m *Memory) Rules() Rules { return m.rules }

// Release forgets everything, and leaves the memory's buffers to later probes.
func (m *Memory) Release() {
	m.comparison.returnSpots()
	for _, s := range m.allSpaces() {
		s.release()
	}
}
