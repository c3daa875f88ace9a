package model

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// EachElement is the token of a path that stands for every element of an array.
const EachElement = "*"

// A Layout is how an operation's payloads differ from the plain ones that its route gives. The zero value changes nothing.
type Layout struct {
	// Rows leads to each row of a payload.
	Rows Path
	// Groups holds the members of a row that only group its columns, as in {"info": {"id": 7}, "data": {"tags": []}}.
	Groups []Group
	// Omitted holds the arrays of a row that are left out when they are empty. OmitsList says that the list of rows is.
	Omitted   []string
	OmitsList bool
	// Receipt leads to the key in a payload that holds nothing else of interest, as in {"bookids": [8]}, and Like is one
	// such payload. The plain payload is the bare key.
	Receipt Path
	Like    Value
}

// A Group is an object in a row, and the columns that it holds.
type Group struct {
	Name    string
	Columns []string
}

// Plain returns the payload of each of the requests that a successful operation was restated as.
func (l *Layout) Plain(payload Value, requests int) []Value {
	if l.Receipt == nil {
		return slices.Repeat([]Value{l.plainRows(payload)}, requests)
	}
	keys := l.Receipt.In(payload)
	if keys.Kind() == jsonview.Array && keys.Len() == requests {
		return Elements(keys)
	}
	return slices.Repeat([]Value{keys}, requests)
}

func (l *Layout) plainRows(payload Value) Value {
	if l.OmitsList {
		payload = withArrayAt(payload, l.list())
	}
	if l.Groups == nil && l.Omitted == nil {
		return payload
	}
	return l.Rows.mapEach(payload, func(row Value) Value {
		for _, group := range l.Groups {
			row = mergeShallow(without(row, Path{group.Name}), row.Get(group.Name))
		}
		for _, name := range l.Omitted {
			row = withArrayAt(row, Path{name})
		}
		return row
	})
}

// list returns the path of the array of rows.
func (l *Layout) list() Path { return l.Rows[:slices.Index(l.Rows, EachElement)] }

// withArrayAt gives an object an empty array at a path, if it has nothing there.
func withArrayAt(v Value, at Path) Value {
	above := at[:len(at)-1]
	holder := above.In(v)
	if at.In(v).Exists() || holder.Kind() != jsonview.Object {
		return v
	}
	return above.Replace(v, mergeShallow(holder, objectOf(at[len(at)-1], ArrayOf(nil))))
}

// Spoken is the reverse of Plain. It also returns where the entities are, given their place in the first plain payload.
func (l *Layout) Spoken(payloads []Value, entities string) (Value, string) {
	switch {
	case l.Receipt == nil:
		return l.spokenRows(payloads[0]), entities
	case l.Receipt.In(l.Like).Kind() == jsonview.Array:
		return l.Receipt.Replace(l.Like, ArrayOf(payloads)), l.Receipt.Then("0").Pointer()
	}
	return l.Receipt.Replace(l.Like, payloads[0]), l.Receipt.Pointer()
}

func (l *Layout) spokenRows(payload Value) Value {
	if l.Groups != nil || l.Omitted != nil {
		payload = l.Rows.mapEach(payload, l.spokenRow)
	}
	if l.OmitsList {
		payload = withoutEmpty(payload, l.list())
	}
	return payload
}

func (l *Layout) spokenRow(row Value) Value {
	for _, name := range l.Omitted {
		row = withoutEmpty(row, Path{name})
	}
	for _, group := range l.Groups {
		inside := keepMembers(row, func(name string) bool { return slices.Contains(group.Columns, name) })
		outside := keepMembers(row, func(name string) bool { return !slices.Contains(group.Columns, name) })
		row = mergeShallow(outside, objectOf(group.Name, inside))
	}
	return row
}

func withoutEmpty(v Value, at Path) Value {
	if array := at.In(v); array.Kind() != jsonview.Array || array.First().Exists() {
		return v
	}
	return without(v, at)
}

func keepMembers(object Value, keep func(name string) bool) Value {
	return mapChildren(object, func(member Value) Value {
		if !keep(member.Key()) {
			return Value{}
		}
		return member
	})
}

// Each returns the objects that a path with EachElement leads to.
func (p Path) Each(v Value) (objects []Value) {
	if len(p) == 0 && v.Kind() == jsonview.Object {
		return []Value{v}
	}
	if len(p) == 0 {
		return nil
	}
	if p[0] != EachElement {
		return p[1:].Each(v.Get(p[0]))
	}
	for _, element := range v.Elements() {
		objects = append(objects, p[1:].Each(element)...)
	}
	return objects
}

// mapEach returns a value with what change makes of each object that Each finds.
func (p Path) mapEach(v Value, change func(Value) Value) Value {
	if len(p) == 0 && v.Kind() == jsonview.Object {
		return change(v)
	}
	if len(p) == 0 || !IsContainer(v) {
		return v
	}
	return mapChildren(v, func(child Value) Value {
		if p[0] != EachElement && p[0] != child.Key() {
			return child
		}
		return p[1:].mapEach(child, change)
	})
}
