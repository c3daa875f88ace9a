package simulator_test

import "testing"

func TestAWriteMayAnswerInTwoShapes(t *testing.T) {
	teach(t, []lesson{{name: "null, and then the row", capture: `
		PATCH /tasks/5 {"done":false} => 200 null
		GET /tasks/5 => 200 {"id":5,"title":"Sweep","done":false}
		PATCH /tasks/6 {"done":true} => 200 {"id":6,"title":"Dust","done":true}`, calls: `
		PATCH /tasks/5 {"done":true} => 200 {"id":5,"title":"Sweep","done":true}`}})
}

const stockCapture = `
	GET /items => 200 [{"id":11,"stock":10},{"id":12,"stock":9},{"id":13,"stock":0}]
	GET /items/11 => 200 {"id":11,"stock":10}
	POST /orders {"item_id":11,"quantity":3} => 201 {"id":1,"item_id":11,"quantity":3,"status":"new"}
	POST /orders {"item_id":12,"quantity":4} => 201 {"id":2,"item_id":12,"quantity":4,"status":"new"}
	POST /orders {"item_id":12,"quantity":2} => 201 {"id":3,"item_id":12,"quantity":2,"status":"new"}
	GET /items => 200 [{"id":11,"stock":7},{"id":12,"stock":3},{"id":13,"stock":0}]
	POST /orders/1/cancel => 204
	GET /orders/1 => 200 {"id":1,"item_id":11,"quantity":3,"status":"cancelled"}
	POST /orders/2/cancel => 204
	GET /orders/2 => 200 {"id":2,"item_id":12,"quantity":4,"status":"cancelled"}
	GET /items => 200 [{"id":11,"stock":10},{"id":12,"stock":7},{"id":13,"stock":0}]
	POST /orders/3/pay => 204
	GET /orders/3 => 200 {"id":3,"item_id":12,"quantity":2,"status":"paid"}
	POST /orders/3/cancel => 409 {"error":"order is paid"}
	POST /orders {"item_id":13,"quantity":1} => 409 {"error":"out of stock"}`

func TestAWriteMayMoveAnotherRowsNumber(t *testing.T) {
	teach(t, []lesson{
		{name: "stock is taken, and given back once", capture: stockCapture, calls: `
			POST /orders {"item_id":11,"quantity":6} => 201 {"id":1,"item_id":11,"quantity":6,"status":"new"}
			GET /items/11 => 200 {"id":11,"stock":4}
			POST /orders {"item_id":11,"quantity":5} => 409 {"error":"out of stock"}
			POST /orders/1/cancel => 204
	GET /orders/1 => 200 {"id":1,"item_id":11,"quantity":6,"status":"cancelled"}
			POST /orders/1/cancel => 409 {"error":"order is cancelled"}
			GET /items/11 => 200 {"id":11,"stock":10}`},
		{name: "a change of state that was never seen to move stock moves none", capture: stockCapture, calls: `
			POST /orders {"item_id":11,"quantity":6} => 201 {"id":1,"item_id":11,"quantity":6,"status":"new"}
			POST /orders/1/pay => 204
			GET /items/11 => 200 {"id":11,"stock":4}`},
		{name: "an action answers with its row, though that has no text", capture: `
			GET /orders => 200 [{"id":1,"quantity":3,"status":"new"},{"id":2,"quantity":4,"status":"new"},{"id":3,"quantity":5,"status":"new"}]
			POST /orders/1/pay => 200 {"id":1,"quantity":3,"status":"paid"}
			POST /orders/2/pay => 200 {"id":2,"quantity":4,"status":"paid"}`, calls: `
			POST /orders/3/pay => 200 {"id":3,"quantity":5,"status":"paid"}`},
		{name: "a sum follows a change of its parts", capture: `
			GET /tasks/11 => 200 {"id":11,"spent_hours":0}
			GET /tasks/12 => 200 {"id":12,"spent_hours":0}
			POST /logs {"task_id":11,"hours":1.5} => 201 {"id":1,"task_id":11,"hours":1.5}
			POST /logs {"task_id":12,"hours":4} => 201 {"id":2,"task_id":12,"hours":4}
			PATCH /logs/1 {"hours":2.5} => 200 {"id":1,"task_id":11,"hours":2.5}
			GET /tasks/11 => 200 {"id":11,"spent_hours":2.5}`, calls: `
			POST /logs {"task_id":12,"hours":3} => 201 {"id":1,"task_id":12,"hours":3}
			PATCH /logs/1 {"hours":0.25} => 200 {"id":1,"task_id":12,"hours":0.25}
			GET /tasks/12 => 200 {"id":12,"spent_hours":0.25}`},
	})
}

func TestANewRowsValues(t *testing.T) {
	teach(t, []lesson{
		{name: "another row's text is not inherited", capture: `
			GET /feeds => 200 [{"id":1,"source":"a.xml","heading":"Old Maps"},{"id":2,"source":"b.xml","heading":"Night Sky"}]
			POST /feeds {"source":"c.xml"} => 201 {"id":3,"source":"c.xml","heading":"Bicycles"}
			POST /feeds {"source":"d.xml"} => 201 {"id":4,"source":"d.xml","heading":"Endgames"}`, calls: `
			POST /feeds {"source":"e.xml"} => 201 {"id":3,"source":"e.xml","heading":""}`},
		{name: "a time that was sent is only respelled", capture: `
			POST /slots {"from":"2026-04-02T09:00:00"} => 201 {"id":1,"from":"Thu, 02 Apr 2026 09:00:00 GMT"}
			POST /slots {"from":"2026-04-03T10:00:00"} => 201 {"id":2,"from":"Fri, 03 Apr 2026 10:00:00 GMT"}`, calls: `
			POST /slots {"from":"2026-05-01T08:00:00"} => 201 {"id":1,"from":"Fri, 01 May 2026 08:00:00 GMT"}`},
		{name: "a token keeps the text round it", capture: `
			POST /subs {"name":"ann"} => 201 {"id":1,"name":"ann","leave":"http://a.test/leave?who=ann&key=9f3a1c7e5b2d40a6c1"}
			POST /subs {"name":"bob"} => 201 {"id":2,"name":"bob","leave":"http://a.test/leave?who=bob&key=b82d40a61c7e9f3a5d"}`, calls: `
			POST /subs {"name":"cy"} => 201 {"id":1,"name":"cy","leave":"http://a.test/leave?who=cy&key=«[0-9a-f]{18}»"}`},
		{name: "a member that is left out gets the blank that a row has", capture: `
			GET /items => 200 [{"id":1,"name":"Hose","stock":0,"created_at":"2026-02-01T09:00:00Z"}]
			POST /items {"name":"Rake","stock":6} => 201 {"id":2,"name":"Rake","stock":6,"created_at":"2026-03-01T12:00:01Z"}`, calls: `
			POST /items {"name":"Pen"} => 201 {"id":2,"name":"Pen","stock":0,"created_at":"«[^"]+»"}`},
	})
}

func TestAnErrorIsMovedWithCare(t *testing.T) {
	const shelves = `
		GET /shelves => 200 [{"id":1,"name":"Poetry","code":"P"},{"id":2,"name":"Drama","code":"D"}]
		POST /shelves {"name":"Maps","code":"M"} => 201 {"id":3,"name":"Maps","code":"M"}
		PATCH /shelves/3 {"name":"Charts"} => 200 {"id":3,"name":"Charts","code":"M"}
	`
	teach(t, []lesson{
		{name: "its other keys stay, and its verb is the route's", capture: shelves + `
			POST /shelves {"name":"Law"} => 400 {"data":{"code":{"code":"required","hint":"Fill it"}},"message":"Failed to create"}`, calls: `
			PATCH /shelves/1 {"name":""} => 400 {"data":{"name":{"code":"required","hint":"Fill it"}},"message":"Failed to update"}`},
		{name: "a complaint that follows from another fails no call alone", capture: `
			GET /jobs => 200 [{"id":1,"site":"North","crew":"Red","shift":"Day"}]
			POST /jobs {"site":"East","crew":"Blue"} => 201 {"id":2,"site":"East","crew":"Blue","shift":"Day"}
			PATCH /jobs/2 {"shift":"Night"} => 200 {"id":2,"site":"East","crew":"Blue","shift":"Night"}
			POST /jobs {} => 422 {"errors":["Site is required","Crew is required","Shift is required"]}`, calls: `
			POST /jobs {"site":"West"} => 201 «.*»
			POST /jobs {"crew":"Red"} => 422 «.*»`},
		{name: "a name beside a code need not be unique", capture: shelves + `
			POST /shelves {"name":"Law","code":"P"} => 409 {"error":"code taken"}`, calls: `
			POST /shelves {"name":"Poetry","code":"Q"} => 201 {"id":3,"name":"Poetry","code":"Q"}`},
	})
}

func TestAFurtherCaptureCountsAsTheFirstDoes(t *testing.T) {
	const users = `
		GET /users => 200 [{"id":1,"name":"Ann","email":"ann@x.test"},{"id":2,"name":"Bo","email":"bo@x.test"}]
		POST /users {"name":"Cy","email":"cy@x.test"} => 201 {"id":3,"name":"Cy","email":"cy@x.test"}`
	teach(t, []lesson{
		{name: "it corrects a rule", capture: users, further: `
			GET /users => 200 [{"id":41,"name":"Ann","email":"ann@x.test"},{"id":42,"name":"Bo","email":"bo@x.test"}]
			POST /users {"name":"Di","email":"Di@X.test"} => 201 {"id":43,"name":"Di","email":"di@x.test"}`, calls: `
			POST /users {"name":"Ed","email":"ED@X.test"} => 201 {"id":3,"name":"Ed","email":"ed@x.test"}`},
		{name: "a route of its own is in the first one's ids", capture: users + `
			GET /users/1 => 200 {"id":1,"name":"Ann","email":"ann@x.test"}`, further: `
			GET /users => 200 [{"id":41,"name":"Ann","email":"ann@x.test"},{"id":42,"name":"Bo","email":"bo@x.test"}]
			PATCH /users/42 {"name":"Bob"} => 200 {"id":42,"name":"Bob","email":"bo@x.test"}`, calls: `
			PATCH /users/2 {"name":"Bob"} => 200 {"id":2,"name":"Bob","email":"bo@x.test"}
			PATCH /users/1 {"name":"Anna"} => 200 {"id":1,"name":"Anna","email":"ann@x.test"}`},
		{name: "an empty answer leaves a list of values as it was", capture: `
			GET /posts => 200 [{"id":1,"title":"Tides","tags":["sea"]}]
			GET /tags => 200 ["sea"]
			POST /posts {"title":"Winds","tags":["sky"]} => 201 {"id":2,"title":"Winds","tags":["sky"]}
			GET /tags => 200 ["sea","sky"]
			DELETE /posts/2 => 204`, further: `
			GET /posts => 200 [{"id":1,"title":"Tides","tags":["sea"]}]
			DELETE /posts/1 => 204
			GET /tags => 200 []`, calls: `
			POST /posts {"title":"Rays","tags":["sun"]} => 201 {"id":2,"title":"Rays","tags":["sun"]}
			GET /tags => 200 ["sea","sun"]`},
	})
}
