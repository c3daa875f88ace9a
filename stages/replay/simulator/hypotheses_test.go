package simulator_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/step"
)

// A lesson is a tiny capture, and calls that it did not make with the answers that they should get.
//
// Each line is "METHOD PATH [BODY] => STATUS [BODY]". The capture's nth call starts n seconds after noon on
// 2026-03-01. A body that starts with "&" is a form. In a wanted answer, «» enclose a regular expression, and a
// refusal is "refused" or "withheld" and a part of the reason.
type lesson struct {
	name, capture string
	// further is a second capture, made after a reset.
	further string
	trust   simulator.Grade
	calls   string
}

func teach(t *testing.T, lessons []lesson) {
	t.Helper()
	for _, l := range lessons {
		t.Run(l.name, func(t *testing.T) {
			learned := l.learn(t)
			session := learned.NewSession()
			for _, line := range lessonLines(l.calls) {
				request, want, _ := strings.Cut(line, " => ")
				if got := lessonAnswer(learned, session, request); !lessonPattern(want).MatchString(got) {
					t.Errorf("%s\n got %s\nwant %s", request, got, want)
				}
			}
		})
	}
}

func (l lesson) learn(t *testing.T) *simulator.Simulator {
	t.Helper()
	captures := []*evidence.Capture{lessonCapture(t, l.capture)}
	if l.further != "" {
		captures = append(captures, lessonCapture(t, l.further))
	}
	learned, err := simulator.New(t.Context(), captures, simulator.Options{Trust: l.trust})
	if err != nil {
		t.Fatal(err)
	}
	return learned
}

func lessonLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func lessonRequest(text string) (method, target, mediaType, body string) {
	method, rest, _ := strings.Cut(text, " ")
	target, body, _ = strings.Cut(rest, " ")
	if form, ok := strings.CutPrefix(body, "&"); ok {
		return method, target, "application/x-www-form-urlencoded", form
	}
	return method, target, "application/json", body
}

func lessonCapture(t *testing.T, text string) *evidence.Capture {
	t.Helper()
	quoted := func(s string) []byte {
		data, _ := json.Marshal(s) // a string always can be
		return data
	}
	var entries []string
	for i, line := range lessonLines(text) {
		request, response, _ := strings.Cut(line, " => ")
		method, target, mediaType, sent := lessonRequest(request)
		status, answer, _ := strings.Cut(response, " ")
		if sent != "" {
			sent = fmt.Sprintf(`,"postData":{"mimeType":%q,"text":%s}`, mediaType, quoted(sent))
		}
		entries = append(entries, fmt.Sprintf(
			`{"startedDateTime":%q,"time":5,"request":{"method":%q,"url":%q%s},"response":{"status":%s,"content":{"size":%d,"mimeType":"application/json","text":%s}}}`,
			time.Date(2026, 3, 1, 12, 0, i, 0, time.UTC).Format(time.RFC3339), method, "http://app.test"+target, sent, status, len(answer), quoted(answer)))
	}
	path := filepath.Join(t.TempDir(), "capture.har")
	if err := os.WriteFile(path, []byte(`{"log":{"version":"1.2","entries":[`+strings.Join(entries, ",")+`]}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	capture, err := evidence.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return capture
}

func lessonAnswer(learned *simulator.Simulator, session *simulator.Session, text string) string {
	method, target, mediaType, body := lessonRequest(text)
	call := &step.Call{Request: evidence.Request{Method: method}}
	if call.Request.Path, call.Request.Query, _ = strings.Cut(target, "?"); body != "" {
		call.Request.Body = evidence.NewBody(mediaType, body)
	}
	call.Match = learned.Describe().Router.Route(&call.Request)
	switch answer, _ := session.Call(call); answer.Outcome {
	case step.Answered:
		return strings.TrimSpace(strconv.Itoa(answer.Status) + " " + answer.Body.Text)
	case step.Refused:
		return "refused " + answer.Reason
	default:
		return "withheld " + answer.Reason
	}
}

func lessonPattern(want string) *regexp.Regexp {
	if kind, reason, _ := strings.Cut(want, " "); kind == "refused" || kind == "withheld" {
		want = kind + " «.*»" + reason + "«.*»"
	}
	return regexp.MustCompile("^" + strings.NewReplacer("«", `\E(?:`, "»", `)\Q`).Replace(`\Q`+want+`\E`) + "$")
}

// notesCapture has a list, and one create, update and delete, each read afterwards.
const notesCapture = `
	GET /notes => 200 [{"id":1,"title":"Tides","pinned":false},{"id":2,"title":"Winds","pinned":true}]
	GET /notes/1 => 200 {"id":1,"title":"Tides","pinned":false}
	POST /notes {"title":"Rain"} => 201 {"id":3,"title":"Rain","pinned":false}
	GET /notes/3 => 200 {"id":3,"title":"Rain","pinned":false}
	PATCH /notes/3 {"title":"Hail"} => 200 {"id":3,"title":"Hail","pinned":false}
	GET /notes/3 => 200 {"id":3,"title":"Hail","pinned":false}
	DELETE /notes/3 => 204
	GET /notes => 200 [{"id":1,"title":"Tides","pinned":false},{"id":2,"title":"Winds","pinned":true}]
`

func TestResetGivesTheSameBytesAgain(t *testing.T) {
	l := lesson{capture: `
		GET /keys => 200 [{"id":"0b9e7c1a-52d4-4f0e-9a31-7c5d2e8f6a10","name":"Front","created":"2026-02-01T08:00:00Z"}]
		POST /keys {"name":"Back"} => 201 {"id":"6f1c3d7e-8a24-4b59-b0c7-1e9d4a2f8c35","name":"Back","created":"2026-03-01T12:00:01Z"}
		GET /keys/6f1c3d7e-8a24-4b59-b0c7-1e9d4a2f8c35 => 200 {"id":"6f1c3d7e-8a24-4b59-b0c7-1e9d4a2f8c35","name":"Back","created":"2026-03-01T12:00:01Z"}`}
	run := func(learned *simulator.Simulator, session *simulator.Session) (answers [4]string) {
		for i, request := range []string{`GET /keys`, `POST /keys {"name":"Side"}`, `POST /keys {"name":"Side"}`, `GET /keys`} {
			answers[i] = lessonAnswer(learned, session, request)
		}
		return answers
	}
	learned, again := l.learn(t), l.learn(t)
	session := learned.NewSession()
	want := run(learned, session)
	if want[1] == want[2] || strings.Count(want[3], "Side") != 2 {
		t.Fatalf("two creates did not make two entities: %q", want)
	}
	if got := run(learned, learned.NewSession()); got != want {
		t.Errorf("another session got %q, want %q", got, want)
	}
	if session.Reset(); run(learned, session) != want {
		t.Error("the answers differ after a reset")
	}
	if got := run(again, again.NewSession()); got != want {
		t.Errorf("a second learning got %q, want %q", got, want)
	}
}

func TestTrustChoosesTheGradesServed(t *testing.T) {
	// Creating has two examples, updating one, and setting "pinned" none.
	const capture = notesCapture + `
		POST /notes {"title":"Snow"} => 201 {"id":4,"title":"Snow","pinned":false}
		GET /notes/4 => 200 {"id":4,"title":"Snow","pinned":false}`
	teach(t, []lesson{
		{name: "assumed", capture: capture, trust: simulator.Assumed, calls: `
			PATCH /notes/1 {"title":"Ebb","pinned":true} => 200 {"id":1,"title":"Ebb","pinned":true}`},
		{name: "seen", capture: capture, trust: simulator.Seen, calls: `
			PATCH /notes/1 {"title":"Ebb"} => 200 {"id":1,"title":"Ebb","pinned":false}
			PATCH /notes/1 {"pinned":true} => refused graded assumed`},
		{name: "confirmed", capture: capture, trust: simulator.Confirmed, calls: `
			POST /notes {"title":"Fog"} => 201 {"id":3,"title":"Fog","pinned":false}
			PATCH /notes/1 {"title":"Ebb"} => refused graded seen`},
	})
}

func TestWithheldWritesSayWhy(t *testing.T) {
	teach(t, []lesson{
		{name: "nothing shows the effect", capture: notesCapture + `POST /mail {"to":"ada"} => 202 {"queued":true}`, calls: `
			POST /mail {"to":"ada"} => withheld no-state-target`},
		{name: "no answer was recorded", capture: notesCapture + `POST /mail {"to":"ada"} => 0`, calls: `
			POST /mail {"to":"ada"} => withheld no-call`},
		{name: "only the recorded request is replayed", capture: `POST /mail {"to":"ada"} => 202 {"queued":true}` + notesCapture, calls: `
			POST /mail {"to":"ben"} => refused only the recorded requests
			POST /mail {"to":"ada"} => 202 {"queued":true}`},
	})
}

func TestNoContradictedRuleIsUsed(t *testing.T) {
	teach(t, []lesson{
		{name: "a formula that one seeded row breaks", capture: `
			GET /pages => 200 [{"id":1,"title":"About Us","slug":"about-us"},{"id":2,"title":"Old Name","slug":"kept"}]
			PATCH /pages/1 {"title":"Our Story"} => 200 {"id":1,"title":"Our Story","slug":"about-us"}
			GET /pages/1 => 200 {"id":1,"title":"Our Story","slug":"about-us"}`, calls: `
			PATCH /pages/2 {"title":"New Name"} => 200 {"id":2,"title":"New Name","slug":"kept"}`},
		{name: "a guard that a success breaks", capture: notesCapture + `
			POST /notes {"title":"Tides"} => 409 {"error":"title already exists"}
			POST /notes {"title":"Winds"} => 201 {"id":4,"title":"Winds","pinned":false}
			GET /notes/4 => 200 {"id":4,"title":"Winds","pinned":false}`, calls: `
			POST /notes {"title":"Fog"} => 201 {"id":3,"title":"Fog","pinned":false}
			POST /notes {"title":"Fog"} => 201 {"id":4,"title":"Fog","pinned":false}`},
		{name: "a PUT that was seen to keep what it did not send", capture: notesCapture + `
			PUT /notes/2 {"title":"Gales"} => 200 {"id":2,"title":"Gales","pinned":true}
			GET /notes/2 => 200 {"id":2,"title":"Gales","pinned":true}`, calls: `
			PUT /notes/2 {"title":"Calm"} => 200 {"id":2,"title":"Calm","pinned":true}`},
	})
}
