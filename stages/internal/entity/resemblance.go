package entity

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// A Resemblance compares two objects that have one id, to tell one thing under two names from two things.
type Resemblance struct {
	keysA, keysB int
	// SharedKeys counts the members that both have.
	SharedKeys int
	// Equal and Differing count those of them that hold words: not ids, times or empty strings.
	Equal, Differing int
}

const (
	// A short view of an entity may add a field or two of its own, but most of it is in the full one.
	sameKindShare = 0.75
	// Under half in common is more than two views of one entity explain.
	disjointShare = 0.5
	// Two views of one entity may differ in a word after an edit, if twice as many and more are equal.
	equalPerDiffering = 2
	minEqualWords     = 2
)

// Resemble compares two objects. Those wider than MaxMembers share nothing.
func Resemble(a, b jsonview.Value) Resemblance {
	r := Resemblance{keysA: a.Len(), keysB: b.Len()}
	if r.keysA > MaxMembers || r.keysB > MaxMembers {
		return r
	}
	for key, x := range a.Members() {
		y := b.Get(key)
		if !y.Exists() {
			continue
		}
		r.SharedKeys++
		if x.Kind() != jsonview.String || x.Raw() == `""` || scalar.IsTime(x.Text()) || names.IsOwnID(key) {
			continue
		}
		if jsonview.Equal(x, y) {
			r.Equal++
		} else {
			r.Differing++
		}
	}
	return r
}

// SameKind reports whether the smaller object is mostly a part of the other.
func (r Resemblance) SameKind() bool {
	return float64(r.SharedKeys) >= sameKindShare*float64(min(r.keysA, r.keysB))
}

// SameKeys reports whether the two have just the same members.
func (r Resemblance) SameKeys() bool { return r.SharedKeys == max(r.keysA, r.keysB) }

// Disjoint reports whether each object has many members that the other lacks.
func (r Resemblance) Disjoint() bool {
	return float64(r.SharedKeys) < disjointShare*float64(min(r.keysA, r.keysB))
}

// OtherKind reports whether the two are plainly different kinds of thing.
func (r Resemblance) OtherKind() bool {
	return r.Disjoint() || !r.SameKind() && r.Equal+r.Differing == 0
}

// SameEntity reports whether the two are views of one thing.
//
//	{"id": 3, "login": "ann", "name": "Ann"} as an assignee, and with more members as a user
func (r Resemblance) SameEntity() bool {
	isCopy := r.Equal > 0 && r.Differing == 0 && r.keysA == r.keysB
	isMostlyEqual := r.Equal >= minEqualWords && r.Equal > equalPerDiffering*r.Differing
	return r.SameKind() && (isCopy || isMostlyEqual)
}
