package simulator_test

import "testing"

func TestABrowsersTrafficIsLearnedFrom(t *testing.T) {
	teach(t, []lesson{{
		name: "a cache buster is no part of a call",
		capture: `
			GET /settings?_=1772366400001 => 200 {"theme":"dark"}
			PUT /settings {"theme":"light"} => 204
			GET /settings?_=1772366400002 => 200 {"theme":"light"}`,
		calls: `
			PUT /settings {"theme":"blue"} => 204
			GET /settings?_=1999999999999 => 200 {"theme":"blue"}`,
	}, {
		name: "a name like a cache buster's keeps its meaning if its values are no clocks",
		capture: `
			GET /forecast?t=1 => 200 "rain"
			GET /forecast?t=2 => 200 "sun"`,
		calls: `GET /forecast?t=2 => 200 "sun"`,
	}, {
		name: "a name is no cache buster if another capture gives it a meaning",
		capture: `
			GET /forecast?t=1 => 200 "rain"
			GET /forecast?t=2 => 200 "sun"`,
		further: `GET /motto?t=1772366400001 => 200 "Onward"`,
		calls: `
			GET /forecast?t=2 => 200 "sun"
			GET /forecast?t=1 => 200 "rain"`,
	}, {
		name: "a 304 is no answer",
		capture: `
			GET /motto => 304
			GET /motto => 200 "Onward"
			GET /motto => 304
			GET /cached => 304`,
		calls: `
			GET /motto => 200 "Onward"
			GET /motto => 200 "Onward"
			GET /cached => withheld no answer`,
	}, {
		name: "a 401 from before the login is no answer, and one for a wrong password is",
		capture: `
			GET /me => 401 {"error":"log in"}
			POST /session {"password":"wrong"} => 401 {"error":"no"}
			POST /session {"password":"right"} => 204
			GET /me => 200 {"name":"Ann"}`,
		calls: `
			GET /me => 200 {"name":"Ann"}
			POST /session {"password":"wrong"} => 401 {"error":"no"}`,
	}, {
		name: "a poll reaches its end, and stays there",
		capture: `
			GET /progress => 200 10
			GET /progress => 200 10
			GET /progress => 200 100`,
		calls: `
			GET /progress => 200 10
			GET /progress => 200 10
			GET /progress => 200 100
			GET /progress => 200 100`,
	}, {
		name: "a job of the session's own goes through the recorded stages",
		capture: `
			POST /jobs {"input":"a"} => 202 {"id":1,"input":"a","state":"queued"}
			GET /jobs/1 => 200 {"id":1,"input":"a","state":"queued"}
			GET /jobs/1 => 200 {"id":1,"input":"a","state":"running"}
			GET /jobs/1 => 200 {"id":1,"input":"a","state":"done"}`,
		calls: `
			POST /jobs {"input":"b"} => 202 {"id":1,"input":"b","state":"queued"}
			GET /jobs/1 => 200 {"id":1,"input":"b","state":"queued"}
			GET /jobs/1 => 200 {"id":1,"input":"b","state":"running"}
			GET /jobs/1 => 200 {"id":1,"input":"b","state":"done"}
			GET /jobs/1 => 200 {"id":1,"input":"b","state":"done"}`,
	}, {
		name: "a document that is saved whole is read back",
		capture: `
			GET /board => 200 {"cards":[{"id":"a","text":"Sow"}],"rev":"9f86d081884c7d659a2f"}
			POST /board {"cards":[{"id":"a","text":"Sow"},{"id":"b","text":"Reap"}],"rev":"9f86d081884c7d659a2f"} => 200 {"rev":"60303ae22b998861bce3"}
			GET /board => 200 {"cards":[{"id":"a","text":"Sow"},{"id":"b","text":"Reap"}],"rev":"60303ae22b998861bce3"}`,
		calls: `
			POST /board {"cards":[{"id":"z","text":"Weed"}],"rev":"9f86d081884c7d659a2f"} => 200 {"rev":"«[0-9a-f]{20}»"}
			GET /board => 200 {"cards":[{"id":"z","text":"Weed"}],"rev":"«[0-9a-f]{20}»"}`,
	}, {
		name: "windows that end now are told apart by their length",
		capture: `
			POST /sales/stats {"from":"2026-02-28T12:00:00.200Z","to":"2026-03-01T12:00:00.200Z"} => 200 5
			POST /sales/stats {"from":"2026-02-22T12:00:01.100Z","to":"2026-03-01T12:00:01.100Z"} => 200 40`,
		calls: `
			POST /sales/stats {"to":"2027-05-09T08:41:07.300Z","from":"2027-05-02T08:41:07.300Z"} => 200 40
			POST /sales/stats {"from":"2027-05-08T08:41:09.000Z","to":"2027-05-09T08:41:09.000Z"} => 200 5`,
	}, {
		name: "a write that is only replayed matches whatever its clock",
		capture: `
			POST /heartbeat {"at":1772366400123} => 200 {"ok":true}
			GET /motto => 200 "Onward"`,
		calls: `POST /heartbeat {"at":1800000012345} => 200 {"ok":true}`,
	}, {
		name: "lists and counts by POST follow the state, their filters and the client's clock",
		capture: `
			POST /authors/filter {} => 200 [{"id":3,"name":"Ann"},{"id":4,"name":"Bob"}]
			POST /books/filter {} => 200 [{"id":7,"author_id":3,"added":"2026-03-01T09:00:00Z"},{"id":8,"author_id":4,"added":"2026-01-01T09:00:00Z"},{"id":9,"author_id":3,"added":"2026-01-02T09:00:00Z"}]
			POST /books/filter {"authors":{"name":{"any_":["Bob"]}}} => 200 [{"id":8,"author_id":4,"added":"2026-01-01T09:00:00Z"}]
			POST /books/filter {"books":{"added":{"after_":"2026-02-28T12:00:03Z","before_":"2026-03-01T12:00:03Z"}}} => 200 [{"id":7,"author_id":3,"added":"2026-03-01T09:00:00Z"}]
			POST /books/count {} => 200 3
			POST /books/count {"authors":{"name":{"any_":["Bob"]}}} => 200 1
			GET /books/8 => 200 {"id":8,"author_id":4,"added":"2026-01-01T09:00:00Z"}
			DELETE /books/8 => 204
			POST /books/count {} => 200 2`,
		calls: `
			DELETE /books/9 => 204
			POST /books/count {} => 200 2
			POST /books/count {"authors":{"name":{"any_":["Ann"]}}} => 200 1
			POST /books/filter {"books":{"added":{"after_":"2027-05-02T08:41:07Z","before_":"2027-05-09T08:41:07Z"}}} => 200 [{"id":7,«.*»09:00:00Z"}]`,
	}})
}
