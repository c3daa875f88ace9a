package serve_test

import (
	"net/http"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/serve"
)

func sentBy(sender evidence.Sender, record evidence.Record) evidence.Record {
	record.Request.Sender = sender
	return record
}

func withStatus(status int, record evidence.Record) evidence.Record {
	record.Status = status
	return record
}

func (c client) asBrowser(destination string) client {
	return c.with("User-Agent", "Mozilla/5.0").with("Sec-Fetch-Dest", destination).with("Sec-Fetch-Site", "same-origin")
}

func TestPagesAndAssetsAreServedAsRecorded(t *testing.T) {
	const page, script = `<!doctype html><a href="http://app.test/books">`, `if (token = next()) password = field.value;`
	window := evidence.Sender{Purpose: evidence.ForPage}
	dropped := get("/big.js", "text/javascript", "")
	dropped.Response.Kind = evidence.UnrecordedBody
	server := replaying(t, serve.Options{},
		sentBy(window, get("/", "text/html", page)), sentBy(window, get("/books", "text/html", page)),
		get("/books", "application/json", `["Tides"]`),
		withStatus(304, get("/app.js?v=1", "x-unknown", "")), get("/app.js?v=1", "text/javascript", script),
		get("/menu.css", "text/css; charset=iso-8859-1", "/* café */"), get("/sign.css", "text/css; charset=iso-8859-1", "/* 茶 */"),
		dropped, withStatus(101, get("/live", "", "")))
	c := inMemory(t, server).with("Host", "localhost:1")

	for _, path := range []string{"/", "/books", "/never/recorded"} {
		got := c.asBrowser("document").want(200, "GET "+path, "")
		equal(t, got.text, `<!doctype html><a href="http://localhost:1/books">`)
		contains(t, got.Get("Content-Security-Policy"), "connect-src 'self'")
	}
	equal(t, c.asBrowser("empty").want(200, "GET /books", "").text, `["Tides"]`)
	equal(t, c.want(200, "GET /app.js?v=2", "").text, script)
	equal(t, c.want(200, "GET /menu.css", "").text, "/* caf\xe9 */")
	equal(t, c.want(200, "GET /sign.css", "").Get("Content-Type"), "text/css; charset=utf-8")
	equal(t, c.want(501, "GET /big.js", "").Get("Fidelity-Error"), "not-recorded")
	equal(t, c.with("Upgrade", "websocket").want(501, "GET /live", "").Get("Fidelity-Error"), "no-websocket")
	equal(t, server.WebSockets()[0], "/live")
	equal(t, c.with("Access-Control-Request-Method", "PUT").want(204, "OPTIONS /books", "").Get("Access-Control-Allow-Methods"), "PUT")

	c.asBrowser("empty").want(403, "POST /agentenv", rpc("data/reset", "{}"))
}

func TestAcceptChoosesBetweenAnswers(t *testing.T) {
	c := inMemory(t, replaying(t, serve.Options{},
		sentBy(evidence.Sender{Accept: "text/csv"}, get("/report", "text/csv", "a,b")),
		sentBy(evidence.Sender{Accept: "*/*"}, get("/report", "application/json", `{"a":"b"}`))))
	for range 3 { // so that the cache is used
		equal(t, c.want(200, "GET /report", "").text, `{"a":"b"}`)
		equal(t, c.with("Accept", "text/csv;q=1, */*").want(200, "GET /report", "").text, "a,b")
	}
}

func TestOnlyABrowserIsAskedToLogIn(t *testing.T) {
	anonymous, me := evidence.Sender{Anonymous: true}, get("/me", "application/json", `"Ann"`)
	challenge := sentBy(anonymous, withStatus(401, get("/me", "text/plain", "who?")))
	login := sentBy(anonymous, withStatus(204, get("/session", "", "")))
	login.Request.Method = http.MethodPost

	byHeader := inMemory(t, replaying(t, serve.Options{}, challenge, login, sentBy(evidence.Sender{Authorized: true}, me)))
	byHeader.want(200, "GET /me", "")
	byHeader.asBrowser("empty").with("Authorization", "Bearer any").want(200, "GET /me", "")
	byHeader.asBrowser("empty").want(401, "GET /me", "")

	byCookie := inMemory(t, replaying(t, serve.Options{}, challenge, login, sentBy(anonymous, me)))
	byCookie.want(200, "GET /me", "")
	byCookie.asBrowser("empty").want(401, "GET /me", "")
	byCookie.asBrowser("empty").want(204, "POST /session", "")
	byCookie.asBrowser("empty").want(200, "GET /me", "")
}

func TestSettingsAndLabelsNearACredentialsNameAreKept(t *testing.T) {
	const ordinary, key = `{"auth":"BASIC","labels":{"password":"Enter your password"}}`, "k3J9x7Qm2ZpL8vB4nR6t"
	c := inMemory(t, replaying(t, serve.Options{},
		get("/ui", "application/json", ordinary), get("/db", "application/json", `{"password":"password"}`),
		get("/config.js", "text/javascript", `apiKey = "`+key+`"`)))
	equal(t, c.want(200, "GET /ui", "").text, ordinary)
	if got := c.want(200, "GET /db", "").json.Get("password").Text(); got == "password" {
		t.Error("a password was served")
	}
	if got := c.want(200, "GET /config.js", "").text; got == `apiKey = "`+key+`"` {
		t.Error("a key in a script was served")
	}
}
