package failures

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var staleVersion = callRule{
	Rule: decide.Rule{
		Name:    "stale-version",
		Doc:     "a write fails unless it sends back the row's version, in the body or the query",
		Example: `PUT /docs/a {"_rev": "1-x"} => 409, when the row has "_rev": "2-y"`,
	},
	apply: func(f failure) (all []candidateCause) {
		if f.route.Write == nil {
			return nil
		}
		t := f.route.Write.Table
		for _, column := range t.Columns {
			if isVersion(t, column.Name) {
				all = append(all, versionCauses(column.Name)...)
			}
		}
		return all
	},
}

// isVersion reports whether some write sent a column's value back as it was, and the column changed all the same.
func isVersion(t *facts.Table, column string) bool {
	if column == t.Key || !t.Main.Shows(column) {
		return false
	}
	return pick.Some(pick.Sample(t.Mutations, maxWrites), func(w *facts.Mutation) bool {
		sent := w.Sent.Get(column)
		if w.Before == nil || !sent.Exists() {
			return false
		}
		before := w.Before.Row.Get(column)
		return jsonview.Equal(sent, before) && !jsonview.Equal(before, w.After.Row.Get(column))
	})
}

// versionCauses returns two causes: one for applications that need the version, and one for those that check it if given.
func versionCauses(column string) []candidateCause {
	held := oldAt(model.Path{column})
	sent := model.Or{sentAt(model.Path{column}), model.Query(column), model.Query(versionParameter(column))}
	differs := model.Differ{A: sent, B: held}
	quotes := []model.Expr{sent, held}
	return []candidateCause{
		{Condition: model.Both{model.RowExists, differs}, kind: stale, member: column, quotes: quotes},
		{Condition: model.Both{model.RowExists, differs, model.Given(sent)}, kind: stale, member: column, quotes: quotes},
	}
}

// versionParameter returns the query name that a version may come back under, as "rev" for "_rev".
func versionParameter(column string) string { return strings.Trim(column, "_") }
