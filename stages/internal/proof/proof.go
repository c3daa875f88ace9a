// Package proof carries what the built-in simulator has proved from its capture. The judge excuses values on its
// word, so the package is internal: no other environment can make that claim.
package proof

// A Write holds the rules of the write that made an answer. It is immutable and shared between answers.
type Write struct {
	// Generated lists the direct fields of the answer's own entities that the write fills with a fresh value.
	Generated map[string]Generator
	// Trimmed gives, for each direct field whose clock drops trailing zeros, the most fraction digits that it has.
	Trimmed map[string]int
}

// A Generator is a kind of fresh value.
type Generator uint8

// The generators.
const (
	UUID Generator = iota + 1
	Token
)

// A Capture holds what the whole capture shows about an application's fields.
type Capture struct {
	// Issued holds the names of fields, at any depth, whose random values the application makes up: each entity got
	// its own when it was created, a write renewed it, or a request sent it back. A digest of content is not issued.
	Issued map[string]bool
}
