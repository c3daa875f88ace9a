package infer

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// holdOtherThings reports whether the rows below different keys have different fields, as the collections of a
// database do. Each key then keeps routes of its own for what is below it.
func holdOtherThings(branches []*branch, depth int) bool {
	shapes := map[string]value{}
	for _, b := range sample(filter(branches, func(b *branch) bool { return b.isKey }), 16) {
		mine := map[string]bool{}
		for _, c := range b.calls {
			if len(c.segments) != depth+2 || !c.succeeded() || c.Request.Method != "GET" || !c.showsRow() {
				continue
			}
			tail, object := c.segments[depth+1], firstObject(c.body)
			if _, fields := findEcho(c.body, tail); len(fields) > 0 {
				tail = "*"
			}
			if mine[tail] || object.Len() < 3 || strings.Contains(c.Request.Query, "fields") {
				continue
			}
			if other := shapes[tail]; other.Exists() && otherThings(object, other, listWords.has(tail) || tail == "documents") {
				return true
			}
			mine[tail], shapes[tail] = true, object
		}
	}
	return false
}

// otherThings reports whether two rows are of different kinds: each has members that the other lacks, and either those
// are many, or the path allows any kind of row and the next in its list has them too.
func otherThings(a, b value, anyKind bool) bool {
	shared := sharedNames(a, b)
	typical := func(row value) bool { return row.Next().Kind() == jsonview.Object && sameNames(row, row.Next()) }
	return 10*shared < 7*max(a.Len(), b.Len()) && shared < min(a.Len(), b.Len())-1 || anyKind && shared < min(a.Len(), b.Len()) && typical(a) && typical(b)
}

func sharedNames(a, b value) (n int) {
	for name := range a.Members() {
		if b.Get(name).Exists() {
			n++
		}
	}
	return n
}
