package lists

import (
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var assumeSorts = nameAssumption{
	Rule: decide.Rule{
		Name:    "assume-sorts",
		Doc:     "a sort that has its field in its name works for every field",
		Example: `GET /books?order[year]=desc, so GET /users?order[name]=asc`,
	},
	offer: func(o *offers) {
		for _, name := range o.dialect.names {
			_, inQuery := model.SplitPacked(name)
			head, _, hasField := strings.Cut(inQuery, "[")
			if !o.route.Lists || !hasField || name != model.SortBy(inQuery) {
				continue
			}
			for _, at := range pick.Filter(o.route.Table.Paths, isColumn) {
				o.add(model.SortBy(head+"["+at[0]+"]"), model.Param{Role: model.SortRole})
			}
			return
		}
	},
}
