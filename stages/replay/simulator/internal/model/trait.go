package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/secret"
)

// A trait is one thing about a call that its answer may depend on, put so that other calls can share it.
//
//	PATCH /books/7 {"year": -1} updates a row, sends year as a number, and sends one that is negative
type trait struct {
	kind traitKind
	// name is that of a query name, member, field or table, and detail says more of it.
	name, detail string
	// value tells traits apart and is never shown, since it may be a credential.
	value string
	guard *Guard
}

type traitKind uint8

// The kinds of trait. Those up to sendsMember must have been predicted. For the others it is enough to have been recorded.
const (
	succeeds        traitKind = iota // The name is the result's View.
	findsNoRow                       // GET /books/99
	meetsGuard                       // POST /books {"title": ""}
	hasParam                         // ?year=2000
	selects                          // { books(first: 2) { title } }
	sendsMember                      // {"year": 2000}
	meetsState                       // POST /orders/7/pay, when the order is "shipped"
	orphans                          // DELETE /authors/3, when books refer to author 3
	sendsRisky                       // {"year": -1}
	sendsOdd                         // {"email": "Ann@example.com"}
	meetsOtherState                  // PATCH /orders/7, when the order is "shipped"
	spellsKey                        // GET /books/latest, where the missing keys were numbers
	spellsParam                      // ?sort=-year
	findsIn                          // ?q=sea, which finds a book by its blurb and not by its title
	endsList                         // ?page=9, of three pages
)

// successes words the trait succeeds by its name.
var successes = map[string]string{
	"": "succeeds", createView: "creates a row", updateView: "updates a row", deleteView: "deletes a row", noRows: "writes no row",
}

const noRows = "none"

// String completes "no recorded call of the route …".
func (t trait) String() string {
	switch t.kind {
	case findsNoRow:
		return "names a missing row of " + t.name
	case meetsGuard:
		return "fails because " + secret.Sentence(t.guard.Test.String())
	case selects:
		return strings.TrimSuffix("selects "+t.name+" with "+t.detail, " with ")
	case hasParam:
		return "has the query name " + t.name
	case spellsKey:
		return "names a missing row of " + t.name + " by a key of this form"
	case meetsState, meetsOtherState:
		return "succeeds when " + t.name + " is what it now is"
	case orphans:
		return "deletes a row that " + t.name + " refer to"
	case sendsMember, sendsRisky, sendsOdd:
		return "succeeds with " + t.name + " as " + t.detail
	case spellsParam:
		return "has " + t.detail + " in " + t.name
	case findsIn:
		return "finds a row by a text in " + t.name
	case endsList:
		return "asks for a page past the last"
	}
	return successes[t.name]
}

func (c *call) note(t trait) {
	if q := c.State.inquiry; q != nil && !slices.Contains(q.traits, t) {
		q.traits = append(q.traits, t)
	}
}

// noteGuard notes the traits of a call that a guard stops.
func (c *call) noteGuard(guard *Guard) {
	c.note(trait{kind: meetsGuard, guard: guard})
	if c.Old != nil && !c.handler.Reads {
		c.State.writesRow(c.Old.Table, c.Old.Key)
	}
}

// noteMissing notes the traits of a call whose path names no row.
func (c *call) noteMissing(lookup *KeyLookup) {
	c.note(trait{kind: findsNoRow, name: lookup.Table.Name})
	c.State.readsTable(lookup.Table)
	if c.State.inquiry == nil {
		return
	}
	var key string
	for i := range c.handler.Lookups {
		if &c.handler.Lookups[i] == lookup {
			key = c.Request.Args[i]
		}
	}
	if rows := lookup.Table.Rows; len(rows) > 0 && keyForm(key) != keyForm(rows[0].At(lookup.By).Text()) {
		c.note(trait{kind: spellsKey, name: lookup.Table.Name, value: keyForm(key)})
	}
}

// keyForm tells apart the keys that an application may check or treat specially: a number, a token of some length, a word.
func keyForm(key string) string {
	const shortestToken = 15
	switch {
	case isDigits(key):
		return "number"
	case len(key) >= shortestToken && strings.ContainsFunc(key, unicode.IsDigit):
		return "token of " + strconv.Itoa(len(key))
	}
	return "word"
}

// noteRead notes the traits of a read that succeeds.
func (c *call) noteRead() {
	if c.State.inquiry == nil {
		return
	}
	c.note(trait{kind: succeeds})
	c.noteQuery()
	if c.Page == nil {
		return
	}
	c.noteSearch(c.Page.Terms)
	if c.Page.Offset > 0 && len(c.Page.Rows) == 0 {
		c.note(trait{kind: endsList})
	}
	if c.Page.Matches == 0 && c.Parent != nil && c.Parent.Table.initial(c.Parent.Key) != nil {
		c.State.inquiry.doubtRules(Doubt{Seen, "the row may have " + c.Page.Table.Name + " that the capture never lists"})
	}
}

// noteSearch notes the field in which a search finds each row, since the others that it looks in are a guess.
func (c *call) noteSearch(terms []Term) {
	for _, term := range terms {
		c.noteSearch(term.Terms)
		if term.Op != Contains || len(term.Paths) < 2 {
			continue
		}
		for _, row := range c.Page.Rows {
			if at := slices.IndexFunc(term.Paths, func(path Path) bool { return row.anyAt(path, term.admits) }); at >= 0 {
				c.note(trait{kind: findsIn, name: term.Paths[at].String()})
			}
		}
	}
}

// mostTraits bounds the work for one call. Only a request that is far from every recorded one has so many.
const mostTraits = 256

func (c *call) hasRoomForTraits() bool {
	if len(c.State.inquiry.traits) < mostTraits {
		return true
	}
	c.State.inquiry.doubtRules(tooManyParts)
	return false
}

func (c *call) noteQuery() {
	list, pairs := c.handler.List, c.Request.Pairs
	if list != nil {
		pairs = list.Pairs(c.Request)
	}
	for i, pair := range pairs {
		if !c.hasRoomForTraits() {
			return
		}
		c.note(trait{kind: hasParam, name: pair.Name})
		if indexOfPair(pairs, pair.Name) < i {
			c.note(trait{kind: spellsParam, name: pair.Name, detail: "several values"})
		}
		var meaning *Param
		if list != nil {
			meaning = list.Params[pair.Name]
		}
		c.noteSpelling(pair, meaning)
	}
}

// noteSpelling notes what there is in a parameter's value that the application may read in a way of its own. The
// meaning is nil if it is not known.
//
//	sort=-year has "-" and "year", q=sea* has "*", and page=0 has a number that is not the usual kind
func (c *call) noteSpelling(pair evidence.QueryPair, meaning *Param) {
	note := func(detail, value string) {
		c.note(trait{kind: spellsParam, name: pair.Name, detail: detail, value: value})
	}
	switch {
	case meaning == nil || pair.Value == "" || meaning.Cases[pair.Value] != nil:
		note("this value", pair.Value)
		return
	case meaning.Role == InertRole || meaning.Role.IsNumericPaging():
		if !isDigits(pair.Value) || pair.Value == "0" {
			note("this value", pair.Value)
		}
		return
	case meaning.Role.IsPaging():
		return // It is a key or a token.
	}
	for _, r := range pair.Value {
		if !isWordRune(r) && c.hasRoomForTraits() {
			note("the sign "+strconv.QuoteRune(r), "")
		}
	}
	if meaning.Role == FilterRole || meaning.Role == PickRole || meaning.Role == ListedByRole || meaning.Role == SearchRole {
		return // Its words are data.
	}
	for _, word := range wordsOf(pair.Value) {
		if !c.hasRoomForTraits() {
			return
		}
		isData := isDigits(word) || meaning.Role == WhereRole && c.Page != nil && comparesWith(c.Page.Terms, word)
		if !isData {
			note("one of these words", word)
		}
	}
}

// comparesWith reports whether a word of a filter is only a part of a value that some field is compared with.
//
//	in genre = 'sea stories', that is so of sea, but not of genre
func comparesWith(terms []Term, word string) bool {
	if word == "null" || word == "true" || word == "false" {
		return false // Applications differ on what these match.
	}
	return slices.ContainsFunc(terms, func(t Term) bool {
		holdsWord := func(value string) bool { return slices.Contains(wordsOf(value), word) }
		return comparesWith(t.Terms, word) || len(t.Paths) > 0 && slices.ContainsFunc(t.Values, holdsWord)
	})
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isWordRune(r) })
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }
func isDigits(s string) bool { return strings.Trim(s, "0123456789") == "" }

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
