package model

import "testing"

func TestAStateKeepsItsChangesToItself(t *testing.T) {
	l := newLibrary(t)
	l.state.setColumn(l.state.Row(l.books, "1"), "title", Str("The Bay"))
	l.state.remove(l.state.Row(l.books, "2"), 0)
	l.wantKeys(l.books, "1 3 4")
	l.wantRow(l.books, "1", `{"title":"The Bay"}`)
	if l.state.Size() == 0 {
		t.Error("the changes are said to take no memory")
	}

	l.state = NewState(l.state.model)
	l.wantKeys(l.books, "1 2 3 4")
	l.wantRow(l.books, "1", `{"title":"The Sea"}`)
}

func TestAReplacedStateHidesTheInitialRows(t *testing.T) {
	l := newLibrary(t)
	l.state = Replace(l.state.model, []*Row{{Table: l.books, Key: "9", Data: parse(t, `{"id":9}`)}})
	l.wantKeys(l.books, "9")
	l.wantKeys(l.authors, "")
	if l.state.Holds("1") || !l.state.Holds("9") {
		t.Errorf("holds 1: %t, holds 9: %t", l.state.Holds("1"), l.state.Holds("9"))
	}
}

func TestAPastStateAsksForEachTableOnce(t *testing.T) {
	l := newLibrary(t)
	asked := 0
	l.state = PastState(l.state.model, func(table *Table) ([]Change, bool) {
		asked++
		if table == l.books {
			return []Change{{Key: "2"}}, false
		}
		return nil, false
	})
	for range 2 {
		l.wantKeys(l.books, "1 3 4")
		l.wantKeys(l.authors, "1 2 3")
	}
	if asked != 2 {
		t.Errorf("asked %d times about two tables", asked)
	}
}

func TestAnIDIsHeldWhileARowHasIt(t *testing.T) {
	l := newLibrary(t)
	l.books.IDs = append(l.books.IDs, at("slug"))
	l.state.setColumn(l.state.Row(l.books, "1"), "title", Str("The Bay"))
	l.state.remove(l.state.Row(l.books, "4"), 0)
	for id, want := range map[string]bool{"the-bay": true, "apples": true, "3": true, "the-sea": false, "4": false, "": false} {
		if got := l.state.Holds(id); got != want {
			t.Errorf("Holds(%q) = %t", id, got)
		}
	}
}

func TestACopyIsShownAsItsRowNowIs(t *testing.T) {
	l := newLibrary(t)
	reviews := newTable(t, "reviews", `{"id":1,"by":{"id":3,"name":"Cy","book_count":0}}`)
	reviews.Column("by").Embeds = l.authors.Main
	reviews.Main.Seal()
	l.state.setColumn(l.state.Row(l.authors, "3"), "name", Str("Cyd"))
	l.wantRow(reviews, "1", `{"by":{"id":3,"name":"Cyd","book_count":0}}`)
}

func TestOnlyAColumnThatWasNeverSeenIsFilled(t *testing.T) {
	l := newLibrary(t)
	l.books.Column("slug").Fill = Apply{Slug, own("title")}
	for partial, want := range map[bool]string{true: `"new-one"`, false: ``} {
		row := &Row{Table: l.books, Data: parse(t, `{"title":"New One"}`), Partial: partial}
		if got := own("slug").Eval(&Env{State: l.state, Row: row}).Raw(); got != want {
			t.Errorf("partial %t: got %s, want %s", partial, got, want)
		}
	}
}
