package routes

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

// keysCompared is how many keys have their rows compared. It is a cap on work.
const keysCompared = 16

// Thresholds of evidence.
const (
	// fewestMembers is how many members a row needs to show what kind of thing it is.
	fewestMembers = 3
	// oneKindPercent is the share of the larger row's members that rows of one kind have in common.
	oneKindPercent = 70
	// optionalMembers is how many members of the smaller row the other may lack, and still be of its kind.
	optionalMembers = 1
)

// keysHoldOtherThings goes after the lists of key rules, since it turns some keys back into literals.
var keysHoldOtherThings = decide.Rule{
	Name:    "keys-hold-other-things",
	Doc:     "keys whose rows have different members, as a database's collections do, each keep routes of their own",
	Example: `GET /dbs/books/records => [{"id": 1, "title": …}], and GET /dbs/users/records => [{"id": 1, "email": …}]`,
}

// keepsKeysApart decides whether each key keeps routes of its own for what is below it.
func (l *level) keepsKeysApart() bool {
	if l.param.Format != "" || len(l.param.Values) == 0 || words.LooksRandom(l.param.Values[0]) {
		return false // Collections have names that people chose.
	}
	support := l.readsOfOtherThings()
	return support != nil && decide.Structure(l.app, decide.Decision{
		About: l.subject(), Question: keysHoldOtherThings.Name, By: keysHoldOtherThings,
		Text: "has another kind of row below each key", Support: support,
	})
}

// readsOfOtherThings returns two reads, of the same address below different keys, whose rows are of different kinds.
// It returns nil if there are none.
func (l *level) readsOfOtherThings() []*facts.Call {
	type example struct {
		branch *branch
		call   *facts.Call
		row    jsonview.Value
	}
	latest := map[string]example{} // by the segment below the key
	for _, b := range pick.Sample(l.keys(), keysCompared) {
		for _, c := range b.calls {
			if !l.readsWholeRowBelow(c) {
				continue
			}
			segment, row := segmentOrWildcard(c), firstRow(c.Body)
			other, known := latest[segment]
			if other.branch == b || row.Len() < fewestMembers {
				continue
			}
			anyKind := words.Lists.Has(segment) || segment == "documents"
			if known && areOtherThings(row, other.row, anyKind) {
				return []*facts.Call{other.call, c}
			}
			latest[segment] = example{b, c, row}
		}
	}
	return nil
}

// readsWholeRowBelow reports whether a call read a row, with all its members, one segment below the level.
func (l *level) readsWholeRowBelow(c *facts.Call) bool {
	if len(c.Address.Parts) != l.depth+2 || c.Intent != protocol.Read || !c.Succeeded() {
		return false
	}
	cutsRows := func(pair evidence.QueryPair) bool { return words.PhrasesOf(pair.Name).Has("fields") }
	return showsRow(c) && !pick.Some(c.Parameters, cutsRows)
}

// segmentOrWildcard returns the last part of a call's address, or "*" if the answer repeats it, as it would a key.
func segmentOrWildcard(c *facts.Call) string {
	if _, members := layout.FindEcho(c.Body, lastPart(c)); len(members) > 0 {
		return "*"
	}
	return lastPart(c)
}

// areOtherThings reports whether two rows are of different kinds. anyKind says that their address, such as /records,
// does not name a kind, so that less difference is needed.
func areOtherThings(a, b jsonview.Value, anyKind bool) bool {
	shared := layout.SharedNames(a, b)
	smaller, larger := min(a.Len(), b.Len()), max(a.Len(), b.Len())
	if 100*shared < oneKindPercent*larger && smaller-shared > optionalMembers {
		return true
	}
	return anyKind && shared < smaller && isTypical(a) && isTypical(b)
}

// isTypical reports whether the next row in a list has the same members as this one.
func isTypical(row jsonview.Value) bool {
	return row.Next().Kind() == jsonview.Object && layout.SameNames(row, row.Next())
}

// hasRowsBelow reports whether some call wrote or showed a row below a branch.
func (l *level) hasRowsBelow(b *branch) bool {
	return pick.Some(b.calls, func(c *facts.Call) bool {
		return !l.endsHere(c) && c.Succeeded() && (c.Intent != protocol.Read || showsRow(c))
	})
}

// showsRow reports whether a call's answer is any JSON but an empty list.
func showsRow(c *facts.Call) bool {
	if _, list := layout.FindList(c.Body, lastPart(c)); list.Exists() {
		return list.First().Exists()
	}
	return c.Body.Exists()
}
