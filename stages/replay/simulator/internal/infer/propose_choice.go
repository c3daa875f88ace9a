package infer

import (
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// proposeChoice suggests a value that goes with each of the few values of a column whose name is part of this one's,
// as status_label goes with status. Some value must have been seen twice, or any two columns would fit.
func proposeChoice(h *hole, try func(model.Expr) bool) {
	const fewValues = 12
	if h.table == nil || h.branched || len(h.at) != 1 || !every(h.wants, value.IsScalar) || some(h.wants, isClock) {
		return
	}
	for _, a := range filter(h.usable(), func(a *atom) bool { return a.column != "" && len(a.name) > 2 }) {
		if field, ok := a.Expr.(model.Field); !ok || len(field.Path) > 1 || !strings.Contains(h.word().folded, stem(a.name)) || a.column == h.table.Key {
			continue
		}
		choice := model.Choice{By: a.Expr, Cases: map[string]value{}, Else: usual(h.wants)}
		var rows []string
		for i, at := range h.cases {
			choice.Cases[h.value(a, at).Text()], rows = h.wants[i], appendNew(rows, h.examples[at].env.Row.Key)
		}
		if n := len(choice.Cases); n > 1 && n <= fewValues && n < len(rows) && try(choice) {
			return
		}
	}
}
