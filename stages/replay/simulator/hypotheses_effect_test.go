package simulator_test

import "testing"

func TestStoredFormsOfWhatIsSent(t *testing.T) {
	teach(t, []lesson{
		{name: "a slug that is taken", capture: created(`{"id":1,"name":"Sea Kelp","slug":"sea-kelp"}`,
			`{"name":"Sea Kelp"}`, `{"id":2,"name":"Sea Kelp","slug":"sea-kelp-2"}`,
			`{"name":"Red Moss"}`, `{"id":3,"name":"Red Moss","slug":"red-moss"}`), calls: `
			POST /items {"name":"Tall Fern"} => 201 {"id":2,"name":"Tall Fern","slug":"tall-fern"}
			POST /items {"name":"Tall Fern"} => 201 {"id":3,"name":"Tall Fern","slug":"tall-fern-2"}`},
		{name: "decimals", capture: created(`{"id":1,"price":"4.00"}`,
			`{"price":"7.25"}`, `{"id":2,"price":"7.25","sold":false}`,
			`{"price":"9.90"}`, `{"id":3,"price":"9.90","sold":false}`), calls: `
			POST /items {"price":12.5} => 201 {"id":2,"price":"12.50","sold":false}`},
		{name: "a product", capture: created(`{"id":1,"price":2.5,"count":4,"total":10}`,
			`{"price":3,"count":7}`, `{"id":2,"price":3,"count":7,"total":21}`,
			`{"price":1.1,"count":3}`, `{"id":3,"price":1.1,"count":3,"total":3.3}`), calls: `
			POST /items {"price":0.1,"count":6} => 201 {"id":2,"price":0.1,"count":6,"total":0.6}`},
		{name: "a label for each level", capture: created(`{"id":1,"level":3,"level_name":"High"}`,
			`{"level":1}`, `{"id":2,"level":1,"level_name":"Low"}`,
			`{"level":2}`, `{"id":3,"level":2,"level_name":"Middling"}`,
			`{"level":1}`, `{"id":4,"level":1,"level_name":"Low"}`), calls: `
			POST /items {"level":3} => 201 {"id":2,"level":3,"level_name":"High"}`},
		{name: "a body that is one text", capture: `
			GET /kv/colour => 200 {"Key":"colour","Value":"cmVk"}
			PUT /kv/shape a square => 200 true
			GET /kv/shape => 200 {"Key":"shape","Value":"YSBzcXVhcmU="}`, calls: `
			PUT /kv/size quite large => 200 true
			GET /kv/size => 200 {"Key":"size","Value":"cXVpdGUgbGFyZ2U="}`},
		{name: "fields in a group", capture: `
			GET /pets => 200 [{"id":1,"attributes":{"name":"Rex","age":3}},{"id":2,"attributes":{"name":"Tom","age":5}}]
			POST /pets {"attributes":{"name":"Kit"}} => 201 {"id":3,"attributes":{"name":"Kit","age":0}}
			PATCH /pets/3 {"attributes":{"age":1}} => 200 {"id":3,"attributes":{"name":"Kit","age":1}}
			GET /pets/3 => 200 {"id":3,"attributes":{"name":"Kit","age":1}}`, calls: `
			POST /pets {"attributes":{"name":"Bo"}} => 201 {"id":3,"attributes":{"name":"Bo","age":0}}
			PATCH /pets/2 {"attributes":{"name":"Tim"}} => 200 {"id":2,"attributes":{"name":"Tim","age":5}}`},
		{name: "a version that counts up", capture: `
			GET /maps => 200 [{"id":1,"name":"Hill","version":1},{"id":2,"name":"Vale","version":6}]
			PATCH /maps/1 {"name":"Peak"} => 200 {"id":1,"name":"Peak","version":2}
			GET /maps/1 => 200 {"id":1,"name":"Peak","version":2}`, calls: `
			PATCH /maps/2 {"name":"Dale"} => 200 {"id":2,"name":"Dale","version":7}`},
		{name: "an array of one around the entity", capture: `
			GET /posts => 200 {"posts":[{"id":1,"title":"Tides"},{"id":2,"title":"Winds"}]}
			POST /posts {"posts":[{"title":"Reefs"}]} => 201 {"posts":[{"id":3,"title":"Reefs"}]}
			GET /posts/3 => 200 {"posts":[{"id":3,"title":"Reefs"}]}`, calls: `
			POST /posts {"posts":[{"title":"Dunes"}]} => 201 {"posts":[{"id":3,"title":"Dunes"}]}
			GET /posts/3 => 200 {"posts":[{"id":3,"title":"Dunes"}]}`},
	})
}

func TestWritesThatReachOtherRows(t *testing.T) {
	teach(t, []lesson{
		{name: "a number for each write", capture: tasksRead + `
			PATCH /tasks/1 {"title":"Dust"} => 202 {"job":40}
			GET /tasks/1 => 200 {"id":1,"title":"Dust","done":false}
			DELETE /tasks/3 => 202 {"job":41}
			PATCH /tasks/1 {"title":"Mop"} => 202 {"job":42}
			GET /tasks/1 => 200 {"id":1,"title":"Mop","done":false}`, calls: `
			DELETE /tasks/2 => 202 {"job":40}
			PATCH /tasks/3 {"title":"Sew"} => 202 {"job":41}`},
		{name: "a new name makes a tag", capture: `
			GET /tags => 200 [{"id":1,"name":"sea"},{"id":2,"name":"sky"}]
			GET /links => 200 [{"id":1,"title":"Tides","tags":["sea"]}]
			POST /links {"title":"Oaks","tags":["wood","sky"]} => 201 {"id":2,"title":"Oaks","tags":["wood","sky"]}
			GET /tags => 200 [{"id":1,"name":"sea"},{"id":2,"name":"sky"},{"id":3,"name":"wood"}]`, calls: `
			POST /links {"title":"Dunes","tags":["sea","sand"]} => 201 {"id":2,"title":"Dunes","tags":["sea","sand"]}
			GET /tags => 200 [{"id":1,"name":"sea"},{"id":2,"name":"sky"},{"id":3,"name":"sand"}]`},
		{name: "an action on all the children", capture: `
			GET /feeds => 200 [{"id":1,"name":"News"},{"id":2,"name":"Blog"}]
			GET /entries => 200 [{"id":5,"feed_id":1,"state":"new"},{"id":6,"feed_id":1,"state":"new"},{"id":7,"feed_id":2,"state":"new"}]
			PUT /feeds/1/catch-up => 204
			GET /entries => 200 [{"id":5,"feed_id":1,"state":"read"},{"id":6,"feed_id":1,"state":"read"},{"id":7,"feed_id":2,"state":"new"}]`, calls: `
			PUT /feeds/2/catch-up => 204
			GET /entries => 200 [{"id":5,"feed_id":1,"state":"new"},{"id":6,"feed_id":1,"state":"new"},{"id":7,"feed_id":2,"state":"read"}]`},
		{name: "a parent's name in its children", capture: `
			GET /shelves => 200 [{"id":1,"name":"Poems"},{"id":2,"name":"Plays"}]
			GET /books => 200 [{"id":5,"shelf":1,"shelf_name":"Poems"},{"id":6,"shelf":2,"shelf_name":"Plays"}]
			POST /books {"shelf":1} => 201 {"id":7,"shelf":1,"shelf_name":"Poems"}
			PATCH /shelves/2 {"name":"Drama"} => 200 {"id":2,"name":"Drama"}`, calls: `
			PATCH /shelves/1 {"name":"Verse"} => 200 {"id":1,"name":"Verse"}
			GET /books => 200 [{"id":5,"shelf":1,"shelf_name":"Verse"},{"id":6,"shelf":2,"shelf_name":"Plays"}]`},
	})
}
