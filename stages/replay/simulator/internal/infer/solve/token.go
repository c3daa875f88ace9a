package solve

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

const (
	// fewestRandomDigits is how long a number must be to be taken for random, and not for a count or an amount.
	fewestRandomDigits = 10
	// tokenSeparators may stand between a token's fixed words and its random part.
	tokenSeparators = "-_@.:/\" ?&="
)

// RevisionPattern matches a revision: a count of writes and a random part, such as "2-9f3a1c7e".
var RevisionPattern = regexp.MustCompile(`^[0-9]{1,6}-[0-9a-zA-Z]{8,}$`)

var tokenRule = decide.Rule{
	Name:    "random-token",
	Doc:     "the value is made up at random, since each row has its own",
	Example: `POST /keys answers {"id":"key_9f3a1c7e"}, and then {"id":"key_b82d40a6"}`,
}

func proposeToken(p *Problem, try func(model.Expr) bool) {
	if !p.Fresh || !pick.Every(p.Expected, layout.IsKey) {
		return
	}
	first := p.Expected[0]
	if layout.IsTime(first) && model.Cast(first, jsonview.Number).Kind() != jsonview.Number {
		return // A date is not made up at random.
	}
	if p.Table == nil && strings.Contains(first.Text(), "?") {
		return // It is a URL.
	}
	if p.Table != nil && len(p.Expected) > 1 && p.IsConstant() {
		return // Several writes stored the same one.
	}
	if RevisionPattern.MatchString(first.Text()) {
		proposeRevision(p, try)
		return
	}
	texts, shared := p.tokenSamples()
	if shared {
		return
	}
	token := model.Token{Number: first.Kind() == jsonview.Number}
	token.Prefix, token.Like, token.Suffix = randomPart(texts)
	isLongNumber := token.Number && len(first.Raw()) >= fewestRandomDigits
	looksRandom := isLongNumber || pick.Some(texts, words.LooksRandom) || words.LooksRandom(token.Like)
	// Outside a table, a text that never varied may be fixed, as the hash of a build is.
	mayVary := p.Table != nil || len(texts) > 1
	isID := p.isColumn() && p.isIDColumn()
	if isID || looksRandom && mayVary {
		try(token)
	}
}

// proposeRevision suggests the revision after an earlier one, or else a token with the same count.
func proposeRevision(p *Problem, try func(model.Expr) bool) {
	count, like, _ := strings.Cut(p.Expected[0].Text(), "-")
	for _, a := range p.usable() {
		held := p.Value(a, p.Cases[0]).Text()
		isEarlier := RevisionPattern.MatchString(held) && !strings.HasPrefix(held, count+"-")
		if isEarlier && try(model.Revision{Of: a.Expr, Token: model.Token{Like: like}}) {
			return
		}
	}
	try(model.Token{Prefix: count + "-", Like: like})
}

// tokenSamples returns the different expected texts, and then those of the same length that other rows have in that
// place. It reports whether two rows share one of the first, which is then no token.
func (p *Problem) tokenSamples() (texts []string, shared bool) {
	for _, v := range p.Expected {
		texts = pick.AppendNew(texts, v.Text())
	}
	if p.Table == nil {
		return texts, false
	}
	holders := map[string]*facts.Entity{}
	for _, v := range p.Table.Sampled {
		text := v.Row.At(p.At).Text()
		heldByOther := holders[text] != nil && holders[text] != v.Entity
		if heldByOther && slices.Contains(pick.AtMost(texts, len(p.Expected)), text) {
			return nil, true
		}
		holders[text] = v.Entity
		if len(text) == len(texts[0]) {
			texts = pick.AppendNew(texts, text)
		}
	}
	return texts, false
}

// randomPart splits the first text into the words that all start with, the rest, and the words that all end with.
//
//	"key_9f3a.pem" beside "key_b82d.pem" is "key_", "9f3a" and ".pem"
func randomPart(texts []string) (prefix, like, suffix string) {
	first := texts[0]
	if evidence.FormatRule(first) == "uuid" || len(texts) == 1 {
		return "", first, ""
	}
	separates := func(at int) bool { return strings.IndexByte(tokenSeparators, first[at]) >= 0 }
	for at := range len(first) - 1 {
		if separates(at) && pick.Every(texts, func(t string) bool { return strings.HasPrefix(t, first[:at+1]) }) {
			prefix = first[:at+1]
		}
	}
	for at := len(first) - 1; at > len(prefix); at-- {
		if separates(at) && pick.Every(texts, func(t string) bool { return strings.HasSuffix(t, first[at:]) }) {
			suffix = first[at:]
		}
	}
	return prefix, first[len(prefix) : len(first)-len(suffix)], suffix
}
