package layout

import "github.com/fidelity/fidelity/evidence/jsonview"

// IsContainer reports whether a kind is an array or an object.
func IsContainer(kind jsonview.Kind) bool { return kind == jsonview.Array || kind == jsonview.Object }

// HasValue reports whether a kind is that of a value which is there and is not null.
func HasValue(kind jsonview.Kind) bool { return kind != jsonview.Absent && kind != jsonview.Null }
