package model

import "github.com/fidelity/fidelity/evidence/jsonview"

// A part is one row that a write is about, which is nil if it is new, and what was sent for it.
type part struct {
	row  *Row
	sent Value
}

// findParts finds what a write is about, or says why it cannot. many says that the request has room for several rows,
// so that the answer has an array.
func (c *call) findParts(w *Write) (parts []part, many bool, refusal string) {
	h, sent := c.handler, w.Sent(c.Request)
	needsWrapper := len(w.At) > 0 && !w.Delete && h.Target != NamedRows
	if needsWrapper && !sent.Exists() {
		return nil, false, "the body must have the entity at " + w.At.Pointer()
	}
	if w.Members != nil {
		return []part{{c.found[w.Members.Param], sent}}, false, ""
	}
	switch h.Target {
	case BodyRows:
		parts, refusal = c.describedParts(w, sent)
		return parts, sent.Kind() == jsonview.Array, refusal
	case NamedRows:
		rows, refusal := c.namedRows(w)
		return partsOf(rows, sent), true, refusal
	case RowsContaining:
		rows := c.State.Where(h.Table, []Term{Equals(w.By, c.pathElement())})
		return partsOf(rows, sent), true, ""
	case Listed:
		c.Page.Offset, c.Page.Limit = 0, NoLimit // The write is to every match, and not to one page.
		rows, _ := c.State.Select(&c.Page.Selection)
		return partsOf(rows, sent), true, ""
	}
	if c.Row == nil && w.Create == nil {
		return nil, false, "the capture never shows what this path holds"
	}
	return []part{{c.Row, sent}}, false, ""
}

// partsOf returns the parts of a write that sends the same for every row.
func partsOf(rows []*Row, sent Value) []part {
	parts := make([]part, len(rows))
	for i, row := range rows {
		parts[i] = part{row, sent}
	}
	return parts
}

// describedParts reads a body that describes one row, or an array of them.
//
//	[{"id": 7, "title": "Dune"}, {"title": "Emma"}] changes row 7 and makes another
func (c *call) describedParts(w *Write, sent Value) (parts []part, refusal string) {
	for _, entity := range OneOrMany(sent) {
		if entity.Exists() && entity.Kind() != jsonview.Object {
			return nil, "each entity in the body must be an object"
		}
		row := c.describedRow(w, entity)
		if row == nil && w.Create == nil {
			return nil, "the body names an entity that is not there"
		}
		parts = append(parts, part{row, entity})
	}
	return parts, ""
}

// describedRow returns the row that an entity of the body names by its key, or nil.
func (c *call) describedRow(w *Write, entity Value) *Row {
	if w.Key == nil || w.Update == nil {
		return nil // The write only creates.
	}
	key := w.Key.In(entity)
	if !key.IsScalar() {
		return nil
	}
	return c.State.Find(c.handler.Table, w.By, key.Text())
}

// namedRows reads a body that lists keys.
//
//	{"ids": [1, 2], "read": true}
func (c *call) namedRows(w *Write) (rows []*Row, refusal string) {
	keys := scalarTexts(w.Key.In(c.Request.JSON))
	if len(keys) == 0 {
		return c.unnamedRows(w)
	}
	named := map[*Row]bool{}
	for _, key := range keys {
		row := c.State.Find(c.handler.Table, w.By, key)
		if row == nil || named[row] {
			return nil, "the body names an entity twice, or one that is not there: " + key
		}
		rows, named[row] = append(rows, row), true
	}
	return rows, ""
}

// unnamedRows returns every row, if that is what a body with no keys is known to mean.
func (c *call) unnamedRows(w *Write) (rows []*Row, refusal string) {
	for name, v := range c.Request.JSON.Members() {
		_, isInput := c.handler.Table.Inputs[name]
		isWrapper := len(w.At) > 0 && name == w.At[0]
		if !isInput && !isWrapper && !IsBlank(v) {
			// {"search": "old"} must not be taken for all the rows.
			return nil, "the body names no entities, and the capture does not show what " + name + " selects"
		}
	}
	if !w.All {
		return nil, "the body must name the entities at " + w.Key.Pointer()
	}
	return c.State.Rows(c.handler.Table), ""
}
