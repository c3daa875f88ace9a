package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Filter is an argument whose value tests the rows' members. It is spelled as a filter in JSON, which every list reads.
type Filter struct {
	Argument string
	// Operator is the test that each member of its object stands for, such as "contains". It is "" for equality.
	Operator string
}

// whereParameter is the one that filters are given in.
const whereParameter = "where"

// parameters spells the arguments of a read as a query does.
//
//	{"ids": [1, 2], "page": {"size": 5}, "search": {"title": "sea"}} is ids=1,2&page[size]=5&where={"title":{"contains":"sea"}}
func (b *Binding) parameters(arguments Value) []evidence.QueryPair {
	var pairs []evidence.QueryPair
	for _, filter := range b.Filters {
		v := arguments.Get(filter.Argument)
		if !IsContainer(v) {
			continue
		}
		tests, understood := filter.tests(v)
		if !understood {
			continue // It stays as an argument of its own, which the route does not take.
		}
		arguments = without(arguments, Path{filter.Argument})
		for _, test := range tests {
			pairs = append(pairs, evidence.QueryPair{Name: whereParameter, Value: string(test.AppendCompact(nil, 0))})
		}
	}
	return append(pairs, parametersOf("", arguments)...)
}

// tests returns a filter in JSON for each member of an object, or each clause of an array, and whether all could be read.
func (f *Filter) tests(v Value) (tests []Value, understood bool) {
	for name, operand := range v.Members() {
		if f.Operator != "" {
			operand = objectOf(f.Operator, operand)
		}
		if operand.Kind() != jsonview.Null {
			tests = append(tests, objectOf(name, operand))
		}
	}
	for _, clause := range v.Elements() {
		if !IsClause(clause) {
			return nil, false
		}
		operator := cmp.Or(signWords[clause.Index(1).Text()], clause.Index(1).Text())
		if strings.HasSuffix(operator, "like") && !strings.Contains(clause.Index(2).Text(), "%") {
			operator = strings.TrimSuffix(strings.TrimSuffix(operator, "like"), "i") + "contains"
		}
		tests = append(tests, objectOf(clause.Index(0).Text(), objectOf(operator, clause.Index(2))))
	}
	return tests, true
}

// signWords spells the signs of a clause as the members of a filter in JSON.
var signWords = map[string]string{"=": "eq", "==": "eq", "!=": "ne", "<>": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}

// IsClause reports whether a value is a field, an operator and an operand: ["year", ">", 1990].
func IsClause(v Value) bool {
	const parts = 3
	_, isOperator := Operator(v.Index(1).Text())
	return v.Kind() == jsonview.Array && v.Len() == parts && v.First().Kind() == jsonview.String && isOperator
}

// parametersOf spells the arguments that are no filter. prefix is the name of the object that holds them, or "".
func parametersOf(prefix string, arguments Value) (pairs []evidence.QueryPair) {
	for name, v := range arguments.Members() {
		if prefix != "" {
			name = prefix + "[" + name + "]"
		}
		if v.Kind() == jsonview.Object {
			pairs = append(pairs, parametersOf(name, v)...)
		} else if v.Kind() != jsonview.Null {
			pairs = append(pairs, evidence.QueryPair{Name: name, Value: parameterText(v)})
		}
	}
	return pairs
}

func parameterText(v Value) string {
	if v.IsScalar() {
		return v.Text()
	}
	asJSON := string(v.AppendCompact(nil, 0))
	var items []string
	for _, item := range v.Elements() {
		if !item.IsScalar() || strings.ContainsAny(item.Text(), ",|") {
			return asJSON
		}
		items = append(items, item.Text())
	}
	return cmp.Or(strings.Join(items, ","), asJSON)
}

// untestable returns a member that a request's filters test and that is not known of every row, or "".
func (s *State) untestable(b *Binding, request *Request) string {
	t := b.Handler.Table
	for _, pair := range request.Pairs {
		filter, err := jsonview.Parse(pair.Value)
		if pair.Name != whereParameter || err != nil || t == nil {
			continue
		}
		name := filter.First().Key()
		if slices.Contains(joiningWords, Fold(name)) || t.Reference(name) != nil {
			continue
		}
		field, isField := t.Attribute(name)
		if !isField {
			return name
		}
		isUnknown := func(row *Row) bool {
			_, known := row.Lookup(field.Path[0])
			return !known
		}
		if b.Output.cuts() && slices.ContainsFunc(s.Rows(t), isUnknown) {
			return name
		}
	}
	return ""
}

// joiningWords are the members of a filter that hold other filters.
var joiningWords = []string{"and", "or", "not"}
