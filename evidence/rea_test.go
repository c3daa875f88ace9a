package evidence_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
)

func TestWrappedEvidence(t *testing.T) {
	probe, manifest := contents(t, sample("probe.evidence.json")), contents(t, sample("manifest.evidence.json"))
	bare := read(t, probe)
	for name, text := range map[string]string{
		"full output": `{"ok":true,"data":` + probe + `,"meta":{"command":"x"}}`,
		"tool result": `{"content":[{"type":"text","text":` + quoted(probe) + `}],"structuredContent":` + probe + `}`,
		"tool text":   `{"content":[{"type":"text","text":` + quoted(probe) + `}]}`,
		"bundle":      `{"evidence_format":2,"records":[` + manifest + `,` + probe + `]}`,
	} {
		c := read(t, text)
		equal(t, name, []any{c.ID, facts(c)}, []any{bare.ID, facts(bare)})
	}
	equal(t, "bundled manifest", len(loadManifest(t, fileOf(t, `{"records":[`+manifest+`,`+probe+`]}`)).Tools), 7)
}

func networkOf(records ...string) string {
	return `{"normalized_result":{"records":[` + strings.Join(records, ",") + `],"format":"har"},` +
		`"operation":"inspect_web_network_capture","evidence_id":"ev_1"}`
}

func TestUnusableEvidence(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(networkOf(), `"har"`, `"mitmproxy"`, 1):                                `normalized_result.format: "mitmproxy" is not "har"`,
		strings.Replace(networkOf(), `[]`, `null`, 1):                                          "normalized_result.records: missing",
		strings.Replace(networkOf(), `"ev_1"`, `1`, 1):                                         "evidence_id: missing",
		networkOf(`{"ordinal":1}`, `{"ordinal":1}`):                                            "normalized_result.records.1.ordinal: missing, repeated",
		`{"evidence_id":"ev_1","operation":"decompile"}`:                                       `operation: Evidence of "decompile" is not a capture`,
		`{"evidence_id":"ev_1","operation":"inspect_analysis_view"}`:                           "without --detail summary",
		`{"schema_version":2,` + scenarioOf()[1:]:                                              "schema_version: this REA recorded no bodies",
		`{"records":[` + networkOf() + `,` + contents(t, sample("probe.evidence.json")) + `]}`: "this bundle holds 2 captures",
	} {
		if _, err := evidence.Load(fileOf(t, text)); !strings.Contains(refusal(t, err).Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestUnusableManifests(t *testing.T) {
	good := contents(t, sample("manifest.evidence.json"))
	for text, want := range map[string]string{
		harOf():     "this is a capture, not a manifest",
		networkOf(): "operation: this is a capture, not a manifest",
		`{}`:        "not a manifest",
		strings.ReplaceAll(good, `"environment-manifest"`, `"counts"`): "normalized_result.kind: ",
		strings.ReplaceAll(good, `"index": 2`, `"index": 3`):           "normalized_result.tools.3.params: ",
		strings.ReplaceAll(good, `"post_notes"`, `"get_notes"`):        "normalized_result.tools.2.name: an earlier tool",
		strings.ReplaceAll(good, `"/api/health"`, `null`):              "normalized_result.tools.0.path_template: ",
	} {
		if _, err := evidence.LoadManifest(fileOf(t, text)); !strings.Contains(refusal(t, err).Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestParentCheck(t *testing.T) {
	m := loadManifest(t, sample("manifest.evidence.json"))
	for _, name := range []string{"capture.har", "capture.evidence.json"} {
		equal(t, name, m.Check(load(t, sample(name))), nil)
	}
	for name, parent := range map[string]string{"probe.har": m.ParentSHA256, "probe.evidence.json": m.ParentID} {
		other := load(t, sample(name))
		got := refusal(t, m.Check(other))
		if got.Expected != m.ParentID || !strings.Contains(got.Error(), parent) || !strings.Contains(got.Error(), other.ID) {
			t.Errorf("got %v", got)
		}
	}
}

func TestEvidenceBodiesFollowREA(t *testing.T) {
	const text, base64 = `"text":"{}"`, `"text":"e3\n0=","encoding":"base64"`
	retained := func(content string) string {
		return `"binary_fields":[{"pointer":"/response/content/text","representation":"har-base64-content",` +
			`"state":"retained","content_base64":"` + content + `"}]`
	}
	for _, c := range []struct {
		content, notes string
		want           evidence.BodyKind
	}{
		{text, `"redactions":[{"pointer":"/response/con"},{"pointer":"/request"}]`, evidence.JSONBody},
		{text, `"redactions":[{"pointer":"/response"}]`, evidence.UnrecordedBody},
		{text, `"redactions":[{"pointer":"/response/content/encoding"}]`, evidence.UnrecordedBody},
		{text, `"redactions":[{"pointer":"/response/content","scope":"property-name"}]`, evidence.UnrecordedBody},
		{text, `"redactions":[{"pointer":"/response","scope":"property-name"}]`, evidence.JSONBody},
		{text, `"binary_fields":[{"pointer":"/response/content/text","state":"redacted"}]`, evidence.UnrecordedBody},
		{text + `,"encoding":"utf-8"`, `"redactions":[]`, evidence.UnrecordedBody},
		{`"text":"","size":331`, `"redactions":[]`, evidence.NoBody},
		{base64, retained("e30="), evidence.JSONBody},
		{base64, retained("W10="), evidence.UnrecordedBody},
		{base64, `"binary_fields":[]`, evidence.UnrecordedBody},
	} {
		r := read(t, networkOf(`{`+c.notes+`,"ordinal":5,"reported":`+withContent(c.content)+`}`)).Records[0]
		equal(t, c.content+" "+c.notes, []any{r.Ordinal, r.Response.Kind}, []any{5, c.want})
	}
	records := read(t, networkOf(`{"ordinal":1,"reported":null}`, `{"ordinal":0,"reported":`+answered(`"status":-1`)+`}`)).Records
	equal(t, "odd records", []any{records[0].Unusable, records[1].Status}, []any{evidence.RequestUnavailable, -1})
}

// scenarioOf numbers the events from 1.
func scenarioOf(events ...string) string {
	numbered := make([]string, len(events))
	for i, event := range events {
		numbered[i] = fmt.Sprintf(`{"sequence":%d,%s}`, i+1, event)
	}
	return `{"evidence_id":"ev_1","operation":"capture_browser_scenario","normalized_result":{"events":{"items":[` +
		strings.Join(numbered, ",") + `]},"scenario":{"network_content":{"request_body":true,"response_body":true}}}}`
}

const (
	requestEvent = `"kind":"request","transaction_id":"t","method":"POST","observed_at":"2026-03-02T09:00:02Z",` +
		`"url":{"url":"http://app.test/a","redacted":false}`
	responseEvent = `"kind":"response","transaction_id":"t","status":200`
	endEvent      = `"kind":"request-finished","transaction_id":"t","started_at":"2026-03-02T09:00:01Z","elapsed_ms":1.5`
)

func contentEvent(source int, phase, body string, types ...string) string {
	for i, value := range types {
		types[i] = `{"name":"content-type","value":` + value + `}`
	}
	return fmt.Sprintf(`"kind":"network-content","source_event_sequence":%d,"phase":%q,"body":{%s},"headers":{"items":[%s]}`,
		source, phase, body, strings.Join(types, ","))
}

func TestBrowserEventsAreJoined(t *testing.T) {
	const body, jsonType = `"state":"captured","content":"e30=","media_type":null`, `"application/json"`
	received := func(body string, types ...string) []string {
		return []string{requestEvent, responseEvent, contentEvent(2, "response", body, types...)}
	}
	for name, c := range map[string]struct {
		events []string
		want   string // reason, second of the start, status, and each body's kind
	}{
		"no response":          {[]string{`"kind":"console"`, requestEvent}, " 2 0 0 4"},
		"start from the end":   {[]string{requestEvent, responseEvent, endEvent}, " 1 200 0 4"},
		"two ends":             {[]string{requestEvent, responseEvent, endEvent, endEvent}, " 2 200 0 4"},
		"type from the header": {received(body, jsonType, jsonType), " 2 200 0 1"},
		"types that disagree":  {received(body, jsonType, `null`), " 2 200 0 2"},
		"too large":            {received(`"state":"unavailable"`, jsonType), " 2 200 0 4"},
		"redacted to nothing":  {received(`"state":"captured","content":"","redacted":true`), " 2 200 0 4"},
		"sent":                 {[]string{requestEvent, contentEvent(1, "request", body, jsonType)}, " 2 0 1 4"},
		"sent with no type":    {[]string{requestEvent, contentEvent(1, "request", body)}, " 2 0 0 4"},
		"two responses":        {[]string{requestEvent, responseEvent, responseEvent}, "request-unavailable 0 0 0 0"},
		"two contents":         {append(received(body), contentEvent(2, "response", body)), "request-unavailable 0 0 0 0"},
		"redacted URL":         {[]string{strings.Replace(requestEvent, "false", "true", 1)}, "url-redacted 2 0 0 0"},
	} {
		r := read(t, scenarioOf(c.events...)).Records[0]
		equal(t, name, fmt.Sprintf("%s %d %d %d %d", r.Unusable, r.Start.Second(), r.Status, r.Request.Body.Kind, r.Response.Kind), c.want)
	}
	equal(t, "a response alone", len(read(t, scenarioOf(responseEvent)).Records), 0)
}

func TestProbesWithoutBodiesAreRefused(t *testing.T) {
	without := func(flag, text string) error {
		return read(t, strings.Replace(text, `"`+flag+`":true`, `"`+flag+`":false`, 1)).CheckProbe()
	}
	for _, flag := range []string{"request_body", "response_body"} {
		if err := without(flag, scenarioOf(requestEvent)); !strings.Contains(refusal(t, err).Error(), "capture.network."+flag) {
			t.Errorf("got %v", err)
		}
	}
	equal(t, "a read", without("request_body", scenarioOf(strings.Replace(requestEvent, "POST", "GET", 1))), nil)
	equal(t, "a HAR", read(t, harOf(withContent(`"size":9`))).CheckProbe(), nil)
}
