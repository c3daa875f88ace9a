package evidence_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
)

// requestOf reads "[METHOD ]PATH[?QUERY][ BODY]".
func requestOf(line string) evidence.Request {
	if strings.HasPrefix(line, "/") {
		line = "GET " + line
	}
	method, rest, _ := strings.Cut(line, " ")
	target, body, _ := strings.Cut(rest, " ")
	path, query, _ := strings.Cut(target, "?")
	return evidence.Request{Method: method, Path: path, Query: query, Body: evidence.NewBody("application/json", body)}
}

func derive(lines ...string) *evidence.Manifest {
	c := &evidence.Capture{}
	for i, line := range lines {
		c.Records = append(c.Records, evidence.Record{
			Ordinal: i, Origin: "http://app.test", Request: requestOf(line), Status: 200, Response: evidence.NewBody("application/json", "{}"),
		})
	}
	return evidence.DeriveManifest(c)
}

func TestFormatRules(t *testing.T) {
	for segment, want := range map[string]string{
		"007": "numeric", strings.Repeat("1", 32): "numeric", "0A1b2c3d-0000-0000-0000-00000000000f": "uuid",
		strings.Repeat("aF", 16): "hex", "2024-02-29": "iso-date",
		"": "", "-1": "", "1.5": "", "2023-02-29": "", strings.Repeat("a", 31): "", "0a1b2c3d0-000-0000-0000-00000000000f": "",
	} {
		equal(t, segment, evidence.FormatRule(segment), want)
	}
}

func TestTemplates(t *testing.T) {
	for paths, want := range map[string]string{
		"/a/1/b/2 /a/3/b/4 /a/1/ /a/2026-01-01":                          "/a/{iso-date} /a/{numeric}/ /a/{numeric}/b/{numeric}",
		"/d/uid/abc /d/uid/xyz /d/uid/search":                            "/d/uid/search /d/uid/{uid}",
		"/r/abcdefghij12/x/0123456789ab /r/abcdefghijk /r/v1bcdefghij12": "/r/abcdefghijk /r/v1bcdefghij12 /r/{uid}/x/{uid_2}",
		"/api/entries/a1 /api/entries/b:c /api/entries/top":              "/api/entries/top /api/entries/{entry_id}",
		"/api/a1 /api/b2":                                   "/api/a1 /api/b2",
		"/api/glass/a-b /api/glass/c-d":                     "/api/glass/a-b /api/glass/c-d",
		"/api/glass/a-b /api/glass/c-d /api/glass/e-f":      "/api/glass/{glass_id}",
		"/api/page/a-b /api/page/c-d /api/page/e-f":         "/api/page/a-b /api/page/c-d /api/page/e-f",
		"/api/7/a1 /api/8/b2":                               "/api/{numeric}/{id_2}",
		"/api/r/abcdefghij12 /api/r/me /api/r/list /api/r/": "/api/r/ /api/r/list /api/r/{uid}",
		// A value that was seen, one spelt like them, and two that are neither.
		"/api/r/a1 /api/r/b-2 /api/r/a1/x /api/r/z9/y /api/r/zz/z /api/r/v2/w": "/api/r/v2/w /api/r/zz/z /api/r/{r_id} /api/r/{r_id}/x /api/r/{r_id}/y",
		"/api/r/abcdefg1 /api/r/abcdefg2 /api/r/qwertyui/x /api/r/QWERTYUI/x":  "/api/r/QWERTYUI/x /api/r/{r_id} /api/r/{r_id}/x",
	} {
		var got []string
		for _, tool := range derive(strings.Fields(paths)...).Tools {
			got = append(got, tool.Template)
		}
		equal(t, paths, strings.Join(got, " "), want)
	}
}

func TestToolNames(t *testing.T) {
	long := "/" + strings.Repeat("x", 53) + "/bbbb"
	for _, c := range []struct{ lines, want []string }{
		{[]string{"/apis/v1beta/namespaces/default/Pods.json", "/api/d/uid/x"}, []string{"get_d_by_uid", "get_pods"}},
		{[]string{"/a", "/a/", "/api/a", "/a_2"}, []string{"get_a", "get_a_2", "get_a_2_2", "get_a_3"}},
		{[]string{long, long + "/c"}, []string{"get_" + long[1:54] + "_bb", "get_" + long[1:54] + "_2"}},
		{[]string{`POST /graphql {"operationName":"getHTTPUser"}`}, []string{"post_graphql"}},
		{
			[]string{`POST /graphql {"operationName":"getHTTPUser"}`, `POST /graphql {"jsonrpc":"2.0","method":"a.b"}`, `POST /graphql {}`},
			[]string{"post_graphql", "post_graphql_get_http_user", "post_graphql_a_b"},
		},
	} {
		var got []string
		for _, tool := range derive(c.lines...).Tools {
			got = append(got, tool.Name)
		}
		equal(t, fmt.Sprint(c.lines), got, c.want)
	}
}

func TestExclusions(t *testing.T) {
	entry := func(method, url string, status int, content string) string {
		return fmt.Sprintf(`{"request":{"method":%q,"url":%q},"response":{"status":%d,"content":{%s}}}`, method, url, status, content)
	}
	m := evidence.DeriveManifest(read(t, harOf(
		entry("GET", "http://cdn.test/api/a", 200, `"mimeType":"text/css"`),
		entry("GET", "http://App.test:81/api/page?b=1&a+b=2&b=3", 200, `"mimeType":"text/html"`),
		entry("GET", "http://app.test:81/problem", 404, `"mimeType":"Application/Problem+JSON ; a=b"`),
		entry("DELETE", "http://app.test:81/gone/1", 200, `"size":0`),
		entry("POST", "http://app.test:81/failed", 500, `"text":""`),
		entry("GET", "http://app.test:81/logo.PNG", 200, ``),
		entry("GET", "http://app.test:81/font", 200, `"mimeType":"font/woff2"`),
	)))
	var got []string
	for _, tool := range m.Tools {
		got = append(got, fmt.Sprintf("%s %q", tool.Name, tool.Query))
	}
	for _, row := range m.Excluded {
		got = append(got, row.Template+" "+row.Reason)
	}
	equal(t, "name", m.Name, "app-test-81")
	equal(t, "outcomes", got, []string{
		`get_page ["a b" "b"]`, "delete_gone_by_id []", "get_problem []",
		"/failed non-json", "/font ui-page-or-asset", "/logo.PNG ui-page-or-asset", "/api/a other-origin",
	})
}

func TestOperations(t *testing.T) {
	form := func(calls string) string { return "f.req=" + url.QueryEscape("[["+calls+"]]") }
	for line, want := range map[string]string{
		`POST /a {"jsonrpc":"2.0","method":"sum"}`: "json-rpc sum", `POST /a {"jsonrpc":2.0,"method":"sum"}`: " ",
		`POST /a {"operationName":"Me","query":""}`: "graphql Me", `POST /a {"operationName":"Me","extensions":{}}`: "graphql Me",
		`POST /a {"operationName":"Me"}`: " ", `PUT /graphql {"operationName":"Me"}`: " ", `POST /graphql {"operationName":7}`: " ",
		`POST /graphql {"operationName":"` + strings.Repeat("é", 128) + `"}`: "graphql " + strings.Repeat("é", 128),
		`POST /graphql {"operationName":"` + strings.Repeat("e", 129) + `"}`: " ",
		`POST /batchexecute ` + form(`["aB1","[]"]`):                         "batchexecute aB1",
		`POST /batchexecute ` + form(`["a"],["b"]`):                          " ",
		`POST /batchexecute?rpcids=aB1`:                                      "batchexecute aB1", `POST /batchexecute?rpcids=a,b`: " ",
	} {
		request := requestOf(line)
		equal(t, line, request.Operation().Kind+" "+request.Operation().Name, want)
	}
}
