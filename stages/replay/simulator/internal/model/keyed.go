package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// This file has the arrays that stand for maps, in which one member tells the elements apart:
//
//	"tags": [{"key": "team", "value": "growth"}, {"key": "owner", "value": "ada"}]

// Put is a keyed array with some elements added, each in the place of any that has its key.
//
//	old.tags with the elements of sent, by key
type Put struct {
	Into, Elements Expr
	// Members holds those that an element keeps, the key first.
	Members []string
	// Sorted says that the array is kept in order of key.
	Sorted bool
}

// Eval returns the array. What has no key is not added.
func (x Put) Eval(e *Env) Value {
	key := x.Members[0]
	elements, sent := Elements(x.Into.Eval(e)), x.Elements.Eval(e)
	for _, element := range append(Elements(sent), sent) {
		if !element.Get(key).IsScalar() {
			continue
		}
		element = keepMembers(element, func(name string) bool { return slices.Contains(x.Members, name) })
		if at := indexOfElement(elements, key, element.Get(key).Text()); at >= 0 {
			elements[at] = element
		} else {
			elements = append(elements, element)
		}
	}
	if x.Sorted {
		slices.SortStableFunc(elements, func(a, b Value) int { return strings.Compare(a.Get(key).Text(), b.Get(key).Text()) })
	}
	return ArrayOf(elements)
}

func (x Put) String() string {
	return fmt.Sprintf("%s with %s, by %s", x.Into, x.Elements, x.Members[0])
}
func (x Put) inner() []Expr { return []Expr{x.Into, x.Elements} }

// Drop is a keyed array less the element of one key.
//
//	old.tags less the one whose key is sent.key
type Drop struct {
	From, Key Expr
	By        string
}

// Eval returns the array.
func (x Drop) Eval(e *Env) Value {
	key := x.Key.Eval(e).Text()
	return ArrayOf(slices.DeleteFunc(Elements(x.From.Eval(e)), func(element Value) bool { return element.Get(x.By).Text() == key }))
}

func (x Drop) String() string {
	return fmt.Sprintf("%s less the one whose %s is %s", x.From, x.By, x.Key)
}
func (x Drop) inner() []Expr { return []Expr{x.From, x.Key} }

func indexOfElement(elements []Value, member, text string) int {
	return slices.IndexFunc(elements, func(element Value) bool { return element.Get(member).Text() == text })
}

// selector returns the token of a path that picks an array's element by a member: [key=team].
func selector(member, text string) string { return "[" + member + "=" + text + "]" }

// selected returns the element of an array that a token picks, and whether the token is a selector at all.
func selected(array Value, token string) (element Value, isSelector bool) {
	if !strings.HasPrefix(token, "[") {
		return Value{}, false
	}
	member, text, _ := strings.Cut(strings.TrimSuffix(token[1:], "]"), "=")
	for _, element := range array.Elements() {
		if element.Get(member).Text() == text {
			return element, true
		}
	}
	return Value{}, true
}

// ownFieldPrefixes may stand before a row's own field, to tell it from those in its keyed arrays.
var ownFieldPrefixes = []string{"attribute", "attributes", "attr"}

// keyedAttribute finds what a query means by a name such as "tags.team": the value of the element with that key.
func (t *Table) keyedAttribute(name string) (Attribute, bool) {
	prefix, key, dotted := strings.Cut(name, ".")
	if !dotted || key == "" {
		return Attribute{}, false
	}
	if slices.Contains(ownFieldPrefixes, prefix) {
		return t.Attribute(key)
	}
	value, hasValues := t.Fields[Fold(prefix+".value")]
	if !hasValues || len(value.Path) != 2 {
		return Attribute{}, false
	}
	members := t.Column(value.Path[0]).ElementMembers
	if members == nil {
		return Attribute{}, false
	}
	kind := jsonview.String
	if value.Kind == jsonview.Number {
		kind = value.Kind
	}
	return Attribute{Path: Path{value.Path[0], selector(members[0], strings.Trim(key, "`")), value.Path[1]}, Kind: kind}, true
}
