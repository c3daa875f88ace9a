package model

import (
	"regexp"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

func TestEachConditionOnAValue(t *testing.T) {
	l := newLibrary(t)
	x := Field{Source: FromSent}
	// The values are parted by spaces, and "-" is one that is absent.
	for _, c := range []struct {
		test                   Condition
		words, holds, holdsNot string
	}{
		{Is(x, Str("a")), `is "a"`, `"a"`, `"A" -`},
		{Blank(x), "is blank", `- null 0 false "" [] {}`, `"0" [0]`},
		{Absent(x), "is absent", `-`, `null`},
		{Given(x), "is given", `null`, `-`},
		{Empty(x), "is empty", `null "" [] {}`, `- 0 false "a"`},
		{NotOfKind(x, jsonview.Number), "is not a number", `"many" [3] true`, `- null 3 "3"`},
		{NotOfKind(x, jsonview.String), "is not a string", `3 {}`, `- null "3"`},
		{NotANumber(x), "is not a number", `"many"`, `- "" "3"`},
		{Beyond(x, Lt, 0), "< 0", `-1 "-0.5"`, `0 "many" -`},
		{Beyond(x, Ge, 10), ">= 10", `10 100`, `9`},
		{NotBetween(x, 1, 5), "is not between 1 and 5", `0 "6"`, `1 5 "many" -`},
		{LengthBeyond(x, Lt, 3), "is shorter than 3 characters", `"né" ""`, `"née" 1 -`},
		{LengthBeyond(x, Gt, 3), "is longer than 3 characters", `"four"`, `"née" 1000`},
		{NoneOf(x, []string{"asc", "desc"}), "is none of the known choices", `"up" 1`, `"DESC" "" ["up"] -`},
		{Misspelled(x, regexp.MustCompile(`@`)), "is not spelled like the others", `"nobody"`, `"a@b" "" -`},
		{Misspelled(x, nil), "is not spelled like the others", ``, `"nobody"`},
		{NoSortField(x, l.books), "names no field", `"-colour"`, `"-year" "" -`},
		{Differ{x, literal("3")}, `is not "3"`, `4 -`, `3 "3"`},
		{Both{Given(x), Blank(x)}, "is given and sent is blank", `0`, `- 1`},
		{UnknownKey{l.authors, at("id"), x}, "is not the key of any of the authors", `9 [1,9]`, `1 ["1",2] null {"id":9} -`},
		{Taken{Table: l.books, Path: at("slug"), Value: x}, "is held by another row", `"dune"`, `"the-sea" "free" -`},
	} {
		if got := c.test.String(); got != "sent "+c.words {
			t.Errorf("got the words %q, want %q", got, "sent "+c.words)
		}
		for want, values := range map[bool]string{true: c.holds, false: c.holdsNot} {
			for text := range strings.FieldsSeq(values) {
				env := &Env{State: l.state, Old: l.books.Rows[0]}
				if text != "-" {
					env.Sent = parse(t, text)
				}
				if got := c.test.Holds(env); got != want {
					t.Errorf("%s, for %s: got %t", c.test, text, got)
				}
			}
		}
	}
}

func TestEachConditionOnACall(t *testing.T) {
	l := newLibrary(t)
	with := func(query, body string) *Env { return &Env{Request: newRequest(query, body)} }
	author := func(i int) *Env { return &Env{State: l.state, Old: l.authors.Rows[i]} }
	same := SameRequest{newRequest("a=1&b=2", `{"x":1,"y":2}`)}
	for _, c := range []struct {
		test            Condition
		holds, holdsNot *Env
	}{
		{BrokenBody, with("", `{"title":`), with("", "")},
		{RowExists, author(0), &Env{}},
		{RowIsNew, &Env{}, author(0)},
		{PastEnd, l.pageEnv("limit=2&page=3"), l.pageEnv("limit=2&page=2")},
		{PastEnd, l.pageEnv("page=2"), l.pageEnv("year=1&page=2")},
		{HasChildren{l.wrote}, author(0), author(2)},
		{same, with("b=2&a=1", `{"y":2,"x":1}`), with("a=1&b=2", `{"x":1}`)},
		{same, with("a=1&b=2", `{"x":1,"y":2}`), with("a=1", `{"x":1,"y":2}`)},
	} {
		if yes, no := c.test.Holds(c.holds), c.test.Holds(c.holdsNot); !yes || no {
			t.Errorf("%s: got %t and %t, want true and false", c.test, yes, no)
		}
	}
}

func TestARefusalNamesAMemberAsItWasSent(t *testing.T) {
	l := newLibrary(t)
	create := l.writer(l.books, BodyRows, Write{Create: l.newBook()})
	create.Guards = []*Guard{{Test: NotOfKind(sent("title"), jsonview.String)}, {Test: Both{RowIsNew, Absent(sent("consent.by"))}}}
	for body, want := range map[string]string{
		`{"title":3}`: "title is not a string", `{}`: "the row is new and consent.by is absent",
	} {
		if got := l.state.Run(create, newRequest("", body)).Reason; got != want+", which no recorded call tried" {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}
