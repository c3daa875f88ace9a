package failures

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var moreThanIsLeft = memberRule{
	Rule: decide.Rule{
		Name:    "more-than-is-left",
		Doc:     "a write fails when it would take more from another row's number than that has",
		Example: `POST /orders {"product_id":6,"quantity":1} => 409, when product 6 has "stock":0`,
	},
	apply: func(m sentMember) (all []candidateCause) {
		for _, aggregate := range m.table.Aggregates {
			if !aggregate.Subtracts || aggregate.Amount.String() != m.at.String() {
				continue
			}
			r := aggregate.Relation
			reference := pick.First(sentNames(m.table), func(name string) bool { return referenceFor(m.table, name) == r })
			if reference == "" {
				continue
			}
			left := model.Lookup{Table: r.Parent, By: r.To, Path: aggregate.Path, Key: sentAt(model.Path{reference})}
			short := model.Beyond(model.Arithmetic{A: left, B: sentAt(m.at), Sign: '-'}, model.Lt, 0)
			all = append(all, candidateCause{Condition: short, kind: tooMuch, member: m.name, quotes: []model.Expr{sentAt(m.at), left}})
		}
		return all
	},
}
