package diff

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/step"
)

// A ruleIndex finds the few rules that may excuse a difference, among the thousands that twins can teach.
type ruleIndex map[ruleKey][]*Rule

// A ruleKey is what a difference must have for a rule to hold: a tool, and a token in its pointer. "" stands for any.
type ruleKey struct{ tool, token string }

// indexRules files each rule under the token of its pattern that the fewest rules share.
//
//	/items/*/rank and /items/*/score are filed under rank and score
func indexRules(rules []Rule) ruleIndex {
	sharing := map[string]int{}
	for i := range rules {
		for _, token := range rules[i].pointer.Literals() {
			sharing[token]++
		}
	}
	index := ruleIndex{}
	for i := range rules {
		key := ruleKey{tool: rules[i].tool}
		if tokens := rules[i].pointer.Literals(); len(tokens) > 0 {
			key.token = slices.MinFunc(tokens, func(a, b string) int { return sharing[a] - sharing[b] })
		}
		index[key] = append(index[key], &rules[i])
	}
	return index
}

// excuses reports whether any of the rules excuses a difference.
func (x ruleIndex) excuses(s *step.Translated, d *step.Difference) bool {
	if len(x) == 0 {
		return false
	}
	excuses := func(r *Rule) bool { return r.excuses(s, d) }
	// What comes before the pointer's first slash is "", and so finds the rules that need no token.
	for token := range strings.SplitSeq(d.Pointer, "/") {
		if slices.ContainsFunc(x[ruleKey{token: token}], excuses) {
			return true
		}
		if s.Call.Tool != nil && slices.ContainsFunc(x[ruleKey{s.Call.Tool.Name, token}], excuses) {
			return true
		}
	}
	return false
}
