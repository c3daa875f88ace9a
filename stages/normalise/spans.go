package normalise

import (
	"cmp"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/walk"
	"github.com/fidelity/fidelity/stages/step"
)

type spanRule struct {
	step.SpanRule
	pass *step.Pass
}

func rankSpans(passes []*step.Pass) []spanRule {
	var rules []spanRule
	for _, pass := range passes {
		for _, rule := range pass.Spans {
			rules = append(rules, spanRule{rule, pass})
		}
	}
	slices.SortStableFunc(rules, func(a, b spanRule) int { return cmp.Compare(a.Rank, b.Rank) })
	return rules
}

// An explanation is the work on the current place's two strings, which is done once.
type explanation struct {
	tried, holdsTime bool
	// credited is nil if some part is unexplained.
	credited *step.Pass
	span     step.Span
}

func (n *normaliser) Explained(p *judge.Place) bool {
	e := &n.explanation
	if !e.tried {
		e.tried, e.holdsTime, e.credited = true, false, nil
		credited, kind := n.explain(p)
		e.credited, p.Excuse.Kind = credited, judge.ValueKind(kind)
		if credited == nil {
			// What the rules said of the parts that they did explain is void.
			p.Excuse.Deferred, p.Excuse.Unverified = p.Excuse.Deferred[:0], false
		}
	}
	return e.credited != nil && e.credited == n.asking
}

// explain goes through two strings from mismatch to mismatch.
//
//	"https://a.test/books/7" and "http://b.test/books/9" are an origin, equal text, and an id
func (n *normaliser) explain(p *judge.Place) (credited *step.Pass, kind step.ValueKind) {
	if p.Kind != walk.Scalars || p.Live.Kind() != jsonview.String || p.Env.Kind() != jsonview.String {
		return nil, step.OtherValue
	}
	if p.Is(walk.Clashed) {
		return nil, step.OtherValue // It is an id to which the map has given another partner.
	}
	s := &n.explanation.span
	*s = (*step.Place)(p.Handle()).Mismatch()
	for s.Live != s.Env {
		pass, extent := n.explainPart(s)
		if pass == nil {
			return nil, step.OtherValue
		}
		n.explanation.holdsTime = n.explanation.holdsTime || extent.Kind == step.TimeValue
		if kind == step.OtherValue {
			credited, kind = pass, extent.Kind
		}
		live, env, afterID := s.Live[extent.LiveEnd:], s.Env[extent.EnvEnd:], s.AfterID || extent.Kind == step.IDValue
		*s = step.Span{Place: s.Place, Whole: s.Whole, Live: live, Env: env, At: scalar.CommonPrefix(live, env), AfterID: afterID}
	}
	return credited, kind
}

func (n *normaliser) explainPart(s *step.Span) (*step.Pass, step.Extent) {
	for _, rule := range n.spans {
		extent := rule.Explain(s)
		if extent.Wrong {
			break
		}
		if extent.LiveEnd > 0 || extent.EnvEnd > 0 {
			return rule.pass, extent
		}
	}
	return nil, step.Extent{}
}
