package evidence_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
)

func TestALoaderKeepsTheHeadersThatItIsAskedFor(t *testing.T) {
	const entry = `{"request":{"method":"GET","url":"http://app.test/"},"response":{"status":200,"headers":[
		{"name":"Vary","value":"Accept"},{"name":"vary","value":"Origin"},{"name":"Server","value":"x"},
		{"name":"Content-Encoding","value":"identity"},{"name":"Set-Cookie","value":"a=b"},{"name":"Link","value":"<a>"}]}}`
	for format, text := range map[string]string{
		"HAR": `{"log":{"entries":[` + entry + `]}}`,
		"wrapped Evidence": `{"data":{"evidence_id":"e","operation":"inspect_web_network_capture",
			"normalized_result":{"format":"har","records":[{"ordinal":0,"reported":` + entry + `}]}}}`,
	} {
		loader := evidence.Loader{Headers: []string{"VARY", "content-encoding", "Set-Cookie"}}
		capture, err := loader.Read(t.Context(), format, strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		headers := capture.Records[0].Headers
		if got := fmt.Sprint(headers); got != "[{Vary Accept} {vary Origin} {Content-Encoding identity} {Link <a>}]" {
			t.Errorf("%s: got %s", format, got)
		}
		if got := evidence.HeaderValue(headers, "vary"); got != "Accept, Origin" {
			t.Errorf("%s: Vary is %q", format, got)
		}
	}
}

func TestIsCredentialHeader(t *testing.T) {
	for want, names := range map[bool]string{
		true: "Set-Cookie Set-Cookie2 Authorization Authentication-Info X-Api-Key X-CSRFToken x_auth_user X-WP-Nonce X-Session-Id",
		false: "ETag Cache-Control WWW-Authenticate Idempotency-Key Access-Control-Allow-Credentials X-Author " +
			"X-RateLimit-Remaining-Tokens Keep-Alive",
	} {
		for name := range strings.FieldsSeq(names) {
			if evidence.IsCredentialHeader(name) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
	}
}

func TestACredentialIsNotKeptAsAPagingHeader(t *testing.T) {
	capture := read(t, harOf(answered(`"status":200,"headers":[{"name":"X-Page-JWT","value":"k7"},{"name":"X-Page","value":"2"}]`)))
	if got := capture.Records[0].Headers; len(got) != 1 || got[0].Name != "X-Page" {
		t.Errorf("got %v", got)
	}
}
