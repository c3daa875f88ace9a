package model

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/step"
)

// A Write is what a call does to the rows of its target.
type Write struct {
	// At is the part of the body that describes a row, or holds an array of such parts.
	At Path
	// Raw says that the whole body is one text, which counts as the member RawMember.
	Raw bool
	// Key is the member of each part that names its row. For NamedRows, it is the path of the keys in the body; and
	// for Holders, the path of the new name.
	Key Path
	// By is the path in the rows that keys name. For Holders, it is the array's column.
	By Path
	// All says that a call which names no rows is about every one.
	All bool
	// Create makes a row that is not there, and Update changes one that is. Either may be nil.
	Create, Update *Plan
	// Delete removes the row, after any Update. A part in which the member DeleteFlag is true does too.
	Delete     bool
	DeleteFlag string
	// Members changes an array of references in the row that the path names, instead.
	Members *Membership
	// Created is the answer when a row was made, and Reply the answer otherwise.
	Created, Reply *Reply
}

// RawMember is the name that a body which is one text goes by.
const RawMember = "@body"

// Sent returns the part of a request that describes rows.
func (w *Write) Sent(request *Request) Value {
	if w.Raw {
		return Object{{RawMember, Const{Str(request.Body.Text)}}}.Eval(&Env{})
	}
	return w.At.In(request.JSON)
}

func (w *Write) verb() string {
	switch {
	case w.Delete:
		return "Deletes from"
	case w.Create != nil && w.Update != nil:
		return "Creates or updates in"
	case w.Create != nil:
		return "Creates in"
	}
	return "Updates in"
}

// A Membership adds references to an array, removes them, or replaces them all.
type Membership struct {
	// Step names the row that has the array, and Column the array.
	Step   int
	Column string
	// Keys gives the key, or the array of keys, of the rows referred to. By is the path that they name in Table.
	Keys  Expr
	Table *Table
	By    Path
	// Remove and Replace say what is done, if not adding.
	Remove, Replace bool
	// Order is the function that sorts the array, or nil.
	Order *Function
}

// A part is one row that a write is about, which is nil if it is new, and what was sent for it.
type part struct {
	row  *Row
	sent Value
}

func (c *call) write(w *Write) Result {
	if c.Request.Broken() && !w.Raw && c.handler.Target != Listed && !w.Delete {
		if r := c.handler.sameCall(c.Request, 0); r == nil {
			return Decline(step.Refused, "the body is neither JSON nor a form, and the capture does not show the answer to that")
		}
	}
	parts, many, refusal := c.parts(w)
	for _, p := range parts {
		c.Old, c.Row, c.Sent = p.row, p.row, p.sent
		if result, stopped := c.guard(false); stopped {
			return result
		}
	}
	if len(parts) == 0 {
		if result, stopped := c.guard(false); stopped {
			return result
		}
	}
	if refusal == "" {
		refusal = c.clash(w, parts)
	}
	if refusal != "" {
		return Decline(step.Refused, refusal)
	}
	c.State.ticks++
	reply, view, rows := w.Reply, "update", []*Row{}
	for _, p := range parts {
		row, did := c.apply(w, p)
		if rows, view = append(rows, row), did; did == "create" && w.Created != nil {
			reply = w.Created
		}
		c.Old, c.Row, c.Sent = p.row, row, p.sent
	}
	if c.Rows = nil; many {
		c.Rows = rows
	}
	if w.Members != nil && c.handler.List != nil && c.handler.List.Links != nil {
		c.Page = c.State.Page(c.handler.List, c.Request, c.found)
		c.Rows = append([]*Row{}, c.Page.Rows...)
	}
	return c.reply(reply, view)
}

// parts finds what a write is about. many says that the request has room for several rows.
func (c *call) parts(w *Write) (parts []part, many bool, refusal string) {
	h, sent := c.handler, w.Sent(c.Request)
	if !sent.Exists() && len(w.At) > 0 && !w.Delete && h.Target != NamedRows {
		return nil, false, "the body must have the entity at " + w.At.Pointer()
	}
	var rows []*Row
	switch {
	case w.Members != nil:
		return []part{{c.found[w.Members.Step], sent}}, false, ""
	case h.Target == BodyRows:
		return c.described(w, sent)
	case h.Target == NamedRows:
		if rows, refusal = c.named(w); refusal != "" {
			return nil, true, refusal
		}
	case h.Target == Holders:
		rows, _ = c.State.Select(&Selection{Table: h.Table, Terms: []Term{Equals(w.By, LastArg{}.Eval(&c.Env).Text())}, Limit: NoLimit})
	case h.Target == Listed:
		c.Page.Offset, c.Page.Limit = 0, NoLimit
		rows, _ = c.State.Select(&c.Page.Selection)
	case c.Row == nil && w.Create == nil:
		return nil, false, "the capture never shows what this path holds"
	default:
		return []part{{c.Row, sent}}, false, ""
	}
	for _, row := range rows {
		parts = append(parts, part{row, sent})
	}
	return parts, true, ""
}

func (c *call) described(w *Write, sent Value) (parts []part, many bool, refusal string) {
	each := []Value{sent}
	if many = sent.Kind() == jsonview.Array; many {
		each = Elements(sent)
	}
	for _, v := range each {
		p := part{sent: v}
		if v.Exists() && v.Kind() != jsonview.Object {
			return nil, many, "each entity in the body must be an object"
		}
		if key := w.Key.In(v); w.Key != nil && w.Update != nil && key.IsScalar() {
			p.row = c.State.Find(c.handler.Table, w.By, key.Text())
		}
		if p.row == nil && w.Create == nil {
			return nil, many, "the body names an entity that is not there"
		}
		parts = append(parts, p)
	}
	return parts, many, ""
}

func (c *call) named(w *Write) (rows []*Row, refusal string) {
	keys := scalarTexts(w.Key.In(c.Request.JSON))
	if len(keys) == 0 {
		for name, v := range c.Request.JSON.Members() {
			if _, known := c.handler.Table.Inputs[name]; !known && !IsBlank(v) && (len(w.At) == 0 || name != w.At[0]) {
				return nil, "the body names no entities, and the capture does not show what " + name + " selects"
			}
		}
		if !w.All {
			return nil, "the body must name the entities at " + w.Key.Pointer()
		}
		return c.State.Rows(c.handler.Table), ""
	}
	for _, key := range keys {
		row := c.State.Find(c.handler.Table, w.By, key)
		if row == nil || slices.Contains(rows, row) {
			return nil, "the body names an entity twice, or one that is not there: " + key
		}
		rows = append(rows, row)
	}
	return rows, ""
}

// clash says why a write cannot be made, if it would give two rows one key or change a row that it has no plan for.
func (c *call) clash(w *Write, parts []part) string {
	t := c.handler.Table
	for _, p := range parts {
		if p.row != nil && w.Update == nil && !w.Delete && w.Members == nil && c.handler.Target != Holders {
			return "the entity exists, and the capture does not show the answer to that"
		}
		key := p.sent.Get(t.Key)
		if p.row == nil && key.IsScalar() && len(t.Inputs[t.Key]) > 0 && len(c.handler.Steps) == 0 && c.State.Row(t, key.Text()) != nil {
			return "an entity has this " + t.Key + " already, and the capture does not show the answer to that"
		}
	}
	return ""
}

// apply makes one part of a write, and returns the row as the answer shows it.
func (c *call) apply(w *Write, p part) (row *Row, view string) {
	if p.row == nil {
		return c.create(c.handler.Table, w.Create, p.sent), "create"
	}
	if row = c.State.Row(p.row.Table, p.row.Key); row == nil {
		return p.row, "delete" // an earlier part took it along
	}
	switch {
	case w.Members != nil:
		c.Sent = p.sent
		c.found[w.Members.Step] = c.changeMembers(w.Members, row)
		return c.found[w.Members.Step], "update"
	case c.handler.Target == Holders:
		return c.rename(w, row), "update"
	case w.Delete || w.DeleteFlag != "" && p.sent.Get(w.DeleteFlag).Raw() == "true":
		last := row
		if w.Update != nil {
			last = c.revise(w.Update, row, Value{})
		}
		c.State.remove(row, 0)
		return last, "delete"
	case c.handler.Target == DocumentRow:
		return c.update(w.Update, row, p.sent), "document-write"
	}
	return c.update(w.Update, row, p.sent), "update"
}

// rename changes a value in a row's array to the one that was sent, or takes it out.
func (c *call) rename(w *Write, row *Row) *Row {
	from, to := LastArg{}.Eval(&c.Env).Text(), Value{}
	if !w.Delete {
		to = w.Key.In(c.Request.JSON)
	}
	held := row.At(w.By)
	changed := mapChildren(held, func(v Value) Value {
		if v.Text() == from {
			return to
		}
		return v
	})
	if jsonview.Equal(held, Sorted.Call(held)) {
		changed = Sorted.Call(changed)
	}
	return c.State.setColumn(row, w.By[0], changed)
}

func (c *call) changeMembers(m *Membership, row *Row) *Row {
	view := row.Table.Column(m.Column).Embeds
	keyOf := func(v Value) string {
		if view != nil {
			return v.Get(view.Key).Text()
		}
		return v.Text()
	}
	var members []Value
	if !m.Replace {
		members = Elements(row.Get(m.Column))
	}
	for _, key := range scalarTexts(m.Keys.Eval(&c.Env)) {
		member := c.State.Find(m.Table, m.By, key)
		if member == nil {
			continue
		}
		members = slices.DeleteFunc(members, func(v Value) bool { return keyOf(v) == member.Key })
		switch {
		case m.Remove:
		case view != nil:
			members = append(members, c.State.Render(view, member))
		default:
			members = append(members, member.Get(m.Table.Key))
		}
	}
	array := ArrayOf(members)
	if m.Order != nil {
		array = m.Order.Call(array)
	}
	return c.State.setColumn(row, m.Column, array)
}
