// Package decide is the one place that the learner's decisions go through.
//
// A phase puts a [Decision] to it, and acts on the decision only if it is accepted. Each is noted in the
// application's list under a stable id, with its evidence, and is logged.
package decide

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// mostCited is how many supporting calls a decision cites. It bounds what is printed, and is above any grade's need.
const mostCited = 6

// A Rule is a named reason to take a decision: a hypothesis, or a convention that many applications follow.
// A phase embeds it in the type that adds the rule's function.
type Rule struct {
	// Name is unique among the learner's rules, in lower case with hyphens.
	Name string
	// Doc says in one line what the rule concludes, and from what.
	Doc string
	// Example shows a call or two that it applies to.
	Example string
}

// A Decision is an answer to one question about the application, which no recorded call contradicts.
type Decision struct {
	About Subject
	// Question names what was open, such as "key" or "column/title". With the subject, it makes the decision's id.
	// It holds no recorded value and no count, so that more evidence leaves the id as it is.
	Question string
	// By is the rule that gave the answer.
	By Rule
	// Hypothesis is the kind of rule that inspect prints, such as "guard". Only [Accept] needs it.
	Hypothesis string
	// Text is the answer, in words.
	Text string
	// Support holds the calls that bear the answer out. A nil among them is passed over.
	Support []*facts.Call
	// Settle says what to record to test the answer further.
	Settle string
}

// Accept takes a decision about behaviour, and reports whether it stands, as it does unless the user drops it.
func Accept(app *facts.App, d Decision) bool {
	rule := graded(d)
	app.Model.Rules = append(app.Model.Rules, rule)
	return note(app, d, rule)
}

// Structure takes a decision that later phases build on: this segment is a key, these are one table, this call is a
// read. It reports whether the decision stands.
func Structure(app *facts.App, d Decision) bool {
	rule := graded(d)
	app.Model.Structure = append(app.Model.Structure, rule)
	return note(app, d, rule)
}

// graded gives a decision the highest grade that its support allows. One stays confirmed only if some of those calls is
// later predicted without it: see package infer.
func graded(d Decision) *model.Rule {
	rule := &model.Rule{Subject: d.About.name, Hypothesis: d.Hypothesis, Text: d.Text, Settle: d.Settle, Served: true}
	for _, call := range d.Support {
		if call == nil || slices.Contains(rule.Entries, call.Recording) {
			continue
		}
		if len(rule.Entries) < mostCited {
			rule.Entries = append(rule.Entries, call.Recording)
		} else {
			rule.Uncited++
		}
	}
	switch len(rule.Entries) {
	case 0:
		rule.Grade = model.Assumed
	case 1:
		rule.Grade = model.Seen
	default:
		rule.Grade = model.Confirmed
	}
	return rule
}

// note lists and logs a decision, and reports whether it is served.
func note(app *facts.App, d Decision, rule *model.Rule) bool {
	id := d.About.id + ": " + d.Question
	app.TimesAsked[id]++
	if isDropped(app, id) {
		rule.Served = false
	}
	if n := app.TimesAsked[id]; n > 1 {
		id += " #" + strconv.Itoa(n)
	}
	rule.ID = id
	app.Decisions = append(app.Decisions, facts.Decided{ID: id, By: d.By.Name, Rule: rule})
	if app.Log.Enabled() {
		app.Log.Info("decided", "id", secret.Text(id), "that", secret.Sentence(d.Text), "rule", d.By.Name, "why", d.By.Doc,
			"served", rule.Served, "entries", cite(rule.Entries))
	}
	return rule.Served
}

// isDropped reports whether the user rejects the decision that was just counted. An id with no number stands for all
// the answers to its question, and one that ends in " #1" for the first alone.
func isDropped(app *facts.App, id string) bool {
	return app.Overruled(facts.Drop, func(o *facts.Overrule) bool {
		return facts.Fits(o.Subject, id) || facts.Fits(o.Subject, id+" #"+strconv.Itoa(app.TimesAsked[id]))
	})
}

// cite writes recordings as capture:entry, both counted from 0.
func cite(entries []*model.Recording) string {
	cited := make([]string, len(entries))
	for i, entry := range entries {
		cited[i] = fmt.Sprintf("%d:%d", entry.Capture, entry.Ordinal)
	}
	return strings.Join(cited, " ")
}
