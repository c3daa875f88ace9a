package wire

import (
	"encoding/json"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

const (
	// AnswerKey is the member of a result's _meta that holds its [Meta].
	AnswerKey = "fidelity/answer"
	// HoldsMethod asks a server whether it holds an id, before a call. A server that answers it lists the name among its
	// experimental capabilities.
	HoldsMethod = "fidelity/holds"
)

// Meta is what the judge needs to know of an answer beyond its [Result].
type Meta struct {
	// Source is "state", "same-call", "other-call" or "missing".
	Source   string `json:"source"`
	BodyKind string `json:"body_kind"`
	Origin   string `json:"origin,omitempty"`
	Entities string `json:"entities"`
	BareID   bool   `json:"bare_id,omitempty"`
	// Held lists the body's strings that are ids which the state holds after the call.
	Held []string `json:"held"`
	// Start is when the call began, by the clock that the times in its answer follow.
	Start time.Time `json:"start,omitzero"`
	// Grade and GradeReasons are as in a report's step.
	Grade        report.Grade `json:"grade,omitempty"`
	GradeReasons []string     `json:"grade_reasons,omitempty"`
}

var sourceNames = []string{
	step.FromState: "state", step.FromSameCall: "same-call", step.FromOtherCall: "other-call", step.FromMissing: "missing",
}

// MetaOf describes an answer.
func MetaOf(answer *step.Answer, holds func(id string) bool) Meta {
	m := Meta{
		Source: sourceNames[answer.Source], BodyKind: kindNames[answer.Body.Kind], Origin: answer.Origin,
		Entities: answer.Entities, BareID: answer.BareID, Held: []string{}, Grade: answer.Grade, GradeReasons: answer.Doubts,
		Start: answer.Start,
	}
	for text := range Strings(answer.Body) {
		if holds(text) {
			m.Held = append(m.Held, text)
		}
	}
	slices.Sort(m.Held)
	return m
}

// Apply fills in an answer with what the server said of it.
func (m *Meta) Apply(answer *step.Answer) {
	if i := slices.Index(sourceNames, m.Source); i >= 0 {
		answer.Source = step.Source(i)
	}
	if m.Origin != "" {
		answer.Origin = m.Origin
	}
	answer.Entities, answer.BareID, answer.Start = m.Entities, m.BareID, m.Start
	if slices.Contains([]report.Grade{report.Confirmed, report.Seen, report.Assumed}, m.Grade) {
		answer.Grade, answer.Doubts = m.Grade, m.GradeReasons
	}
}

// Strings returns the set of a body's string values.
func Strings(body evidence.Body) map[string]bool {
	found := map[string]bool{}
	var walk func(jsonview.Value)
	walk = func(v jsonview.Value) {
		if v.Kind() == jsonview.String {
			found[v.Text()] = true
		}
		for child := v.First(); child.Exists(); child = child.Next() {
			walk(child)
		}
	}
	walk(body.JSON)
	if body.Kind == evidence.TextBody {
		found[body.Text] = true
	}
	return found
}

// HoldsParams is the question of [HoldsMethod].
type HoldsParams struct {
	mcp.ParamsBase
	ID string `json:"id"`
}

// HoldsResult is its answer.
type HoldsResult struct {
	mcp.ResultBase
	Held bool `json:"held"`
}

// Implementation names this program to the other side.
func Implementation() *mcp.Implementation {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	return &mcp.Implementation{Name: "fidelity", Version: version}
}

// DecodeMeta reads one member of a _meta that the SDK has decoded. It returns nil if that is absent.
func DecodeMeta[T any](meta map[string]any, key string) (*T, error) {
	if meta[key] == nil {
		return nil, nil
	}
	decoded := new(T)
	text, err := json.Marshal(meta[key])
	if err == nil {
		err = json.Unmarshal(text, decoded)
	}
	if err != nil {
		return nil, fmt.Errorf("%s in _meta: %w", key, err)
	}
	return decoded, nil
}
