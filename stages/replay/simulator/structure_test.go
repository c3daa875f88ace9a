package simulator_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestAQueryMayBePackedOrSpelledInParts(t *testing.T) {
	for name, c := range map[string]struct{ recorded, asked []shelfCall }{
		"Rison": {
			[]shelfCall{
				{"/books?q=(page:1,page_size:4)", shelved(5, 6)}, {"/books?q=(filters:!((col:genre,opr:eq,value:poetry)))", shelved(3, 5)},
				{"/books?q=(order_column:year,order_direction:desc)", shelved(5, 6, 2, 3, 1, 4)},
			},
			[]shelfCall{
				{"/books?q=(filters:!((col:title,opr:ct,value:tides),(col:year,opr:gt,value:2011)))", shelved(5)},
				{"/authors?q=(order_column:born,order_direction:asc,page:1,page_size:2)", shelfRows(shelfAuthors, 2)},
			},
		},
		"JSON": {
			[]shelfCall{{`/books?q={"filters":[{"name":"year","op":"lt","val":2000}],"order_by":[{"field":"year","direction":"asc"}]}`, shelved(4, 1)}},
			[]shelfCall{{`/books?q={"filters":[{"name":"genre","op":"in","val":["poetry"]}],"order_by":[{"field":"year","direction":"desc"}]}`, shelved(5, 3)}},
		},
		"a sort's field in its name, and a sign in a value": {
			[]shelfCall{{"/books?order[year]=desc", shelved(5, 6, 2, 3, 1, 4)}, {"/books?genre=poetry", shelved(3, 5)}},
			[]shelfCall{{"/books?order[title]=asc&year=>=2011", shelved(2, 6, 5)}},
		},
		"arrays of three": {
			[]shelfCall{{`/books?filters=[["genre","=","poetry"]]`, shelved(3, 5)}},
			[]shelfCall{{`/books?filters=[["year",">",2005],["genre","!=","poetry"]]`, shelved(2, 6)}},
		},
		"operators as members": {
			[]shelfCall{{`/books?filters=[{"genre":{"operator":"=","values":["poetry"]}}]`, shelved(3, 5)}},
			[]shelfCall{{`/books?filters=[{"year":{"operator":">=","values":["2016"]}}]`, shelved(5, 6)}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			whole := []shelfCall{{"/books", shelved(1, 2, 3, 4, 5, 6)}, {"/authors", shelfRows(shelfAuthors, 1, 2, 3)}}
			checkShelf(t, append(whole, c.recorded...), c.asked)
		})
	}
}

func TestAQueryThatIsNotUnderstoodIsRefused(t *testing.T) {
	ask := shelfSession(t, []shelfCall{
		{"/books", shelved(1, 2, 3, 4, 5, 6)}, {"/books?sort=-year", shelved(5, 6, 2, 3, 1, 4)}, {"/books?filter=genre='poetry'", shelved(3, 5)},
		{"/books?q=(page_size:2)", shelved(1, 2)}, {"/books?sort=relevance&q=(page_size:2)", shelved(1, 2)},
	})
	for request, want := range map[string]string{
		"/books?sort=-colour":               `the order "colour"`,
		"/books?filter=colour='red'":        `the filter "colour"`,
		`/books?filter={"colour":"red"}`:    `the filter "colour"`,
		`/books?filter={"year":{"$mod":4}}`: `the filter "year.$mod"`,
		"/books?q=(page_size:2,shuffle:!t)": `the parameter "shuffle in q"`,
		"/books?year_after=2000":            `the parameter "year_after"`,
		"/books?locale=en":                  "",
		"/books?sort=relevance":             "",
	} {
		if got, _, _ := strings.Cut(ask(request).Reason, " is not understood"); got != want {
			t.Errorf("%s: got %q, want %q", request, got, want)
		}
	}
}

func TestKeysBesideTheRowsAndAnOddTotal(t *testing.T) {
	page := func(total int, ids ...int) string {
		return fmt.Sprintf(`{"total":%d,"ids":%s,"items":%s}`, total, strings.ReplaceAll(fmt.Sprint(ids), " ", ","), shelved(ids...))
	}
	checkShelf(t, []shelfCall{
		{"/books", page(6, 1, 2, 3, 4, 5, 6)}, {"/books?genre=poetry", page(2, 3, 5)}, {"/books?year=1987", page(1, 4)},
		{"/books?limit=2", page(6, 1, 2)}, {"/books?limit=1&quick=1", page(-1, 1)},
	}, []shelfCall{{"/books?status=draft", page(2, 3, 6)}, {"/books?limit=3&quick=1", page(-1, 1, 2, 3)}})
}

func TestStructure(t *testing.T) {
	teach(t, []lesson{{name: "kinds that share an envelope and small ids stay apart", capture: `
		GET /charts => 200 {"result":[{"id":1,"by":"Ann","kind":"table","url":"/c/1"},{"id":2,"by":"Ann","kind":"table","url":"/c/2"}]}
		GET /boards => 200 {"result":[{"id":1,"by":"Ann","kind":"table","url":"/b/1"},{"id":2,"by":"Ann","kind":"table","url":"/b/2"}]}
		GET /charts/1 => 200 {"id":1,"title":"Show","result":{"id":1,"by":"Ann","kind":"table","url":"/c/1"}}
		GET /boards/1 => 200 {"id":1,"title":"Show","result":{"id":1,"by":"Ann","kind":"table","url":"/b/1"}}
		DELETE /charts/1 => 204`, calls: `
		DELETE /charts/2 => 204
		GET /boards/2 => 200 {"id":2,"title":"Show","result":{"id":2,"by":"Ann","kind":"table","url":"/b/2"}}`,
	}, {name: "rows are named by a name or by any key, and the other side follows", capture: `
		GET /tags => 200 [{"id":4,"name":"sea"},{"id":9,"name":"sky"}]
		GET /posts => 200 [{"id":7,"title":"Tides","tags":[{"id":4,"name":"sea"}]}]
		GET /tags/4/posts => 200 [{"id":7,"title":"Tides","tags":[{"id":4,"name":"sea"}]}]
		POST /posts {"title":"Rain","tags":[{"name":"sea"}]} => 201 {"id":8,"title":"Rain","tags":[{"id":4,"name":"sea"}]}`, calls: `
		POST /posts {"title":"Hail","tags":[{"name":"sky"}]} => 201 {"id":8,"title":"Hail","tags":[{"id":9,"name":"sky"}]}
		POST /posts {"title":"Mist","tags":[{"id":4}]} => 201 {"id":9,"title":"Mist","tags":[{"id":4,"name":"sea"}]}
		GET /tags/9/posts => 200 [{"id":8,"title":"Hail","tags":[{"id":9,"name":"sky"}]}]`,
	}, {name: "a row that a write stamped is not there at the start", capture: `
		GET /notes => 200 []
		POST /notes {"text":"Tides"} => 201 {"id":1,"text":"Tides"}
		GET /events => 200 [{"id":5,"what":"start","created":"2026-02-01T08:00:00Z"},{"id":6,"what":"note","created":"2026-03-01T12:00:01Z"}]`, calls: `
		GET /events => 200 [{"id":5,"what":"start","created":"2026-02-01T08:00:00Z"}]`,
	}, {name: "the client chooses the id in the body", capture: `
		GET /indexes => 200 [{"uid":"films","size":1}]
		POST /indexes {"uid":"books","size":2} => 201 {"uid":"books","size":2}
		GET /indexes/books => 200 {"uid":"books","size":2}
		GET /indexes/none => 404 {"error":"not found"}`, calls: `
		POST /indexes {"uid":"maps","size":3} => 201 {"uid":"maps","size":3}
		GET /indexes/maps => 200 {"uid":"maps","size":3}
		GET /indexes/books => 404 {"error":"not found"}`,
	}, {name: "the client chooses the id, and the answer does not show the row", capture: `
		GET /pets => 200 [{"id":1,"name":"Rex"}]
		POST /pets {"id":40,"name":"Tom"} => 201
		GET /pets/40 => 200 {"id":40,"name":"Tom"}`, calls: `
		POST /pets {"id":77,"name":"Kit"} => 201
		GET /pets => 200 [{"id":1,"name":"Rex"},{"id":77,"name":"Kit"}]`,
	}, {name: "the client chooses a number in the address", capture: `
		GET /pets => 200 [{"id":1,"name":"Rex"}]
		PUT /pets/40 {"name":"Tom"} => 200 {"id":40,"name":"Tom"}
		GET /pets => 200 [{"id":1,"name":"Rex"},{"id":40,"name":"Tom"}]`, calls: `
		GET /pets => 200 [{"id":1,"name":"Rex"}]
		PUT /pets/77 {"name":"Kit"} => 200 {"id":77,"name":"Kit"}
		GET /pets => 200 [{"id":1,"name":"Rex"},{"id":77,"name":"Kit"}]`,
	}, {name: "a put makes the row that was missing, though a post makes rows too", capture: `
		POST /docs {"text":"Rain"} => 201 {"id":"k7Qx2mPa","text":"Rain"}
		GET /docs/k7Qx2mPa => 200 {"id":"k7Qx2mPa","text":"Rain"}
		GET /docs/tides => 404 {"error":"missing"}
		PUT /docs/tides {"text":"Ebb"} => 200 {"id":"tides","text":"Ebb"}
		GET /docs/tides => 200 {"id":"tides","text":"Ebb"}`, calls: `
		PUT /docs/winds {"text":"Gale"} => 200 {"id":"winds","text":"Gale"}
		GET /docs/winds => 200 {"id":"winds","text":"Gale"}
		GET /docs/tides => 404 {"error":"missing"}`,
	}, {name: "the client may choose a key that is made up", capture: `
		POST /tags {"name":"sea"} => 201 {"id":"k7Qx2mPa9","name":"sea"}
		GET /tags/k7Qx2mPa9 => 200 {"id":"k7Qx2mPa9","name":"sea"}`, calls: `
		POST /tags {"id":"m3Hd8sLe1","name":"sky"} => 201 {"id":"m3Hd8sLe1","name":"sky"}`,
	}, {name: "HAL has the key in a row's own link", capture: `
		GET /books => 200 {"_embedded":{"books":[{"title":"Tides","_links":{"self":{"href":"/books/1"}}},{"title":"Winds","_links":{"self":{"href":"/books/2"}}}]}}
		GET /books/1 => 200 {"title":"Tides","_links":{"self":{"href":"/books/1"}}}`, calls: `
		GET /books/2 => 200 {"title":"Winds","_links":{"self":{"href":"/books/2"}}}`,
	}, {name: "JSON-LD refers by address, on both sides", capture: `
		GET /authors => 200 {"@id":"/authors","member":[{"@id":"/authors/1","id":1,"books":["/books/7"]},{"@id":"/authors/2","id":2,"books":[]}]}
		GET /books => 200 {"@id":"/books","member":[{"@id":"/books/7","id":7,"author":"/authors/1"}]}
		POST /books {"author":"/authors/2"} => 201 {"@id":"/books/8","id":8,"author":"/authors/2"}
		GET /authors/2 => 200 {"@id":"/authors/2","id":2,"books":["/books/8"]}`, calls: `
		POST /books {"author":"/authors/1"} => 201 {"@id":"/books/8","id":8,"author":"/authors/1"}
		GET /authors/1 => 200 {"@id":"/authors/1","id":1,"books":["/books/7","/books/8"]}`,
	}, {name: "a parent lists its children's titles", capture: `
		GET /authors => 200 [{"id":1,"books":["Tides"]},{"id":2,"books":[]}]
		GET /books => 200 [{"id":7,"title":"Tides","author":1}]
		POST /books {"title":"Winds","author":2} => 201 {"id":8,"title":"Winds","author":2}
		PATCH /books/8 {"title":"Gales"} => 200 {"id":8,"title":"Gales","author":2}
		GET /authors/2 => 200 {"id":2,"books":["Gales"]}`, calls: `
		POST /books {"title":"Rain","author":1} => 201 {"id":8,"title":"Rain","author":1}
		PATCH /books/7 {"title":"Ebb"} => 200 {"id":7,"title":"Ebb","author":1}
		GET /authors/1 => 200 {"id":1,"books":["Ebb","Rain"]}`,
	}, {name: "JSON:API includes the related rows", capture: `
		GET /people => 200 {"data":[{"type":"people","id":"1","attributes":{"name":"Ann"}},{"type":"people","id":"2","attributes":{"name":"Bob"}}]}
		GET /books => 200 {"data":[{"type":"books","id":"7","relationships":{"by":{"data":{"type":"people","id":"1"}}}},{"type":"books","id":"8","relationships":{"by":{"data":{"type":"people","id":"2"}}}}]}
		GET /books/7?include=by => 200 {"data":{"type":"books","id":"7","relationships":{"by":{"data":{"type":"people","id":"1"}}}},"included":[{"type":"people","id":"1","attributes":{"name":"Ann"}}]}`, calls: `
		GET /books/8?include=by => 200 {"data":«.*»,"included":[{"type":"people","id":"2","attributes":{"name":"Bob"}}]}`,
	}, {name: "a collection of a store goes by its own name", capture: `
		GET /collections/lists/records => 200 [{"id":"la","name":"Home"},{"id":"lb","name":"Work"}]
		GET /collections/tasks/records => 200 [{"id":"ta","text":"Sweep","list":"la"},{"id":"tb","text":"File","list":"lb"}]
		GET /collections/tasks/records/ta?expand=list => 200 {"id":"ta","text":"Sweep","list":"la","expand":{"list":{"id":"la","name":"Home"}}}`, calls: `
		GET /collections/tasks/records/tb?expand=list => 200 {"id":"tb","text":"File","list":"lb","expand":{"list":{"id":"lb","name":"Work"}}}`,
	}})
}

func TestALinkHeaderFollowsTheStateBesideAnother(t *testing.T) {
	const other = `Link: <http://shelf.test/api>; rel="service"` + "\n"
	turn := func(query, relation string) string {
		return "Link: <" + shelfOrigin + "/books?" + query + `>; rel="` + relation + "\"\n"
	}
	checkShelf(t, []shelfCall{
		{"/books", other + shelved(1, 2, 3, 4, 5, 6)},
		{"/books?genre=poetry,travel&limit=2", other + turn("genre=poetry%2Ctravel&limit=2&page=2", "next") + shelved(1, 3)},
		{"/books?limit=4&page=2", other + turn("limit=4&page=1", "prev") + shelved(5, 6)},
	}, []shelfCall{{"/books?genre=poetry,science&limit=3", turn("genre=poetry%2Cscience&limit=3&page=2", "next") + shelved(2, 3, 5)}})
}

func TestATotalMayComeOnlyWithAPage(t *testing.T) {
	ask := shelfSession(t, []shelfCall{
		{"/books", shelved(1, 2, 3, 4, 5, 6)}, {"/authors", shelfRows(shelfAuthors, 1, 2, 3)},
		{"/books?genre=poetry", shelved(3, 5)}, {"/books?limit=2", "X-Total-Count: 6\n" + shelved(1, 2)},
	})
	for request, want := range map[string]string{
		"/books?genre=travel": "[]", "/books?genre=travel&limit=1": "[{X-Total-Count 2}]", "/authors?limit=1": "[{X-Total-Count 3}]",
	} {
		if got := fmt.Sprint(ask(request).Headers); got != want {
			t.Errorf("%s: got %s, want %s", request, got, want)
		}
	}
}
