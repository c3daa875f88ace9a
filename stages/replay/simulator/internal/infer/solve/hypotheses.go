package solve

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A hypothesis suggests how a problem's values might be made.
type hypothesis struct {
	decide.Rule
	// kind is the word that inspect prints. Several hypotheses may share one.
	kind string
	// propose hands its candidates to try, the likeliest first, and stops when try returns true.
	propose func(p *Problem, try func(model.Expr) bool)
}

// hypotheses holds them all, the simplest and best attested first. The first that fits is the solution.
var hypotheses []hypothesis

// The list is filled in here because some hypotheses solve smaller problems, and so refer back to it.
func init() {
	hypotheses = []hypothesis{
		{Rule: rowsRule, kind: "rows", propose: proposeRows},
		{Rule: keyedElementsRule, kind: "elements", propose: proposeKeyedElements},
		{Rule: samePlaceRule, kind: "copy", propose: proposeSamePlace},
		{Rule: namedCopyRule, kind: "copy", propose: proposeNamedCopy},
		{Rule: accumulateRule, kind: "arithmetic", propose: proposeAccumulate},
		{Rule: timestampRule, kind: "clock", propose: proposeTimestamp},
		{Rule: keyTextRule, kind: "text", propose: proposeKeyText},
		{Rule: distinctiveCopyRule, kind: "copy", propose: proposeDistinctiveCopy},
		{Rule: encodingRule, kind: "function", propose: proposeEncoding},
		{Rule: sequenceRule, kind: "sequence", propose: proposeSequence},
		{Rule: textRule, kind: "text", propose: proposeText},
		{Rule: uniqueSlugRule, kind: "unique", propose: proposeUniqueSlug},
		{Rule: tokenRule, kind: "token", propose: proposeToken},
		{Rule: constantRule, kind: "constant", propose: proposeConstant},
		{Rule: anyCopyRule, kind: "copy", propose: proposeAnyCopy},
		{Rule: functionRule, kind: "function", propose: proposeFunction},
		{Rule: arithmeticRule, kind: "arithmetic", propose: proposeArithmetic},
		{Rule: eachRule, kind: "each", propose: proposeEach},
		{Rule: partsRule, kind: "parts", propose: proposeParts},
		{Rule: choiceRule, kind: "choice", propose: proposeChoice},
		{Rule: conditionRule, kind: "condition", propose: proposeCondition},
		{Rule: oddCallRule, kind: "copy", propose: proposeDespiteOddCalls},
	}
}

// Rules returns every rule that a [Solution] may name: the hypotheses in order, and then the two that stand apart.
func Rules() (rules []decide.Rule) {
	for _, h := range hypotheses {
		rules = append(rules, h.Rule)
	}
	return append(rules, embeddedKeysRule, usualValueRule)
}
