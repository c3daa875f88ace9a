package infer

import "github.com/fidelity/fidelity/stages/replay/simulator/internal/model"

// A claim is a rule that no example contradicts.
type claim struct {
	subject, hypothesis, text string
	// support holds the calls that the next simplest rule gets wrong.
	support []*call
	// settle says what to record to test the rule further.
	settle string
}

// admit grades a claim, lists it, and reports whether it is trusted enough to serve. All evidence is weighed here.
func (l *learner) admit(c claim) bool {
	const cited = 6
	rule := &model.Rule{Subject: c.subject, Hypothesis: c.hypothesis, Text: c.text}
	for _, supporter := range c.support {
		if supporter != nil && len(rule.Entries) < cited {
			rule.Entries = appendNew(rule.Entries, supporter.Recording)
		}
	}
	rule.Grade = min(model.Grade(len(rule.Entries)), model.Confirmed)
	if rule.Served = rule.Grade >= l.Trust; rule.Grade < model.Confirmed {
		rule.Settle = c.settle
	}
	l.model.Rules = append(l.model.Rules, rule)
	return rule.Served
}
