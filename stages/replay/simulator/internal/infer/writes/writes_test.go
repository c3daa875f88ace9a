package writes_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/infertest"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/writes"
)

const notes = `
	GET /notes => 200 [{"id":1,"title":"Tides","body":"Wet"},{"id":2,"title":"Winds","body":"Dry"}]
	POST /notes {"title":"Rain"} => 201 {"id":3,"title":"Rain","body":null}
	GET /notes/3 => 200 {"id":3,"title":"Rain","body":null}`

const tagged = `
	GET /tags => 200 [{"id":4,"name":"sea"},{"id":5,"name":"sky"}]
	POST /tags {"name":"sun"} => 201 {"id":6,"name":"sun"}
	POST /posts {"title":"Rain","tags":[{"name":"sky"}]} => 201 {"id":1,"title":"Rain","tags":[{"id":5,"name":"sky"}],"main_tag":{"id":5,"name":"sky"}}
	POST /posts {"title":"Hail","tags":[{"name":"sea"}]} => 201 {"id":2,"title":"Hail","tags":[{"id":4,"name":"sea"}],"main_tag":{"id":4,"name":"sea"}}`

func TestRules(t *testing.T) {
	infertest.CheckRules(t, "unrecorded routes", writes.Rules(), []infertest.Case{
		{Rule: "child-aggregate", Want: "table /posts: aggregate/comment_count => comment_count follows comments", Capture: `
			GET /posts/1 => 200 {"id":1,"title":"Tides","comment_count":0}
			POST /posts/1/comments {"text":"Good"} => 201 {"id":8,"text":"Good"}
			GET /posts/1/comments => 200 [{"id":8,"text":"Good"}]
			GET /posts/1 => 200 {"id":1,"title":"Tides","comment_count":1}`},
		{
			Rule: "mostly-stored",
			Want: "table /notes: input/title/title => no rule gives title from every title that was sent, so it is stored as sent",
			Capture: notes + `
			POST /notes {"title":"Snow"} => 201 {"id":4,"title":"Snow","body":null}
			POST /notes {"title":"Mist"} => 201 {"id":5,"title":"Mist","body":null}
			POST /notes {"title":"Fog"} => 201 {"id":6,"title":"Hail","body":null}
			POST /notes {"title":"Dew"} => 201 {"id":7,"title":"Frost","body":null}`,
		},
		{Rule: "merged-group", Want: "table /notes: input/attributes/attributes => a write merges what it sends into attributes", Capture: `
			GET /notes/1 => 200 {"id":1,"attributes":{"title":"Tides","pinned":false}}
			PATCH /notes/1 {"attributes":{"title":"Hail"}} => 200 {"id":1,"attributes":{"title":"Hail","pinned":false}}`},
		{Rule: "child-amount", Want: "table /items: aggregate/stock => stock goes down by quantity for each of orders", Capture: `
			GET /items => 200 [{"id":11,"stock":10},{"id":12,"stock":9}]
			POST /orders {"item_id":11,"quantity":3} => 201 {"id":1,"item_id":11,"quantity":3}
			POST /orders {"item_id":12,"quantity":4} => 201 {"id":2,"item_id":12,"quantity":4}
			GET /items => 200 [{"id":11,"stock":7},{"id":12,"stock":5}]`},
		{Rule: "first-of", Want: "table /posts: formula/main_tag => main_tag is the first of tags", Capture: tagged},
		{Rule: "described-rows", Want: "table /posts: implied/tags => a new name in tags makes one of tags", Capture: tagged},
		{Rule: "usual-choice", Want: `route POST /tasks: new /tasks status => status is "open" unless it is sent`, Capture: `
			GET /tasks => 200 [{"id":1,"status":"open","n":0},{"id":2,"status":"open","n":0},{"id":3,"status":"open","n":0}]
			POST /tasks {"status":"done"} => 201 {"id":4,"status":"done","n":0}`},
		{Rule: "numbered-slug", Want: "route POST /posts: repeated /posts slug => a slug that is taken gets a number", Capture: `
			GET /posts => 200 [{"id":1,"title":"Low tide","slug":"low-tide"}]
			POST /posts {"title":"Warm rain"} => 201 {"id":2,"title":"Warm rain","slug":"warm-rain"}`},
		{
			Rule: "signed-members",
			Want: "every write: signed members => a sign after the name of a number or an array adds to it, or takes from it",
			Capture: `
			GET /tasks/1 => 200 {"id":1,"labels":["sea"]}
			PATCH /tasks/1 {"labels+":"sky"} => 200 {"id":1,"labels":["sea","sky"]}`,
		},
		{Rule: "open-write", Want: "table /notes: other inputs => a write may set any stored field", Capture: notes},
		{Rule: "write", Want: "route POST /notes: write => Creates in notes. Accepts body, title.", Capture: notes},
		{
			Rule:    "replayed-write",
			Want:    "route POST /ping: write => changes nothing that is read, so a recorded request gets its recorded answer",
			Capture: `POST /ping {"to":"ann"} => 200 {"ok":true}` + notes,
		},
		{Rule: "upsert", Want: "route PUT /pages/{name}: upsert => a call for an entity that exists updates it", Capture: `
			PUT /pages/home {"text":"Hello"} => 201 {"name":"home","text":"Hello"}
			GET /pages/home => 200 {"name":"home","text":"Hello"}`},
		{Rule: "no-keys-means-all", Want: "route DELETE /notes: no keys => a call that names no rows is about all of them", Capture: notes + `
			DELETE /notes {"ids":[1]} => 204`},
		{Rule: "unexplained-value", Want: "route POST /runs: new /runs score => no rule gives score, so it gets a recorded value", Capture: `
			POST /runs {"name":"north"} => 201 {"id":1,"name":"north","score":17}
			POST /runs {"name":"south"} => 201 {"id":2,"name":"south","score":4}
			POST /runs {"name":"east"} => 201 {"id":3,"name":"east","score":9}`},
		{
			Rule: "unexplained-change",
			Want: "route PATCH /runs/{numeric}: change/score => no rule gives the change in score, so it stays as it was",
			Capture: `
			GET /runs/1 => 200 {"id":1,"name":"north","score":17}
			PATCH /runs/1 {"name":"south"} => 200 {"id":1,"name":"south","score":40}
			PATCH /runs/1 {"name":"east"} => 200 {"id":1,"name":"east","score":9}`,
		},
		{Rule: "replace", Want: "route PUT /notes/{numeric}: replace => what is not sent is cleared", Capture: notes + `
			PUT /notes/1 {"title":"Hail"} => 200 {"id":1,"title":"Hail","body":null}`},
		{Rule: "update-adds-child", Want: "route PATCH /posts/{numeric}: adds /posts/{numeric}/revisions => each update adds one of revisions", Capture: `
			GET /posts/7 => 200 {"id":7,"title":"Tides"}
			GET /posts/7/revisions => 200 []
			PATCH /posts/7 {"title":"Rain"} => 200 {"id":7,"title":"Rain"}
			GET /posts/7/revisions => 200 [{"id":21,"was":"Tides"}]
			PATCH /posts/7 {"title":"Hail"} => 200 {"id":7,"title":"Hail"}
			GET /posts/7/revisions => 200 [{"id":21,"was":"Tides"},{"id":22,"was":"Rain"}]`},
		{Rule: "action-sets-children", Want: `route POST /feeds/{numeric}/mark-read: sets in /entries => sets state to "read" in its entries`, Capture: `
			GET /feeds => 200 [{"id":1,"title":"Tides"}]
			GET /entries => 200 [{"id":21,"feed_id":1,"state":"unread"},{"id":22,"feed_id":1,"state":"unread"}]
			POST /feeds/1/mark-read => 204
			GET /entries => 200 [{"id":21,"feed_id":1,"state":"read"},{"id":22,"feed_id":1,"state":"read"}]`},
		{Rule: "name-makes-row", Want: "table /posts: implied/tags => a new name in tags makes one of tags", Capture: `
			GET /tags => 200 [{"id":8,"name":"sky"}]
			POST /posts {"title":"Tides","tags":["sea"]} => 201 {"id":3,"title":"Tides","tags":["sea"]}
			GET /tags => 200 [{"id":8,"name":"sky"},{"id":9,"name":"sea"}]`},
		{Rule: "shared-habits", Want: "every write: habits => updates behave as others of their kind do", Capture: `
			PUT /pages/home {"text":"Hello"} => 201
			GET /pages/home => 200 {"name":"home","text":"Hello"}
			PUT /pages/home {"text":"Bye"} => 204
			GET /pages/home => 200 {"name":"home","text":"Bye"}`},
		{Rule: "serial-receipts", Want: "every write: serial/task => task goes up by one with each write", Capture: `
			GET /notes => 200 [{"id":1,"title":"Tides"},{"id":2,"title":"Winds"}]
			PATCH /notes/1 {"title":"Rain"} => 202 {"task":4}
			PATCH /notes/2 {"title":"Hail"} => 202 {"task":5}
			DELETE /notes/2 => 202 {"task":6}`},
		{Rule: "assumed-route", Want: "route DELETE /tags/{numeric}: exists => works as it does for notes", Capture: notes + `
			DELETE /notes/3 => 204
			POST /tags {"name":"sea"} => 201 {"id":9,"name":"sea"}
			GET /tags/9 => 200 {"id":9,"name":"sea"}`},
	})
}

func TestAColumnThatFollowsFromOthersGetsAFormula(t *testing.T) {
	app := infertest.Through(t, "writes", `
		GET /notes => 200 [{"id":1,"title":"Low tide","url":"/n/low-tide"},{"id":2,"title":"High wind","url":"/n/high-wind"}]
		POST /notes {"title":"Warm rain"} => 201 {"id":3,"title":"Warm rain","url":"/n/warm-rain"}`)
	table := app.Tables[0]
	if url := table.Column("url"); url.Formula == nil || !slices.Equal(url.Needs, []string{"title"}) {
		t.Errorf("url is %v, and needs %v", url.Formula, url.Needs)
	}
	if title := table.Column("title"); title.Formula != nil || table.Inputs["title"][0].Column != "title" {
		t.Errorf("title is %v, and is set by %v", title.Formula, table.Inputs)
	}
}

func TestAWriteThatNoReadFollowsIsWithheld(t *testing.T) {
	app := infertest.Through(t, "writes", notes+"\n"+`POST /ping {"to":"ann"} => 200 {"ok":true}`)
	if got := app.Sibling("/ping", protocol.Submit).Handler.Withheld; !strings.HasPrefix(got, "no-state-target") {
		t.Errorf("withheld as %q", got)
	}
}
