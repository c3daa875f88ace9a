package protocol

import (
	"slices"
	"testing"

	"github.com/fidelity/fidelity/evidence"
)

func TestARequestIsDecodedAndEncodedBack(t *testing.T) {
	request := evidence.Request{Method: "PATCH", Path: "/authors/J%20Doe/books.json", Query: "a=1&b=x%20y"}
	request.Body = evidence.NewBody("application/json", `{"title":"Tides"}`)
	call := Of(&request).Decode(&request)
	if want := []string{"authors", "J Doe", "books"}; !slices.Equal(call.Address.Parts, want) || call.Address.Suffix != ".json" {
		t.Errorf("the address is %+v", call.Address)
	}
	if call.Intent != Amend || call.Parameters[1].Value != "x y" || call.Input.Value.Get("title").Text() != "Tides" {
		t.Errorf("the call is %+v", call)
	}
	back := REST.Encode(call)
	if back.Method != request.Method || back.Path != request.Path || back.Query != request.Query || back.Body.Text != request.Body.Text {
		t.Errorf("it is encoded as %+v", back)
	}
}

func TestAStatusIsASuccessAFailureOrNeither(t *testing.T) {
	for status := range 600 {
		outcome := REST.DecodeAnswer(status, evidence.Body{}).Outcome
		succeeds := status >= 200 && status < 400 && status != 304
		if outcome.Succeeded() != succeeds || outcome.Failed() != (status >= 400) {
			t.Errorf("%d: succeeded %v, failed %v", status, outcome.Succeeded(), outcome.Failed())
		}
		usual, _ := REST.EncodeAnswer(nil, Answer{Outcome: outcome})
		if outcomeOf(usual) != outcome {
			t.Errorf("the outcome of %d is encoded as %d", status, usual)
		}
	}
}

func TestAFormIsAnObjectOfStrings(t *testing.T) {
	for form, want := range map[string]string{
		"a[b]=1&c[]=2&d=3&d=4":   `{"a":{"b":"1"},"c":["2"],"d":["3","4"]}`,
		`{"labelled":"wrongly"}`: `{"labelled":"wrongly"}`,
	} {
		if got := InputOf(evidence.NewBody("application/x-www-form-urlencoded", form)).Value.Raw(); got != want {
			t.Errorf("%s is read as %s", form, got)
		}
	}
}

func FuzzForm(f *testing.F) {
	f.Add("a[b][]=1&a[b][]=2&c=%ff")
	f.Fuzz(func(t *testing.T, form string) {
		body := evidence.NewBody("application/x-www-form-urlencoded", form)
		if body.Kind == evidence.TextBody && !InputOf(body).Value.Exists() {
			t.Errorf("%q has no value", form)
		}
	})
}
