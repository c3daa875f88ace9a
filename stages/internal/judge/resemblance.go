package judge

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A resemblance compares two of the environment's objects that have one id.
type resemblance struct {
	keysA, keysB, sharedKeys int
	// equal and differing count the shared fields that hold words.
	equal, differing int
}

func resemble(a, b jsonview.Value) resemblance {
	r := resemblance{keysA: a.Len(), keysB: b.Len()}
	if r.keysA > widestEntity || r.keysB > widestEntity {
		return r
	}
	for key, x := range a.Members() {
		y := b.Get(key)
		if !y.Exists() {
			continue
		}
		r.sharedKeys++
		if _, isClock := parseClock(x.Text()); x.Kind() != jsonview.String || x.Raw() == `""` || isClock || ownIDNames[key] {
			continue
		}
		if jsonview.Equal(x, y) {
			r.equal++
		} else {
			r.differing++
		}
	}
	return r
}

// sameKind reports whether the smaller object is mostly a part of the other.
func (r resemblance) sameKind() bool { return 4*r.sharedKeys >= 3*min(r.keysA, r.keysB) }

// disjoint reports whether each object has many fields that the other lacks.
func (r resemblance) disjoint() bool { return 2*r.sharedKeys < min(r.keysA, r.keysB) }

func (r resemblance) sameEntity() bool {
	return r.sameKind() && (r.equal > 0 && r.differing == 0 && r.keysA == r.keysB || r.equal >= 2 && r.equal > 2*r.differing)
}
