package evidence_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
)

var fuzzLoader = evidence.Loader{Limits: evidence.Limits{InflatedSize: 1 << 20}}

// checkCapture holds that any input gives a LoadError or a capture whose tools have names and take their own records.
func checkCapture(t *testing.T, text string) {
	c, err := fuzzLoader.Read(t.Context(), "fuzz", strings.NewReader(text))
	if strings.HasPrefix(text, `{"`) {
		refused, _ := errors.AsType[*evidence.LoadError](err)
		if valid := json.Valid([]byte(text)); !valid && err == nil || valid && refused != nil && refused.Kind == evidence.InvalidJSON {
			t.Fatalf("json.Valid says %v, Read says %v", valid, err)
		}
	}
	if err != nil {
		_ = refusal(t, err)
		return
	}
	_, _, _ = c.Warnings(), c.CheckProbe(), c.InOrder()
	requests := map[int]*evidence.Request{}
	for i, r := range c.Records {
		requests[r.Ordinal] = &c.Records[i].Request
	}
	equal(t, "distinct ordinals", len(requests), len(c.Records))
	checkTools(t, evidence.DeriveManifest(c), func(ordinal int) *evidence.Request { return requests[ordinal] })
}

func checkTools(t *testing.T, m *evidence.Manifest, request func(ordinal int) *evidence.Request) {
	router, names := evidence.NewRouter(m), map[string]bool{}
	for _, tool := range m.Tools {
		if tool.Name == "" || len(tool.Name) > 60 || names[tool.Name] {
			t.Fatalf("bad or repeated name %q", tool.Name)
		}
		names[tool.Name] = true
		for _, ordinal := range tool.Ordinals {
			if router.Route(request(ordinal)).Tool == nil {
				t.Fatalf("%+v is cited by %+v, but has no tool", request(ordinal), tool)
			}
		}
	}
}

func FuzzHAR(f *testing.F) {
	attached := harOf(withContent(`"_file":"a"`), requestTo("https://u:p@[::1]:443/a/1?b#c"), requestTo("http://é.0x1/"))
	for _, seed := range []string{
		attached, compressed("gzip", attached), zipOf(map[string]string{"har.har": attached, "a": "{}"}), "\xff\xfe{\x00}\x00",
		startedAt("2026-03-02 09:00:05.1234567891+0100"), harOf(withContent(`"size":3,"text":"[\"\ud83d\ude00\n\"]"`)),
		harOf(`{"time":1.5,"request":{"method":"POST","url":"http://a/","postData":{"params":[{"name":"a","value":"1"}]}}}`),
		harOf(encoded("br", inBase64(compressed("br", "{}"))), encoded("zstd", inBase64(compressed("zstd", "{}")))),
		harOf(encoded("gzip", `"text":"[\"1f8b\"]"`), answered(`"headers":[{"name":"Link","value":["//a@b"]}]`)),
	} {
		f.Add(seed)
	}
	f.Fuzz(checkCapture)
}

func FuzzEvidence(f *testing.F) {
	network := networkOf(`{"ordinal":0,"reported":` + withContent(inBase64("{}")) + `,"redactions":[{"pointer":"/a","scope":"property-name"}],` +
		`"binary_fields":[{"pointer":"/response/content/text","representation":"har-base64-content","state":"retained","content_base64":"e30="}]}`)
	f.Add(network)
	f.Add(`{"data":{"content":[{"text":` + quoted(network) + `}],"records":[{}],"error":{"message":"a"}}}`)
	f.Add(scenarioOf(requestEvent, responseEvent, endEvent, contentEvent(2, "response", `"state":"captured","content":"e30="`, `"text/plain"`)))
	f.Fuzz(checkCapture)
}

func FuzzManifest(f *testing.F) {
	f.Add(`{"evidence_id":"e","operation":"inspect_analysis_view","normalized_result":{"kind":"environment-manifest",
		"parent_evidence_id":"p","artifact":{"sha256":null},"excluded":[{"method":"GET"}],"tools":[{"name":"a","method":"POST",
		"path_template":"/a/{numeric}","params":[{"index":1,"name":"id","rule":"numeric"}],"query_parameter_names":["q"],
		"record_ordinals":[0],"rpc_operation":{"kind":"graphql","name":"Me"}}]}}`, `POST /a/1 {"operationName":"Me","query":""}`)
	f.Fuzz(func(t *testing.T, text, line string) {
		m, err := fuzzLoader.ReadManifest(t.Context(), "fuzz", strings.NewReader(text))
		if err != nil {
			_ = refusal(t, err)
			return
		}
		m.NameTools()
		request := requestOf(line)
		if match := evidence.NewRouter(m).Route(&request); match.Tool != nil {
			equal(t, "arguments", len(match.Args), len(match.Tool.Params))
		}
	})
}

func FuzzDeriveManifest(f *testing.F) {
	f.Add("/api/r/a1\n/api/r/b-2\n/api/r/a1/x/7\nPUT /api/r/abcdefghij12\n/d/uid/x/%37\n" +
		"POST /api/r/a1 {\"jsonrpc\":\"2.0\",\"method\":\"a\"}\nPOST /api/r/b2 {\"operationName\":\"A\",\"query\":\"\"}")
	f.Fuzz(func(t *testing.T, text string) {
		var lines []string
		for line := range strings.SplitSeq(text, "\n") {
			if path := requestOf(line).Path; strings.HasPrefix(path, "/") && !strings.Contains(path, "#") {
				lines = append(lines, line)
			}
		}
		checkTools(t, derive(lines...), func(ordinal int) *evidence.Request { return new(requestOf(lines[ordinal])) })
	})
}
