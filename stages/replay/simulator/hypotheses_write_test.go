package simulator_test

import "testing"

const tasksRead = `
	GET /tasks => 200 [{"id":1,"title":"Sweep","done":false},{"id":2,"title":"Cook","done":false},{"id":3,"title":"Mend","done":false}]
	GET /tasks/1 => 200 {"id":1,"title":"Sweep","done":false}
`

func TestWriteHypotheses(t *testing.T) {
	teach(t, []lesson{
		{name: "open writes", capture: notesCapture, calls: `
			PATCH /notes/1 {"pinned":true} => 200 {"id":1,"title":"Tides","pinned":true}
			PATCH /notes/1 {"id":9,"pinned":null} => 200 {"id":1,"title":"Tides","pinned":null}`},
		{name: "PUT replaces", capture: `
			GET /cards => 200 [{"id":1,"name":"Ada","phone":"555-0101"},{"id":2,"name":"Ben","phone":"555-0102"}]
			POST /cards {"name":"Cyd","phone":"555-0103"} => 201 {"id":3,"name":"Cyd","phone":"555-0103"}
			PUT /cards/1 {"name":"Ada L"} => 200 {"id":1,"name":"Ada L"}
			GET /cards/1 => 200 {"id":1,"name":"Ada L"}`, calls: `
			PUT /cards/2 {"name":"Ben K"} => 200 {"id":2,"name":"Ben K"}
			GET /cards/2 => 200 {"id":2,"name":"Ben K"}`},
		{name: "an action", capture: tasksRead + `
			POST /tasks/1/finish => 204
			GET /tasks/1 => 200 {"id":1,"title":"Sweep","done":true}`, calls: `
			POST /tasks/3/finish => 204
			GET /tasks/3 => 200 {"id":3,"title":"Mend","done":true}
			GET /tasks/2 => 200 {"id":2,"title":"Cook","done":false}`},
		{name: "a document", capture: `
			GET /settings => 200 {"theme":"light","lang":"en"}
			PATCH /settings {"theme":"dark"} => 200 {"theme":"dark","lang":"en"}
			GET /settings => 200 {"theme":"dark","lang":"en"}`, calls: `
			PATCH /settings {"lang":"fr"} => 200 {"theme":"light","lang":"fr"}
			GET /settings => 200 {"theme":"light","lang":"fr"}`},
		{name: "an update of many", capture: tasksRead + `
			PUT /tasks {"ids":[1,2],"done":true} => 204
			GET /tasks => 200 [{"id":1,"title":"Sweep","done":true},{"id":2,"title":"Cook","done":true},{"id":3,"title":"Mend","done":false}]`, calls: `
			PUT /tasks {"ids":[3],"done":true} => 204
			GET /tasks => 200 [{"id":1,"title":"Sweep","done":false},{"id":2,"title":"Cook","done":false},{"id":3,"title":"Mend","done":true}]`},
		{name: "a delete of many", capture: tasksRead + `
			POST /tasks/delete {"ids":[1,2]} => 200 {"count":2}
			GET /tasks => 200 [{"id":3,"title":"Mend","done":false}]`, calls: `
			POST /tasks/delete {"ids":[2]} => 200 {"count":1}
			GET /tasks => 200 [{"id":1,"title":"Sweep","done":false},{"id":3,"title":"Mend","done":false}]`},
		{name: "a create of many", capture: tasksRead + `
			POST /tasks [{"title":"Dust"},{"title":"Wash"}] => 201 [{"id":4,"title":"Dust","done":false},{"id":5,"title":"Wash","done":false}]
			GET /tasks/5 => 200 {"id":5,"title":"Wash","done":false}`, calls: `
			POST /tasks [{"title":"Iron"}] => 201 [{"id":4,"title":"Iron","done":false}]`},
		{name: "a reference sent as an id", capture: `
			GET /people => 200 [{"id":21,"name":"Ada"},{"id":22,"name":"Ben"}]
			GET /books => 200 [{"id":1,"title":"Tides","author":{"id":21,"name":"Ada"}},{"id":2,"title":"Winds","author":{"id":22,"name":"Ben"}}]
			POST /books {"title":"Rain","author_id":21} => 201 {"id":3,"title":"Rain","author":{"id":21,"name":"Ada"}}
			GET /books/3 => 200 {"id":3,"title":"Rain","author":{"id":21,"name":"Ada"}}
			PATCH /people/21 {"name":"Ada L"} => 200 {"id":21,"name":"Ada L"}`, calls: `
			POST /books {"title":"Fog","author_id":22} => 201 {"id":3,"title":"Fog","author":{"id":22,"name":"Ben"}}
			PATCH /people/22 {"name":"Ben K"} => 200 {"id":22,"name":"Ben K"}
			GET /books/2 => 200 {"id":2,"title":"Winds","author":{"id":22,"name":"Ben K"}}`},
		{name: "a parent's count", capture: `
			GET /posts => 200 [{"id":1,"title":"Tides","comment_count":2},{"id":2,"title":"Winds","comment_count":0}]
			GET /comments => 200 [{"id":7,"post_id":1,"text":"Good"},{"id":8,"post_id":1,"text":"Long"}]
			POST /comments {"post_id":2,"text":"Brisk"} => 201 {"id":9,"post_id":2,"text":"Brisk"}
			GET /posts/2 => 200 {"id":2,"title":"Winds","comment_count":1}`, calls: `
			POST /comments {"post_id":1,"text":"Salty"} => 201 {"id":9,"post_id":1,"text":"Salty"}
			GET /posts/1 => 200 {"id":1,"title":"Tides","comment_count":3}`},
		{name: "a read with a side effect", capture: `
			GET /mail => 200 [{"id":1,"subject":"Tides","read":false},{"id":2,"subject":"Winds","read":false},{"id":3,"subject":"Rain","read":false}]
			GET /mail/1 => 200 {"id":1,"subject":"Tides"}
			GET /mail/2 => 200 {"id":2,"subject":"Winds"}
			GET /mail => 200 [{"id":1,"subject":"Tides","read":true},{"id":2,"subject":"Winds","read":true},{"id":3,"subject":"Rain","read":false}]`, calls: `
			GET /mail/3 => 200 {"id":3,"subject":"Rain"}
			GET /mail => 200 [{"id":1,"subject":"Tides","read":false},{"id":2,"subject":"Winds","read":false},{"id":3,"subject":"Rain","read":true}]`},
		{name: "an update with a side effect", capture: `
			GET /pages => 200 [{"id":1,"title":"Tides","edits":4},{"id":2,"title":"Winds","edits":7},{"id":3,"title":"Rain","edits":0}]
			PATCH /pages/1 {"title":"Ebb"} => 200 {"id":1,"title":"Ebb","edits":5}
			PATCH /pages/2 {"title":"Gale"} => 200 {"id":2,"title":"Gale","edits":8}
			GET /pages/2 => 200 {"id":2,"title":"Gale","edits":8}`, calls: `
			PATCH /pages/3 {"title":"Hail"} => 200 {"id":3,"title":"Hail","edits":1}`},
	})
}

func TestWriteConventions(t *testing.T) {
	const readBack = "\n" + `GET /tasks/4 => 200 {"id":4,"title":"Dust","done":false}`
	const stored = "\n" + `GET /tasks/5 => 200 {"id":5,"title":"Wash","done":false}`
	teach(t, []lesson{
		{name: "no answer", capture: tasksRead + `POST /tasks {"title":"Dust"} => 201` + readBack, calls: `
			POST /tasks {"title":"Iron"} => 201
			POST /tasks {"title":"Wash"} => 201` + stored},
		{name: "a bare id", capture: tasksRead + `POST /tasks {"title":"Dust"} => 201 4` + readBack, calls: `
			POST /tasks {"title":"Iron"} => 201 4
			POST /tasks {"title":"Wash"} => 201 5` + stored},
		{name: "a receipt", capture: tasksRead + `POST /tasks {"title":"Dust"} => 201 {"ok":true,"task_id":4}` + readBack, calls: `
			POST /tasks {"title":"Iron"} => 201 {"ok":true,"task_id":4}
			POST /tasks {"title":"Wash"} => 201 {"ok":true,"task_id":5}` + stored},
		{name: "part of the entity", capture: tasksRead + `POST /tasks {"title":"Dust"} => 201 {"id":4,"title":"Dust"}` + readBack, calls: `
			POST /tasks {"title":"Iron"} => 201 {"id":4,"title":"Iron"}
			POST /tasks {"title":"Wash"} => 201 {"id":5,"title":"Wash"}` + stored},
		{name: "a wrapped body", capture: tasksRead + `POST /tasks {"task":{"title":"Dust"}} => 201 {"id":4,"title":"Dust","done":false}` + readBack, calls: `
			POST /tasks {"task":{"title":"Iron"}} => 201 {"id":4,"title":"Iron","done":false}
			POST /tasks {"title":"Wash"} => refused /task`},
		{name: "a form", capture: tasksRead + `POST /tasks &title=Dust&done=false => 201 {"id":4,"title":"Dust","done":false}` + readBack, calls: `
			POST /tasks &title=Iron+shirts&done=true => 201 {"id":4,"title":"Iron shirts","done":true}`},
	})
}
