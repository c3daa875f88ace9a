package simulator_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-logr/logr/funcr"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/step"
)

func withRules(t *testing.T, capture, source string, trust simulator.Grade) *simulator.Simulator {
	t.Helper()
	rules, err := simulator.ParseRules("r.star", []byte("version(1)\n"+source))
	if err != nil {
		t.Fatal(err)
	}
	return learnFrom(t, []*evidence.Capture{lessonCapture(t, capture)}, simulator.Options{Rules: rules, Trust: trust})
}

// checkCalls makes calls that are written as a lesson's are.
func checkCalls(t *testing.T, learned *simulator.Simulator, calls string) {
	t.Helper()
	session := learned.NewSession()
	for _, line := range lessonLines(calls) {
		request, want, _ := strings.Cut(line, " => ")
		if got := lessonAnswer(learned, session, request); !lessonPattern(want).MatchString(got) {
			t.Errorf("%s\n got %s\nwant %s", request, got, want)
		}
	}
}

func TestRulesCorrectTheAnswers(t *testing.T) {
	for name, c := range map[string][2]string{
		"a handler runs before and after the learned one": {`
def create(call):
    made = call.learned(body = {"title": call.body["title"].upper()})
    table("notes").update(1, {"pinned": True})
    made.body["new"] = True
    return made
wrap("POST /notes", create)`, `
			POST /notes {"title":"Fog"} => 201 {"id":3,"title":"FOG","pinned":false,"new":true}
			GET /notes => 200 [{"id":1,"title":"Tides","pinned":true},{"id":2,"title":"Winds","pinned":true},{"id":3,"title":"FOG","pinned":false}]`},
		"a failed handler changes nothing": {`
def create(call):
    table("notes").delete(1)
    made = call.learned()
    table("notes").insert({"title": "Twin"})
    return made if call.body["title"] == "Fog" else {}[call.body["title"]]
wrap("post_notes", create)`, `
			POST /notes {"title":"Ice"} => refused r.star:7: key "Ice" not in dict
			GET /notes => 200 [{"id":1,"title":"Tides","pinned":false},{"id":2,"title":"Winds","pinned":true}]
			POST /notes {"title":"Fog"} => 201 {"id":3,"title":"Fog","pinned":false}
			GET /notes/4 => 200 {"id":4,"title":"Twin"«.*»}`},
		"a route is added": {`
add("POST /notes/{id}/pin", lambda call: answer(200, table("notes").update(call.args[0], {"pinned": True})))
add("GET /pinned", lambda call: answer(200, [row["title"] for row in table("notes").rows(pinned = True)]))`, `
			GET /pinned => 200 ["Winds"]
			POST /notes/1/pin => 200 {"id":1,"title":"Tides","pinned":true}
			GET /pinned => 200 ["Tides","Winds"]
			POST /notes/9/pin => refused r.star:3: notes has no such row`},
		"a handler gets a body that the learned one would refuse": {`
wrap("POST /notes", lambda call: answer(400, "not JSON: " + call.body) if type(call.body) == "string" else call.learned())`, `
			POST /notes {oops => 400 not JSON: {oops
			POST /notes [] => refused body must be an object`},
		"a handler answers what the learned one refuses": {`
wrap("POST /notes", lambda call: call.learned(otherwise = answer(400, {"error": "bad body"})))`, `
			POST /notes [] => 400 {"error":"bad body"}
			POST /notes {"title":"Fog"} => 201 {"id":3,"title":"Fog","pinned":false}`},
		"a tool is withheld, and a decision dropped": {`
withhold("delete_*", "not in this task")
drop("route PATCH /notes/{id}: write")`, `
			DELETE /notes/1 => withheld not in this task
			PATCH /notes/1 {"title":"Ebb"} => withheld`},
		"a handler's mistakes": {`
seen = []
add("GET /remember", lambda call: seen.append(1))
add("GET /nothing", lambda call: None)
add("GET /status", lambda call: answer(99))
add("GET /table", lambda call: table("nots"))
add("GET /column", lambda call: table("notes").rows(titel = "a"))
add("GET /twice", lambda call: table("notes").insert({"id": 1}))
add("GET /rename", lambda call: table("notes").update(1, {"id": 2}))
add("GET /declare", lambda call: drop("x"))
add("GET /spin", lambda call: [0 for i in range(4000000)])`, `
			GET /remember => refused r.star:4: append: cannot append to frozen list
			GET /nothing => refused r.star:5: lambda must return answer
			GET /status => refused r.star:6: the status 99
			GET /table => refused there is no table "nots"; there are notes
			GET /column => refused notes has no column titel
			GET /twice => refused a value for id that no other has
			GET /rename => refused a value for id that no other has
			GET /declare => refused drop is for the top of the file
			GET /spin => refused over the limit of 2000000 steps`},
	} {
		t.Run(name, func(t *testing.T) {
			learned := withRules(t, notesCapture, c[0], simulator.Assumed)
			checkCalls(t, learned, c[1])
			if unmatched := learned.UnmatchedRules(); unmatched != nil {
				t.Error(unmatched)
			}
		})
	}
}

func TestRulesNameKeysAndPartTables(t *testing.T) {
	const capture = `
		GET /posts => 200 [{"id":1,"code":"tq","title":"Tides at dawn"},{"id":2,"code":"wx","title":"Winds at dusk"}]
		GET /drafts => 200 [{"id":1,"code":"tq","title":"Tides at dawn"},{"id":2,"code":"wx","title":"Winds at dusk"}]`
	for source, want := range map[string]string{
		``:                                  "id",
		`key("/posts", "code")`:             "code",
		`part("GET /drafts", "GET /posts")`: "id id",
		`part("GET /posts", "GET /drafts"); key("drafts", "code")`: "id code",
	} {
		var keys []string
		for _, table := range withRules(t, capture, source, simulator.Assumed).Inspect().Tables {
			keys = append(keys, table.Key)
		}
		if got := strings.Join(keys, " "); got != want {
			t.Errorf("%s: the tables' keys are %q, want %q", source, got, want)
		}
	}
}

func TestAnyOneDecisionCanBeDropped(t *testing.T) {
	var ids []string
	log := funcr.NewJSON(func(line string) {
		if entry, _ := jsonview.Parse(line); entry.Get("id").Exists() {
			ids = append(ids, entry.Get("id").Raw())
		}
	}, funcr.Options{})
	learnFrom(t, []*evidence.Capture{lessonCapture(t, notesCapture)}, simulator.Options{Log: log})
	if len(ids) == 0 {
		t.Fatal("no decision was logged")
	}
	for _, id := range ids {
		learned := withRules(t, notesCapture, "drop("+id+")", simulator.Assumed)
		if unmatched := learned.UnmatchedRules(); unmatched != nil {
			t.Error(unmatched)
		}
		lessonAnswer(learned, learned.NewSession(), `POST /notes {"title":"Fog"}`)
	}
}

func TestARuleThatMatchesNothingIsReported(t *testing.T) {
	got := withRules(t, notesCapture, "key('notes', 'slug')\npart('GET /notes', 'GET /x')\ndrop('y')\nwithhold('z')", simulator.Assumed).UnmatchedRules()
	want := []string{
		`r.star:2: key matches nothing: no table "notes" shows a member "slug"`,
		`r.star:3: part matches nothing: the learner does not join "GET /notes" and "GET /x"`,
		`r.star:4: drop matches nothing: no decision has the id "y"`,
		`r.star:5: the rule matches nothing: there is no tool "z"`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAHandlersGradeStaysWithItsRows(t *testing.T) {
	const source = `
def pin(call):
    return answer(200, table("notes").update(call.args[0], {"pinned": not table("notes").get(call.args[0])["pinned"]}))
add("POST /notes/{id}/sure", pin, grade = "confirmed")
add("POST /notes/{id}/unsure", pin)`
	learned := withRules(t, notesCapture, source, simulator.Assumed)
	session := learned.NewSession()
	for _, c := range [][2]string{{"1/sure", "confirmed"}, {"1/unsure", "assumed"}, {"2/sure", "confirmed"}, {"1/sure", "assumed"}} {
		call := &step.Call{Request: evidence.Request{Method: "POST", Path: "/notes/" + c[0]}}
		call.Match = learned.Describe().Router.Route(&call.Request)
		if answer, _ := session.Call(call); string(answer.Grade) != c[1] {
			t.Errorf("%s is %s for %q, want %s", c[0], answer.Grade, answer.Doubts, c[1])
		}
	}
	checkCalls(t, withRules(t, notesCapture, source, simulator.Confirmed), `
		POST /notes/1/unsure => refused states no grade
		POST /notes/1/sure => 200 {"id":1,"title":"Tides","pinned":true}`)
	const insisting = `wrap("GET /notes", lambda call: call.learned(query = {"sort": "x"}, otherwise = answer(400)))`
	checkCalls(t, withRules(t, notesCapture, insisting, simulator.Seen), `GET /notes => refused a call that the learned one refused`)
}

func TestAStateMayHaveAFieldThatAHandlerAdds(t *testing.T) {
	const source = `add("POST /notes/{id}/star", lambda call: answer(200, table("notes").update(call.args[0], {"starred": True})))`
	session := withRules(t, notesCapture, source, simulator.Assumed).NewSession()
	for field, isKnown := range map[string]bool{"starred": true, "stared": false} {
		fields, _ := jsonview.Parse(`{"id":1,"` + field + `":true}`)
		if err := session.SetState(simulator.State{Entities: []simulator.Entity{{Type: "/notes", ID: "1", Fields: fields}}}); err != nil {
			t.Fatal(err)
		}
		if err := session.CheckState(); (err == nil) != isKnown {
			t.Errorf("%s: got %v", field, err)
		}
	}
}

func TestAGraphQLTypeMayLoseItsTable(t *testing.T) {
	checkCalls(t, withRules(t, library, `drop("route *")`, simulator.Assumed), graphQL(`
		{ book(id: "1") { blurb } } -> {"book":{"blurb":"Wet"}}
		{ books(minYear: 2000) { id } } -> refused`))
}

func TestTheExampleMendsTheShop(t *testing.T) {
	const shop = "../../../../shared/shop/"
	if _, err := os.Stat(shop); err != nil {
		t.Skip("there is no ../shared")
	}
	rules, err := simulator.LoadRules("../../../docs/examples/rules/shop.star")
	if err != nil {
		t.Fatal(err)
	}
	learned := learnFrom(t, loadAll(t, shop+"capture.har.gz"), simulator.Options{Rules: rules})
	probes := slices.Concat(loadAll(t, shop+"probes"), loadAll(t, shop+"more.har.gz"))
	if s := judgeAll(t, learned, probes, compare.Options{}).Summary; s.Equal != s.Steps {
		t.Errorf("%d of %d steps agree", s.Equal, s.Steps)
	}
	if check, err := learned.CheckRules(t.Context()); err != nil || len(check.Contradictions) > 0 {
		t.Errorf("got %+v, %v", check, err)
	}
}
