package effects

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var writesElement = targetRule{
	Rule: decide.Rule{
		Name:    "writes-element",
		Doc:     "a write to a value below one row's array adds it to that array alone, or takes it out",
		Example: `GET /books/7 => {"id": 7, "tags": ["red"]}, and DELETE /books/7/tags/red`,
	},
	find: func(_ *facts.App, r *facts.Route) *facts.WriteTarget {
		param, parentStep := r.LastParam(), len(r.Params)-2
		if param == nil || parentStep < 0 || r.Params[parentStep].Table == nil || sendsMembers(r.Successes[0]) {
			return nil
		}
		parent := r.Params[parentStep].Table
		column := arrayNamed(parent, param.After)
		holdsTexts := pick.Some(pick.Sample(parent.Entities, rowsSearchedForTexts), func(e *facts.Entity) bool {
			return pick.Some(e.Observations, func(seen *facts.Observation) bool { return seen.Object.Get(column).First().Kind() == jsonview.String })
		})
		if column == "" || !holdsTexts {
			return nil
		}
		m := &model.Membership{Param: parentStep, Column: column, Keys: model.LastArg{}, Remove: r.Intent == protocol.Remove}
		return &facts.WriteTarget{Table: parent, Target: model.PathRow, Write: model.Write{Members: m}}
	},
}

// rowsSearchedForTexts is a cap on work.
const rowsSearchedForTexts = 256

// arrayNamed returns the member of a table's rows that holds an array and goes by a name, or "".
func arrayNamed(t *facts.Table, name string) string {
	return pick.First(t.Sources[0].Names, func(member string) bool {
		return words.Stem(member) == words.Stem(name) && t.KindOf(member) == jsonview.Array
	})
}

var writesRowsContaining = targetRule{
	Rule: decide.Rule{
		Name:    "writes-rows-containing",
		Doc:     "a write to a value that rows hold in an array renames or removes it in all of them",
		Example: `GET /books => [{"id": 7, "tags": ["red"]}], and PUT /tags/red {"name": "blue"}`,
	},
	find: func(app *facts.App, r *facts.Route) *facts.WriteTarget {
		param := r.LastParam()
		if param == nil || len(param.Values) == 0 {
			return nil
		}
		write := model.Write{Delete: r.Intent == protocol.Remove}
		if newName := r.Successes[0].Sent.JSON.First(); newName.Kind() == jsonview.String {
			write.Key = model.Path{newName.Key()}
		}
		if !write.Delete && write.Key == nil {
			return nil // It neither removes nor renames.
		}
		for _, t := range pick.Sample(app.Tables, tablesSearched) {
			if column := arrayNamed(t, param.After); column != "" {
				write.By = model.Path{column}
				return &facts.WriteTarget{Table: t, Target: model.RowsContaining, Write: write}
			}
		}
		return nil
	},
}

// contained reports whether an entity's array had the last key of a call's address, when last seen before the call.
func contained(e *facts.Entity, array model.Path, c *facts.Call) bool {
	var last jsonview.Value
	for _, seen := range e.Observations {
		if v := array.In(seen.Object); seen.Call.Time < c.Time && v.Exists() {
			last = v
		}
	}
	key := c.Sent.Args[len(c.Args)-1]
	return model.Path(nil).Any(last, func(v jsonview.Value) bool { return v.Text() == key })
}
