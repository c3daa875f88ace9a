package trpc_test

import (
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/carriertest"
	"github.com/fidelity/fidelity/stages/internal/protocol/trpc"
)

var calls = []struct {
	line, sent string
	status     int
	answer     string
}{
	{`GET /trpc/book.get?input={"id":7}`, "", 200, `{"result":{"data":{"id":7}}}`},
	{"POST /trpc/book.add?batch=1", `{"0":{"json":{"title":"Tides"}}}`, 200,
		`[{"result":{"data":{"json":[{"at":"2026-03-01"}],"meta":{"values":{"0.at":["Date"]},"v":1}}}}]`},
	{"GET /trpc/a,b?batch=1", "", 207, `[{"result":{"data":1}},{"error":{"data":{"httpStatus":404}}}]`},
}

func carrier(t testing.TB) protocol.Carrier {
	found := trpc.Find([]*evidence.Record{carriertest.Record(calls[0].line, "", 200, calls[0].answer)})
	if len(found) != 1 {
		t.Fatalf("found %d endpoints", len(found))
	}
	return found[0]
}

func TestACallIsSplitAndJoinedAsItWas(t *testing.T) {
	for _, c := range calls {
		_, response := carriertest.RoundTrip(t, carrier(t), carriertest.Record(c.line, c.sent, c.status, c.answer))
		if response.Status != c.status || response.Body.Text != c.answer {
			t.Errorf("%s was answered %d %s, want %s", c.line, response.Status, response.Body.Text, c.answer)
		}
	}
}

func TestAnEnvelopeAloneIsNoSign(t *testing.T) {
	if found := trpc.Find([]*evidence.Record{carriertest.Record("GET /books/7", "", 200, calls[0].answer)}); found != nil {
		t.Errorf("found %v", found)
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, c := range calls {
		f.Add(c.line, c.sent, c.answer)
	}
	f.Fuzz(func(t *testing.T, line, sent, answer string) {
		carriertest.RoundTrip(t, carrier(t), carriertest.Record(line, sent, 200, answer))
	})
}
