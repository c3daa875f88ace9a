package simulator

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// unexplained is the Advice.Settles of something that was recorded, and that no rule gives.
const unexplained = "unexplained"

// betweenSteps parts the things to do in one Advice.Record.
const betweenSteps = "; "

// urgency ranks advice by what is at stake: calls that get no answer, answers that are known to be wrong, answers that are
// guessed, and last those that are only untested.
var urgency = map[string]int{withheld: 0, unexplained: 1, Assumed.String(): 2, Seen.String(): 3}

// advise says what to record. Advice of one urgency is ranked by how many rules it would settle.
func (s *Simulator) advise(changes []UnexplainedChange) []Advice {
	all := []Advice{}
	for _, tool := range s.tools {
		if !tool.Served() {
			record := "two successful calls of " + tool.Method + " " + tool.Template +
				" with different values, and a read of what each changed, before and after"
			all = append(all, Advice{Subject: tool.Name, Settles: withheld, Record: record})
		}
	}
	all = append(all, adviceOnChanges(changes)...)
	all = append(all, adviceOnRules(s.model.Rules)...)
	slices.SortStableFunc(all, func(a, b Advice) int {
		return cmp.Or(cmp.Compare(urgency[a.Settles], urgency[b.Settles]), cmp.Compare(len(b.Rules), len(a.Rules)))
	})
	return all
}

// adviceOnChanges gives each route one piece of advice, for all the fields that changed after it.
func adviceOnChanges(changes []UnexplainedChange) (all []Advice) {
	fields := map[string][]string{}
	for _, change := range changes {
		if fields[change.After] == nil {
			all = append(all, Advice{Subject: change.After, Settles: unexplained})
		}
		fields[change.After] = append(fields[change.After], change.name())
	}
	for i, advice := range all {
		all[i].Record = "make this call three times with different values, and read " +
			strings.Join(fields[advice.Subject], ", ") + " just before and just after each"
	}
	slices.SortStableFunc(all, func(a, b Advice) int { return cmp.Compare(len(fields[b.Subject]), len(fields[a.Subject])) })
	return all
}

// adviceOnRules joins the advice on the rules of one subject and one grade, since one sitting can record it all.
func adviceOnRules(rules []*model.Rule) (all []Advice) {
	type group struct{ subject, settles string }
	at, steps := map[group]int{}, map[group][]string{}
	for _, rule := range rules {
		if rule.Settle == "" || rule.Grade == model.Confirmed || !rule.Served {
			continue
		}
		g := group{secret.Text(rule.Subject), rule.Grade.String()}
		if rule.Hypothesis == unexplained || strings.HasSuffix(rule.Text, model.SameRequest{}.String()) {
			g.settles = unexplained
		}
		if steps[g] == nil {
			at[g], all = len(all), append(all, Advice{Subject: g.subject, Settles: g.settles})
		}
		if step := inPlainWords(secret.Sentence(rule.Settle)); !slices.Contains(steps[g], step) {
			steps[g] = append(steps[g], step)
		}
		advice := &all[at[g]]
		advice.Record, advice.Rules = strings.Join(steps[g], betweenSteps), append(advice.Rules, secret.Text(rule.ID))
	}
	return all
}

var (
	operand      = regexp.MustCompile(`\b(sent|old|query)\.`)
	operandWords = map[string]string{"sent.": "the body's ", "old.": "the row's ", "query.": "the query's "}
)

// inPlainWords spells out the operands of a condition: "sent.title is empty" becomes "the body's title is empty".
func inPlainWords(text string) string {
	text = strings.ReplaceAll(text, model.RowIsNew.String()+" and ", "")
	text = strings.ReplaceAll(text, "is none of the known choices", "has a value with which no recorded call succeeds")
	return operand.ReplaceAllStringFunc(text, func(prefix string) string { return operandWords[prefix] })
}
