package simulator_test

import "testing"

func TestKeysThatShareASegment(t *testing.T) {
	teach(t, []lesson{
		{name: "in brackets", capture: `
			GET /Books => 200 {"value":[{"ID":1,"Title":"Tides"},{"ID":2,"Title":"Reefs"},{"ID":3,"Title":"Gulls"}]}
			GET /Books(1) => 200 {"ID":1,"Title":"Tides"}
			PATCH /Books(1) {"Title":"Ebb"} => 200 {"ID":1,"Title":"Ebb"}
			DELETE /Books(1) => 204
			GET /Books(1) => 404 {"error":"gone"}
			GET /Shops => 200 {"value":[{"Code":"OSL","City":"Oslo"},{"Code":"LIM","City":"Lima"}]}
			GET /Shops('OSL') => 200 {"Code":"OSL","City":"Oslo"}`, calls: `
			GET /Books(2) => 200 {"ID":2,"Title":"Reefs"}
			PATCH /Books(3) {"Title":"Terns"} => 200 {"ID":3,"Title":"Terns"}
			DELETE /Books(2) => 204
			GET /Books(2) => 404 {"error":"gone"}
			GET /Books => 200 {"value":[{"ID":1,"Title":"Tides"},{"ID":3,"Title":"Terns"}]}
			GET /Shops(%27LIM%27) => 200 {"Code":"LIM","City":"Lima"}`},
		{name: "before a verb", capture: `
			GET /jobs => 200 [{"id":1,"name":"Sweep","state":"RUNNING"},{"id":2,"name":"Paint","state":"RUNNING"},{"id":3,"name":"Dust","state":"RUNNING"}]
			POST /jobs/1:cancel {} => 200 {"id":1,"name":"Sweep","state":"CANCELLED"}
			POST /jobs/2:pause {} => 200 {"id":2,"name":"Paint","state":"PAUSED"}
			GET /jobs/1 => 200 {"id":1,"name":"Sweep","state":"CANCELLED"}`, calls: `
			POST /jobs/3:pause {} => 200 {"id":3,"name":"Dust","state":"PAUSED"}
			POST /jobs/2:cancel {} => 200 {"id":2,"name":"Paint","state":"CANCELLED"}
			GET /jobs/3 => 200 {"id":3,"name":"Dust","state":"PAUSED"}`},
	})
}

func TestAReadNeverGetsAnAnswerThatNamesAnotherRow(t *testing.T) {
	teach(t, []lesson{{name: "sales", capture: `
		GET /books => 200 [{"id":1,"title":"Tides"},{"id":2,"title":"Reefs"}]
		GET /books/1/sales => 200 {"book_id":1,"sold":90}`, calls: `
		GET /books/1/sales => 200 {"book_id":1,"sold":90}
		GET /books/2/sales => refused only for other entities`}})
}

func TestWhatARowsAddressAndKeyAreMadeOf(t *testing.T) {
	teach(t, []lesson{
		{name: "an element of an array", capture: `
			GET /api/books => 200 [{"id":1,"title":"Tides","tags":["sea"]},{"id":2,"title":"Reefs","tags":["sea","old"]}]
			PUT /api/books/1/tags/red => 204
			GET /api/books/1 => 200 {"id":1,"title":"Tides","tags":["sea","red"]}
			PUT /api/books/2/tags/blue => 204
			GET /api/books/2 => 200 {"id":2,"title":"Reefs","tags":["sea","old","blue"]}
			DELETE /api/books/2/tags/sea => 204
			GET /api/books/2 => 200 {"id":2,"title":"Reefs","tags":["old","blue"]}`, calls: `
			PUT /api/books/2/tags/green => 204
			DELETE /api/books/2/tags/sea => 204
			GET /api/books => 200 [{"id":1,"title":"Tides","tags":["sea"]},{"id":2,"title":"Reefs","tags":["old","green"]}]`},
		{name: "a number for each team", capture: `
			GET /tickets => 200 [{"key":"OPS-1","team":"OPS","title":"Sweep"},{"key":"WEB-1","team":"WEB","title":"Paint"},{"key":"WEB-2","team":"WEB","title":"Dust"}]
			POST /tickets {"team":"OPS","title":"Mop"} => 201 {"key":"OPS-2","team":"OPS","title":"Mop"}
			GET /tickets/OPS-2 => 200 {"key":"OPS-2","team":"OPS","title":"Mop"}`, calls: `
			POST /tickets {"team":"WEB","title":"Oil"} => 201 {"key":"WEB-3","team":"WEB","title":"Oil"}
			POST /tickets {"team":"WEB","title":"Wax"} => 201 {"key":"WEB-4","team":"WEB","title":"Wax"}
			GET /tickets/WEB-3 => 200 {"key":"WEB-3","team":"WEB","title":"Oil"}`},
		{name: "a receipt, and then a poll", capture: `
			POST /exports {"format":"csv"} => 202 {"id":1}
			GET /exports/1 => 200 {"id":1,"phase":"PENDING"}
			GET /exports/1 => 200 {"id":1,"phase":"READY"}`, calls: `
			POST /exports {"format":"pdf"} => 202 {"id":1}
			GET /exports/1 => 200 {"id":1,"phase":"PENDING"}
			GET /exports/1 => 200 {"id":1,"phase":"READY"}`},
	})
}

func TestAParameterAsksForTheMemberThatItIsNamedLike(t *testing.T) {
	teach(t, []lesson{{name: "count", capture: `
		GET /Books => 200 {"value":[{"ID":1,"Title":"Tides"},{"ID":2,"Title":"Reefs"},{"ID":3,"Title":"Gulls"}]}
		GET /Books?$top=2 => 200 {"value":[{"ID":1,"Title":"Tides"},{"ID":2,"Title":"Reefs"}]}
		GET /Books?$count=true&$top=1&$skip=1 => 200 {"value":[{"ID":2,"Title":"Reefs"}],"@odata.count":3}
		GET /Books?$count=true&$top=1&$skip=2 => 200 {"value":[{"ID":3,"Title":"Gulls"}],"@odata.count":3}`, calls: `
		GET /Books?$count=true&$top=1 => 200 {"value":[{"ID":1,"Title":"Tides"}],"@odata.count":3}
		GET /Books?$top=1&$skip=1 => 200 {"value":[{"ID":2,"Title":"Reefs"}]}`}})
}
