package model

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// This file notes the traits of writes.

// noteWrite notes the traits of a write that has passed its guards, before it changes anything.
func (c *call) noteWrite(w *Write, parts []part) {
	q := c.State.inquiry
	if q == nil {
		return
	}
	c.noteQuery()
	if len(parts) == 0 {
		c.note(trait{kind: succeeds, name: noRows})
	}
	for name, v := range c.Request.JSON.Members() {
		if len(w.At) > 0 && name != w.At[0] {
			c.noteMember(name, v, 0)
		}
	}
	for _, p := range parts {
		if p.row != nil {
			c.State.writesRow(p.row.Table, p.row.Key)
		}
		if c.hasRoomForTraits() {
			c.notePart(w, p)
		}
	}
}

func (c *call) notePart(w *Write, p part) {
	switch {
	case p.row == nil:
		c.note(trait{kind: succeeds, name: createView})
	case w.deletes(p.sent) && w.Members == nil:
		c.note(trait{kind: succeeds, name: deleteView})
		c.noteChildren(p.row)
		c.noteState(nil, p.row)
	default:
		c.note(trait{kind: succeeds, name: updateView})
		c.noteState(w.Update, p.row)
	}
	for name, v := range p.sent.Members() {
		c.noteMember(name, v, 0)
		c.noteAgainstRows(name, v, p.row)
	}
}

func (c *call) noteChildren(row *Row) {
	for _, r := range row.Table.Children {
		if c.State.Count(r.Child, r.childTerms(row)) > 0 {
			c.note(trait{kind: orphans, name: r.Child.Name})
		}
	}
}

// noteState notes the stage that a row is in, since a write that is allowed in one may not be in another. That is
// likeliest for one that sets the stage itself. The plan may be nil.
func (c *call) noteState(plan *Plan, row *Row) {
	for _, column := range row.Table.Columns {
		if !column.Stage {
			continue
		}
		t := trait{kind: meetsOtherState, name: column.Name, value: row.Get(column.Name).Raw()}
		if plan != nil && slices.ContainsFunc(plan.Sets, func(set Set) bool { return set.Column == column.Name }) {
			t.kind = meetsState
		}
		c.note(t)
	}
}

// noteMember notes a member's type and what is unusual in its value, and the same of the members inside it.
func (c *call) noteMember(name string, v Value, depth int) {
	const deepest = 2
	if !c.hasRoomForTraits() {
		return
	}
	c.note(trait{kind: sendsMember, name: name, detail: kindNames[v.Kind()]})
	switch v.Kind() {
	case jsonview.Bool:
		c.note(trait{kind: sendsOdd, name: name, detail: v.Raw()})
	case jsonview.Number:
		if shape := numberShape(v.Raw()); shape != "" {
			c.note(trait{kind: sendsRisky, name: name, detail: shape})
		}
	case jsonview.String:
		c.noteText(name, v.Text())
	case jsonview.Array, jsonview.Object:
		if !v.First().Exists() {
			c.note(trait{kind: sendsOdd, name: name, detail: "an empty one"})
		}
		for inner := v.First(); inner.Exists() && depth < deepest; inner = inner.Next() {
			c.noteMember(name+"."+cmp.Or(inner.Key(), "*"), inner, depth+1)
		}
	}
}

var kindNames = [...]string{
	jsonview.Null: "null", jsonview.Bool: "a boolean", jsonview.Number: "a number", jsonview.String: "a string",
	jsonview.Array: "an array", jsonview.Object: "an object",
}

func numberShape(number string) string {
	switch {
	case number == "0":
		return "zero"
	case number[0] == '-':
		return "a negative number"
	case !isDigits(number):
		return "a fraction"
	}
	return ""
}

// textShapes are what applications commonly check or rewrite in a text.
var textShapes = []struct {
	kind   traitKind
	detail string
	has    func(string) bool
}{
	{sendsRisky, "a blank text", func(s string) bool { return strings.TrimSpace(s) == "" }},
	{sendsRisky, "a long text", func(s string) bool { return len(s) > longText }},
	{sendsOdd, "a text with space around it", func(s string) bool { return strings.TrimSpace(s) != s }},
	{sendsOdd, "a text with capitals", func(s string) bool { return strings.ContainsFunc(s, unicode.IsUpper) }},
	{sendsOdd, "a text with spaces", func(s string) bool { return strings.Contains(s, " ") }},
	{sendsOdd, "a text that starts with a letter", func(s string) bool { return strings.IndexFunc(s, unicode.IsLetter) == 0 }},
	{sendsOdd, "a text with markup", func(s string) bool { return strings.ContainsAny(s, "<>&\"'*#\n") }},
	{sendsOdd, "a text that is not ASCII", func(s string) bool { return strings.ContainsFunc(s, isWide) }},
	{sendsOdd, "a text that is no address", func(s string) bool { return !strings.Contains(s, "@") && !strings.Contains(s, "://") }},
}

// longText is the length beyond which a common column of text overflows.
const longText = 255

func isWide(r rune) bool { return r > unicode.MaxASCII }

func (c *call) noteText(name, text string) {
	for _, shape := range textShapes {
		if shape.has(text) {
			c.note(trait{kind: shape.kind, name: name, detail: shape.detail})
		}
	}
}

// mostRowsSearched is the size of table up to which a sent value is looked for in the other rows. Beyond it, an index of
// each such column would slow the learning.
const mostRowsSearched = 4096

// noteAgainstRows notes how a member's value stands to those that are stored: it may name no row, be another row's,
// or be a new choice in a field that has few. old is nil for a new row.
func (c *call) noteAgainstRows(name string, v Value, old *Row) {
	t := c.handler.Table
	if IsBlank(v) {
		return
	}
	if v.Kind() == jsonview.Object || v.First().Kind() == jsonview.Object {
		c.noteDescribed(name)
	}
	if r := t.referenceSentAs(name); r != nil {
		if (UnknownKey{r.Parent, r.To, Const{v}}).Holds(&c.Env) {
			c.note(trait{kind: sendsRisky, name: name, detail: "the key of no row of " + r.Parent.Name})
		}
		return
	}
	if v.Kind() != jsonview.String || t.Column(name) == nil {
		return
	}
	kind := sendsOdd // Rows that share a value may have to differ in their parent.
	switch t.Column(name).Spread {
	case FewValues:
		c.note(trait{kind: sendsOdd, name: name, detail: "this value", value: v.Text()})
		return
	case OwnValues:
		kind = sendsRisky
	}
	if len(t.Rows) <= mostRowsSearched && v.Text() != old.Get(name).Text() && c.State.holdsQuietly(t, name, v.Text()) {
		c.note(trait{kind: kind, name: name, detail: "the value of another row"})
	}
}

// referenceSentAs is Reference for a table that is learned. It remembers the answers for columns, which most writes send.
func (t *Table) referenceSentAs(member string) *Relation {
	if t.Column(member) == nil {
		return t.Reference(member)
	}
	r, known := t.cache.references.Load(member)
	if !known {
		r = t.Reference(member)
		t.cache.references.Store(t.Column(member).Name, r)
	}
	return r.(*Relation)
}

// noteDescribed notes the table of the rows that a member describes, if it is named for one.
func (c *call) noteDescribed(member string) {
	t, q := c.handler.Table, c.State.inquiry
	if r := t.Reference(member); r != nil {
		q.named = append(q.named, r.Parent)
	}
	for _, r := range t.Children {
		if Fold(r.Child.Name) == Fold(member) {
			q.named = append(q.named, r.Child)
		}
	}
}

// holdsQuietly reports whether some row has a text in a column. The answer does not come to rest on the table's rows.
func (s *State) holdsQuietly(t *Table, column, text string) bool {
	q := s.inquiry
	s.inquiry = nil
	defer func() { s.inquiry = q }()
	return s.Find(t, Path{column}, text) != nil
}
