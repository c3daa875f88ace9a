package routes

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

const (
	// keptValues is how many of a parameter's values later phases get to try. It is a cap on work.
	keptValues = 64
	// citedBranches is how many branches a decision cites a call of. It is a cap on work.
	citedBranches = 6
)

// A keyRule recognises the segments of a level that are keys.
type keyRule struct {
	decide.Rule
	// find returns the branches that the rule takes for keys, among those that are not yet.
	find func(*level) []*branch
}

// The lists are walked in this order, and each rule sees the keys that those before it found.
var (
	// plainKeyRules need no answer's body.
	plainKeyRules = []keyRule{keyByFormat, keyLikeToken, keyAfterUID, keyDeleted}
	// answerKeyRules go by where answers mention a segment.
	answerKeyRules = []keyRule{keyOfOwner, keyEchoed, keyEchoedBelow, keyKnownName, keyBesideName, keyListed, keyHeldByRow}
	// besideKeyRules are too weak to make a parameter, and only add to one that has keys.
	besideKeyRules = []keyRule{keyNeverFound, keyCreatedByName, keyLooksRandom}
)

// markKeys decides which branches are keys, and describes the parameter that they make.
func (l *level) markKeys() {
	l.apply(plainKeyRules)
	l.findMentions()
	l.apply(answerKeyRules)
	if keys := l.keys(); len(keys) > 0 || l.param.Rest {
		l.hasNamedKeys = pick.Some(keys, func(b *branch) bool { return !hasFormat(b.text) })
		l.apply(besideKeyRules)
	}
	for _, b := range l.branches {
		if b.text == "" {
			b.isKey = false // No row has an empty key, whatever a rule says.
		}
		if isKey, settled := keyAt(b.calls[0], l.depth); settled {
			b.isKey = isKey
		}
	}
	l.chooseField()
	l.noteValues()
}

func (l *level) apply(rules []keyRule) {
	for _, rule := range rules {
		found := rule.find(l)
		if len(found) == 0 {
			continue
		}
		d := decide.Decision{
			About: l.subject(), Question: rule.Name, By: rule.Rule,
			Text: fmt.Sprintf("is a key in %d of its %d spellings", len(found), len(l.branches)),
		}
		for _, b := range pick.Sample(found, citedBranches) {
			d.Support = append(d.Support, b.calls[0])
		}
		if !decide.Structure(l.app, d) {
			continue
		}
		for _, b := range found {
			b.isKey = true
		}
	}
}

func (l *level) keys() []*branch {
	return pick.Filter(l.branches, func(b *branch) bool { return b.isKey })
}

// undecided returns the branches that are not yet keys and pass a test.
func (l *level) undecided(test func(*branch) bool) []*branch {
	return pick.Filter(l.branches, func(b *branch) bool { return !b.isKey && test(b) })
}

// chooseField finds the member that repeats the parameter: in its own row if possible, or else in the rows below it.
func (l *level) chooseField() {
	echo, _ := l.echoes.Winner()
	l.param.Field = cmp.Or(l.param.Field, echo, l.listedAs)
	if l.param.Field == "" {
		l.param.Within, _ = l.innerEchoes.Winner()
		l.param.Field = l.param.Within
	}
}

// noteValues gives the parameter some keys that calls succeeded with, and the format that all keys have, if any.
func (l *level) noteValues() {
	var formats pick.Ballot[string]
	var values []string
	for _, b := range l.keys() {
		formats.Add(evidence.FormatRule(b.text))
		if pick.Some(b.calls, (*facts.Call).Succeeded) {
			values = append(values, b.text)
		}
	}
	l.param.Values = pick.Sample(values, keptValues)
	if len(formats.Choices) == 1 {
		l.param.Format = formats.Choices[0]
	}
}

// hasFormat reports whether a text is a number, a UUID, a hash or a date.
func hasFormat(text string) bool { return evidence.FormatRule(text) != "" }

// mayHoldValue reports whether a member's name suggests that it has the parameter's value. After /projects, "slug",
// "project" and "projectKey" do.
func (l *level) mayHoldValue(member string) bool {
	if words.SuggestsKey(member) {
		return true
	}
	if l.param.After == "" {
		return false
	}
	stem, collection := words.Stem(member), words.Stem(l.param.After)
	return stem == collection || strings.HasPrefix(stem, collection) && words.EndsLikeKey(member)
}
