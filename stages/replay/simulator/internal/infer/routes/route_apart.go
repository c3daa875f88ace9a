package routes

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

// holdOtherThings reports whether the rows below different keys have different fields, as the collections of a
// database do. Each key then keeps routes of its own for what is below it.
func holdOtherThings(branches []*branch, depth int) bool {
	shapes := map[string]jsonview.Value{}
	for _, b := range pick.Sample(pick.Filter(branches, func(b *branch) bool { return b.isKey }), 16) {
		mine := map[string]bool{}
		for _, c := range b.calls {
			if len(c.Address.Parts) != depth+2 || !c.Succeeded() || c.Intent != protocol.Read || !showsRow(c) {
				continue
			}
			tail, object := c.Address.Parts[depth+1], firstObject(c.Body)
			if _, fields := layout.FindEcho(c.Body, tail); len(fields) > 0 {
				tail = "*"
			}
			if mine[tail] || object.Len() < 3 || strings.Contains(c.Request.Query, "fields") {
				continue
			}
			if other := shapes[tail]; other.Exists() && otherThings(object, other, words.Lists.Has(tail) || tail == "documents") {
				return true
			}
			mine[tail], shapes[tail] = true, object
		}
	}
	return false
}

// otherThings reports whether two rows are of different kinds: each has members that the other lacks, and either those
// are many, or the path allows any kind of row and the next in its list has them too.
func otherThings(a, b jsonview.Value, anyKind bool) bool {
	shared := layout.SharedNames(a, b)
	typical := func(row jsonview.Value) bool {
		return row.Next().Kind() == jsonview.Object && layout.SameNames(row, row.Next())
	}
	return 10*shared < 7*max(a.Len(), b.Len()) && shared < min(a.Len(), b.Len())-1 || anyKind && shared < min(a.Len(), b.Len()) && typical(a) && typical(b)
}
