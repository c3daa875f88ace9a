package guard_test

import (
	"context"
	"strconv"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/replay/guard"
	"github.com/fidelity/fidelity/stages/step"
)

// A server gives each call the answer that the test has for its position, and notes the last call that it got.
type server struct {
	answers []step.Answer
	last    step.Call
}

func (s *server) Describe() step.Description                              { return step.Description{RealData: true} }
func (s *server) Open(context.Context, step.Script) (step.Session, error) { return s, nil }
func (s *server) Close() error                                            { return nil }

func (s *server) Answer(_ context.Context, call *step.Call) (step.Answer, error) {
	s.last = *call
	return s.answers[call.Position], nil
}

func parseAnswer(text string) (int, evidence.Body) {
	code, body, _ := strings.Cut(text, " ")
	status, _ := strconv.Atoi(code)
	return status, evidence.NewBody("application/json", body)
}

// lastIsSent replays lines of "METHOD /path BODY -> the recorded answer -> the server's answer, if it is another".
// The query header=NAME:VALUE also gives the request that header.
func lastIsSent(t *testing.T, options compare.Options, lines []string) bool {
	probe, env := &evidence.Capture{Label: "probe"}, &server{last: step.Call{Position: -1}}
	for i, line := range lines {
		parts := strings.Split(line, " -> ")
		words := append(strings.SplitN(parts[0], " ", 3), "")
		record := evidence.Record{Ordinal: i, Origin: "http://app.test"}
		record.Request = evidence.Request{Method: words[0], Body: evidence.NewBody("application/json", words[2])}
		record.Request.Path, record.Request.Query, _ = strings.Cut(words[1], "?")
		if header, found := strings.CutPrefix(record.Request.Query, "header="); found {
			name, value, _ := strings.Cut(header, ":")
			record.RequestHeaders = []evidence.Header{{Name: name, Value: value}}
		}
		record.Status, record.Response = parseAnswer(parts[1])
		status, body := parseAnswer(parts[len(parts)-1])
		probe.Records, env.answers = append(probe.Records, record), append(env.answers, step.Answer{Status: status, Body: body})
	}
	if _, err := compare.Run(t.Context(), env, []compare.Probe{compare.Loaded(probe)}, options); err != nil {
		t.Fatal(err)
	}
	return env.last.Position == len(lines)-1
}

const (
	movedList  = `GET /books -> 200 [{"id":1,"title":"A"}] -> 200 [{"id":2,"title":"A"}]`
	sameList   = `GET /books -> 200 [{"id":1,"title":"A"}]`
	failedBook = `POST /books {"title":"B"} -> 201 {"id":7,"title":"B"} -> 500`
)

func TestAWriteThatCouldChangeAnotherRowIsNotSent(t *testing.T) {
	for name, lines := range map[string][]string{
		"its create failed":        {sameList, failedBook, `DELETE /books/7 -> 204`},
		"a read found a stranger":  {failedBook, `GET /books/7 -> 200 {"id":7,"title":"B"}`, `DELETE /books/7 -> 204`},
		"in a query":               {sameList, failedBook, `DELETE /books?id=eq.7 -> 204`},
		"in a body":                {sameList, failedBook, `POST /loans {"book_id":7} -> 201 {}`},
		"named by its kind":        {sameList, failedBook, `POST /loans {"book":7} -> 201 {}`},
		"in a header":              {movedList, `POST /loans?header=X-Book-Id:1 {} -> 201 {}`},
		"in a bare list":           {sameList, failedBook, `DELETE /books [1,7] -> 204`},
		"in a mutation's text":     {failedBook, `POST /graphql {"query":"mutation { deleteBook(id: 7) }"} -> 200 {}`},
		"the list lacked it":       {`GET /books -> 200 [{"id":1},{"id":5}] -> 200 [{"id":1}]`, `DELETE /books/5 -> 204`},
		"nothing is known":         {`DELETE /books/3 -> 204`},
		"other ids have moved":     {movedList, `PATCH /books/3.json {} -> 200 {}`},
		"it is another row's":      {movedList, `DELETE /books/2 -> 404`},
		"a parent was never shown": {movedList, `POST /books/3/reviews {} -> 201 {}`},
		"the slug was taken":       {`POST /posts {} -> 201 {"slug":"tides"} -> 201 {"slug":"waves"}`, `DELETE /posts/tides -> 204`},
	} {
		if lastIsSent(t, compare.Options{}, lines) {
			t.Errorf("%s: it was sent", name)
		}
	}
}

func TestOtherCallsAreSent(t *testing.T) {
	for name, lines := range map[string][]string{
		"a read":                  {failedBook, `GET /books/7 -> 200 {}`},
		"a translated id":         {movedList, `DELETE /books/1 -> 204`},
		"an id that stayed":       {sameList, `DELETE /books/1 -> 204`},
		"ids are seen to be same": {sameList, `DELETE /books/3 -> 204`},
		"after a failed update":   {sameList, `PATCH /books/1 {} -> 200 {"id":1} -> 500`, `DELETE /books/1 -> 204`},
		"an id that is missing":   {movedList, `PATCH /books/9999 {} -> 404`},
		"a bad reference":         {movedList, `POST /loans {"book_id":9999} -> 422`},
		"an id that it chose":     {movedList, `PUT /books/50 {"id":50} -> 201 {"id":50}`},
		"a number beside the id":  {`GET /issues -> 200 [{"id":4,"number":7}] -> 200 [{"id":7,"number":7}]`, `DELETE /issues/7 -> 204`},
		"a word that both have":   {`GET /users -> 200 [{"name":"ann"}]`, `GET /me -> 200 {"name":"ann"} -> 500`, `PUT /users/ann -> 204`},
		"a word":                  {movedList, `PUT /settings/theme {} -> 200 {}`},
		"a version":               {`POST /api/2/login {} -> 200 {}`},
		"a quantity":              {sameList, failedBook, `POST /loans {"days":7} -> 201 {}`},
		"a call's own number":     {movedList, failedBook, `POST /rpc {"jsonrpc":"2.0","id":7,"method":"book.add"} -> 200 {}`},
	} {
		if !lastIsSent(t, compare.Options{}, lines) {
			t.Errorf("%s: it was not sent", name)
		}
	}
}

func TestSameIDsVouchesOnlyForRowsThatNoAnswerShowed(t *testing.T) {
	for _, options := range []compare.Options{{SameIDs: true}, {SameIDs: true, Strict: true}} {
		if !lastIsSent(t, options, []string{`DELETE /books/3 -> 204`}) || lastIsSent(t, options, []string{failedBook, `DELETE /books/7 -> 204`}) {
			t.Errorf("wrong with Strict %v", options.Strict)
		}
	}
}

func TestIsWrite(t *testing.T) {
	for call, want := range map[string]bool{
		`GET /books `: false, `OPTIONS /books `: false, `POST /books {}`: true, `PURGE /books `: true,
		`POST /graphql {"query":"{ books { id } }"}`:                                                   false,
		`POST /reports {"query":"{ books { id } }"}`:                                                   true,
		`POST /graphql [{"query":"{ a }"},{"query":"fragment F on B { id } mutation { b { ...F } }"}]`: true,
		`POST /graphql {"extensions":{"persistedQuery":{"sha256Hash":"9f86"}}}`:                        true,
	} {
		words := strings.SplitN(call, " ", 3)
		request := evidence.Request{Method: words[0], Path: words[1], Body: evidence.NewBody("application/json", words[2])}
		if guard.IsWrite(&request) != want {
			t.Errorf("%s: want %v", call, want)
		}
	}
}
