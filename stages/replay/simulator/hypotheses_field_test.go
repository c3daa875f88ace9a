package simulator_test

import (
	"fmt"
	"strings"
	"testing"
)

// created returns a capture of a list, and of creates that are each read back. Each pair is what was sent, and the
// entity that it made, whose ids count from 2.
func created(seeded string, pairs ...string) string {
	var capture strings.Builder
	fmt.Fprintf(&capture, "GET /items => 200 [%s]\n", seeded)
	for i := 0; i < len(pairs); i += 2 {
		fmt.Fprintf(&capture, "POST /items %s => 201 %s\nGET /items/%d => 200 %[2]s\n", pairs[i], pairs[i+1], 2+i/2)
	}
	return capture.String()
}

func TestFieldHypotheses(t *testing.T) {
	teach(t, []lesson{
		{name: "copy, constant and sequence", capture: notesCapture, calls: `
			POST /notes {"title":"Fog"} => 201 {"id":3,"title":"Fog","pinned":false}
			DELETE /notes/3 => 204
			POST /notes {"title":"Mist"} => 201 {"id":4,"title":"Mist","pinned":false}`},
		{name: "copy under another name", capture: created(`{"id":1,"kind":"tea","label":"Green"}`,
			`{"kind":"tea","text":"Oolong"}`, `{"id":2,"kind":"tea","label":"Oolong"}`), calls: `
			POST /items {"kind":"tea","text":"Assam"} => 201 {"id":2,"kind":"tea","label":"Assam"}`},
		{name: "clock", capture: created(`{"id":1,"name":"Kelp","created_at":"2026-01-05T09:30:00Z"}`,
			`{"name":"Reed"}`, `{"id":2,"name":"Reed","created_at":"2026-03-01T12:00:01Z"}`), calls: `
			POST /items {"name":"Moss"} => 201 {"id":2,"name":"Moss","created_at":"2026-03-01T12:00:04Z"}
			POST /items {"name":"Fern"} => 201 {"id":3,"name":"Fern","created_at":"2026-03-01T12:00:05Z"}`},
		{name: "token", capture: created(`{"id":1,"name":"Kelp","ticket":"tk_9f3a61c07be24d58"}`,
			`{"name":"Reed"}`, `{"id":2,"name":"Reed","ticket":"tk_4c8e02b7d1a95f36"}`), calls: `
			POST /items {"name":"Moss"} => 201 {"id":2,"name":"Moss","ticket":"tk_«[0-9a-f]{16}»"}
			GET /items => 200 «([^4]|4[^c]|4c[^8])*»`},
		{name: "text", capture: created(`{"id":1,"name":"Sea Kelp","url":"/shop/1/sea-kelp"}`,
			`{"name":"Tall Reed"}`, `{"id":2,"name":"Tall Reed","url":"/shop/2/tall-reed"}`), calls: `
			POST /items {"name":"Soft Moss"} => 201 {"id":2,"name":"Soft Moss","url":"/shop/2/soft-moss"}
			POST /items {"name":"Old Fern"} => 201 {"id":3,"name":"Old Fern","url":"/shop/3/old-fern"}`},
		{name: "function", capture: created(`{"id":1,"text":"Kelp","size":4}`,
			`{"text":"Bulrush"}`, `{"id":2,"text":"Bulrush","size":7}`, `{"text":"Watercress"}`, `{"id":3,"text":"Watercress","size":10}`), calls: `
			POST /items {"text":"Ivy"} => 201 {"id":2,"text":"Ivy","size":3}`},
		{name: "each", capture: created(`{"id":1,"name":"Kelp","to":[{"address":"ada@example.com","seen":false}]}`,
			`{"name":"Reed","to":["ben@example.com","cy@example.com"]}`,
			`{"id":2,"name":"Reed","to":[{"address":"ben@example.com","seen":false},{"address":"cy@example.com","seen":false}]}`), calls: `
			POST /items {"name":"Moss","to":["di@example.com"]} => 201 {"id":2,"name":"Moss","to":[{"address":"di@example.com","seen":false}]}`},
		{name: "parts", capture: created(`{"id":1,"name":"Kelp","links":{"self":"/items/1","help":"/help"}}`,
			`{"name":"Reed"}`, `{"id":2,"name":"Reed","links":{"self":"/items/2","help":"/help"}}`), calls: `
			POST /items {"name":"Moss"} => 201 «.*»
			POST /items {"name":"Fern"} => 201 {"id":3,"name":"Fern","links":{"self":"/items/3","help":"/help"}}`},
		{name: "condition", capture: created(`{"id":1,"name":"kelp","status":"live","link":"/p/kelp"}`,
			`{"name":"reed","status":"draft"}`, `{"id":2,"name":"reed","status":"draft","link":"/?p=2"}`,
			`{"name":"rush","status":"live"}`, `{"id":3,"name":"rush","status":"live","link":"/p/rush"}`,
			`{"name":"sedge","status":"draft"}`, `{"id":4,"name":"sedge","status":"draft","link":"/?p=4"}`) + `
			PATCH /items/4 {"name":"flag"} => 200 {"id":4,"name":"flag","status":"draft","link":"/?p=4"}`, calls: `
			POST /items {"name":"moss","status":"live"} => 201 {"id":2,"name":"moss","status":"live","link":"/p/moss"}
			POST /items {"name":"fern","status":"draft"} => 201 {"id":3,"name":"fern","status":"draft","link":"/?p=3"}
			PATCH /items/3 {"status":"live"} => 200 {"id":3,"name":"fern","status":"live","link":"/p/fern"}`},
		{name: "rows in an envelope", capture: `
			GET /items => 200 {"ok":true,"data":[{"id":1,"name":"Kelp"},{"id":2,"name":"Reed"}]}
			GET /items/1 => 200 {"ok":true,"data":{"id":1,"name":"Kelp"}}`, calls: `
			GET /items/2 => 200 {"ok":true,"data":{"id":2,"name":"Reed"}}`},
		{name: "unseen fields", capture: `
			GET /items => 200 [{"id":1,"name":"Kelp"},{"id":2,"name":"Reed"},{"id":3,"name":"Moss"}]
			GET /items/1 => 200 {"id":1,"name":"Kelp","url":"/items/1","notes":[]}
			GET /items/2 => 200 {"id":2,"name":"Reed","url":"/items/2","notes":[]}`, calls: `
			GET /items/3 => 200 {"id":3,"name":"Moss","url":"/items/3","notes":[]}`},
	})
}

func TestKeyHypotheses(t *testing.T) {
	teach(t, []lesson{
		{name: "a name as the key", capture: `
			GET /teams => 200 [{"id":7,"slug":"red","size":3},{"id":8,"slug":"blue","size":5},{"id":9,"slug":"gold","size":2}]
			GET /teams/red => 200 {"id":7,"slug":"red","size":3}
			POST /teams {"slug":"pink","size":1} => 201 {"id":10,"slug":"pink","size":1}
			GET /teams/pink => 200 {"id":10,"slug":"pink","size":1}`, calls: `
			GET /teams/gold => 200 {"id":9,"slug":"gold","size":2}
			POST /teams {"slug":"grey","size":4} => 201 {"id":10,"slug":"grey","size":4}
			GET /teams/grey => 200 {"id":10,"slug":"grey","size":4}`},
		{name: "a counter for each parent", capture: `
			GET /boards => 200 [{"id":1,"name":"Home"},{"id":2,"name":"Work"}]
			GET /boards/1/cards => 200 [{"id":11,"number":1,"title":"Sweep"},{"id":12,"number":2,"title":"Cook"},{"id":13,"number":3,"title":"Mend"}]
			GET /boards/2/cards => 200 [{"id":14,"number":1,"title":"File"}]
			GET /boards/1/cards/2 => 200 {"id":12,"number":2,"title":"Cook"}
			POST /boards/2/cards {"title":"Call"} => 201 {"id":15,"number":2,"title":"Call"}
			GET /boards/2/cards/2 => 200 {"id":15,"number":2,"title":"Call"}`, calls: `
			POST /boards/1/cards {"title":"Dust"} => 201 {"id":15,"number":4,"title":"Dust"}
			POST /boards/2/cards {"title":"Plan"} => 201 {"id":16,"number":2,"title":"Plan"}
			GET /boards/2/cards/1 => 200 {"id":14,"number":1,"title":"File"}
			GET /boards/1/cards/4 => 200 {"id":15,"number":4,"title":"Dust"}`},
		{name: "PUT to an absent key creates", capture: `
			GET /hosts => 200 [{"name":"alpha","port":80},{"name":"beta","port":81}]
			GET /hosts/alpha => 200 {"name":"alpha","port":80}
			PUT /hosts/gamma {"port":82} => 201
			GET /hosts/gamma => 200 {"name":"gamma","port":82}`, calls: `
			PUT /hosts/delta {"port":90} => 201
			GET /hosts/delta => 200 {"name":"delta","port":90}`},
		{name: "version tokens", capture: `
			GET /docs => 200 [{"id":1,"rev":"1-9f3a61c07be2","text":"Kelp"},{"id":2,"rev":"1-4c8e02b7d1a9","text":"Reed"}]
			PUT /docs/1 {"rev":"1-9f3a61c07be2","text":"Moss"} => 200 {"id":1,"rev":"2-77d0e5a1c3b8","text":"Moss"}
			PUT /docs/1 {"rev":"2-77d0e5a1c3b8","text":"Fern"} => 200 {"id":1,"rev":"3-b25f90c4e6d1","text":"Fern"}
			PUT /docs/1 {"rev":"1-9f3a61c07be2","text":"Late"} => 409 {"error":"conflict"}
			GET /docs/1 => 200 {"id":1,"rev":"3-b25f90c4e6d1","text":"Fern"}`, calls: `
			PUT /docs/2 {"rev":"1-4c8e02b7d1a9","text":"Rush"} => 200 {"id":2,"rev":"2-«[0-9a-f]{12}»","text":"Rush"}
			PUT /docs/2 {"rev":"1-4c8e02b7d1a9","text":"Flag"} => 409 {"error":"conflict"}
			GET /docs/2 => 200 {"id":2,"rev":"2-«[0-9a-f]{12}»","text":"Rush"}`},
	})
}
