package simulator_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/step"
)

const shelfOrigin = "http://shelf.test"

// A shelfCall is a request, written "METHOD /path?query body" or as the URL of a GET, with its answer.
type shelfCall struct{ request, answer string }

var shelfBooks = []string{
	1: `{"id":1,"title":"Salt Roads","year":1999,"price":"9.50","genre":"travel","author":2,"status":"published"}`,
	2: `{"id":2,"title":"A Map of Tides","year":2011,"price":"120.00","genre":"science","author":1,"status":"published"}`,
	3: `{"id":3,"title":"Winter Orchard","year":2005,"price":"14.25","genre":"poetry","author":3,"status":"draft"}`,
	4: `{"id":4,"title":"Knots","year":1987,"price":"7.00","genre":"travel","author":1,"status":"published"}`,
	5: `{"id":5,"title":"Paper Tides","year":2023,"price":"31.00","genre":"poetry","author":2,"status":"published"}`,
	6: `{"id":6,"title":"Glass Engine","year":2016,"price":"18.75","genre":"science","author":1,"status":"draft"}`,
	7: `{"id":7,"title":"Lanterns","year":2020,"price":"11.00","genre":"poetry","author":3,"status":"published"}`,
}

var shelfAuthors = []string{
	1: `{"id":1,"name":"Mira Holt","born":1961}`, 2: `{"id":2,"name":"Ada Quill","born":1975}`, 3: `{"id":3,"name":"Tom Reed","born":1948}`,
}

const shelfNewBook = `{"title":"Lanterns","year":2020,"price":"11.00","genre":"poetry","author":3,"status":"published"}`

func shelfRows(table []string, ids ...int) string {
	rows := make([]string, len(ids))
	for i, id := range ids {
		rows[i] = table[id]
	}
	return "[" + strings.Join(rows, ",") + "]"
}

func shelved(ids ...int) string { return shelfRows(shelfBooks, ids...) }

func (c shelfCall) parts() (method, target, body string) {
	if strings.HasPrefix(c.request, "/") {
		return "GET", strings.ReplaceAll(c.request, " ", "%20"), ""
	}
	method, target, _ = strings.Cut(c.request, " ")
	target, body, _ = strings.Cut(target, " ")
	return method, target, body
}

// shelfCapture records calls. Lines before an answer's last are its headers.
func shelfCapture(t testing.TB, calls []shelfCall) *evidence.Capture {
	t.Helper()
	type object = map[string]any
	var entries []object
	for i, c := range calls {
		method, target, body := c.parts()
		lines, headers := strings.Split(c.answer, "\n"), []object{}
		for _, line := range lines[:len(lines)-1] {
			name, value, _ := strings.Cut(line, ": ")
			headers = append(headers, object{"name": name, "value": value})
		}
		request := object{"method": method, "url": shelfOrigin + target}
		if body != "" {
			request["postData"] = object{"mimeType": "application/json", "text": body}
		}
		entries = append(entries, object{
			"startedDateTime": time.Unix(1.9e9+int64(i), 0).UTC(), "request": request,
			"response": object{"status": 200, "headers": headers, "content": object{"mimeType": "application/json", "text": lines[len(lines)-1]}},
		})
	}
	text, _ := json.Marshal(object{"log": object{"entries": entries}})
	capture, err := evidence.Loader{}.Read(t.Context(), "shelf.har", bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return capture
}

// shelfSession learns from recorded calls, and returns a function that makes one call after another.
func shelfSession(t *testing.T, recorded []shelfCall) func(request string) step.Answer {
	t.Helper()
	env := learnFrom(t, []*evidence.Capture{shelfCapture(t, recorded)}, simulator.Options{})
	session := env.NewSession()
	return func(request string) step.Answer {
		call := step.Call{Request: shelfCapture(t, []shelfCall{{request, "{}"}}).Records[0].Request}
		call.Match = env.Describe().Router.Route(&call.Request)
		answer, _ := session.Call(&call)
		return answer
	}
}

func checkShelf(t *testing.T, recorded, asked []shelfCall) {
	t.Helper()
	ask := shelfSession(t, recorded)
	for _, c := range asked {
		got, lines := ask(c.request), strings.Split(c.answer, "\n")
		want, err := jsonview.Parse(lines[len(lines)-1])
		if err != nil || !jsonview.Equal(got.Body.JSON, want) {
			t.Errorf("%s\n got %s %s\nwant %s", c.request, got.Reason, got.Body.Text, c.answer)
		}
		for _, line := range lines[:len(lines)-1] {
			if name, value, _ := strings.Cut(line, ": "); !strings.Contains(fmt.Sprint(got.Headers), "{"+name+" "+value+"}") {
				t.Errorf("%s\n got %v\nwant %s", c.request, got.Headers, line)
			}
		}
	}
}

func TestQueryTerms(t *testing.T) {
	for name, c := range map[string]struct{ recorded, asked []shelfCall }{
		"suffixes": {
			[]shelfCall{{"/books?year_gte=2011", shelved(2, 5, 6)}, {"/books?_sort=year&_order=desc", shelved(5, 6, 2, 3, 1, 4)}, {"/books?q=tides", shelved(2, 5)}},
			[]shelfCall{{"/books?price_lte=14.25", shelved(1, 3, 4)}, {"/books?_sort=price", shelved(4, 1, 3, 6, 5, 2)}, {"/books?q=salt", shelved(1)}},
		},
		"double underscores": {
			[]shelfCall{{"/books?year__lt=2000", shelved(1, 4)}, {"/books?ordering=-year", shelved(5, 6, 2, 3, 1, 4)}},
			[]shelfCall{{"/books?title__icontains=TIDES&ordering=-price", shelved(2, 5)}, {"/books?author__name=Ada Quill", shelved(1, 5)}, {"/books?genre__in=poetry,travel", shelved(1, 3, 4, 5)}, {"/books?genre=science", shelved(2, 6)}},
		},
		"brackets": {
			[]shelfCall{
				{"/books?filters[genre][$eq]=poetry", shelved(3, 5)}, {"/books?sort[0]=year:desc", shelved(5, 6, 2, 3, 1, 4)},
				{"/books?filters[$or][0][year][$lt]=1990&filters[$or][1][year][$gt]=2020", shelved(4, 5)},
			},
			[]shelfCall{
				{"/books?filters[year][$gt]=2011", shelved(5, 6)}, {"/books?filters[author][name][$eq]=Tom Reed", shelved(3)},
				{"/books?filters[title][$containsi]=tides&sort[0]=title:desc", shelved(5, 2)}, {"/books?filters[genre][$in][0]=poetry&filters[genre][$in][1]=travel", shelved(1, 3, 4, 5)},
				{"/books?filters[$or][0][year][$lt]=2000&filters[$or][1][year][$gt]=2015", shelved(1, 4, 5, 6)},
			},
		},
		"operators in values": {
			[]shelfCall{{"/books?year=gte.2011", shelved(2, 5, 6)}, {"/books?order=year.desc", shelved(5, 6, 2, 3, 1, 4)}, {"/books?id=eq.1&select=title", `[{"title":"Salt Roads"}]`}},
			[]shelfCall{
				{"/books?genre=in.(poetry,travel)&order=year.asc", shelved(4, 1, 3, 5)}, {"/books?title=ilike.*tides", shelved(2, 5)},
				{"/books?id=eq.4&select=title,author(name)", `[{"title":"Knots","author":{"name":"Mira Holt"}}]`}, {"/books?or=(year.lt.1990,genre.eq.poetry)", shelved(3, 4, 5)},
			},
		},
		"expressions": {
			[]shelfCall{{"/books?filter=genre='poetry'", shelved(3, 5)}},
			[]shelfCall{
				{"/books?filter=(year>2000 %26%26 title~'tides') || id=4", shelved(2, 4, 5)}, {"/books?filter=author.name='Ada Quill'", shelved(1, 5)},
				{"/books?filter=genre:[poetry,science]%2Byear:>2010", shelved(2, 5, 6)}, {"/books?filter=contains(title,'or') and year gt 2000", shelved(3)},
			},
		},
		"JSON": {
			[]shelfCall{{`/books?where={"genre":"poetry"}`, shelved(3, 5)}, {`POST /books/search {"filter":{"genre":"travel"}}`, shelved(1, 4)}},
			[]shelfCall{
				{`/books?where={"$or":[{"year":{"$lt":1990}},{"genre":{"$in":["science"]}}]}`, shelved(2, 4, 6)},
				{`POST /books/search {"filter":{"year":{"$gte":2016}}}`, shelved(5, 6)}, {`POST /books/search {"filter":{"genre":"poetry"},"limit":1}`, shelved(3)},
			},
		},
		"a spelling from another list": {
			[]shelfCall{{"/books?filter[year][_gt]=2011", shelved(5, 6)}, {"/books?sort=-year&limit=2", shelved(5, 6)}},
			[]shelfCall{{"/authors?filter[born][_lt]=1970&sort=-name&limit=1", shelfRows(shelfAuthors, 3)}},
		},
		"first and max": {
			[]shelfCall{{"/books?first=0&max=2", shelved(1, 2)}, {"/books?title=tide", shelved(2, 5)}, {"/books/count", "6"}, {"/books/count?title=tide", "2"}},
			[]shelfCall{{"/books?first=3&max=2", shelved(4, 5)}, {"/books?title=or", shelved(3)}, {"/books/count?title=knot", "1"}, {"/authors?name=ada", shelfRows(shelfAuthors, 2)}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			whole := []shelfCall{{"/books", shelved(1, 2, 3, 4, 5, 6)}, {"/authors", shelfRows(shelfAuthors, 1, 2, 3)}}
			checkShelf(t, append(whole, c.recorded...), c.asked)
		})
	}
}

func TestEnvelopesFollowThePage(t *testing.T) {
	page := func(number, size, total, pages int, rows string) string {
		return fmt.Sprintf(`{"page":%d,"perPage":%d,"totalItems":%d,"totalPages":%d,"items":%s}`, number, size, total, pages, rows)
	}
	checkShelf(t, []shelfCall{
		{"/books", page(1, 30, 6, 1, shelved(1, 2, 3, 4, 5, 6))}, {"/authors", page(1, 30, 3, 1, shelfRows(shelfAuthors, 1, 2, 3))},
		{"/books?page=2&perPage=4", page(2, 4, 6, 2, shelved(5, 6))}, {"POST /books " + shelfNewBook, shelfBooks[7]},
	}, []shelfCall{
		{"/books?page=2&perPage=2", page(2, 2, 6, 3, shelved(3, 4))}, {"POST /books " + shelfNewBook, shelfBooks[7]},
		{"/books?perPage=3", page(1, 3, 7, 3, shelved(1, 2, 3))}, {"/authors?page=3&perPage=1", page(3, 1, 3, 3, shelfRows(shelfAuthors, 3))},
	})
}

func TestAnEnvelopeThatWasNeverPagedIsStillRead(t *testing.T) {
	page := func(number, size, pages int, next, previous, rows string) string {
		return fmt.Sprintf(`{"books":%s,"meta":{"pagination":{"page":%d,"limit":%d,"pages":%d,"total":6,"next":%s,"prev":%s}}}`, rows, number, size, pages, next, previous)
	}
	checkShelf(t,
		[]shelfCall{{"/books", page(1, 15, 1, "null", "null", shelved(1, 2, 3, 4, 5, 6))}},
		[]shelfCall{{"/books?limit=2&page=2", page(2, 2, 3, "3", "1", shelved(3, 4))}})
}

func TestPagingByURLs(t *testing.T) {
	page := func(count int, next, previous, rows string) string {
		link := func(target string) string {
			if target == "" {
				return "null"
			}
			return `"` + shelfOrigin + target + `"`
		}
		return fmt.Sprintf(`{"count":%d,"next":%s,"previous":%s,"results":%s}`, count, link(next), link(previous), rows)
	}
	checkShelf(t, []shelfCall{
		{"/books?limit=4", page(6, "/books?limit=4&offset=4", "", shelved(1, 2, 3, 4))}, {"/books?limit=4&offset=4", page(6, "", "/books?limit=4", shelved(5, 6))},
		{"/authors", page(3, "", "", shelfRows(shelfAuthors, 1, 2, 3))},
	}, []shelfCall{
		{"/books?limit=1&offset=2", page(6, "/books?limit=1&offset=3", "/books?limit=1&offset=1", shelved(3))},
		{"/authors?limit=2", page(3, "/authors?limit=2&offset=2", "", shelfRows(shelfAuthors, 1, 2))},
	})
}

func TestPagingByCursor(t *testing.T) {
	ask := shelfSession(t, []shelfCall{
		{"/books?limit=4", `{"data":` + shelved(1, 2, 3, 4) + `,"next_cursor":"k3Jd92Lx0q"}`},
		{"/books?limit=4&cursor=k3Jd92Lx0q", `{"data":` + shelved(5, 6) + `,"next_cursor":null}`},
	})
	request := "/books?limit=2"
	for i, want := range []string{shelved(1, 2), shelved(3, 4), shelved(5, 6)} {
		body := ask(request).Body.JSON
		if next := body.Get("next_cursor"); body.Get("data").Raw() != want || (next.Kind() == jsonview.Null) != (i == 2) {
			t.Fatalf("%s gave %s", request, body.Raw())
		}
		request = "/books?limit=2&cursor=" + body.Get("next_cursor").Text()
	}
}

func TestPagingHeaders(t *testing.T) {
	link := func(size int, turns ...any) string {
		var links []string
		for i := 0; i < len(turns); i += 2 {
			links = append(links, fmt.Sprintf(`<%s/books?limit=%d&page=%d>; rel="%s"`, shelfOrigin, size, turns[i+1], turns[i]))
		}
		return "X-Total-Count: 6\nLink: " + strings.Join(links, ",") + "\n"
	}
	checkShelf(t, []shelfCall{
		{"/books?limit=3&page=1", link(3, "next", 2, "last", 2) + shelved(1, 2, 3)}, {"/books?limit=3&page=2", link(3, "first", 1, "prev", 1) + shelved(4, 5, 6)},
	}, []shelfCall{{"/books?limit=2&page=2", link(2, "next", 3, "last", 3, "first", 1, "prev", 1) + shelved(3, 4)}})
}

func TestCountsFollowChildren(t *testing.T) {
	author := func(id, n int) string {
		return fmt.Sprintf(`%s,"book_count":%d}`, strings.TrimSuffix(shelfAuthors[id], "}"), n)
	}
	checkShelf(t, []shelfCall{
		{"/authors", "[" + author(1, 3) + "," + author(2, 2) + "," + author(3, 1) + "]"}, {"/books", shelved(1, 2, 3, 4, 5, 6)},
		{"POST /books " + shelfNewBook, shelfBooks[7]}, {"/authors/3", author(3, 2)}, {"DELETE /books/7", "{}"},
	}, []shelfCall{{"DELETE /books/2", "{}"}, {"/authors/1", author(1, 2)}})
}

func TestShapes(t *testing.T) {
	expanded := func(book, author int) string {
		return strings.TrimSuffix(shelfBooks[book], "}") + `,"expand":{"author":` + shelfAuthors[author] + "}}"
	}
	checkShelf(t, []shelfCall{
		{"/books", shelved(1, 2, 3, 4, 5, 6)}, {"/authors", shelfRows(shelfAuthors, 1, 2, 3)}, {"/books/2", shelfBooks[2]},
		{"/books/1?expand=author", expanded(1, 2)}, {"/books?genre=travel&fields=id,year", `[{"id":1,"year":1999},{"id":4,"year":1987}]`},
	}, []shelfCall{
		{"/books/3?expand=author", expanded(3, 3)}, {"/books?genre=science&expand=author", "[" + expanded(2, 1) + "," + expanded(6, 1) + "]"},
		{"/books/4?fields=title,author.name", `{"title":"Knots","author":{"name":"Mira Holt"}}`}, {"/authors?born=1948&fields=name", `[{"name":"Tom Reed"}]`},
	})
}

func TestDefaultFilterAndOrder(t *testing.T) {
	other := strings.NewReplacer("Lanterns", "Embers", "2020", "2001")
	checkShelf(t, []shelfCall{
		{"/books?status=all", shelved(5, 6, 2, 3, 1, 4)}, {"/books", shelved(5, 2, 1, 4)}, {"POST /books " + shelfNewBook, shelfBooks[7]},
	}, []shelfCall{
		{"/books?status=draft", shelved(6, 3)}, {"POST /books " + other.Replace(shelfNewBook), other.Replace(shelfBooks[7])},
		{"/books", other.Replace(shelved(5, 2, 7, 1, 4))},
	})
}

func TestDanglingReferences(t *testing.T) {
	loose := strings.Replace(shelfBooks[3], `"author":3`, `"author":null`, 1)
	recorded := func(all string) []shelfCall {
		return []shelfCall{{"/authors", shelfRows(shelfAuthors, 1, 2, 3)}, {"/books", all}, {"POST /authors {\"name\":\"Eve Lark\",\"born\":1990}", `{"id":4,"name":"Eve Lark","born":1990}`}, {"DELETE /authors/4", "{}"}}
	}
	t.Run("one that is never empty takes its row along", func(t *testing.T) {
		checkShelf(t, recorded(shelved(1, 2, 3, 4, 5, 6)), []shelfCall{{"DELETE /authors/1", "{}"}, {"/books", shelved(1, 3, 5)}})
	})
	t.Run("one that may be empty is cleared", func(t *testing.T) {
		checkShelf(t, recorded("["+shelfBooks[1]+","+shelfBooks[2]+","+loose+"]"), []shelfCall{
			{"DELETE /authors/1", "{}"}, {"/books", "[" + shelfBooks[1] + "," + strings.Replace(shelfBooks[2], `"author":1`, `"author":null`, 1) + "," + loose + "]"},
		})
	})
}

func TestANameUsedOnceInALongCapture(t *testing.T) {
	recorded := []shelfCall{{"/books", shelved(1, 2, 3, 4, 5, 6)}, {"/books?sort=year", shelved(4, 1, 3, 2, 6, 5)}}
	for range 1200 {
		recorded = append(recorded, shelfCall{"/books?limit=1", shelved(1)})
	}
	checkShelf(t, recorded, []shelfCall{{"/books?sort=-year&limit=2", shelved(5, 6)}})
}

func TestATotalCountsRowsThatWereNeverListed(t *testing.T) {
	page := func(total int, rows string) string { return fmt.Sprintf(`{"total":%d,"items":%s}`, total, rows) }
	checkShelf(t,
		[]shelfCall{{"/books", page(6, shelved(1, 2, 3))}, {"POST /books " + shelfNewBook, shelfBooks[7]}},
		[]shelfCall{{"/books", page(6, shelved(1, 2, 3))}, {"POST /books " + shelfNewBook, shelfBooks[7]}, {"/books", page(7, shelved(1, 2, 3))}})
}

func TestASearchInABody(t *testing.T) {
	found := func(query string, limit, total int, rows string) string {
		return fmt.Sprintf(`{"hits":%s,"query":%q,"limit":%d,"offset":0,"estimatedTotalHits":%d}`, rows, query, limit, total)
	}
	checkShelf(t, []shelfCall{
		{"/books", `{"results":` + shelved(1, 2, 3, 4, 5, 6) + `,"offset":0,"limit":20,"total":6}`},
		{`POST /books/search {"q":"tides"}`, found("tides", 20, 2, shelved(2, 5))},
	}, []shelfCall{
		{`POST /books/search {"q":"salt"}`, found("salt", 20, 1, shelved(1))},
		{`POST /books/search {"q":"","filter":"genre = poetry","sort":["year:desc"],"limit":1}`, found("", 1, 2, shelved(5))},
		{"/books?limit=2&offset=1", `{"results":` + shelved(2, 3) + `,"offset":1,"limit":2,"total":6}`},
	})
}

func TestFiguresThatAParameterAsksFor(t *testing.T) {
	checkShelf(t, []shelfCall{
		{"/books", `{"data":` + shelved(1, 2, 3, 4, 5, 6) + `}`}, {"/books?genre=poetry", `{"data":` + shelved(3, 5) + `}`},
		{"/books?limit=2&page=2&meta=total_count,filter_count", `{"meta":{"total_count":6,"filter_count":6},"data":` + shelved(3, 4) + `}`},
	}, []shelfCall{
		{"/books?limit=1&page=2", `{"data":` + shelved(2) + `}`},
		{"/books?genre=travel&meta=*", `{"meta":{"total_count":6,"filter_count":2},"data":` + shelved(1, 4) + `}`},
	})
}

func TestAnOrderWithinGroups(t *testing.T) {
	other := strings.NewReplacer("Lanterns", "Embers", "2020", "2001")
	checkShelf(t,
		[]shelfCall{{"/books", shelved(6, 3, 5, 4, 2, 1)}, {"/books?sort=id", shelved(1, 2, 3, 4, 5, 6)}, {"POST /books " + shelfNewBook, shelfBooks[7]}, {"/books", shelved(6, 3, 7, 5, 4, 2, 1)}},
		[]shelfCall{{"POST /books " + other.Replace(shelfNewBook), other.Replace(shelfBooks[7])}, {"/books", other.Replace(shelved(6, 3, 7, 5, 4, 2, 1))}})
}

// FuzzQuery gives any text to each kind of parameter. The list must answer with JSON, or say what it cannot read.
func FuzzQuery(f *testing.F) {
	names := []string{"filter", "q", "sort", "fields", "expand", "year", "limit", "page", "offset", "filters[$or][0][year][$lt]"}
	recorded := []shelfCall{{"/books", shelved(1, 2, 3, 4, 5, 6)}, {"/authors", shelfRows(shelfAuthors, 1, 2, 3)}, {"/books?year=gte.2011", shelved(2, 5, 6)}}
	for _, name := range names {
		recorded = append(recorded, shelfCall{"/books?" + name + "=", shelved(1, 2, 3, 4, 5, 6)})
	}
	env, err := simulator.New(f.Context(), []*evidence.Capture{shelfCapture(f, recorded)}, simulator.Options{})
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{`((year>1 && -title:~'x`, `{"$or":{"0":{"author":{"name":{"$between":[]}}}}}`, "author.books.author(*),)),(", "not.in.(", "-.nullslast,-,.", "2147483647"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range names {
			call := step.Call{Request: evidence.Request{Method: "GET", Path: "/books", Query: url.Values{name: {text}}.Encode()}}
			call.Match = env.Describe().Router.Route(&call.Request)
			answer, _ := env.NewSession().Call(&call)
			if answer.Body.JSON.Kind() != jsonview.Array && !strings.Contains(answer.Reason, "is not understood") {
				t.Errorf("%s=%q gave %q %s", name, text, answer.Body.Text, answer.Reason)
			}
		}
	})
}

func TestNewRowsComeFirstThoughNoFieldSaysSo(t *testing.T) {
	const oak, elm, yew, fir = `{"id":"k3Jd92Lx0q","name":"oak"}`, `{"id":"Zp81mQ4vTa","name":"elm"}`, `{"id":"b7Xw20RnHe","name":"yew"}`, `{"id":"m5Tq83JcWd","name":"fir"}`
	ask := shelfSession(t, []shelfCall{
		{"/trees", "[" + oak + "," + elm + "," + yew + "]"}, {`POST /trees {"name":"fir"}`, fir}, {"/trees", "[" + fir + "," + oak + "," + elm + "," + yew + "]"},
	})
	made := ask(`POST /trees {"name":"pine"}`).Body.Text
	if got, want := ask("/trees").Body.Text, "["+made+","+oak+","+elm+","+yew+"]"; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
