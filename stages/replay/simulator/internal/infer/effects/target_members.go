package effects

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// mostMembersInTie is how many members an input may have that only ties rows to a parent: their keys, and perhaps a
// role. It is a threshold of evidence: a larger input describes a row.
const mostMembersInTie = 2

// namingMembers are those by which an input may name a row, besides its key.
var namingMembers = words.Of("name login username")

var writesMembers = targetRule{
	Rule: decide.Rule{
		Name:    "writes-members",
		Doc:     "a write below one row that names rows which live elsewhere ties them to it, or unties them",
		Example: `POST /issues/7/labels {"labels": [3]}, or DELETE /issues/7/labels/3`,
	},
	find: func(app *facts.App, r *facts.Route) *facts.WriteTarget {
		if r.LastParam() != nil {
			return memberInAddress(app, r)
		}
		return membersInInput(app, r)
	},
}

// memberInAddress recognises PUT or DELETE /issues/7/labels/3.
func memberInAddress(app *facts.App, r *facts.Route) *facts.WriteTarget {
	param, parentStep := r.LastParam(), len(r.Params)-2
	if !mayTie(r, parentStep, param.Table) || !onlyTies(app, r) {
		return nil
	}
	return membershipTarget(r, param.Table, &model.Membership{Param: parentStep, Keys: model.LastArg{}, By: model.Path{param.By}})
}

// onlyTies reports whether a route's first success left alone the row that ends its address.
func onlyTies(app *facts.App, r *facts.Route) bool {
	c := r.Successes[0]
	member := c.Named[len(c.Named)-1]
	if member == nil || r.Intent == protocol.Amend {
		return false
	}
	if r.Intent == protocol.Remove {
		// A row that can be read at this address, and is not seen again, was deleted and not just untied.
		return outlives(app, member, c) || app.Sibling(r.Path, protocol.Read) == nil
	}
	if !member.SeenBefore(c.Time) {
		return false // The call created it.
	}
	updatesIt := r.Table == r.LastParam().Table && sendsMembers(c)
	return !updatesIt
}

// membersInInput recognises a write to /issues/7/labels that sends {"labels": [3]}.
func membersInInput(app *facts.App, r *facts.Route) *facts.WriteTarget {
	members, parentStep := r.Table, len(r.Params)-1
	list := app.Sibling(r.Collection, protocol.Read)
	if list != nil && list.Lists {
		members = list.Table
	}
	if !mayTie(r, parentStep, members) {
		return nil
	}
	keys, by := keysInInput(members, r.Successes[0])
	if keys == nil {
		return nil
	}
	if members == r.Params[parentStep].Table && list == nil {
		return nil // POST /issues/7/move {"after": 3} is an action, which answers with its own row.
	}
	m := &model.Membership{Param: parentStep, Keys: keys, By: by, Replace: r.Intent == protocol.Replace}
	return membershipTarget(r, members, m)
}

// mayTie reports whether a route has a parent row at a step, and a table of members that live at another address.
func mayTie(r *facts.Route, parentStep int, members *facts.Table) bool {
	if parentStep < 0 || r.Params[parentStep].Table == nil {
		return false
	}
	return members != nil && members.Type != r.Collection
}

// membershipTarget completes a membership, and returns it as a write to the parent.
func membershipTarget(r *facts.Route, members *facts.Table, m *model.Membership) *facts.WriteTarget {
	parent := r.Params[m.Param].Table
	m.Table = members.Table
	m.Column = parent.MemberColumn(members, r)
	m.Remove = r.Intent == protocol.Remove
	return &facts.WriteTarget{Table: parent, Target: model.PathRow, Write: model.Write{Members: m}}
}

// keysInInput finds where a call's input names rows of a table that were there before, and by which of their members.
func keysInInput(t *facts.Table, c *facts.Call) (keys model.Expr, by model.Path) {
	input := c.Sent.JSON
	if showsNewRow(c) || input.Kind() == jsonview.Object && input.Len() > mostMembersInTie {
		return nil, nil
	}
	try := func(at model.Path, v jsonview.Value) {
		if keys != nil {
			return
		}
		if member := memberNaming(t, v, c); member != "" {
			keys = model.Field{Source: model.FromBody, Path: at}
			by = model.Path{member}
		}
	}
	try(nil, input)
	if c.Outcome != protocol.Created || input.Len() == 1 { // Otherwise a key is a reference of what was created.
		layout.Leaves(input, nil, 1, false, try)
	}
	return keys, by
}

// memberNaming returns the member in which a row from before a call has a value, or an array's first element, or "".
func memberNaming(t *facts.Table, v jsonview.Value, c *facts.Call) string {
	if v.Kind() == jsonview.Array {
		v = v.First()
	}
	if !layout.IsKey(v) {
		return ""
	}
	return pick.First(append([]string{t.Key}, namingMembers...), func(member string) bool {
		return pick.Some(t.Having(member, v.Text()), func(e *facts.Entity) bool { return e.SeenBefore(c.Time) })
	})
}
