package compare_test

import (
	"encoding/base64"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
)

func signed(claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(claims)) + "." + encode([]byte(claims))[8:24]
}

func TestAnAbortedCallDoesNotTakeTheRetrysPlace(t *testing.T) {
	for _, abortedLive := range []bool{true, false} {
		twice, once := sides(`«GET /a => 1` + "\n" + `|»GET /a => 2`)
		twice.Records[0].Status = 0
		live, other := once, twice
		if abortedLive {
			live, other = twice, once
		}
		if r := run(t, recorded(other), compare.Options{}, live); differences(r) != "" || r.Summary.Leftovers != 0 {
			t.Errorf("aborted on the live side %v: %q and %d leftovers", abortedLive, differences(r), r.Summary.Leftovers)
		}
	}
}

func TestATryThatWasAbortedAfterItsStatus(t *testing.T) {
	twice, once := sides(`«GET /a => 1` + "\n" + `|»GET /a => 2`)
	twice.Records[0].Aborted, twice.Records[0].Response = true, evidence.Body{Kind: evidence.UnrecordedBody}
	if r := run(t, recorded(once), compare.Options{}, twice); differences(r) != "" || r.Summary.Unobserved != 1 {
		t.Errorf("got %q and %d left out", differences(r), r.Summary.Unobserved)
	}
	twice.Records[0].Request.Method = "POST"
	if r := run(t, recorded(twice), compare.Options{}, once); r.Summary.Leftovers != 1 {
		t.Error("an aborted write of the other side is not reported")
	}
}

func TestABodyThatTheOtherRecordingLacksIsNotEmpty(t *testing.T) {
	live, other := sides(`GET /a => {"n":1}`)
	other.Records[0].Response = evidence.Body{Kind: evidence.UnrecordedBody}
	if r := run(t, recorded(other), compare.Options{}, live); differences(r) != "" || r.Summary.Normalised.UnobservedBodies != 1 {
		t.Errorf("got %q and %+v", differences(r), r.Summary.Normalised)
	}
	if got := differences(run(t, recorded(other), compare.Options{Strict: true}, live)); got != "0 value" {
		t.Errorf("strict: %q", got)
	}
}
