package writes

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var replaceRule = decide.Rule{
	Name:    "replace",
	Doc:     "an update that stores a whole row clears what it does not send, unless one was seen to keep something",
	Example: `PUT /notes/1 {"title":"Hail"} turns "body":"Wet" into null`,
}

// writesTriedForPath caps the writes that are looked at for one that sends what the path has too.
const writesTriedForPath = 32

// mayReplace reports whether a route may store whole rows.
func mayReplace(t *facts.Table, r *facts.Route, updates []*facts.Mutation) bool {
	switch r.Intent {
	case protocol.Replace:
		return !r.Write.Action && r.Write.Target != model.NamedRows
	case protocol.Submit:
		return r.Write.Target == model.BodyRows && t.Open && len(updates) > 0 // as a document store's bulk write does
	}
	return false
}

// learnReplace makes a plan clear what is not sent, if the updates do.
func learnReplace(app *facts.App, t *facts.Table, r *facts.Route, plan *model.Plan, updates []*facts.Mutation) {
	writable := pick.Filter(t.Columns, func(c *model.Column) bool { return isWritable(t, c) })
	var support []*facts.Call
	for _, w := range updates {
		if !w.Call.Sent.JSON.Exists() {
			continue // It sent no row, but perhaps a file.
		}
		for _, column := range writable {
			before := w.Before.Row.Get(column.Name)
			if model.IsBlank(before) || layout.IsTime(before) {
				continue // It could not show a clearing.
			}
			if setsColumn(t, w.Sent, column.Name) || !w.After.Sure(column.Name) {
				continue
			}
			if t.Same(column.Name, before, w.After.Row.Get(column.Name)) {
				return // It was left out, and kept.
			}
			support = append(support, w.Call)
		}
	}
	if len(support) == 0 && !t.Open {
		return
	}
	if !decide.Accept(app, decide.Decision{
		About: decide.Route(r), Question: "replace", By: replaceRule, Hypothesis: "write",
		Text: "what is not sent is cleared", Support: support, Settle: "send only some fields, then read the entity",
	}) {
		return
	}
	plan.Replace = true
	for _, column := range writable {
		if t.Open {
			plan.Cleared = append(plan.Cleared, model.Set{Column: column.Name, Value: model.Const{}}) // The member goes.
		} else if !t.Linked[column.Name] {
			plan.Cleared = append(plan.Cleared, model.Set{Column: column.Name, Value: blankIn(t, column.Name)})
		}
	}
}

// isWritable reports whether a column holds content that some member sets.
func isWritable(t *facts.Table, column *model.Column) bool {
	name := column.Name
	if name == t.Key || column.Formula != nil || column.Live || comesFromPath(t, name) {
		return false
	}
	if pick.Some(t.Values(model.Path{name}), func(v jsonview.Value) bool { return solve.RevisionPattern.MatchString(v.Text()) }) {
		return false // It is sent back as a lock.
	}
	if isSetBy(t, name, name) {
		return true
	}
	for member := range t.Inputs {
		if isSetBy(t, name, member) {
			return true
		}
	}
	return false
}

// comesFromPath reports whether a column places or names a row, and no write sent it.
func comesFromPath(t *facts.Table, column string) bool {
	if !t.Linked[column] && !pick.Some(t.IDs, func(id model.Path) bool { return id[0] == column }) {
		return false
	}
	return !pick.Some(pick.Sample(t.Mutations, writesTriedForPath), func(w *facts.Mutation) bool { return w.Sent.Get(column).Exists() })
}
