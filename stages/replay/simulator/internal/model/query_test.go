package model

import (
	"net/url"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// bookList returns a list of the books with a parameter of each role.
func (l *library) bookList() *List {
	on := func(op Op, path string) Term { return Term{Op: op, Paths: []Path{at(path)}} }
	return &List{Table: l.books, FirstPage: 1, TokenLike: "a1b2c3", Params: map[string]*Param{
		"year":     {Role: FilterRole, Term: on(Eq, "year"), Kind: jsonview.Number},
		"title":    {Role: FilterRole, Term: on(Eq, "title"), Kind: jsonview.String},
		"since":    {Role: FilterRole, Term: on(Ge, "year"), Kind: jsonview.Number},
		"has_year": {Role: FilterRole, Term: on(Present, "year")},
		"tags":     {Role: FilterRole, Term: on(Eq, "tags"), Every: true},
		"by":       {Role: FilterRole, Term: on(Eq, "name"), Via: l.wrote},
		"read":     {Role: FilterRole, Term: on(Eq, "read"), Kind: jsonview.Bool, Cases: map[string]*Param{"all": {Role: FixedRole}}},
		"y":        {Role: OperandRole, Term: on(Eq, "year"), Kind: jsonview.Number},
		"q":        {Role: SearchRole, Term: on(Contains, "title")},
		"where":    {Role: WhereRole, Term: on(Contains, "title")},
		"old":      {Role: FixedRole, Terms: []Term{Equals(at("tags"), "old")}},
		"keys":     {Role: PickRole, Term: on(Eq, "id")},
		"sort":     {Role: SortRole}, "order": {Role: DirectionRole}, "reverse": {Role: ReverseRole},
		"limit": {Role: LimitRole}, "skip": {Role: OffsetRole}, "end": {Role: EndRole}, "page": {Role: PageRole},
		"after": {Role: AfterRole}, "cursor": {Role: CursorRole}, "fields": {Role: KeepRole}, "expand": {Role: ExpandRole},
		"f[year][$gt]": {Role: WhereRole, Nested: true},
	}}
}

func (l *library) wantListed(list *List, query, want string) {
	l.t.Helper()
	if got := keysOf(l.state.Page(list, newRequest(query, ""), nil).Rows); got != want {
		l.t.Errorf("?%s lists %q, want %q", query, got, want)
	}
}

func TestEachRoleSelectsItsRows(t *testing.T) {
	l := newLibrary(t)
	for query, want := range map[string]string{
		"": "1 2 3 4", "unknown=1": "1 2 3 4", "year=": "1 2 3 4",

		"year=2005": "2", "year=2005.0": "2", "year=1999,2010": "1 3", "year=1999&year=2010": "1 3", "year=[2005]": "2",
		"title=Sea,+Wall": "3", "title=Dune|apples": "2 4", "read=True": "1 4", "read=0": "2 3", "since=2005": "2 3",
		"has_year=true": "1 2 3", "has_year=false": "4", "tags=old,sea": "1", "by=Bo": "3 4", "old": "1 4", "keys=3,9,1": "3 1",
		"y=gte.2005": "2 3", "y=<2005": "1", "y=not.in.(1999,2005)": "3 4", "y=2010": "3", "f[year][$gt]=2005": "3",

		"sort=title": "2 4 3 1", "sort=-year": "4 3 2 1", "sort=author+desc,title": "4 3 2 1", "sort=year_desc": "4 3 2 1",
		"sort=colour": "1 2 3 4", "sort=newest": "4 3 2 1", "sort=title&order=desc": "1 3 4 2", "order=desc": "4 3 2 1",
		"reverse=true": "4 3 2 1", "order=desc&reverse=true": "1 2 3 4",

		"limit=2": "1 2", "limit=3&page=2": "4", "page=2": "", "skip=1&end=3": "2 3", "skip=-1": "1 2 3 4",
		"limit=many": "1 2 3 4", "after=2&limit=1": "3",
	} {
		l.wantListed(l.bookList(), query, want)
	}
}

func TestAFilterIsReadInEachOfItsSpellings(t *testing.T) {
	l := newLibrary(t)
	for filter, want := range map[string]string{
		`year > 2000`: "2 3", `year gt 2000 and read = false and author = 2`: "3", `year in [1999, 2010]`: "1 3",
		`year = 1999 || year > 2000 && author = 2`: "1 3", `(year = 1999 || year > 2000) && author = 2`: "3",
		`not (author = 1)`: "3 4", `title ~ 'the%'`: "1", `title ~ 'sea%'`: "3", `title ~ 'sea$'`: "1", `year = ''`: "4",
		`author.name = "Ann"`: "1 2", `(year.lt.2000,year.gt.2005)`: "1 3", `contains(title,'SEA')`: "1 3",
		`["year > 2000", "author = 1"]`: "2", `) year > 2000 (`: "2 3",
		`sea`: "1 3", `sea -wall`: "1", `is:unread`: "2 3", `has:tags`: "1 3 4", `year:>2005`: "3", `title:app`: "2",
		`tags:-old`: "2 3",

		`{"year": 2005}`: "2", `{"year": {"$gt": 2000, "$lt": 2010}}`: "2", `{"year": {"_nin": [1999, 2005]}}`: "3 4",
		`{"$or": [{"year": 1999}, {"title": "Dune"}]}`: "1 4", `{"not": {"author": 1}}`: "3 4",
		`{"year": {"between": [2000, 2010]}}`: "2 3", `{"tags": {"$all": ["old", "sea"]}}`: "1",
		`{"year": {"$exists": false}}`: "4", `{"author": {"name": "Bo"}}`: "3 4", `{"colour": "red"}`: "",
		`{"where": {"read": true}, "order": "title", "limit": 1}`: "4",
	} {
		l.wantListed(l.bookList(), "where="+url.QueryEscape(filter), want)
	}
}

func TestEachNegationCounts(t *testing.T) {
	l := newLibrary(t)
	for query, want := range map[string]string{
		"y=not.not.eq.2005": "2", "y=not.not.not.eq.2005": "1 3 4", "y=not.not.2005": "2", "y=not.exists.false": "1 2 3",
		"where=not+not+author+%3D+1": "1 2", "where=!!(author+%3D+1)": "1 2", "where=not+-sea": "1 3",
	} {
		l.wantListed(l.bookList(), query, want)
	}
}

func TestAPatternHoldsToItsAnchors(t *testing.T) {
	for pattern, want := range map[string]bool{
		"^sea": true, "sea$": true, "^sea to sea$": true, "^sea.*sea$": true, "sea%sea": true,
		"^sea$": false, "^$": false, "sea to%to sea": false, "^to": false,
	} {
		if got := matchesPattern("sea to sea", pattern); got != want {
			t.Errorf("%s: got %t, want %t", pattern, got, want)
		}
	}
}

func TestADefaultAppliesUntilTheQuerySpeaksOfItsColumn(t *testing.T) {
	l := newLibrary(t)
	list := l.bookList()
	list.Defaults = []Term{Equals(at("read"), "false")}
	for query, want := range map[string]string{"": "2 3", "by=Bo": "3", "read=true": "1 4", "read=all": "1 2 3 4"} {
		l.wantListed(list, query, want)
	}
}

func TestPickedRowsAreFilteredOrderedAndPaged(t *testing.T) {
	l := newLibrary(t)
	for query, want := range map[string]string{
		"read=true&keys=4,3,1": "4 1", "keys=4,3,1&read=true": "4 1", "keys=4&keys=1": "4 1", "keys=": "",
		"keys=4,3,1&limit=2": "4 3", "keys=4,3,1&limit=2&page=2": "1", "keys=4,3,1&after=4": "3 1", "keys=1,2&sort=title": "2 1",
	} {
		l.wantListed(l.bookList(), query, want)
	}
	if page := l.pageEnv("keys=4,3,1&limit=1").Page; page.Matches != 3 {
		t.Errorf("got %d matches, want 3", page.Matches)
	}
}

func TestAWriteToPickedRowsLeavesTheOthers(t *testing.T) {
	l := newLibrary(t)
	remove := l.writer(l.books, Listed, Write{Delete: true})
	remove.List = l.bookList()
	l.wantAnswer(remove, newRequest("keys=3,1", ""), 200, ``)
	l.wantKeys(l.books, "2 4")
}

func TestAListHasItsOwnPageSizes(t *testing.T) {
	l := newLibrary(t)
	list := l.bookList()
	list.PagedLimit, list.MaxLimit = 1, 3
	for query, want := range map[string]string{"": "1 2 3", "page=2": "2", "limit=9": "1 2 3", "limit=2&page=2": "3 4"} {
		l.wantListed(list, query, want)
	}
	l.wantListed(list, "keys=4,3,2,1", "4 3 2 1")
}

func TestATimeIsComparedWithABoundInAnyFormat(t *testing.T) {
	held := Str("2026-03-02T09:00:01Z")
	for bound, want := range map[string]int{
		"2026-03-02": 1, "2026-03-02T10:00:01+01:00": 0, "1772442002": -1, "1772442000999": 1, "2026-03-02T09:00:02Z": -1,
	} {
		if got := compareScalar(held, bound); got != want {
			t.Errorf("against %s: got %d, want %d", bound, got, want)
		}
	}
}

func TestAQueryCutsAndExpandsRows(t *testing.T) {
	l := newLibrary(t)
	for query, want := range map[string]string{
		"fields=id,year":                              `{"id":3,"year":2010}`,
		"fields=author.name":                          `{"author":{"name":"Bo"}}`,
		"fields=id,author(name)":                      `{"id":3,"author":{"name":"Bo"}}`,
		"fields=author&expand=author":                 `{"author":{"id":2,"name":"Bo","book_count":2}}`,
		"fields=author.books.id&expand=author.nobody": `{"author":{}}`,
	} {
		page := l.state.Page(l.bookList(), newRequest(query, ""), nil)
		env := &Env{State: l.state, Row: page.Rows[2], View: l.books.Main, Shape: page.Shape}
		if got := (Payload{}).Eval(env).Raw(); got != want {
			t.Errorf("?%s gives %s, want %s", query, got, want)
		}
	}
	shape := Shape{Expand: []string{"books"}, Into: "more", Keep: []Path{at("more.books.id")}}
	env := &Env{State: l.state, Row: l.authors.Rows[1], View: l.authors.Main, Shape: shape}
	if got, want := (Payload{}).Eval(env).Raw(), `{"more":{"books":[{"id":3},{"id":4}]}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func (l *library) pageEnv(query string) *Env {
	request := newRequest(query, "")
	return &Env{State: l.state, Request: request, Page: l.state.Page(l.bookList(), request, nil)}
}

func TestTheFiguresOfAPage(t *testing.T) {
	l := newLibrary(t)
	for query, want := range map[string]string{
		"limit=1&page=2": `4 1 1 1 2 4 4 3 1 2 2 2 2 true true false false 2 2 2 false 2 2`,
		"limit=all":      `4 4 0 "all" 1 1 1 null null null 1 4 0 false false true true 1 4 null false 1 4`,
		"year=1":         `0 0 0 null 1 0 1 null null null 1 0 0 false false true true null null null true null null`,
	} {
		var got []string
		for figure := range FigureCount {
			got = append(got, figure.Eval(l.pageEnv(query)).Raw())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("?%s:\n got %s\nwant %s", query, strings.Join(got, " "), want)
		}
	}
}

func TestLinksAndTokensLeadToOtherPages(t *testing.T) {
	l := newLibrary(t)
	links := PageLinks{Separator: ", ", Elsewhere: true}
	for _, turn := range []PageMove{ToNext, ToPrevious, ToLast} {
		links.URLs = append(links.URLs, PageURL{Move: turn, Param: "page", Bare: true})
	}
	for query, want := range map[string]string{
		"limit=3":        `</books?limit=3&page=2>; rel="next", </books?limit=3&page=2>; rel="last"`,
		"page=2&limit=3": `</books?limit=3>; rel="prev"`,
		"limit=4":        ``,
	} {
		if got := links.Eval(l.pageEnv(query)).Text(); got != want {
			t.Errorf("?%s gives %s, want %s", query, got, want)
		}
	}
	token := NextCursor{}.Eval(l.pageEnv("limit=3"))
	l.wantListed(l.bookList(), "cursor="+token.Text(), "4")
}
