package protocol_test

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

const upload = "--B\r\nContent-Disposition: form-data; name=\"title\"\r\n\r\nTides\r\n" +
	"--B\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.txt\"\r\nContent-Type: text/plain\r\n\r\nhello\r\n--B--\r\n"

func TestAMultipartFormIsTheSameWhateverItsBoundary(t *testing.T) {
	const want = `{"title":"Tides","file":{"filename":"a.txt","type":"text/plain","content":"hello"}}`
	for _, boundary := range []string{"B", "----FormBoundary7aY0"} {
		body := evidence.NewBody("multipart/form-data; boundary="+boundary, strings.ReplaceAll(upload, "--B", "--"+boundary))
		if got := protocol.InputOf(body).Value.Raw(); got != want {
			t.Errorf("%s: got %s", boundary, got)
		}
	}
	if cut := evidence.NewBody("multipart/form-data", upload[:len(upload)-12]); protocol.InputOf(cut).Value.Exists() {
		t.Error("a form with no end was read")
	}
}

func FuzzMultipart(f *testing.F) {
	f.Add(upload)
	f.Fuzz(func(t *testing.T, text string) {
		if input := protocol.InputOf(evidence.NewBody("multipart/form-data", text)); input.Value.Exists() != input.Untyped {
			t.Errorf("%q is read as typed", text)
		}
	})
}
