package graph

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Role is what an argument usually does, by its name.
type Role uint8

// The roles.
const (
	NoRole Role = iota
	Filters
	Sorts
	Directs
	Limits
	LimitsFromEnd
	Skips
	Numbers
	StartsAfter
	EndsBefore
	// Holds is an object of further arguments, such as "pagination".
	Holds
)

// roleNames holds the usual names for each role, folded.
var roleNames = [...]string{
	Filters:       "where filter filters condition conditions criteria by pkcolumns",
	Sorts:         "orderby order sort sortby sorting sortfield sortkey ordering orderfield",
	Directs:       "direction orderdirection orderbydirection sortdirection sortorder sortdir dir reverse",
	Limits:        "first take limit pagesize perpage size top count max",
	LimitsFromEnd: "last",
	Skips:         "skip offset start",
	Numbers:       "page pagenumber",
	StartsAfter:   "after cursor nexttoken pagetoken",
	EndsBefore:    "before",
	Holds:         "pagination paging paginate options input params args query page slice",
}

// RoleOf returns the usual role of an argument that has some value. The name is one that [Flatten] gave.
func RoleOf(name string, v Value) Role {
	if member, isMember := FilterMember(name); isMember {
		if isOneOf(member, "orderby") {
			return Sorts // filter: {orderBy: TITLE}
		}
		return NoRole
	}
	if v.Kind() == jsonview.Object && isOneOf(name, roleNames[Holds]) {
		return Holds
	}
	if _, isDirection := direction(v.Text()); isDirection && v.IsScalar() && isOneOf(name, roleNames[Sorts]) {
		return Directs // order: DESC
	}
	for role := Filters; role < Holds; role++ {
		if role == Filters && v.IsScalar() {
			continue // filter: "tides" is an argument like any other.
		}
		if isOneOf(name, roleNames[role]) {
			return role
		}
	}
	return NoRole
}

// Flatten returns a field's arguments as one list. It opens each holder, and makes each member of a filter an argument
// of its own. It drops null arguments, but not the null members of a filter.
//
//	{page: {size: 5}, where: {year: 1990}} has size and where.year
func Flatten(arguments Value) (flat Object) {
	for name, v := range arguments.Members() {
		switch role := RoleOf(name, v); {
		case role == Holds:
			flat = append(flat, Flatten(v)...)
		case role == Filters && v.Kind() == jsonview.Object:
			for member, operand := range v.Members() {
				flat = append(flat, model.Cell{Column: name + "." + member, Value: operand})
			}
		case v.Kind() != jsonview.Null:
			flat = append(flat, model.Cell{Column: name, Value: v})
		}
	}
	return flat
}

// FilterMember returns the last part of a name that [Flatten] gave, and whether that was a member of a filter.
func FilterMember(name string) (member string, is bool) {
	at := strings.IndexByte(name, '.')
	return name[at+1:], at >= 0
}

// OrderOf returns a text for the order that some arguments ask for, and whether the page starts at the first row.
func OrderOf(arguments Value) (order string, isFromStart bool) {
	isFromStart = true
	for _, argument := range Flatten(arguments) {
		switch RoleOf(argument.Column, argument.Value) {
		case Sorts, Directs:
			order += string(model.ArrayOf(Each(argument.Value)).AppendCompact(nil, 0))
		case Skips, Numbers, StartsAfter, LimitsFromEnd:
			isFromStart = false
		}
	}
	return order, isFromStart
}
