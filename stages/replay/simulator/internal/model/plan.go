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

// derive brings a draft's derived columns into line with what has changed since old.
func (s *State) derive(old, draft *Row, except []string, recorded *Row) {
	changed := func(column string) bool { return old.Get(column).Raw() != draft.Get(column).Raw() }
	for _, column := range draft.Table.Derived {
		if slices.Contains(except, column.Name) || !slices.ContainsFunc(column.Needs, changed) {
			continue
		}
		stored, known := draft.Lookup(column.Name)
		if !known && column.Fill != nil {
			continue
		}
		draws, hint := s.draws, recorded.Get(column.Name)
		before := column.Formula.Eval(&Env{State: s, Row: old, Hint: hint})
		s.draws = draws // so that a fresh value is no difference
		draft.Set(column.Name, carry(stored, before, column.Formula.Eval(&Env{State: s, Row: draft, Hint: hint})))
	}
}

// setColumn changes one column of a stored row, and what follows from it.
func (s *State) setColumn(row *Row, column string, v Value) *Row {
	draft := row.Draft()
	draft.Set(column, v)
	s.derive(row, draft, []string{column}, nil)
	return s.commit(row, draft)
}

// commit stores a draft in the place of old, which is nil for a new row, and updates the tallies that count it.
func (s *State) commit(old, draft *Row) *Row {
	t := draft.Table
	if old != nil && t.Key != HiddenKey && old.Key == old.Get(t.Key).Text() {
		if key := draft.Get(t.Key).Text(); key != old.Key && key != "" && s.Row(t, key) == nil {
			s.put(t, old.Key, nil)
			draft.Key = key
		}
	}
	row := s.bake(draft)
	s.put(t, row.Key, row)
	s.tally(t, old, row)
	for _, r := range t.Children {
		if old != nil && slices.ContainsFunc(r.Reads, func(column string) bool { return old.Get(column).Raw() != row.Get(column).Raw() }) {
			s.feed(r, row)
		}
	}
	return s.Row(t, row.Key)
}

// tally tells the parents of a row's old and new versions, either of which may be nil.
func (s *State) tally(t *Table, old, row *Row) {
	for _, tally := range t.Tallies {
		before, after := s.counters(tally, old), s.counters(tally, row)
		for _, key := range before {
			if !slices.Contains(after, key) {
				s.adjust(tally, key, old, -1)
			}
		}
		for _, key := range after {
			if !slices.Contains(before, key) {
				s.adjust(tally, key, row, 1)
			}
		}
	}
}

// counters returns the keys of the parents whose tally has a child.
func (s *State) counters(tally *Tally, child *Row) (keys []string) {
	r := tally.Relation
	if child == nil || !Match(child, tally.Terms) {
		return nil
	}
	if r.From == nil {
		return []string{tally.Fixed}
	}
	for _, text := range child.Texts(r.From) {
		if parent := s.Find(r.Parent, r.To, text); parent != nil {
			keys = append(keys, parent.Key)
		}
	}
	return keys
}

func (s *State) adjust(tally *Tally, key string, child *Row, by int64) {
	parent := s.Row(tally.Relation.Parent, key)
	if parent == nil || !parent.At(tally.Path).Exists() {
		return
	}
	held := parent.At(tally.Path)
	if tally.Element == nil {
		held = Cast(Int(max(integer(held)+by, 0)), held.Kind())
	} else {
		elements := slices.DeleteFunc(Elements(held), func(v Value) bool { return v.Text() == child.Key || v.Get(child.Table.Key).Text() == child.Key })
		if by > 0 {
			elements = append(elements, tally.Element.Eval(&Env{State: s, Row: child}))
		}
		wasSorted := !held.First().Exists() || held.First().IsScalar() && jsonview.Equal(held, Sorted.Call(held))
		if held = ArrayOf(elements); wasSorted && held.First().Kind() == jsonview.Number {
			held = Sorted.Call(held)
		}
	}
	draft := parent.Draft()
	draft.Set(tally.Path[0], tally.Path[1:].Replace(parent.Get(tally.Path[0]), held))
	s.derive(parent, draft, tally.Path[:1], nil)
	s.put(parent.Table, key, s.bake(draft))
}

// remove deletes a row, and deals with the references to it.
func (s *State) remove(row *Row, depth int) {
	const maxCascade = 32
	s.put(row.Table, row.Key, nil)
	s.tally(row.Table, row, nil)
	for _, r := range row.Table.Children {
		keys := row.Texts(r.To)
		if r.Dangling == KeepChild || depth > maxCascade {
			continue
		}
		children, _ := s.Select(&Selection{Table: r.Child, Terms: []Term{Equals(r.From, keys...)}, Limit: NoLimit})
		for _, child := range children {
			if child = s.Row(r.Child, child.Key); child == nil {
				continue
			}
			if r.Dangling == DeleteChild {
				s.remove(child, depth+1)
				continue
			}
			cleared := r.Blank
			if held := child.Get(r.From[0]); held.Kind() == jsonview.Array {
				cleared = mapChildren(held, func(v Value) Value {
					if slices.Contains(keys, r.From[1:].In(v).Text()) {
						return Value{}
					}
					return v
				})
			}
			s.setColumn(child, r.From[0], cleared)
		}
	}
}

// feed recomputes what a parent's children show of it.
func (s *State) feed(r *Relation, parent *Row) {
	children, _ := s.Select(&Selection{Table: r.Child, Terms: []Term{Equals(r.From, parent.Texts(r.To)...)}, Limit: NoLimit})
	for _, child := range children {
		draft := child.Draft()
		for _, column := range r.Feeds {
			draft.Set(column.Name, column.Formula.Eval(&Env{State: s, Row: draft}))
		}
		s.put(r.Child, child.Key, s.bake(draft))
	}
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
