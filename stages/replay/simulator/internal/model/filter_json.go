package model

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

// This file reads the filters that are written as JSON: {"year": {"$gt": 2000}, "_or": [...]}.

// readNested reads the names that together spell one filter.
//
//	filters[year][$gt]=2000 is {"year": {"$gt": "2000"}}
func (q *query) readNested(pairs []evidence.QueryPair) {
	var nested []evidence.QueryPair
	for _, pair := range pairs {
		if p := q.list.Params[pair.Name]; p != nil && p.Nested {
			nested = append(nested, pair)
		}
	}
	if nested == nil {
		return
	}
	for _, filter := range protocol.Nest(nested).Members() {
		q.add(q.jsonTerms(q.list.Table, "", filter)...)
	}
}

// jsonTerms reads a filter, or a part of one. prefix has the names that lead to the part, such as "author.".
func (q *query) jsonTerms(t *Table, prefix string, filter Value) []Term {
	if c, ok := clauseOf(t, filter); ok {
		filter = c.filter()
	}
	var terms []Term
	for _, element := range filter.Elements() {
		terms = append(terms, q.jsonTerms(t, prefix, element)...)
	}
	for name, v := range filter.Members() {
		terms = append(terms, q.memberTerms(t, prefix, name, v)...)
	}
	return terms
}

// filterOptions stand beside a test of text to say that it ignores case, as ours do.
var filterOptions = []string{"options", "mode"}

// memberTerms reads one member of a filter.
func (q *query) memberTerms(t *Table, prefix, name string, v Value) []Term {
	word, isObject := Fold(name), v.Kind() == jsonview.Object
	switch {
	case word == "and" && !v.IsScalar():
		return []Term{q.joinedTerm(AllOf, t, prefix, v)}
	case word == "or" && !v.IsScalar():
		return []Term{q.joinedTerm(AnyOf, t, prefix, v)}
	case word == "not" && isObject:
		return []Term{{Op: AllOf, Not: true, Terms: q.jsonTerms(t, prefix, v)}}
	}
	if terms, ok := operatorTerms(t, prefix, name, v); ok {
		return terms
	}
	field, isField := t.Attribute(prefix + name)
	if isObject && (isField || t.Reference(prefix+name) != nil) {
		return q.jsonTerms(t, prefix+name+".", v) // {"year": {...}}
	}
	if isField {
		return []Term{fieldTerm(Term{Op: Eq}, field, scalarTexts(v)...)} // {"year": 2000}
	}
	if prefix == "" {
		return q.clauseTerms(t, word, v)
	}
	r := t.Reference(prefix)
	if r == nil {
		if !slices.Contains(filterOptions, word) {
			q.cannotRead("filter", prefix+name)
		}
		return nil
	}
	// {"author": {"name": "Ann"}}, where a book has only its author's key.
	return []Term{q.parentMeets(r, q.jsonTerms(r.Parent, "", objectOf(name, v)))}
}

// joinedTerm reads the filters in {"$or": [...]}.
func (q *query) joinedTerm(op Op, t *Table, prefix string, filters Value) Term {
	joined := Term{Op: op}
	for filter := filters.First(); filter.Exists(); filter = filter.Next() {
		joined.Terms = append(joined.Terms, Term{Op: AllOf, Terms: q.jsonTerms(t, prefix, filter)})
	}
	return joined
}

// operatorTerms reads a member such as "$gt": 2000 inside the field that prefix names. It reports whether it is one.
func operatorTerms(t *Table, prefix, name string, v Value) (terms []Term, ok bool) {
	field, inField := t.Attribute(prefix)
	if !inField {
		return nil, false
	}
	switch Fold(name) {
	case "between": // [1990, 2000] or "1990,2000"
		ends := Names(strings.Join(scalarTexts(v), ","))
		if len(ends) != 2 {
			return nil, true
		}
		return []Term{fieldTerm(Term{Op: Ge}, field, ends[0]), fieldTerm(Term{Op: Le}, field, ends[1])}, true
	case "all":
		for _, text := range scalarTexts(v) {
			terms = append(terms, fieldTerm(Term{Op: Eq}, field, text))
		}
		return terms, true
	}
	operator, isOperator := Operator(name)
	if !isOperator {
		return nil, false
	}
	if _, isField := t.Attribute(prefix + name); isField && Fold(name) != "" {
		return nil, false // "start" in {"period": {"start": ...}} is the field period.start.
	}
	return []Term{fieldTerm(operator, field, scalarTexts(v)...)}, true
}

// clauseTerms reads a member at the top of a filter that is no field: the filter proper, an order or a window.
//
//	{"where": {...}, "order": "year DESC", "limit": 5}
func (q *query) clauseTerms(t *Table, word string, v Value) []Term {
	switch word {
	case "where", "filter", "filters", "selector":
		return q.jsonTerms(t, "", v)
	case "order", "sort":
		q.sort(v.Text(), false)
	case "limit":
		q.placePage(LimitRole, v.Text())
	case "skip", "offset":
		q.placePage(OffsetRole, v.Text())
	case "fields":
		q.shape.keep(v.Text(), nil)
	case "include":
		q.shape.expand(v.Text(), "")
	default:
		if !t.Open {
			q.cannotRead("filter", v.Key())
		}
		if v.Kind() != jsonview.Null {
			return []Term{{Op: AnyOf}} // No row has the field, so none matches.
		}
	}
	return nil
}
