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
	// Spawn adds a child row as well.
	Spawn *Spawn
	// Below changes the row's children as well.
	Below []Below
}

// A Below sets a column in all the children of the row that is written.
type Below struct {
	Relation *Relation
	Set
}

// A Spawn is a row that a write adds to another table, such as a revision.
type Spawn struct {
	Table *Table
	Plan  *Plan
	// After holds what the written row then shows of its child.
	After []Set
}

// recordedRow returns the version of a row that the call being repeated was seen to make. For a new row, key is "".
func (c *call) recordedRow(t *Table, key string) *Row {
	if c.event == nil {
		return nil
	}
	for _, change := range c.event.Changes {
		if change.Table == t && (change.Key == key || key == "" && change.Born && c.State.Row(t, change.Key) == nil) {
			return change.Row
		}
	}
	return nil
}

// store puts what was sent into a draft, and returns the columns that it set.
func store(env *Env, recorded *Row) (columns []string) {
	t := env.Row.Table
	for name, v := range env.Sent.Members() {
		sets, known := t.Inputs[name]
		if !known && t.Open && t.Column(name) == nil && !IsHidden(name) {
			env.Row.Set(name, v)
			columns = append(columns, name)
		}
		for _, set := range sets {
			if env.Old != nil && set.Column == t.Key && !t.Renames {
				continue
			}
			env.Hint = recorded.Get(set.Column)
			if value := set.Value.Eval(env); value.Exists() && (set.Column != t.Key || !IsBlank(value)) {
				env.Row.Set(set.Column, value)
				columns = append(columns, set.Column)
			}
		}
	}
	return columns
}

func assign(env *Env, sets []Set, except []string, recorded *Row) {
	for _, set := range sets {
		if slices.Contains(except, set.Column) {
			continue
		}
		env.Hint = recorded.Get(set.Column)
		if v := set.Value.Eval(env); v.Exists() || env.Row.Get(set.Column).Exists() {
			env.Row.Set(set.Column, v)
		}
	}
	env.Hint = Value{}
}

func (c *call) create(t *Table, plan *Plan, sent Value) *Row {
	c.imply(t, sent)
	s, env, recorded := c.State, c.Env, c.recordedRow(t, "")
	draft := &Row{Table: t, Seq: s.nextSeq(t), Cells: make([]Cell, 0, len(t.Columns))}
	env.Row, env.Old, env.Sent = draft, nil, sent
	for _, r := range t.Parents {
		for _, parent := range c.found {
			if parent != nil && parent.Table == r.Parent && IsHidden(r.From[0]) {
				draft.Set(r.From[0], parent.At(r.To))
			}
		}
	}
	stored := store(&env, recorded)
	assign(&env, plan.Sets, stored, recorded)
	const attempts = 64
	for i := 0; i < attempts && !slices.Contains(stored, t.Key) && s.Row(t, draft.Get(t.Key).Text()) != nil; i++ {
		assign(&env, plan.Sets, stored, nil) // a client chose this key before
	}
	if draft.Key = draft.Get(t.Key).Text(); recorded != nil {
		draft.Key, draft.Seq = recorded.Key, recorded.Seq
	}
	if draft.Key == "" || s.Row(t, draft.Key) != nil {
		draft.Key += "~" + strconv.Itoa(draft.Seq) // the key is held under another parent
	}
	if t.Key == HiddenKey {
		draft.Set(HiddenKey, Str(draft.Key))
	}
	return c.spawn(plan, s.commit(nil, draft), nil)
}

// revise returns the next version of a row, without storing it.
func (c *call) revise(plan *Plan, old *Row, sent Value) *Row {
	env, recorded := c.Env, c.recordedRow(old.Table, old.Key)
	env.Row, env.Old, env.Sent = old.Draft(), old, sent
	stored := store(&env, recorded)
	if plan.Replace {
		for column := range old.All {
			if old.Table.Column(column) == nil && !IsHidden(column) && !slices.Contains(stored, column) {
				env.Row.Set(column, Value{})
			}
		}
		assign(&env, plan.Cleared, stored, recorded)
	}
	c.State.derive(old, env.Row, stored, recorded)
	if len(plan.Sets) > 0 {
		before := env.Row.Draft()
		assign(&env, plan.Sets, stored, recorded)
		c.State.derive(before, env.Row, stored, recorded)
	}
	return env.Row
}

func (c *call) update(plan *Plan, old *Row, sent Value) *Row {
	for _, below := range plan.Below {
		r, v := below.Relation, below.Value.Eval(&c.Env)
		children, _ := c.State.Select(&Selection{Table: r.Child, Terms: []Term{Equals(r.From, old.Texts(r.To)...)}, Limit: NoLimit})
		for _, child := range children {
			if !jsonview.Equal(child.Get(below.Column), v) {
				c.State.setColumn(child, below.Column, v)
			}
		}
		old = c.State.Row(old.Table, old.Key)
	}
	c.imply(old.Table, sent)
	draft := c.revise(plan, old, sent)
	if !slices.ContainsFunc(draft.Cells, func(cell Cell) bool { return !jsonview.Equal(cell.Value, old.Get(cell.Column)) }) && plan.Spawn == nil {
		return old
	}
	return c.spawn(plan, c.State.commit(old, draft), old)
}

func (c *call) spawn(plan *Plan, row, old *Row) *Row {
	if plan.Spawn == nil {
		return row
	}
	inner := *c
	inner.Parent, inner.found = row, append(slices.Clone(c.found), row)
	env := c.Env
	env.Child = inner.create(plan.Spawn.Table, plan.Spawn.Plan, Value{})
	row = c.State.Row(row.Table, row.Key)
	env.Row, env.Old = row.Draft(), old
	assign(&env, plan.Spawn.After, nil, c.recordedRow(row.Table, row.Key))
	c.State.derive(row, env.Row, nil, nil)
	return c.State.commit(row, env.Row)
}

// imply makes the rows that what was sent names, and that are not there.
func (c *call) imply(t *Table, sent Value) {
	for _, implied := range t.Implied {
		for _, name := range sent.Get(implied.Member).Elements() {
			if name.Kind() == jsonview.Object {
				name = name.Get(implied.By)
			}
			if name.Kind() == jsonview.String && !IsBlank(name) && c.State.Find(implied.Table, Path{implied.By}, name.Text()) == nil {
				c.create(implied.Table, implied.Plan, Object{{implied.By, Const{name}}}.Eval(&Env{}))
			}
		}
	}
}
