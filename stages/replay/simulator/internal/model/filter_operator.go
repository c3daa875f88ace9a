package model

import "strings"

// operatorSpellings lists the signs and the folded words that APIs use for each test.
var operatorSpellings = []struct {
	term  Term
	words string
}{
	{Term{Op: Eq}, "= == : ?= eq is in inq exact equals equal any has cs relom relmm"},
	{Term{Op: Eq, Not: true}, "!= <> ! ne exclude not"},
	{Term{Op: Gt}, "> gt after greaterthan"},
	{Term{Op: Ge}, ">= gte ge min from since start"},
	{Term{Op: Lt}, "< lt before lessthan"},
	{Term{Op: Le}, "<= lte le max to until end"},
	{Term{Op: Contains}, "contains icontains containsi cont ct co"},
	{Term{Op: Like}, "~ ?~ like ilike regex regexp match"},
	{Term{Op: Like, Not: true}, "!~"},
	{Term{Op: StartsWith}, "startswith istartswith startswithi prefix sw"},
	{Term{Op: EndsWith}, "endswith iendswith ew"},
	{Term{Op: Alike}, "iexact eqi"},
	{Term{Op: Present}, "exists isnotnull"},
	{Term{Op: Present, Not: true}, "null isnull"},
	{Term{Op: Filled, Not: true}, "empty"},
}

var operators = operatorsBySpelling()

func operatorsBySpelling() map[string]Term {
	terms := map[string]Term{}
	for _, spelling := range operatorSpellings {
		for word := range strings.FieldsSeq(spelling.words) {
			terms[word] = spelling.term
		}
	}
	return terms
}

// Operator returns the test that a word such as "$gte", "_neq" or ">=" stands for, without its path and values.
// A word that starts with "not" or "n" is the opposite of the rest.
func Operator(word string) (Term, bool) {
	if term, ok := operators[word]; ok {
		return term, true
	}
	word = Fold(word)
	if term, ok := operators[word]; ok {
		return term, true
	}
	for _, negation := range [...]string{"not", "n"} {
		rest, negated := strings.CutPrefix(word, negation)
		if term, ok := operators[rest]; ok && negated {
			return term.negated(), true
		}
	}
	return Term{}, false
}
