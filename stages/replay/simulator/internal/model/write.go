package model

// A Write is what a call does to the rows of its target.
type Write struct {
	// At is the part of the body that describes a row, or holds an array of such parts.
	At Path
	// Raw says that the whole body is one text, which counts as the member RawMember.
	Raw bool
	// Key is the member of each part that names its row. For NamedRows, it is the path of the keys in the body; and
	// for RowsContaining, the path of the new name.
	Key Path
	// By is the path in the rows that keys name. For RowsContaining, it is the array's column.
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
const RawMember = hiddenPrefix + "body"

// Sent returns the part of a request that describes rows.
func (w *Write) Sent(request *Request) Value {
	if w.Raw {
		return objectOf(RawMember, Str(request.Body.Text))
	}
	return w.At.In(request.JSON)
}

// deletes reports whether the write removes the row for which something was sent, such as {"_deleted": true}.
func (w *Write) deletes(sent Value) bool {
	return w.Delete || (w.DeleteFlag != "" && sent.Get(w.DeleteFlag).Raw() == "true")
}

// write checks all that a call is about, and only then changes anything.
func (c *call) write(w *Write) Result {
	if c.hasUnknownBrokenBody(w) {
		return refuse("the body is neither JSON nor a form, and the capture does not show the answer to that")
	}
	parts, many, refusal := c.findParts(w)
	if guard := c.firstGuardOfParts(parts); guard != nil {
		return c.answerGuard(guard) // A recorded error is better than a refusal.
	}
	if refusal == "" {
		refusal = c.conflict(w, parts)
	}
	if refusal != "" {
		return refuse(refusal)
	}

	c.noteWrite(w, parts)
	c.State.writes++
	reply, view, written := w.Reply, updateView, []*Row{}
	for _, p := range parts {
		var row *Row
		row, view = c.writePart(w, p)
		written = append(written, row)
		if view == createView && w.Created != nil {
			reply = w.Created
		}
		c.Old, c.Row, c.Sent = p.row, row, p.sent
	}
	c.Rows = nil
	if many {
		c.Rows = written
	}
	if list := c.handler.List; w.Members != nil && list != nil && list.Links != nil {
		// POST /issues/7/labels answers with all the labels.
		c.Page = c.State.Page(list, c.Request, c.found)
		c.Rows = append([]*Row{}, c.Page.Rows...)
	}
	return c.answer(reply, view)
}

// hasUnknownBrokenBody reports whether the write needs a body that cannot be read, and that no recorded call sent.
func (c *call) hasUnknownBrokenBody(w *Write) bool {
	if w.Raw || w.Delete || c.handler.Target == Listed {
		return false
	}
	return c.Request.Broken() && c.handler.sameCall(c.Request, 0) == nil
}

// firstGuardOfParts tries the guards on each part, or once if there is none. It leaves the Env at the last part tried.
func (c *call) firstGuardOfParts(parts []part) *Guard {
	if len(parts) == 0 {
		return c.firstGuard(afterLookups)
	}
	for _, p := range parts {
		c.Old, c.Row, c.Sent = p.row, p.row, p.sent
		if guard := c.firstGuard(afterLookups); guard != nil {
			return guard
		}
	}
	return nil
}

// conflict says why a write cannot be made, if it would change a row that it has no plan for or give two rows one key.
func (c *call) conflict(w *Write, parts []part) string {
	changesRows := w.Update != nil || w.Delete || w.Members != nil || c.handler.Target == RowsContaining
	for _, p := range parts {
		if p.row != nil && !changesRows {
			return "the entity exists, and the capture does not show the answer to that"
		}
		if p.row == nil && c.choosesTakenKey(p.sent) {
			return "an entity has this " + c.handler.Table.Key + " already, and the capture does not show the answer to that"
		}
	}
	return ""
}

// choosesTakenKey reports whether a new row is sent with the key of another.
func (c *call) choosesTakenKey(sent Value) bool {
	t := c.handler.Table
	key := sent.Get(t.Key)
	if !key.IsScalar() || len(t.Inputs[t.Key]) == 0 {
		return false // The application chooses the key.
	}
	if len(c.handler.Lookups) > 0 {
		return false // Each parent may have keys of its own.
	}
	return c.State.Row(t, key.Text()) != nil
}

// writePart makes one part of a write, and returns the row as the answer shows it, with the result's View.
func (c *call) writePart(w *Write, p part) (*Row, string) {
	if p.row == nil {
		return c.create(c.handler.Table, w.Create, p.sent), createView
	}
	row := c.State.Row(p.row.Table, p.row.Key)
	switch {
	case row == nil:
		return p.row, deleteView // An earlier part took it along.
	case w.Members != nil:
		c.Sent = p.sent
		row = c.changeMembers(w.Members, row)
		c.found[w.Members.Param] = row
		return row, updateView
	case c.handler.Target == RowsContaining:
		return c.renameElement(w, row), updateView
	case w.deletes(p.sent):
		return c.delete(w.Update, row), deleteView
	case c.handler.Target == DocumentRow:
		return c.update(w.Update, row, p.sent), documentWriteView
	}
	return c.update(w.Update, row, p.sent), updateView
}
