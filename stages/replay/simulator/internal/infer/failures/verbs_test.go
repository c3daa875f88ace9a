package failures_test

import (
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/infertest"
	"github.com/fidelity/fidelity/stages/step"
)

func TestABorrowedErrorHasItsRoutesOwnVerb(t *testing.T) {
	capture := infertest.Capture(t, `
		GET /books => 200 [{"id":1,"title":"Tides"},{"id":2,"title":"Winds"}]
		PATCH /books/1 {"title":"Ebb"} => 200 {"id":1,"title":"Ebb"}
		PATCH /books/99 {"title":"Ebb"} => 404 {"error":"cannot update book 99"}
		DELETE /books/2 => 204`)
	learned, err := simulator.New(t.Context(), []*evidence.Capture{capture}, simulator.Options{})
	if err != nil {
		t.Fatal(err)
	}
	call := &step.Call{Request: infertest.Request("DELETE /books/55")}
	call.Match = learned.Describe().Router.Route(&call.Request)
	const want = `{"error":"cannot delete book 55"}`
	if answer, _ := learned.NewSession().Call(call); answer.Body.Text != want {
		t.Errorf("got %s%s, want %s", answer.Body.Text, answer.Reason, want)
	}
}
