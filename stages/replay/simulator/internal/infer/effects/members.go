package effects

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// writesMembers recognises a write that ties rows which live elsewhere to a parent, as labels are tied to an issue.
func writesMembers(app *facts.App, r *facts.Route) *facts.WriteTarget {
	list := app.Sibling(r.Collection, protocol.Read)
	step, t := len(r.Params)-1, r.Table
	var keys model.Expr
	if s := r.LastParam(); s != nil {
		step, t, keys = step-1, s.Table, model.LastArg{}
	} else if list != nil && list.Lists {
		t = list.Table
	}
	if step < 0 || t == nil || r.Params[step].Table == nil || t.Type == r.Collection {
		return nil
	}
	m := &model.Membership{Step: step, Table: t.Table, Keys: keys, Remove: r.Intent == protocol.Remove, Replace: keys == nil && r.Intent == protocol.Replace}
	if c := r.Successes[0]; keys != nil {
		m.By = model.Path{r.LastParam().By}
		e := c.Named[step+1]
		if e == nil || r.Intent == protocol.Amend || m.Remove && !outlives(app, e, c) && app.Sibling(r.Path, protocol.Read) != nil ||
			!m.Remove && (!e.SeenBefore(c.Time) || r.Table == t && c.Sent.JSON.First().Exists()) {
			return nil
		}
	} else if m.Keys, m.By = keysIn(t, c); m.Keys == nil || t == r.Params[step].Table && list == nil {
		return nil
	}
	parent := r.Params[step].Table
	m.Column = parent.MemberColumn(t, r)
	return &facts.WriteTarget{Table: parent, Target: model.PathRow, Write: model.Write{Members: m}}
}

// keysIn finds where a body names rows of the table that were there before.
func keysIn(t *facts.Table, c *facts.Call) (keys model.Expr, by model.Path) {
	if pick.Some(c.Shown, func(s *facts.Observation) bool { return !s.Entity.SeenBefore(c.Time) }) || c.Sent.JSON.Kind() == jsonview.Object && c.Sent.JSON.Len() > 2 {
		return nil, nil
	}
	try := func(at model.Path, v jsonview.Value) {
		if v.Kind() == jsonview.Array {
			v = v.First()
		}
		for _, member := range []string{t.Key, "name", "login", "username"} {
			if keys == nil && layout.IsKey(v) && pick.Some(t.Having(member, v.Text()), func(e *facts.Entity) bool { return e.SeenBefore(c.Time) }) {
				keys, by = model.Field{Source: model.FromBody, Path: at}, model.Path{member}
			}
		}
	}
	if try(nil, c.Sent.JSON); c.Status != 201 || c.Sent.JSON.Len() == 1 {
		layout.Leaves(c.Sent.JSON, nil, 1, false, try)
	}
	return keys, by
}
