package model

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fidelity/fidelity/evidence"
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

// The kinds of trait. Their order matters to mustBePredicted and isMild.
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

// mustBePredicted reports whether a trait is confirmed only by a hidden call. For the others a recorded one is enough.
func (t trait) mustBePredicted() bool { return t.kind <= sendsMember }

// isMild reports whether a trait seldom changes the answer, so that one which was never recorded is only a small doubt.
func (t trait) isMild() bool { return t.kind >= sendsOdd }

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
