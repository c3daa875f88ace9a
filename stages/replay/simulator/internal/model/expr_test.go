package model

import (
	"slices"
	"testing"
	"time"
)

// env is that of an update of book 3, under author 2.
func (l *library) env() *Env {
	request := newRequest("page=2", `{"title":"Dune","price":"0.1","by":[2,9],"meta":{"a":{"y":2}},"none":null}`, "2", "3")
	book := l.books.Rows[2]
	return &Env{
		State: l.state, Request: request, Sent: request.JSON,
		Row: book, Old: book, Parent: l.authors.Rows[1], Rows: l.books.Rows[:2], View: l.books.Main,
	}
}

func TestEachExpressionHasItsValueAndItsWords(t *testing.T) {
	l := newLibrary(t)
	constant := func(text string) Const { return Const{parse(t, text)} }
	for _, c := range []struct {
		x            Expr
		value, words string
	}{
		{own("tags.0"), `"sea"`, `tags.0`},
		{Field{FromParent, at("name")}, `"Bo"`, `parent.name`},
		{Field{FromChild, at("name")}, ``, `child.name`},
		{Arg(0), `"2"`, `path value 1`},
		{Arg(2), ``, `path value 3`},
		{LastArg{}, `"3"`, `the path's key`},
		{Query("page"), `"2"`, `query.page`},
		{Or{sent("lacking"), sent("none"), literal("x")}, `null`, `sent.lacking, or else sent.none, or else "x"`},
		{If{Blank(own("read")), literal("new"), literal("old")}, `"new"`, `if read is blank then "new" else "old"`},
		{Object{{"a", own("id")}, {"b", sent("lacking")}}, `{"a":3}`, `{a: id, b: sent.lacking}`},
		{Array{sent("lacking"), own("id")}, `[3]`, `[sent.lacking, id]`},
		{Each{sent("by"), Apply{AsString, Field{Source: FromItem}}}, `["2","9"]`, `string(each) for each of sent.by`},
		{EachRow{own("id")}, `[1,2]`, `id for each row`},
		{Written{}, `2`, `the number written`},
		{Merge{constant(`{"a":{"x":1}}`), sent("meta")}, `{"a":{"x":1,"y":2}}`, `sent.meta merged into {"a":{"x":1}}`},
		{Join{literal("/"), sent("none"), own("id")}, `"/3"`, `"/" + sent.none + id`},
		{Join{literal("/"), sent("lacking")}, ``, `"/" + sent.lacking`},
		{Apply{Upper, sent("none")}, `null`, `upper case(sent.none)`},
		{Apply{Length, sent("none")}, `0`, `length(sent.none)`},
		{Arithmetic{sent("price"), constant(`0.2`), '+'}, `0.3`, `sent.price + 0.2`},
		{Arithmetic{sent("title"), own("id"), '*'}, `null`, `sent.title * id`},
		{Choice{own("author"), map[string]Value{"2": True}, False}, `true`, `the value that goes with author`},
		{Lookup{l.authors, at("id"), at("name"), own("author")}, `"Bo"`, `authors[author].name`},
		{Embed{l.authors.Main, at("id"), sent("by")}, `[{"id":2,"name":"Bo","book_count":2}]`, `authors[sent.by]`},
		{OtherRow{l.books, at("title"), sent("title"), l.wrote}, `"4"`, `the other row with sent.title`},
		{OtherRow{l.books, at("title"), literal("apples"), l.wrote}, ``, `the other row with "apples"`},
		{Count{Table: l.books, Terms: []Term{Equals(at("read"), "true")}}, `2`, `the number of books where read = true`},
		{Values{Table: l.books, Path: at("tags"), Distinct: true}, `["old","sea"]`, `every tags of books`},
		{Now{Format: TimeFormat{Layout: time.DateTime}, Later: time.Hour}, `"2026-03-02 10:00:00"`, `now + 1h0m0s`},
		{Next{Table: l.books, Path: at("id"), Quoted: true, Width: 3}, `"005"`, `the next number`},
		{Next{Table: l.books, Path: at("year"), Within: at("author")}, `2011`, `the next number for its author`},
		{Revision{literal("7-ab"), Token{Like: "-"}}, `"8--"`, `the revision after "7-ab"`},
		{Unique{literal("apples"), l.books, "slug", 2}, `"apples-2"`, `"apples", numbered if it is taken`},
		{Unique{literal("dune"), l.books, "slug", 2}, `"dune"`, `"dune", numbered if it is taken`},
	} {
		if got := c.x.Eval(l.env()).Raw(); got != c.value || c.x.String() != c.words {
			t.Errorf("%s gives %s, want %s giving %s", c.x, got, c.words, c.value)
		}
	}
}

func TestEachFunctionHasItsValue(t *testing.T) {
	for _, c := range []struct {
		f        *Function
		from, to string
	}{
		{AsString, `3`, `"3"`}, {AsNumber, `"3"`, `3`}, {AsNumber, `"many"`, `"many"`}, {AsBool, `"yes"`, `true`},
		{Negate, `0`, `true`}, {PlusOne, `"3"`, `"4"`}, {Length, `[7,8]`, `2`}, {IsFilled, `""`, `false`},
		{WordCount, `"to  be"`, `2`}, {Split, `"a, b,"`, `["a","b"]`}, {Sorted, `[10,9]`, `[9,10]`},
		{Slug, `"Zoë's Café!"`, `"zoes-cafe"`}, {Slug, `7`, `7`}, {Snake, `"Due date"`, `"due_date"`},
		{Lower, `"Ab"`, `"ab"`}, {Upper, `"Ab"`, `"AB"`}, {Trim, `" a "`, `"a"`}, {InPath, `"a b"`, `"a%20b"`},
		{InHTML, `"a&b"`, `"a&amp;b"`}, {BaseName, `"docs/a.md"`, `"a.md"`}, {Base64, `"hi"`, `"aGk="`},
		{SortedBy(at("n")), `[{"n":"b"},{"n":"a"}]`, `[{"n":"a"},{"n":"b"}]`},
		{Between("<p>", "</p>"), `"<p>Hi</p>"`, `"Hi"`}, {Decimal(2), `4.5`, `"4.50"`},
		{Respelled(TimeFormat{Layout: time.DateOnly}), `1772442001`, `"2026-03-02"`},
	} {
		if got := c.f.Call(parse(t, c.from)).Raw(); got != c.to {
			t.Errorf("%s(%s) = %s, want %s", c.f, c.from, got, c.to)
		}
	}
}

func TestFreshValuesTakeTheRecordedOnes(t *testing.T) {
	l := newLibrary(t)
	const recorded = `{"id":40,"keys":["k9"],"at":"2020-01-01T00:00:00Z"}`
	next := Next{Table: l.books, Path: at("id")}
	x := Object{{"id", next}, {"keys", Array{Token{Like: "a1"}}}, {"at", Now{}}}
	if got := x.Eval(&Env{State: l.state, Hint: parse(t, recorded)}).Raw(); got != recorded {
		t.Errorf("got %s, want %s", got, recorded)
	}
	if got := next.Eval(&Env{State: l.state}).Raw(); got != "41" {
		t.Errorf("the number after a recorded 40 is %s", got)
	}
}

func TestAnErrorIsRewordedByWholeWords(t *testing.T) {
	x := Reworded{
		Of:    Const{parse(t, `{"code":"no_book","id":7,"errors":{"book":"book 7 of 77 books, v1.7"}}`)},
		Swaps: []Swap{{Old: "book", New: literal("author"), Keys: true}, {Old: "7", New: LastArg{}}},
	}
	const want = `{"code":"no_book","id":3,"errors":{"author":"author 3 of 77 books, v1.7"}}`
	if got := x.Eval(newLibrary(t).env()).Raw(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestComplaintsAreGatheredWhereThereIsRoom(t *testing.T) {
	for _, c := range []struct{ first, second, want string }{
		{`{"a":["x"]}`, `{"b":["y"]}`, `{"a":["x"],"b":["y"]}`},
		{`{"errors":["x"]}`, `{"errors":["y"]}`, `{"errors":["x","y"]}`},
		{`{"message":"x"}`, `{"message":"y"}`, `{"message":"x"}`},
	} {
		x := Complaints{
			{"c", RowExists, literal("does not hold")},
			{"a", RowIsNew, Const{parse(t, c.first)}},
			{"a", RowIsNew, Const{parse(t, `{"second":"of one field"}`)}},
			{"b", RowIsNew, Const{parse(t, c.second)}},
		}
		if got := x.Eval(&Env{}).Raw(); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestWalkReachesEveryInnerExpression(t *testing.T) {
	a, b := Query("a"), Query("b")
	for _, c := range []struct {
		x    Expr
		want []Query
	}{
		{Object{{"x", a}, {"y", Array{b}}}, []Query{a, b}},
		{Or{a, Join{b}}, []Query{a, b}},
		{If{Both{Blank(a), Differ{b, a}}, b, a}, []Query{a, b, a, b, a}},
		{Each{a, Apply{Slug, b}}, []Query{a, b}},
		{Merge{Lookup{Key: a}, Embed{Key: b}}, []Query{a, b}},
		{Arithmetic{A: Choice{By: a}, B: Unique{Of: b}}, []Query{a, b}},
		{Revision{Of: a}, []Query{a}},
		{Reworded{Of: a, Swaps: []Swap{{New: b}}}, []Query{a, b}},
		{Complaints{{Test: Blank(a), Body: b}}, []Query{a, b}},
		{EachRow{OtherRow{Value: a}}, []Query{a}},
		{If{Test: Both{Taken{Value: a}, UnknownKey{Value: b}}}, []Query{a, b}},
	} {
		var got []Query
		Walk(c.x, func(inner Expr) {
			if query, ok := inner.(Query); ok {
				got = append(got, query)
			}
		})
		if !slices.Equal(got, c.want) {
			t.Errorf("%T: reached %v, want %v", c.x, got, c.want)
		}
	}
}

func TestWalkReachesTheURLsOfALinkHeader(t *testing.T) {
	var got []string
	Walk(PageLinks{URLs: []PageURL{{Move: ToLast}}}, func(x Expr) { got = append(got, x.String()) })
	if want := []string{"links to other pages", "the URL of the last page"}; !slices.Equal(got, want) {
		t.Errorf("reached %q, want %q", got, want)
	}
}

func TestARowThatManyRelateToIsFollowedOnce(t *testing.T) {
	const related = `"relationships":{"peers":{"data":[{"type":"people","id":"2"},{"type":"people","id":"1"}]}}`
	people := newTable(t, "people", `{"id":"1",`+related+`}`, `{"id":"2",`+related+`}`)
	x := Included{Tables: map[string]*Table{"people": people}}
	if got := keysOf(x.related(NewState(&Model{}), people.Rows, "peers")); got != "2 1" {
		t.Errorf("got the keys %q, want each once", got)
	}
}
