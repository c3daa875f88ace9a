// Package judge holds what the stages from translate to aggregate share: a probe's [Memory], and the step in flight.
// It has no rules of its own. They are listed, in order, in the documentation of normalise.Stage.
//
// A Memory belongs to one probe. Only the step in flight, from translate to normalise, may use it.
package judge

import (
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/fields"
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/proof"
	"github.com/fidelity/fidelity/stages/internal/protocol/resource"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/report"
)

// A Setting is what a probe's judge knows before the first step.
type Setting struct {
	// ByCollection says that ids go through Memory.Collections, and not through Memory.Strict. NewMode must agree.
	ByCollection bool
	NewMode      func(*Turn) Mode

	// MissingIsEmpty takes a body that the other recording lacks for an empty one.
	MissingIsEmpty bool
	// MaxBody is the largest body that is compared whole.
	MaxBody int
	// Details keeps the excused places too, and ListsDoubts those that are unverified.
	Details, ListsDoubts bool

	Routes *resource.Routes
	Proof  *proof.Capture
	// Holds reports whether the environment's state holds an id. It may be nil.
	Holds                 func(id string) bool
	LiveOrigin, EnvOrigin string
}

// A Memory is all that one probe has taught so far.
type Memory struct {
	Setting
	Strict idmap.Strict
	// Collections is there in either mode, since its map of texts also holds the tokens.
	Collections *idmap.Collections
	Fields      *fields.Catalog
	// Asked holds the pairs that the two sides' paths had in one place, with the noun before that place.
	Asked map[[2]string]string
	// Sending is the live request that was last given to translate.
	Sending *evidence.Request
	// Writes counts the answers to writes that have been walked.
	Writes int
	Counts Counts
	// Probe is the *step.Probe that the memory belongs to.
	Probe any

	// Preparers, Rewriters and Settlers are the passes' functions of those names. The first take a *step.Replayed.
	Preparers []func(replayed any)
	Rewriters []func(text string, start int) (n int, env string)
	Settlers  []func()

	// Explain is step.Normalised.Explain, once the built-in normalise stage has run.
	Explain func(replayed any, name, live, env string) (isExcused func() bool)
	// Outside holds, by *step.Replayed, what Explain accepted unverified, if doubts are listed.
	Outside map[any][]Doubt

	sent   sentPairs
	spare  *Turn // one that has been judged, whose buffers the next step may take
	handle Handle[Memory]
}

// A Doubt is two texts from outside the bodies that a pass accepted unverified.
type Doubt struct {
	Name, Live, Env, By string
	Kind                ValueKind
}

// NewMemory returns a memory that knows no id.
func NewMemory(s Setting) *Memory {
	if s.Routes == nil {
		s.Routes = resource.NewRoutes(&evidence.Manifest{})
	}
	m := &Memory{Setting: s, Collections: idmap.NewCollections(s.Routes), Asked: map[[2]string]string{}}
	m.Fields, m.handle.to = fields.NewCatalog(s.Routes, m.Collections), m
	m.Fields.ByCollection, m.Outside = s.ByCollection, map[any][]Doubt{}
	return m
}

// A Handle hides a value's fields from other modules. The public types step.Memory and step.Place are defined as one.
type Handle[T any] struct{ to *T }

// Handle returns what converts to a *step.Memory.
func (m *Memory) Handle() *Handle[Memory] { return &m.handle }

// MemoryOf returns what a *step.Memory stands for.
func MemoryOf[H ~struct{ to *Memory }](h *H) *Memory { return Handle[Memory](*h).to }

// IsEmpty reports whether nothing has been learned.
func (m *Memory) IsEmpty() bool { return m.Strict.IsEmpty() && m.Collections.IsEmpty() }

// CollectionFor returns the map that an id of a noun belongs in, when ids are mapped by collection.
func (m *Memory) CollectionFor(noun, id string) *idmap.Collection {
	if scalar.IsCounter(id) {
		return m.Collections.Of(noun)
	}
	return m.Collections.Texts
}

// TextPair returns the pair of an id or a token that is no counter, or nil.
func (m *Memory) TextPair(live string) *idmap.Pair {
	if p := m.Collections.Texts.ByLive(live); p != nil {
		return p
	}
	return m.Strict.TextID(live)
}

// Rewrite returns the longest translation that any pass has for the text at an offset.
func (m *Memory) Rewrite(text string, start int) (n int, env string) {
	for _, rewrite := range m.Rewriters {
		if length, translated := rewrite(text, start); length > n {
			n, env = length, translated
		}
	}
	return n, env
}

// Counts is what a probe's passes accepted.
type Counts struct {
	report.Normalised
	Unverified int
	// ByPass has a row for each pass that accepted something.
	ByPass []report.Excused
}

// Add counts an excuse that holds.
func (c *Counts) Add(e *Excuse) {
	row := slices.IndexFunc(c.ByPass, func(row report.Excused) bool { return row.By == e.By })
	if row < 0 {
		row, c.ByPass = len(c.ByPass), append(c.ByPass, report.Excused{By: e.By})
	}
	c.ByPass[row].Count++
	if e.Unverified {
		c.Unverified++
	}
	switch e.Kind {
	case IDValue:
		c.IDs++
	case TimeValue:
		c.Clocks++
	case GeneratedValue:
		c.Generated++
	}
}
