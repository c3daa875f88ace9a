package history

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var danglingRule = decide.Rule{
	Name:    "dangling",
	Doc:     "a deleted row's children fare as the capture shows; or else an optional reference is cleared, and any other row goes",
	Example: `DELETE /authors/3, and then GET /books/7 has "author_id":null`,
}

// Caps on the deletes that are looked at, and on the children of each.
const (
	deletesTried  = 8
	childrenTried = 8
)

var danglingTexts = map[model.OnDelete]string{
	model.KeepChild: "leaves it as it is", model.ClearReference: "clears it", model.DeleteChild: "deletes the row",
}

// learnDangling decides what becomes of a child when its parent is deleted.
func learnDangling(app *facts.App, t *facts.Table, r *model.Relation) {
	assumeDangling(t, r)
	deletes := pick.Filter(app.TableOf[r.Parent].Mutations, func(w *facts.Mutation) bool { return w.Effect == facts.Deleted })
	if len(deletes) == 0 {
		return // Nothing was seen to delete a parent, so there is no rule to grade.
	}
	var support []*facts.Call
	for _, gone := range pick.Sample(deletes, deletesTried) {
		ofParent := model.Equals(r.From, gone.Before.Row.Texts(r.To)...)
		children, _ := app.StateBefore(gone.Call).Select(&model.Selection{Table: t.Table, Terms: []model.Term{ofParent}, Limit: childrenTried})
		for _, row := range children {
			child := t.ByKey[facts.EntityKey{Capture: gone.Call.Capture, Key: row.Key}]
			if child == nil {
				continue
			}
			if shownBy := observeDangling(r, child, gone); shownBy != nil {
				support = append(support, shownBy)
			}
		}
	}
	if !decide.Accept(app, decide.Decision{
		About: decide.Table(t), Question: "dangling/" + r.From.String(), By: danglingRule, Hypothesis: "dangling",
		Text: "deleting what " + r.From.String() + " names " + danglingTexts[r.OnDelete], Support: support,
		Settle: "delete one of " + r.Parent.Name + " that has " + t.Name + ", then list those",
	}) {
		r.OnDelete = model.KeepChild
	}
}

// assumeDangling clears a reference that a row can do without, and otherwise deletes the row.
func assumeDangling(t *facts.Table, r *model.Relation) {
	held := t.Values(r.From[:1])
	r.Blank = pick.First(held, model.IsBlank)
	someLackIt := len(held) < len(t.Sampled) && !t.Linked[r.From[0]]
	isOneOfMany := pick.Some(held, func(v jsonview.Value) bool { return v.Kind() == jsonview.Array })
	r.OnDelete = model.DeleteChild
	if r.Blank.Exists() || someLackIt || isOneOfMany {
		r.OnDelete = model.ClearReference
	}
}

// observeDangling makes a relation do what became of one child, and returns the call that showed that, or nil.
func observeDangling(r *model.Relation, child *facts.Entity, gone *facts.Mutation) *facts.Call {
	if last := child.LastMutation(gone.Call.Time); last != nil && last.Call == gone.Call {
		r.OnDelete = model.DeleteChild
		return gone.Call
	}
	next := pick.First(child.Observations, func(seen *facts.Observation) bool {
		return seen.Call.Time > gone.Call.Time && seen.Source.View == child.Table.Main
	})
	if next == nil {
		return nil
	}
	key := gone.Before.Row.At(r.To).Text()
	if r.From.Any(next.Object, func(v jsonview.Value) bool { return v.Text() == key }) {
		r.OnDelete = model.KeepChild
	} else {
		r.OnDelete = model.ClearReference
		r.Blank = next.Object.Get(r.From[0])
	}
	return next.Call
}
