package simulator_test

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/step"
)

// libraryCapture has loans that are returned, and members whose "fines" change by no rule.
const libraryCapture = `
	GET /members => 200 [{"id":1,"name":"ann","fines":3},{"id":2,"name":"bob","fines":8},{"id":3,"name":"cy","fines":5}]
	GET /members/1 => 200 {"id":1,"name":"ann","fines":3}
	GET /members/2 => 200 {"id":2,"name":"bob","fines":8}
	GET /loans => 200 [{"id":11,"title":"salt","state":"out"},{"id":12,"title":"rain","state":"out"},{"id":13,"title":"fog","state":"out"},{"id":14,"title":"ice","state":"lost"}]
	GET /loans/11 => 200 {"id":11,"title":"salt","state":"out"}
	GET /loans/12 => 200 {"id":12,"title":"rain","state":"out"}
	POST /loans {"title":"tides"} => 201 {"id":15,"title":"tides","state":"out"}
	POST /loans {"title":"winds"} => 201 {"id":16,"title":"winds","state":"out"}
	POST /loans {"title":"snow"} => 201 {"id":17,"title":"snow","state":"out"}
	PUT /loans/11/return => 204
	GET /loans/11 => 200 {"id":11,"title":"salt","state":"back"}
	PUT /loans/12/return => 204
	GET /loans/12 => 200 {"id":12,"title":"rain","state":"back"}
	DELETE /loans/15 => 204
	GET /members/1 => 200 {"id":1,"name":"ann","fines":41}
	DELETE /loans/16 => 409 {"error":"it is in the ledger"}
	GET /loans/99 => 404 {"error":"not found"}`

// gradedCall makes a call, and returns "GRADE: REASONS" or "refused: REASON", and the answer's body.
func gradedCall(learned *simulator.Simulator, session *simulator.Session, call step.Call, line string) (grade, body string) {
	method, target, mediaType, sent := lessonRequest(line)
	call.Request = evidence.Request{Method: method}
	call.Request.Path, call.Request.Query, _ = strings.Cut(target, "?")
	if sent != "" {
		call.Request.Body = evidence.NewBody(mediaType, sent)
	}
	call.Match = learned.Describe().Router.Route(&call.Request)
	answer, _ := session.Call(&call)
	if answer.Outcome != step.Answered {
		return "refused: " + answer.Reason, ""
	}
	return string(answer.Grade) + ": " + strings.Join(answer.Doubts, "; "), answer.Body.Text
}

func TestAnAnswerHasTheWeakestGradeOfWhatWentIntoIt(t *testing.T) {
	learned := lesson{capture: libraryCapture}.learn(t)
	for name, calls := range map[string]string{
		"a recorded call":              `GET /members => confirmed`,
		"a call like predicted ones":   `GET /members/3 => confirmed`,
		"a write like predicted ones":  "POST /loans {\"title\":\"hail\"} => confirmed\nGET /loans/15 => confirmed",
		"an error that was seen once":  `GET /loans/98 => seen: only one recorded call names a missing row`,
		"an ignored query name":        `GET /members?colour=red => assumed: the query name colour was ignored`,
		"a member that was never sent": `POST /loans {"title":"hail","days":9} => assumed: no recorded call succeeds with days`,
		"an unusual value":             `POST /loans {"title":"Hail"} => seen: no recorded call succeeds with title as a text with capitals`,
		"a state that was never tried": `PUT /loans/14/return => assumed: no recorded call succeeds when state`,
		"an error of unknown cause":    `DELETE /loans/13 => assumed: a guard may be missing`,
		"rows in doubt": `PUT /loans/14/return => assumed
			GET /loans/14 => assumed: it rests on rows that an earlier PUT /loans/{numeric}/return left in doubt
			GET /loans => assumed: it rests on rows
			GET /loans/13 => confirmed`,
		"a change with no rule": `DELETE /loans/13 => :
			GET /members/3 => may have changed members.fines, which no rule explains`,
	} {
		t.Run(name, func(t *testing.T) { checkGrades(t, learned, calls) })
	}
}

// checkGrades makes calls that are each followed by a part of what gradedCall must say.
func checkGrades(t *testing.T, learned *simulator.Simulator, calls string) {
	t.Helper()
	session := learned.NewSession()
	for _, line := range lessonLines(calls) {
		request, want, _ := strings.Cut(line, " => ")
		got, _ := gradedCall(learned, session, step.Call{}, request)
		if !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", request, got, want)
		}
	}
}

func TestAListIsConfirmedOnlyAsFarAsItWasSeen(t *testing.T) {
	const salt, rain, fog = `{"id":1,"title":"salt","note":"sea"}`, `{"id":2,"title":"rain","note":"sky"}`, `{"id":3,"title":"fog","note":"moor"}`
	learned := lesson{capture: `
		GET /books => 200 [` + salt + `,` + rain + `,` + fog + `]
		GET /books?q=salt => 200 [` + salt + `]
		GET /books?q=rain => 200 [` + rain + `]
		GET /books?page=1&limit=2 => 200 [` + salt + `,` + rain + `]
		GET /books?page=2&limit=2 => 200 [` + fog + `]
		GET /books?page=2&limit=1 => 200 [` + rain + `]`}.learn(t)
	checkGrades(t, learned, `
		GET /books?q=fog => confirmed
		GET /books?q=sky => seen: no recorded call finds a row by a text in note
		GET /books?page=3&limit=1 => confirmed
		GET /books?page=9&limit=1 => seen: no recorded call asks for a page past the last`)
}

func TestARecordingIsInDoubtAfterAWithheldWrite(t *testing.T) {
	const capture = `
		GET /motto => 200 onward
		GET /notes => 200 [{"id":1,"title":"Tides"},{"id":2,"title":"Winds"}]
		PATCH /notes/1 {"title":"Ebb"} => 200 {"id":1,"title":"Ebb"}
		GET /weather => 200 rain`
	checkGrades(t, withRules(t, capture, `drop("route PATCH /notes/{id}: write")`, simulator.Assumed), `
		GET /motto => confirmed
		GET /weather => seen: the answer is a recording that was made after a write which is withheld`)
}

func TestADocumentIsSteadyOnlyIfItWasReadBeforeAnyWrite(t *testing.T) {
	checkGrades(t, lesson{capture: `
		GET /version => 200 {"name":"v2"}
		GET /notes => 200 [{"id":1,"title":"Tides"},{"id":2,"title":"Winds"}]
		DELETE /notes/1 => 204
		GET /load => 200 {"level":8}
		DELETE /notes/2 => 204
		GET /load => 200 {"level":8}
		GET /version => 200 {"name":"v2"}`}.learn(t), `
		GET /load => seen: the answer is a recording that was made in another state
		DELETE /notes/1 => confirmed
		GET /version => confirmed`)
}

func TestAFilterIsGradedByItsFieldsAndNotItsValues(t *testing.T) {
	const salt, rain, fog = `{"id":1,"title":"salt","note":"sea"}`, `{"id":2,"title":"rain","note":"sky"}`, `{"id":3,"title":"fog","note":"moor"}`
	checkGrades(t, lesson{capture: `
		GET /books => 200 [` + salt + `,` + rain + `,` + fog + `]
		GET /books?filter=title='salt' => 200 [` + salt + `]
		GET /books?filter=title='rain' => 200 [` + rain + `]`}.learn(t), `
		GET /books?filter=title='fog' => confirmed
		GET /books?filter=note='sky' => seen: no recorded call has one of these words in filter`)
}

func TestATextUnlikeTheRecordedOnesIsNotConfirmed(t *testing.T) {
	checkGrades(t, lesson{capture: `
		GET /tags => 200 [{"id":1,"colour":"#f00"},{"id":2,"colour":"#f00"},{"id":3,"colour":"#0f0"},{"id":4,"colour":"#00f"}]
		POST /tags {"colour":"#abc"} => 201 {"id":5,"colour":"#abc"}
		POST /tags {"colour":"#def"} => 201 {"id":6,"colour":"#def"}
		POST /tags {"colour":"#bad"} => 201 {"id":7,"colour":"#bad"}`}.learn(t), `
		POST /tags {"colour":"#fed"} => confirmed
		POST /tags {"colour":"red"} => seen: no recorded call succeeds with colour as a text that starts with a letter
		POST /tags {"colour":"#00f"} => seen: no recorded call succeeds with colour as the value of another row`)
}

func TestWhatAnUpdateWasNeverSeenToChangeIsInDoubt(t *testing.T) {
	learned := lesson{capture: `
		GET /items => 200 [{"id":11,"price":7},{"id":12,"price":9},{"id":13,"price":4},{"id":14,"price":3}]
		GET /orders => 200 [{"id":1,"item_id":11,"quantity":3,"total":21},{"id":2,"item_id":12,"quantity":4,"total":36}]
		GET /orders/1 => 200 {"id":1,"item_id":11,"quantity":3,"total":21}
		GET /orders/2 => 200 {"id":2,"item_id":12,"quantity":4,"total":36}
		POST /orders {"item_id":11,"quantity":5} => 201 {"id":3,"item_id":11,"quantity":5,"total":35}
		POST /orders {"item_id":12,"quantity":2} => 201 {"id":4,"item_id":12,"quantity":2,"total":18}
		PATCH /items/13 {"price":5} => 200 {"id":13,"price":5}
		PATCH /items/14 {"price":8} => 200 {"id":14,"price":8}`}.learn(t)
	checkGrades(t, learned, `
		PATCH /items/11 {"price":6} => confirmed
		GET /orders/1 => seen: an earlier PATCH /items/{numeric} changed orders, as no recorded one was seen to
		GET /orders/2 => confirmed`)
}

func TestTrustRefusesAndChangesNothing(t *testing.T) {
	teach(t, []lesson{{name: "confirmed", capture: libraryCapture, trust: simulator.Confirmed, calls: `
		PUT /loans/14/return => refused no recorded call succeeds when state
		GET /loans/14 => 200 {"id":14,"title":"ice","state":"lost"}
		POST /loans {"title":"hail","days":9} => refused graded assumed
		POST /loans {"title":"hail"} => 201 {"id":15,"title":"hail","state":"out"}
		POST /loans {"title":"dew"} => 201 {"id":16,"title":"dew","state":"out"}
		DELETE /loans/16 => «refused .*|409 .*»`}})
}

func TestAnActionTakesOnlyTheMembersThatItWasSeenToTake(t *testing.T) {
	learned := lesson{capture: libraryCapture}.learn(t)
	session := learned.NewSession()
	grade, _ := gradedCall(learned, session, step.Call{}, `PUT /loans/13/return {"title":"other"}`)
	_, body := gradedCall(learned, session, step.Call{}, `GET /loans/13`)
	if want := `{"id":13,"title":"fog","state":"back"}`; body != want || !strings.HasPrefix(grade, "assumed") {
		t.Errorf("got %s, %s; want %s, assumed", body, grade, want)
	}
}

func TestAWriteThatOnlyTheApplicationMadeLeavesDoubt(t *testing.T) {
	learned := lesson{capture: libraryCapture}.learn(t)
	for inProbe, want := range map[bool]string{false: "confirmed", true: "assumed: an earlier write was not answered"} {
		session := learned.NewSession()
		if got, _ := gradedCall(learned, session, step.Call{InProbe: inProbe}, `POST /loans [1]`); !strings.HasPrefix(got, "refused") {
			t.Fatalf("the write got %s", got)
		}
		if got, _ := gradedCall(learned, session, step.Call{InProbe: inProbe}, `GET /loans`); !strings.HasPrefix(got, want) {
			t.Errorf("in a probe %v: got %s, want %s", inProbe, got, want)
		}
	}
}

func TestInspectListsTheUnexplainedChangesOfEveryCapture(t *testing.T) {
	in := lesson{capture: libraryCapture, further: `
		GET /members => 200 [{"id":1,"name":"ann","fines":3},{"id":2,"name":"bob","fines":8},{"id":3,"name":"cy","fines":5}]
		POST /loans {"title":"dew"} => 201 {"id":15,"title":"dew","state":"out"}
		GET /members/2 => 200 {"id":2,"name":"rob","fines":8}`}.learn(t).Inspect()
	var text strings.Builder
	if err := in.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"No rule explains the changes in members.fines, members.name", "after POST /loans  (#1 of capture 2)",
		"[table /loans: key]", "[route POST /loans: write]",
	} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %q in\n%s", want, &text)
		}
	}
	if first := in.RecordNext[0]; first.Settles != "unexplained" || !strings.Contains(first.Record, "make") {
		t.Errorf("the first advice is %+v", first)
	}
}
