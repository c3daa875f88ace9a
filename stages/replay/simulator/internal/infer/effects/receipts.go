package effects

import (
	"slices"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
)

// A receiptRule recognises a receipt: the answer to a write that names a row without being a view of it.
type receiptRule struct {
	decide.Rule
	// holds is given a write's source, and the sources that read its table. There is at least one.
	holds func(s *facts.Source, reads []*facts.Source) bool
}

// receiptRules are tried in order. The first that holds decides.
var receiptRules = []receiptRule{receiptOfDelete, receiptUnlikeRow}

// markReceipts sets KeysOnly on those of a table's sources that are receipts.
func markReceipts(app *facts.App, t *facts.Table) {
	isWrite := func(s *facts.Source) bool { return s.Route != nil && !s.Reads() }
	reads := pick.Filter(t.Sources, func(s *facts.Source) bool { return !isWrite(s) && len(s.Names) > 0 })
	if len(reads) == 0 {
		return // The writes' answers are the only views there are.
	}
	for _, s := range t.Sources {
		if !isWrite(s) || s.KeysOnly {
			continue
		}
		at := slices.IndexFunc(receiptRules, func(rule receiptRule) bool { return rule.holds(s, reads) })
		if at < 0 {
			continue
		}
		s.KeysOnly = decide.Structure(app, decide.Decision{
			About: decide.Route(s.Route), Question: "receipt", By: receiptRules[at].Rule,
			Text: "names a row of " + t.Name + " without showing it", Support: s.Route.Successes,
		})
	}
}

var receiptOfDelete = receiptRule{
	Rule: decide.Rule{
		Name:    "receipt-of-delete",
		Doc:     "an answer with a member that only a delete shows is about the delete, not the row",
		Example: `DELETE /books/7 => {"id": 7, "title": "Tides", "deleted": true}`,
	},
	holds: func(s *facts.Source, _ []*facts.Source) bool {
		if s.Route.Intent != protocol.Remove {
			return false
		}
		others := pick.Filter(s.Table.Sources, func(other *facts.Source) bool { return other.Route != s.Route })
		return countShown(s.Names, others) < len(s.Names)
	},
}

var receiptUnlikeRow = receiptRule{
	Rule: decide.Rule{
		Name:    "receipt-unlike-row",
		Doc:     "an answer is a receipt if it shares with the row only one member, or at most half of the members of each",
		Example: `POST /books => {"ok": true, "id": 8}`,
	},
	holds: func(s *facts.Source, reads []*facts.Source) bool {
		shared := countShown(s.Names, reads)
		return shared == 1 || 2*shared <= min(len(s.Names), len(reads[0].Names))
	},
}

// countShown returns how many of some members any of the sources shows.
func countShown(members []string, sources []*facts.Source) (n int) {
	for _, member := range members {
		if pick.Some(sources, func(s *facts.Source) bool { return s.Shown[member] > 0 }) {
			n++
		}
	}
	return n
}
