package check_test

import (
	"testing"

	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/check"
	"github.com/fidelity/fidelity/stages/internal/judgetest"
	"github.com/fidelity/fidelity/stages/step"
)

func TestHeaders(t *testing.T) {
	const (
		origin = "«https://live.test|http://other.test:8080»"
		made   = `POST /orders {} => 201 {"id":«7|41»}` + "\n"
		list   = "GET /books => []\n"
	)
	judgetest.Check(t, []judgetest.Case{
		{"a Location through the map and the origin", made + "Location: " + origin + "/orders/«7|41»", ""},
		{"one that is relative on one side", made + "Location: «https://live.test|»/orders/«7|41»", ""},
		{"of another entity", made + "Location: /orders/«7|42»", "0 headers /location"},
		{"on another host", made + "Location: «https://live.test|https://evil.test»/orders/«7|41»", "0 headers /location"},
		{"that is lost", made + "«Location|X-Other»: /orders/7", "0 headers /location"},
		{"that alone shows the id", "POST /orders {} => 201 null\nLocation: /orders/«7|41»\n" + `GET /orders => [{"id":«7|41»}]`, ""},
		{"and shows it wrongly", "POST /orders {} => 201 null\nLocation: /orders/«7|42»\n" + `GET /orders => [{"id":«7|41»}]`, "1 value /0/id"},
		{"a login that goes to its error page", "POST /login {} => 302 null\nLocation: /«home|login?failed=1»", "0 headers /location"},
		{"an origin inside a query", "GET /in => 302 null\nLocation: https://sso.test/?back=" + origin + "/me", ""},
		{"links in another order", list + `Link: «</b?page=2&n=5>; rel="next", </b?page=9>; rel="last"|</b?page=9>; rel=last, </b?n=5&page=2>; rel=next»`, ""},
		{"a wrong page", judgetest.Writers + list + `Link: </writers?page=«2|3»>; rel="next"`, "1 headers /link/next"},
		{"a link that is lost", list + `Link: </b?page=1>; rel="first"«, </b?page=2>; rel="next"|»`, "0 headers /link/next"},
		{"a cursor", list + `Link: </b?cursor=«cD0yMDI2LTEy|cD0yMDI3LTAx»>; rel="next"`, ""},
		{"a total that is like an id", judgetest.Books + "X-Total-Count: «2|4»", "0 headers /x-total-count"},
		{"a range", list + "Content-Range: items 0-9/«57|10»", "0 headers /content-range"},
		{"the server's own work", list + "X-Query-Count: «3|4»\nX-Total-Time: «3|4»\nETag: «a|b»\nX-RateLimit-Total: «9|8»", ""},
		{"a charset", list + "Content-Type: application/json«|; charset=utf-8»", ""},
		{"a media type", list + "Content-Type: «application/json|text/html»", "0 headers /content-type"},
		{"under other statuses", "GET /books => «200|500» []\nX-Total-Count: «2|4»", "0 status"},
	})
}

func TestAHeaderThatIsAskedFor(t *testing.T) {
	options := compare.Options{Checks: []*step.Check{check.Headers("Cache-Control")}}
	if got := judgetest.Differences(judgetest.Diff(t, "GET /a => {}\ncache-control: «private|public»", options)); got != "0 headers /cache-control" {
		t.Errorf("got %q", got)
	}
}

func TestRequests(t *testing.T) {
	const users = `GET /users => [{"id":«1|11»,"n":"a"},{"id":«2|12»,"n":"b"}]` + "\n"
	judgetest.Check(t, []judgetest.Case{
		{"one entity", users + "DELETE /users/«1|11» => null", ""},
		{"another", users + "DELETE /users/«1|12» => null", "1 requests /path/2"},
		{"another, which shows only later", "POST /users/«1|12»/ban => null\n" + users, "0 requests /path/2"},
		{"another in a body", users + `POST /invites {"user_id":«1|12»} => {}`, "1 requests /body/user_id"},
		{"the same ones in another order", users + `POST /invites {"user_ids":[«1,2|12,11»]} => {}`, ""},
		{"another key than the id", users + `GET /users/«1|2» => {"id":«2|12»,"n":"b"}`, ""},
		{"another page", `GET /a?page=«2|3» => [«"b"|»]`, "0 requests /query/page, 0 length"},
		{"a member that one client lacks", `POST /a {«"draft":true|»} => «201|400» {}`, "0 status, 0 requests /body/draft"},
	})
}

func TestRequestsThatAreOnlyNoted(t *testing.T) {
	const at = "@«2026-03-02T10:00:00Z|2026-03-05T14:30:00Z» "
	for calls, want := range map[string]int{
		`POST /users {"mail":"«ann4821|ann9377»@a.test"} => {"mail":"«ann4821|ann9377»@a.test"}`: 1,
		`GET /a?page=«2|3» => []`:                                                                               1,
		at + `GET /a?_=«1772445600123|1772721000456» => []`:                                                     0,
		at + `POST /a {"since":"«2026-02-23T10|2026-02-26T14»:30:00Z"} => []`:                                   1,
		at + `POST /a {"since":"«2026-02-23T10:00|2026-02-26T14:30»:00Z"} => []`:                                0,
		judgetest.Books + `POST /a {"text":"see «https://live.test|http://other.test:8080»/books/«1|3»"} => {}`: 0,
	} {
		r := judgetest.Diff(t, calls, compare.Options{})
		if got := judgetest.Differences(r); got != "" || len(r.Notes) != want {
			t.Errorf("%s: differences %q and notes %v, want %d notes", calls, got, r.Notes, want)
		}
	}
}

func TestARequestsPairedCredentialIsMasked(t *testing.T) {
	r := judgetest.Diff(t, `PUT /env [{"name":"DB_PASSWORD","value":"«hunter|tigers»"},{"name":"MODE","value":"«a|b»"}] => {}`, compare.Options{})
	notes := r.Probes[0].Results[0].Notes
	if len(notes) != 2 || notes[0].Live != "***" || notes[0].Env != "***" || notes[1].Live != "a" {
		t.Errorf("got %+v", notes)
	}
}
