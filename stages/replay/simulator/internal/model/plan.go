package model

import (
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Set gives a column a value.
type Set struct {
	Column string
	Value  Expr
}

// A Plan is how a write makes or changes a row, besides storing what was sent as the table's Inputs say.
type Plan struct {
	// Sets holds the values of the columns that nothing sent has set, each after those that it needs.
	Sets []Set
	// Replace says that what is not sent is cleared: each column of Cleared gets its value there, and a member of no
	// known column goes.
	Replace bool
	Cleared []Set
	// ChildInsert adds a child row as well.
	ChildInsert *ChildInsert
	// ChildUpdates change the row's children as well.
	ChildUpdates []ChildUpdate
	// Takes holds the only members that an action stores. It is nil for a write that takes all the table's inputs.
	Takes []string
}

// A ChildUpdate sets a column in all the children of the row that is written.
//
//	POST /lists/3/complete sets "done": true in each of the list's tasks
type ChildUpdate struct {
	Relation *Relation
	Set
}

// A ChildInsert is a row that a write adds to another table.
//
//	PUT /posts/7 also adds a revision of post 7
type ChildInsert struct {
	Table *Table
	Plan  *Plan
	// After holds what the written row then shows of its child.
	After []Set
}

// maxKeyAttempts bounds the search for a free key, in case the plan gives the same one every time.
const maxKeyAttempts = 64

// create makes and stores a row.
func (c *call) create(t *Table, plan *Plan, sent Value) *Row {
	c.createImplied(t, sent)
	s, recorded := c.State, c.recordedRow(t, "")
	draft := &Row{Table: t, Seq: s.nextSeq(t), Cells: make([]Cell, 0, len(t.Columns))}
	c.linkToPathParents(draft)

	env := c.Env
	env.Row, env.Old, env.Sent = draft, nil, sent
	stored := storeSent(&env, recorded)
	assign(&env, plan.Sets, stored, recorded)
	if !slices.Contains(stored, t.Key) {
		// The next number may be one that a client chose for another row.
		for attempt := 0; attempt < maxKeyAttempts && s.Row(t, draft.Get(t.Key).Text()) != nil; attempt++ {
			assign(&env, plan.Sets, stored, nil)
		}
	}

	draft.Key = draft.Get(t.Key).Text()
	if recorded != nil {
		draft.Key, draft.Seq = recorded.Key, recorded.Seq
	}
	draft.Key = s.uniqueKey(draft)
	if t.Key == HiddenKey {
		draft.Set(HiddenKey, Str(draft.Key))
	}
	return c.addChild(plan.ChildInsert, nil, s.commit(nil, draft))
}

// linkToPathParents gives a new row its hidden references: POST /authors/3/books makes a book of author 3.
func (c *call) linkToPathParents(draft *Row) {
	for _, r := range draft.Table.Parents {
		for _, parent := range c.found {
			if parent != nil && parent.Table == r.Parent && r.isHidden() {
				draft.Set(r.From[0], parent.At(r.To))
			}
		}
	}
}

// uniqueKey returns a new row's key, made to differ if it is empty or a row under another parent has it.
func (s *State) uniqueKey(draft *Row) string {
	if draft.Key != "" && s.Row(draft.Table, draft.Key) == nil {
		return draft.Key
	}
	return draft.Key + "~" + strconv.Itoa(draft.Seq)
}

// update changes and stores a row, unless that would leave it as it is.
func (c *call) update(plan *Plan, old *Row, sent Value) *Row {
	sent = plan.taken(sent)
	for _, change := range plan.ChildUpdates {
		c.updateChildren(change, old)
		old = c.State.Row(old.Table, old.Key) // Its counts of them may have changed.
	}
	c.createImplied(old.Table, sent)
	draft := c.revise(plan, old, sent)
	differs := func(cell Cell) bool { return !jsonview.Equal(cell.Value, old.Get(cell.Column)) }
	if plan.ChildInsert == nil && !slices.ContainsFunc(draft.Cells, differs) {
		return old
	}
	return c.addChild(plan.ChildInsert, old, c.State.commit(old, draft))
}

// takes reports whether the plan, which may be nil, lets a write store a member.
func (p *Plan) takes(member string) bool {
	return p == nil || p.Takes == nil || slices.Contains(p.Takes, member)
}

// taken returns what was sent, less the members that the plan does not take.
//
//	POST /orders/7/pay {"quantity": 99} leaves the quantity as it is
func (p *Plan) taken(sent Value) Value {
	if p.Takes == nil || sent.Kind() != jsonview.Object {
		return sent
	}
	return keepMembers(sent, p.takes)
}

// delete removes a row, and returns it as the answer shows it: after the plan, if there is one.
func (c *call) delete(plan *Plan, row *Row) *Row {
	shown := row
	if plan != nil {
		shown = c.revise(plan, row, Value{})
	}
	c.State.remove(row, 0)
	return shown
}

// revise returns the next version of a row, without storing it.
func (c *call) revise(plan *Plan, old *Row, sent Value) *Row {
	draft, recorded := old.Draft(), c.recordedRow(old.Table, old.Key)
	env := c.Env
	env.Row, env.Old, env.Sent = draft, old, sent
	stored := storeSent(&env, recorded)
	if plan.Replace {
		for column := range old.All {
			if old.Table.isExtra(column) && !slices.Contains(stored, column) {
				draft.Set(column, Value{})
			}
		}
		assign(&env, plan.Cleared, stored, recorded)
	}
	// Formulas run before the plan, which may read them, and again for what the plan changes.
	c.State.derive(old, draft, stored, recorded)
	if len(plan.Sets) > 0 {
		beforePlan := draft.Draft()
		assign(&env, plan.Sets, stored, recorded)
		c.State.derive(beforePlan, draft, stored, recorded)
	}
	return draft
}

func (c *call) updateChildren(change ChildUpdate, parent *Row) {
	v := change.Value.Eval(&c.Env)
	for _, child := range c.State.children(change.Relation, parent) {
		if !jsonview.Equal(child.Get(change.Column), v) {
			c.State.setColumn(child, change.Column, v)
		}
	}
}

// addChild adds the row that a write makes besides, if insert is not nil, and returns the written row as it then is.
// old is that row before the write.
func (c *call) addChild(insert *ChildInsert, old, row *Row) *Row {
	if insert == nil {
		return row
	}
	below := *c
	below.Parent, below.found = row, append(slices.Clone(c.found), row)
	child := below.create(insert.Table, insert.Plan, Value{})

	row = c.State.Row(row.Table, row.Key) // Its count of children may have changed.
	env := c.Env
	env.Row, env.Old, env.Child = row.Draft(), old, child
	assign(&env, insert.After, nil, c.recordedRow(row.Table, row.Key))
	c.State.derive(row, env.Row, nil, nil)
	return c.State.commit(row, env.Row)
}

// createImplied makes the rows that what was sent names, and that are not there.
func (c *call) createImplied(t *Table, sent Value) {
	for _, implied := range t.Implied {
		for _, name := range sent.Get(implied.Member).Elements() {
			if name.Kind() == jsonview.Object {
				name = name.Get(implied.By) // {"name": "new"} means what "new" does.
			}
			if name.Kind() != jsonview.String || IsBlank(name) {
				continue
			}
			if c.State.Find(implied.Table, Path{implied.By}, name.Text()) == nil {
				c.create(implied.Table, implied.Plan, objectOf(implied.By, name))
			}
		}
	}
}

// storeSent puts what was sent into the Env's Row, which is a draft, and returns the columns that it set.
// recorded gives the hints, and may be nil.
func storeSent(env *Env, recorded *Row) (columns []string) {
	draft, t := env.Row, env.Row.Table
	for name, v := range env.Sent.Members() {
		sets, isInput := t.Inputs[name]
		if !isInput && t.Open && t.isExtra(name) {
			draft.Set(name, v)
			columns = append(columns, name)
		}
		for _, set := range sets {
			isKey := set.Column == t.Key
			if isKey && env.Old != nil && !t.Renames {
				continue // An update cannot change the key.
			}
			env.Hint = recorded.Get(set.Column)
			value := set.Value.Eval(env)
			if !value.Exists() || (isKey && IsBlank(value)) {
				continue // "id": null leaves the key to the application.
			}
			draft.Set(set.Column, value)
			columns = append(columns, set.Column)
		}
	}
	return columns
}

// assign sets columns of the Env's Row, which is a draft. An absent value takes the column away.
func assign(env *Env, sets []Set, except []string, recorded *Row) {
	for _, set := range sets {
		if slices.Contains(except, set.Column) {
			continue
		}
		env.Hint = recorded.Get(set.Column)
		v := set.Value.Eval(env)
		if v.Exists() || env.Row.Get(set.Column).Exists() {
			env.Row.Set(set.Column, v)
		}
	}
	env.Hint = Value{}
}
