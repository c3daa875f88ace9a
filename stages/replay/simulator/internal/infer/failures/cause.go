package failures

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A candidateCause is a condition that may be why a call failed.
type candidateCause struct {
	model.Condition
	kind errorKind
	// by is the rule that proposed it.
	by decide.Rule
	// member is the field or query name that the condition is about, or "".
	member string
	// quotes holds the values that the error may quote, the faulty one first.
	quotes []model.Expr
	// wanted is the type that a mistyped value should have.
	wanted jsonview.Kind
	// listed says that the error lists the values that are allowed.
	listed bool
}

// valueCause returns the cause that the value which a test reads is at fault.
func valueCause(kind errorKind, member string, test model.Test) candidateCause {
	return candidateCause{Condition: test, kind: kind, member: member, quotes: []model.Expr{test.Of}}
}

// question names the decision to guard against the cause, as "guard/empty/title" or "guard/out-of-range/price/<".
// It is the same whether the guard is seen or assumed.
func (c candidateCause) question() string {
	question := "guard/" + string(c.kind)
	if c.member != "" {
		question += "/" + c.member
	}
	if test, ok := c.Condition.(model.Test); ok && test.Compare.IsRange() {
		question += "/" + test.Compare.String()
	}
	return question
}

// The points that an error's text gives a cause. They are weights of evidence, and only their order matters.
const (
	// hintPoints is for one word of the field's name.
	hintPoints = 1
	// namePoints is for the whole name, and quotePoints for the faulty value.
	namePoints  = 2
	quotePoints = 2
	// cuePoints is more than either, since the kind of fault chooses among the causes of one field.
	cuePoints = 3
	// certainPoints is more than all the others together.
	certainPoints = 16
)

// weight says how well a failure's text supports a cause that holds for it.
func (c candidateCause) weight(f failure) int {
	switch {
	case c.kind == broken || c.kind == pastEnd:
		return certainPoints // Such a call fails before any of its values is looked at.
	case c.kind.cuedBy(f.text):
		return c.relevance(f) + cuePoints
	}
	return c.relevance(f)
}

// relevance says how clearly an error is about the cause's field: it names it, quotes its value or lists its choices.
func (c candidateCause) relevance(f failure) int {
	points := 0
	switch {
	case c.kind == stale || c.listed:
		points = namePoints // These are proposed only on evidence that is as good as the name.
	case c.member != "" && mentions(f.text, c.member):
		points = namePoints
	case hintsAt(f.text, c.member):
		points = hintPoints
	}
	if len(c.quotes) == 0 {
		return points
	}
	faulty := c.quotes[0].Eval(f.env)
	if faulty.IsScalar() && layout.IsDistinctive(faulty) && model.HasWord(f.text, strings.ToLower(faulty.Text())) {
		points += quotePoints
	}
	return points
}

// isPlausible reports whether a cause that holds is believable. Some kinds also hold for many good calls, as an absent
// member does, so they need support from the error's text. alone says that no other cause fits the failure.
func (c candidateCause) isPlausible(f failure, alone bool) bool {
	if c.relevance(f) > 0 {
		return true
	}
	switch c.kind {
	case absent:
		if !f.env.Sent.First().Exists() {
			return true // Nothing was sent, so nothing else can be wrong.
		}
		// An update leaves out most members as a rule.
		return f.env.Old == nil && (alone || absent.cuedBy(f.text))
	case wrongState:
		return alone || wrongState.cuedBy(f.text)
	case unlisted:
		return alone && words.States.Inside(c.member)
	case altered, unwanted:
		return alone && c.kind.cuedBy(f.text)
	}
	return true
}
