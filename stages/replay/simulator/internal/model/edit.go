package model

import (
	"fmt"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// An Editor makes one call by hand, as a handler of a rules file does. After its writes, formulas, counts and references
// follow as they do after a learned one. The call ends with [Editor.Finish] or [Editor.Undo].
type Editor struct {
	undo undoPoint
	// writes is the state's count of them before the call.
	writes int
	// asked says that some learned handler was run.
	asked bool
}

// Edit begins a call.
func (s *State) Edit() *Editor {
	s.inquiry = &inquiry{}
	return &Editor{undo: undoPoint{state: s}, writes: s.writes}
}

// Save must come before any change that the editor does not make itself.
func (e *Editor) Save() { e.undo.save() }

// Undo ends the call, and puts the state back as it was.
func (e *Editor) Undo() {
	e.undo.restore()
	e.undo.state.inquiry = nil
	e.undo.state.endCall()
}

// begin returns the state, ready for a change. The clock gains one second for the whole call.
func (e *Editor) begin() *State {
	e.Save()
	s := e.undo.state
	s.writes = max(s.writes, e.writes+1)
	s.LeaveScript()
	return s
}

// LeaveScript makes the state one that no capture was in, so that rules answer its calls, and not recordings.
func (s *State) LeaveScript() { s.epoch = offScript }

// Insert adds a row. A key that the fields lack is made like those of the other rows.
func (e *Editor) Insert(t *Table, fields Value) (*Row, error) {
	s := e.begin()
	draft := &Row{Table: t, Seq: s.nextSeq(t), Partial: true}
	for column, v := range fields.Members() {
		draft.Set(column, v)
	}
	if IsNullOrAbsent(draft.Get(t.Key)) {
		draft.Set(t.Key, s.freeKey(t))
	}
	draft.Key = draft.Get(t.Key).Text()
	if draft.Key == "" || !draft.Get(t.Key).IsScalar() || s.Row(t, draft.Key) != nil {
		return nil, fmt.Errorf("a new row of %s needs a value for %s that no other has", t.Name, t.Key)
	}
	for _, column := range t.Derived {
		if _, given := draft.Lookup(column.Name); !given {
			draft.Set(column.Name, column.Formula.Eval(&Env{State: s, Row: draft}))
		}
	}
	return s.commit(nil, draft), nil
}

// freeKey makes a key that no row has, or is absent if it cannot.
func (s *State) freeKey(t *Table) Value {
	next := s.model.keyMaker(t)
	for range maxKeyAttempts {
		if key := next.Eval(&Env{State: s}); s.Row(t, key.Text()) == nil {
			return key
		}
	}
	return Value{}
}

// keyMaker returns how a learned write makes a table's keys, or else a guess from its first row.
func (m *Model) keyMaker(t *Table) Expr {
	for _, routes := range m.AllRoutes() {
		for _, h := range routes.Handlers {
			if w := h.Writes[""]; h.Table == t && w != nil && w.Create != nil {
				if at := slices.IndexFunc(w.Create.Sets, t.makesKey); at >= 0 {
					return w.Create.Sets[at].Value
				}
			}
		}
	}
	if len(t.Rows) > 0 && t.Rows[0].Get(t.Key).Kind() == jsonview.String {
		return Token{Like: t.Rows[0].Key}
	}
	return Next{Table: t, Path: Path{t.Key}}
}

// makesKey reports whether a set gives the key a fresh value, for which it needs no request.
func (t *Table) makesKey(set Set) bool {
	if set.Column != t.Key {
		return false
	}
	_, isToken := set.Value.(Token)
	next, isNext := set.Value.(Next)
	code, isCode := set.Value.(Code)
	return isToken || isCode && code.Group == nil || isNext && next.Within == nil
}

// Update sets some columns of a row, and returns it as it then is.
func (e *Editor) Update(row *Row, fields Value) (*Row, error) {
	t, draft := row.Table, row.Draft()
	var changed []string
	for column, v := range fields.Members() {
		if !jsonview.Equal(row.Get(column), v) {
			draft.Set(column, v)
			changed = append(changed, column)
		}
	}
	if changed == nil {
		return row, nil
	}
	s := e.begin()
	if _, isFree := s.changedKey(row, draft); !isFree && t.Key != HiddenKey && slices.Contains(changed, t.Key) {
		return nil, fmt.Errorf("a row of %s needs a value for %s that no other has", t.Name, t.Key)
	}
	s.derive(row, draft, changed, nil)
	return s.commit(row, draft), nil
}

// Delete removes a row.
func (e *Editor) Delete(row *Row) { e.begin().remove(row, 0) }

// Fields returns all of a row's columns as an object. Those of the main view are as an answer would have them now.
func (s *State) Fields(row *Row) Value {
	var shown Value
	if main := row.Table.Main; main != nil {
		shown = s.Render(main, row)
	}
	return Build(func(b *jsonview.Builder) {
		b.BeginObject()
		for name, v := range shown.Members() {
			b.Key(name)
			b.Value(v)
		}
		for column, v := range row.All {
			if !shown.Get(column).Exists() {
				b.Key(column)
				b.Value(v)
			}
		}
		b.End()
	})
}
