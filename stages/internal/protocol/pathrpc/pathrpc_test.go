package pathrpc_test

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/carriertest"
	"github.com/fidelity/fidelity/stages/internal/protocol/pathrpc"
)

func recordsOf(targets string) (records []*evidence.Record) {
	for target := range strings.FieldsSeq(targets) {
		records = append(records, carriertest.Record("GET "+target, "", 200, "{}"))
	}
	return records
}

func carriersOf(records []*evidence.Record) []protocol.Carrier {
	return append(pathrpc.FindActions(records), pathrpc.Find(records)...)
}

func TestWhichPathsAreOperations(t *testing.T) {
	// want is the endpoint and the name of the first path's operation.
	for _, c := range []struct{ targets, want string }{
		{"/api/runs/get /api/runs/create /api/models/search", "/api runs/get"},
		{"/api/chat.postMessage /api/chat.delete /api/users.list", "/api chat.postMessage"},
		{"/twirp/shop.Books/GetBook /twirp/shop.Books/CreateBook /twirp/shop.Books/ListBooks", "/twirp/shop.Books GetBook"},
		{"/w/api.php?action=query&list=pages /w/api.php?action=edit /w/api.php?action=delete", "/w/api.php query pages"},
		{"/books/search /books/7 /books/create /books/delete", ""},
		{"/books/search /books /books/create /books/delete", ""},
		{"/books/search /authors/search /tags/list", ""},
		{"/events?action=create /events?action=delete /events?action=update", ""},
	} {
		records, got := recordsOf(c.targets), ""
		for _, carrier := range carriersOf(records) {
			if operations, _ := carriertest.RoundTrip(t, carrier, records[0]); operations != nil {
				got = operations[0].Endpoint + " " + operations[0].Name
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.targets, got, c.want)
		}
	}
}

const books = "/books.get /books.add /books.list"

func TestAFailureMayHaveStatus200(t *testing.T) {
	carrier := carriersOf(recordsOf(books))[0]
	for body, want := range map[string]bool{
		`{"ok":false}`: true, `{"error":{"code":"missing"}}`: true, `{"code":1,"message":"no"}`: true, `{"status":"error"}`: true,
		`{"ok":true,"error":"old"}`: false, `{"error":""}`: false, `{"code":0,"message":"ok"}`: false, `{"id":7,"status":"error"}`: false,
	} {
		if got := carrier.SplitAnswer(carriertest.Record("GET /books.get", "", 200, body), nil)[0].Outcome.Failed(); got != want {
			t.Errorf("%s: failed is %v", body, got)
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add(books, `{"id":7}`, `{"ok":false}`)
	f.Add("/a?action=get&b[c]=1 /a?action=add /a?action=set", "", "{}")
	f.Fuzz(func(t *testing.T, targets, sent, answer string) {
		for _, carrier := range carriersOf(recordsOf(targets)) {
			for target := range strings.FieldsSeq(targets) {
				carriertest.RoundTrip(t, carrier, carriertest.Record("POST "+target, sent, 200, answer))
			}
		}
	})
}
