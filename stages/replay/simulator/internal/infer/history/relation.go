package history

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

func findRelations(app *facts.App) {
	random := map[string]*facts.Table{}
	for _, t := range app.Tables {
		findFields(t)
		addAliases(t)
		if pick.Some(pick.Sample(t.Entities, 4), func(e *facts.Entity) bool { return words.LooksRandom(e.Key) }) {
			for _, e := range t.Entities[:min(len(t.Entities), 4096)] {
				random[e.Key] = t
			}
		}
		if key := t.Sources[0].Key; words.IDs.Has(key) {
			t.IDs = []model.Path{{key}}
		}
	}
	for _, s := range app.Params {
		if s.Table != nil && !pick.Some(s.Table.IDs, func(p model.Path) bool { return p[0] == s.By }) {
			s.Table.IDs = append(s.Table.IDs, model.Path{s.By})
		}
	}
	for _, t := range app.Tables {
		for _, column := range pick.Filter(t.Columns, func(c *model.Column) bool { return c.Name != t.Key && c.Name == words.Label(c.Name) }) {
			if view := column.Embeds; view == nil {
				findReference(app, t, column.Name, random)
			} else if !t.HoldsItself(column) {
				relate(t, app.TableOf[view.Table], model.Path{column.Name, view.Key}, model.Path{view.Table.Key})
			}
		}
	}
	for _, t := range app.Tables {
		for _, r := range t.Parents {
			learnDangling(app, t, r)
		}
	}
}

func findReference(app *facts.App, t *facts.Table, column string, random map[string]*facts.Table) {
	var keys []string
	var support []*facts.Call
	for _, v := range t.Sampled {
		if held := v.Row.Get(column); held.Kind() == jsonview.Object || held.First().Kind() > jsonview.String || held.Kind() == jsonview.Bool {
			return
		}
		for _, key := range v.Row.Texts(model.Path{column}) {
			if key != "" && key != "0" && !slices.Contains(keys, key) && (key != v.Row.Key || !words.LooksRandom(key)) {
				keys, support = append(keys, key), append(support, v.ShownAt)
			}
		}
	}
	candidates := pick.Filter(app.TablesNamed[words.Stem(column)], func(p *facts.Table) bool { return p != t })
	if words.Stem(column) == "parent" {
		candidates = append(candidates, t)
	}
	if len(keys) > 0 && random[keys[0]] != nil && words.LooksRandom(keys[0]) {
		candidates = append(candidates, random[keys[0]])
	}
	plural := model.Singular(model.Fold(column)) != model.Fold(column)
	if plural && t.KindOf(column) != jsonview.Array {
		return
	}
	for _, parent := range pick.Filter(candidates, func(p *facts.Table) bool { return !p.Document && !p.Scoped }) {
		to := pick.First(referableBy(parent), func(member string) bool {
			known := len(pick.Filter(keys, func(key string) bool { return len(parent.Having(member, key)) > 0 }))
			return 4*known >= 3*len(keys) && (len(keys) > 0 || parent == t)
		})
		if to == "" {
			continue
		}
		if decide.Accept(app, decide.Decision{About: decide.Table(t), Hypothesis: "reference", Text: column + " names one of " + parent.Name, Support: support, Settle: "give it another value"}) {
			relate(t, parent, model.Path{column}, model.Path{to})
		}
		return
	}
}

// referableBy returns the members that another row may name the table's rows by.
func referableBy(t *facts.Table) []string {
	members := []string{t.Key}
	for _, id := range t.IDs {
		members = pick.AppendNew(members, id[0])
	}
	return append(members, pick.Filter(t.Sources[0].Names, func(name string) bool {
		return t.Column(name) != nil && t.KindOf(name) == jsonview.String && (words.KeyRank(name) < words.OtherRank || words.Links.Has(name))
	})...)
}

// learnDangling decides what becomes of a child when its parent is deleted. Unless the capture shows that, a reference
// that was ever empty is cleared, and any other takes its row along.
func learnDangling(app *facts.App, t *facts.Table, r *model.Relation) {
	deletes := pick.Filter(app.TableOf[r.Parent].Mutations, func(t *facts.Mutation) bool { return t.Effect == facts.Deleted })
	held := t.Values(r.From[:1])
	r.Dangling, r.Blank = model.DeleteChild, pick.First(held, model.IsBlank)
	if r.Blank.Exists() || len(held) < len(t.Sampled) && !t.Linked[r.From[0]] || pick.Some(held, func(v jsonview.Value) bool { return v.Kind() == jsonview.Array }) {
		r.Dangling = model.ClearReference
	}
	var support []*facts.Call
	for _, gone := range pick.Sample(deletes, 8) {
		children, _ := app.StateBefore(gone.Call).Select(&model.Selection{Table: t.Table, Terms: []model.Term{model.Equals(r.From, gone.Before.Row.Texts(r.To)...)}, Limit: 8})
		for _, row := range children {
			child := t.ByKey[facts.EntityKey{Capture: gone.Call.Capture, Key: row.Key}]
			if child == nil {
				continue
			}
			next := pick.First(child.Observations, func(s *facts.Observation) bool { return s.Call.Time > gone.Call.Time && s.Source.View == t.Main })
			switch last := child.LastMutation(gone.Call.Time); {
			case last != nil && last.Call == gone.Call:
				r.Dangling, support = model.DeleteChild, append(support, gone.Call)
			case next == nil:
			case r.From.Any(next.Object, func(v jsonview.Value) bool { return v.Text() == gone.Before.Row.At(r.To).Text() }):
				r.Dangling, support = model.KeepChild, append(support, next.Call)
			default:
				r.Dangling, r.Blank, support = model.ClearReference, next.Object.Get(r.From[0]), append(support, next.Call)
			}
		}
	}
	text := "deleting what " + r.From.String() + " names " + [...]string{"leaves it as it is", "clears it", "deletes the row"}[r.Dangling]
	if len(deletes) > 0 && !decide.Accept(app, decide.Decision{About: decide.Table(t), Hypothesis: "dangling", Text: text, Support: support, Settle: "delete one of " + r.Parent.Name + " that has " + t.Name + ", then list those"}) {
		r.Dangling = model.KeepChild
	}
}
