package model

import (
	"regexp"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// where reads the value of a SearchRole or a WhereRole, which may be JSON, an expression or words to look for.
func (q *query) where(p *Param, text string) {
	if p.Role == WhereRole {
		text = toInfix(text)
	}
	if v, err := jsonview.Parse(text); err == nil {
		if p.Role == WhereRole && (v.Kind() == jsonview.Object || holdsClauses(v)) {
			q.add(q.jsonTerms(q.list.Table, "", v)...)
			return
		}
		if v.Kind() == jsonview.Array {
			text = joinClauses(v)
		}
	}
	parser := filterParser{query: q, search: p.Term, tokens: filterToken.FindAllString(text, maxFilterTokens)}
	if !parser.done() {
		q.add(parser.expression(false))
	}
}

// joinClauses turns ["year > 2000", "genre = poetry"] into one expression that asks for all.
func joinClauses(array Value) string {
	var clauses []string
	for _, clause := range array.Elements() {
		clauses = append(clauses, "("+clause.Text()+")")
	}
	return strings.Join(clauses, " ")
}

var (
	dottedTest = regexp.MustCompile(`([(,]\w+)\.(eq|neq|gte?|lte?|i?like|is|in)\.`)
	calledTest = regexp.MustCompile(`\b(contains|startswith|endswith)\(([\w/.]+), *('[^']*')\)`)
)

// toInfix rewrites `(year.gt.2000,…)` and `contains(title,'sea')` with the operator between its operands.
func toInfix(text string) string {
	if !strings.Contains(text, "(") || strings.HasPrefix(text, "{") {
		return text
	}
	text = dottedTest.ReplaceAllString(text, "$1 $2 ")
	return calledTest.ReplaceAllString(text, "$2 $1 $3")
}

var filterToken = regexp.MustCompile(strings.Join([]string{
	`"[^"]*"|'[^']*'`,              // a quoted text
	`&&|\|\||\?[=~]|[<>!=]=|<>|!~`, // a sign of two characters
	`[()\[\]<>=~:,+!]`,             // a sign of one
	`[^\s"'()\[\]<>=~:,+!&|?]+`,    // a word
}, "|"))

// maxFilterTokens bounds the work, and the depth of brackets, that one filter can cause. The rest is not read.
const maxFilterTokens = 256

// A filterParser reads the filters that people and APIs write as text: `year > 2000 && genre = 'poetry'`,
// `year gt 2000`, `tag:urgent -is:read invoice`. What names no field is a word to look for. It never fails.
//
//	expression = clause { [and] clause | or clause }
//	clause     = {not} ( "(" expression ")" | "is:" state | field operator values | word )
type filterParser struct {
	*query
	// search is the test that a word makes.
	search Term
	tokens []string
}

func (p *filterParser) done() bool { return len(p.tokens) == 0 }

// peek returns the token so many places ahead, or "".
func (p *filterParser) peek(ahead int) string {
	if ahead >= len(p.tokens) {
		return ""
	}
	return p.tokens[ahead]
}

// next moves past a token and returns it, or "" at the end.
func (p *filterParser) next() string {
	if p.done() {
		return ""
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token
}

// at reports whether the next token is one of these, in any case.
func (p *filterParser) at(words ...string) bool {
	for _, word := range words {
		if strings.EqualFold(p.peek(0), word) {
			return true
		}
	}
	return false
}

// atMinus reports whether the next token is a word with a minus before it, such as -urgent.
func (p *filterParser) atMinus() bool { return len(p.peek(0)) > 1 && p.peek(0)[0] == '-' }

func (p *filterParser) dropMinus() { p.tokens[0] = p.tokens[0][1:] }

// expression reads clauses up to the end, or in brackets up to the closing one. "and" binds more tightly than "or".
func (p *filterParser) expression(inBrackets bool) Term {
	var alternatives, clauses []Term
	for !p.done() {
		if p.at(")") {
			p.next()
			if inBrackets {
				break
			}
			// A bracket that closes nothing is skipped.
		}
		switch {
		case p.at("&&", "and", "+", ")"):
			p.next()
		case p.at("||", "or", ","):
			p.next()
			alternatives = append(alternatives, Term{Op: AllOf, Terms: clauses})
			clauses = nil
		case !p.done():
			clauses = append(clauses, p.clause())
		}
	}
	if alternatives != nil {
		return Term{Op: AnyOf, Terms: append(alternatives, Term{Op: AllOf, Terms: clauses})}
	}
	if len(clauses) == 1 {
		return clauses[0]
	}
	return Term{Op: AllOf, Terms: clauses}
}

func (p *filterParser) clause() Term {
	negated := false
	for p.at("!", "not", "-") {
		p.next()
		negated = !negated
	}
	if p.atMinus() {
		p.dropMinus()
		negated = !negated
	}
	var term Term
	if p.at("(") {
		p.next()
		term = p.expression(true)
	} else {
		term = p.comparison()
	}
	if negated {
		return term.negated()
	}
	return term
}

// comparison reads a state, a test of a field, or else a word to look for.
func (p *filterParser) comparison() Term {
	name := p.next()
	if p.at(":") && (name == "is" || name == "has") {
		if term, ok := stateTerm(p.list.Table, p.peek(1)); ok {
			p.tokens = p.tokens[min(2, len(p.tokens)):]
			return term
		}
	}
	field, via, isField := p.field(name)
	operator, isOperator := Operator(p.peek(0))
	if !isField || !isOperator || p.peek(1) == "" {
		// A search may hold any signs, but in a filter they compare a field.
		if isOperator && Fold(p.peek(0)) == "" && p.search.Op != Contains {
			p.cannotRead("filter", name)
		}
		word := p.search
		word.Op, word.Values = Contains, []string{strings.Trim(name, `"'*`)}
		return word
	}
	sign := p.next()
	if sign == ":" {
		operator = p.operatorAfterColon(field)
	}
	texts := p.values()
	if operator.Op == Eq && len(texts) == 1 && texts[0] == "" {
		texts = append(texts, "null") // owner = '' also finds the rows that have none.
	}
	term := fieldTerm(operator, field, texts...)
	if via != nil {
		return p.parentMeets(via, []Term{term})
	}
	return term
}

// field finds a name among the table's fields, or else, for such as author.name, among those of a parent.
func (p *filterParser) field(name string) (field Attribute, via *Relation, ok bool) {
	t := p.list.Table
	if field, ok := t.Attribute(name); ok {
		return field, nil, true
	}
	reference, rest, _ := strings.Cut(name, ".")
	via = t.Reference(reference)
	if via == nil {
		return Attribute{}, nil, false
	}
	field, ok = via.Parent.Attribute(rest)
	return field, via, ok
}

// operatorAfterColon reads the operator in `year:>2000` or `tag:-old`. In a search, a bare colon looks inside free text.
func (p *filterParser) operatorAfterColon(field Attribute) Term {
	isSign := Fold(p.peek(0)) == ""
	if operator, ok := operators[p.peek(0)]; ok && isSign {
		p.next()
		return operator
	}
	if p.atMinus() && field.Kind != jsonview.Number {
		p.dropMinus()
		return Term{Op: Eq, Not: true}
	}
	if p.search.Op == Contains && (field.Kind == jsonview.String || field.Kind == jsonview.Object) {
		return Term{Op: Contains}
	}
	return Term{Op: Eq}
}

// values reads one value, or several in brackets.
func (p *filterParser) values() []string {
	const quotes = `"'`
	if !p.at("[", "(") {
		return []string{strings.Trim(p.next(), quotes)}
	}
	p.next()
	var texts []string
	for !p.done() {
		token := p.next()
		if token == "]" || token == ")" {
			break
		}
		if token != "," {
			texts = append(texts, strings.Trim(token, quotes))
		}
	}
	return texts
}

// stateTerm reads the word in `is:unread`, `has:attachment` or `is:open`.
func stateTerm(t *Table, word string) (Term, bool) {
	// is:starred is the flag "starred" or "is_starred".
	if flag, ok := firstAttribute(t, word, "is"+word); ok {
		return Term{Op: Filled, Paths: []Path{flag.Path}}, true
	}
	// is:unread is the opposite of the flag "read", and is:tagged and is:untagged are about "tag".
	stem, negated := strings.CutPrefix(word, "un")
	if flag, ok := firstAttribute(t, stem, "is"+stem, strings.TrimSuffix(stem, "ed"), strings.TrimSuffix(stem, "ged")); ok {
		return Term{Op: Filled, Not: negated, Paths: []Path{flag.Path}}, true
	}
	// is:open is a value of the state.
	if state, ok := firstAttribute(t, "state", "status"); ok {
		return Equals(state.Path, word), true
	}
	return Term{}, false
}

func firstAttribute(t *Table, names ...string) (Attribute, bool) {
	for _, name := range names {
		if attribute, ok := t.Attribute(name); ok {
			return attribute, true
		}
	}
	return Attribute{}, false
}
