package model

import (
	"regexp"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A filterParser reads the filters that people and APIs write as text: `year > 2000 && genre = 'poetry'`,
// `year gt 2000`, `tag:urgent -is:read invoice`. What names no field is a word to look for. It never fails.
type filterParser struct {
	*query
	// search is the test that a word makes.
	search Term
	tokens []string
}

var filterToken = regexp.MustCompile(`"[^"]*"|'[^']*'|&&|\|\||\?[=~]|[<>!=]=|<>|!~|[()\[\]<>=~:,+!]|[^\s"'()\[\]<>=~:,+!&|?]+`)

var (
	dottedTest = regexp.MustCompile(`([(,]\w+)\.(eq|neq|gte?|lte?|i?like|is|in)\.`)
	calledTest = regexp.MustCompile(`\b(contains|startswith|endswith)\(([\w/.]+), *('[^']*')\)`)
)

// spellOut rewrites `(year.gt.2000,…)` and `contains(title,'sea')` with the operator between its operands.
func spellOut(text string) string {
	if !strings.Contains(text, "(") || strings.HasPrefix(text, "{") {
		return text
	}
	return calledTest.ReplaceAllString(dottedTest.ReplaceAllString(text, "$1 $2 "), "$2 $1 $3")
}

func tokenize(text string) []string {
	const maxTokens = 256
	return filterToken.FindAllString(text, maxTokens)
}

func (p *filterParser) peek(ahead int) string {
	if ahead >= len(p.tokens) {
		return ""
	}
	return p.tokens[ahead]
}

func (p *filterParser) next() string {
	token := p.peek(0)
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return token
}

// take moves past the next token if it is one of these.
func (p *filterParser) take(words ...string) bool {
	for _, word := range words {
		if strings.EqualFold(p.peek(0), word) {
			p.next()
			return true
		}
	}
	return false
}

func (p *filterParser) alternatives(depth int) Term {
	either, all := Term{Op: AnyOf}, Term{Op: AllOf}
	for len(p.tokens) > 0 && (!p.take(")") || depth == 0) {
		switch {
		case p.take("&&", "and", "+", ")"):
		case p.take("||", "or", ","):
			either.Terms, all = append(either.Terms, all), Term{Op: AllOf}
		case len(p.tokens) > 0:
			all.Terms = append(all.Terms, p.single(depth))
		}
	}
	if either.Terms != nil {
		either.Terms = append(either.Terms, all)
		return either
	}
	if len(all.Terms) == 1 {
		return all.Terms[0]
	}
	return all
}

func (p *filterParser) single(depth int) Term {
	negated := p.take("!", "not", "-")
	if token := p.peek(0); len(token) > 1 && token[0] == '-' {
		p.tokens[0], negated = token[1:], true
	}
	var term Term
	if p.take("(") {
		term = p.alternatives(depth + 1)
	} else {
		term = p.comparison()
	}
	term.Not = term.Not != negated
	return term
}

func (p *filterParser) comparison() Term {
	t, name := p.list.Table, p.next()
	if p.peek(0) == ":" && (name == "is" || name == "has") {
		if term, ok := stateTerm(t, p.peek(1)); ok {
			p.next()
			p.next()
			return term
		}
	}
	operator, isOperator := Operator(p.peek(0))
	field, isField := t.Attribute(name)
	head, rest, _ := strings.Cut(name, ".")
	relation := t.Reference(head)
	if !isField && relation != nil {
		field, isField = relation.Parent.Attribute(rest)
	} else {
		relation = nil
	}
	if !isField || !isOperator || p.peek(1) == "" {
		word := p.search
		word.Op, word.Values = Contains, []string{strings.Trim(name, `"'*`)}
		return word
	}
	if sign := p.next(); sign == ":" {
		operator = p.afterColon(field)
	}
	texts := p.values()
	if operator.Op == Eq && len(texts) == 1 && texts[0] == "" {
		texts = append(texts, "null")
	}
	term := test(operator, field, texts...)
	if relation != nil {
		return p.through(relation, []Term{term})
	}
	return term
}

// afterColon reads the operator in `year:>2000`. In a search, a bare colon looks inside free text.
func (p *filterParser) afterColon(field Attribute) Term {
	if operator, ok := operators[p.peek(0)]; ok && Fold(p.peek(0)) == "" {
		p.next()
		return operator
	}
	if token := p.peek(0); len(token) > 1 && token[0] == '-' && field.Kind != jsonview.Number {
		p.tokens[0] = token[1:]
		return Term{Not: true}
	}
	if p.search.Op == Contains && (field.Kind == jsonview.String || field.Kind == jsonview.Object) {
		return Term{Op: Contains}
	}
	return Term{}
}

func (p *filterParser) values() []string {
	if !p.take("[", "(") {
		return []string{strings.Trim(p.next(), `"'`)}
	}
	var texts []string
	for len(p.tokens) > 0 && !p.take("]", ")") {
		if !p.take(",") {
			texts = append(texts, strings.Trim(p.next(), `"'`))
		}
	}
	return texts
}

// stateTerm reads the word in `is:unread`, `has:attachment` or `is:open`.
func stateTerm(t *Table, word string) (Term, bool) {
	stem, negated := strings.CutPrefix(word, "un")
	for i, name := range [...]string{word, "is" + word, stem, "is" + stem, strings.TrimSuffix(stem, "ed"), strings.TrimSuffix(stem, "ged")} {
		if field, ok := t.Attribute(name); ok {
			return Term{Op: Filled, Not: negated && i >= 2, Paths: []Path{field.Path}}, true
		}
	}
	for _, name := range [...]string{"state", "status"} {
		if field, ok := t.Attribute(name); ok {
			return Equals(field.Path, word), true
		}
	}
	return Term{}, false
}
