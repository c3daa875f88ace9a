package model

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// This file reads the filters whose field the parameter's name gives: ?genre=poetry,drama and ?year=gte.2000.

// filter takes in the values of a FilterRole.
func (q *query) filter(p *Param, values []string) {
	if len(values) == 0 {
		return
	}
	term := p.Term
	isOneEquality := term.Op == Eq && !term.Not && len(values) == 1
	if isOneEquality && startsWithSign(values[0]) {
		// Few values start with a sign, so ?year=>=2000 compares, even if no recorded call did.
		q.addFor(p, parseOperand(Attribute{term.Paths[0], p.Kind}, values[0]))
		return
	}
	if term.Op.testsPresence() {
		// ?has_cover=true and ?has_cover=false are opposites.
		truth, _ := parseBool(values[0])
		if !truth {
			term = term.negated()
		}
		q.addFor(p, term)
		return
	}
	for _, value := range values {
		term.Values = append(term.Values, operandTexts(value, term.Op, p.Kind)...)
	}
	if !p.Every {
		q.addFor(p, term)
		return
	}
	for _, value := range term.Values {
		q.addFor(p, Term{Op: term.Op, Not: term.Not, Paths: term.Paths, Values: []string{value}})
	}
}

// startsWithSign reports whether a value is an operator that has no letters, and then an operand.
func startsWithSign(value string) bool {
	sign, operand := cutOperator(value)
	_, isOperator := operators[sign]
	return isOperator && operand != "" && Fold(sign) == ""
}

// addFor adds a parameter's test, which may be of the row that a reference names.
func (q *query) addFor(p *Param, term Term) {
	if p.Via != nil {
		term = q.parentMeets(p.Via, []Term{term})
	}
	q.add(term)
}

// operandTexts returns what a value may stand for: itself less any quotes, and for equality the items of a list.
func operandTexts(value string, op Op, kind jsonview.Kind) []string {
	if len(value) >= 2 && value[0] == '"' && value[len(value)-1] == '"' {
		return []string{value[1 : len(value)-1]}
	}
	texts := []string{value}
	if op == Eq {
		texts = listItems(value, kind)
	}
	for i, text := range texts {
		isFraction := kind == jsonview.Number && strings.Contains(text, ".")
		if kind == jsonview.Bool || isFraction {
			texts[i] = textAs(text, kind)
		}
	}
	return texts
}

// listItems splits a value such as a,b or a|b or ["a","b"].
func listItems(value string, kind jsonview.Kind) []string {
	switch {
	case strings.HasPrefix(value, "["):
		return Names(value)
	case kind == jsonview.String && strings.Contains(value, ", "):
		return []string{value} // "Le Guin, Ursula" is one name.
	case strings.ContainsAny(value, ",|"):
		return splitAtAny(value, ",|")
	}
	return []string{value}
}

// textAs returns a text as equality compares a value of a kind: "Yes" as a boolean is "true".
func textAs(text string, kind jsonview.Kind) string { return equalityText(Cast(Str(text), kind)) }

// parseOperand reads a value that starts with its operator, such as "gte.5", "not.in.(1,2)", "gt:5" or ">=5".
// With no operator, it tests for equality.
func parseOperand(field Attribute, value string) Term {
	negated := false
	for strings.HasPrefix(value, "not.") {
		value, negated = value[len("not."):], !negated
	}
	word, rest := cutOperator(value)
	operator, ok := Operator(word)
	if !ok {
		rest = value
	}
	if negated {
		operator = operator.negated()
	}
	texts := operandTexts(strings.Trim(rest, "(){}"), operator.Op, field.Kind)
	return fieldTerm(operator, field, texts...)
}

// cutOperator returns the signs that a value starts with, or else the word before its first dot or colon.
func cutOperator(value string) (word, rest string) {
	rest = strings.TrimLeft(value, "<>=!~")
	if len(rest) < len(value) {
		return value[:len(value)-len(rest)], rest
	}
	if at := strings.IndexAny(value, ".:"); at > 0 {
		return value[:at], value[at+1:]
	}
	return "", value
}

// fieldTerm completes an operator with a field and the texts that were given.
func fieldTerm(operator Term, field Attribute, texts ...string) Term {
	term := operator
	term.Paths = []Path{field.Path}
	if term.Op.testsPresence() {
		if truth, ok := parseBool(strings.Join(texts, "")); ok && !truth {
			return term.negated() // {"$exists": false}
		}
		return term
	}
	for _, text := range texts {
		if field.Kind == jsonview.Bool || field.Kind == jsonview.Number {
			text = textAs(text, field.Kind)
		}
		term.Values = append(term.Values, text)
	}
	return term
}
