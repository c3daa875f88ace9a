package harfile

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/fidelity/fidelity/evidence"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func call(status int, sent, received string) *Call {
	return &Call{
		Request:  Request{"POST", &url.URL{Scheme: "http", Host: "app.test", Path: "/a"}, Message{Body: strings.NewReader(sent)}},
		Response: Response{status, Message{Body: strings.NewReader(received)}},
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func closeWith(t *testing.T, w *Writer, want int) {
	t.Helper()
	if calls, err := w.Close(); err != nil || calls != want {
		t.Fatalf("closed with %d calls and %v, want %d", calls, err, want)
	}
}

func FuzzBodiesComeBackWhole(f *testing.F) {
	f.Add("\x00\"\\\n\u2028é", "\xff\x00")
	f.Add("\xc3", strings.Repeat("€", bufferSize))
	f.Fuzz(func(t *testing.T, sent, received string) {
		path := filepath.Join(t.TempDir(), "a.har")
		w := must(Create(path, "test"))
		check(t, w.Add(call(200, sent, received)))
		closeWith(t, w, 1)
		got := must(evidence.Load(path)).Records[0]
		if got.Request.Body.Text != sent || got.Response.Text != received {
			t.Errorf("got %.80q and %.80q", got.Request.Body.Text, got.Response.Text)
		}
	})
}

func TestAFileCutAnywhereKeepsTheCallsBeforeTheCut(t *testing.T) {
	for _, name := range []string{"a.har", "a.har.gz"} {
		path := filepath.Join(t.TempDir(), name)
		w := must(Create(path, "test"))
		var ends []int
		for i := range 3 {
			check(t, w.Add(call(200, "", fmt.Sprint("answer ", i))))
			ends = append(ends, int(w.file.end))
			if got := len(must(evidence.Load(path)).Records); got != i+1 {
				t.Fatalf("%s: the open file has %d calls after %d", name, got, i+1)
			}
		}
		closeWith(t, w, 3)
		whole := must(os.ReadFile(path))
		if name == "a.har.gz" {
			must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(whole))))) // another implementation checks the trailer
		}
		for cut := len(whole); cut >= ends[0]; cut -= 7 {
			check(t, os.WriteFile(path, whole[:cut], 0o600))
			calls := must(Recover(path))
			records := must(evidence.Load(path)).Records
			if len(records) != calls || calls < len(ends) && ends[calls] <= cut {
				t.Fatalf("%s cut at %d: %d calls said, %d read, and calls end at %v", name, cut, calls, len(records), ends)
			}
			if got := records[calls-1].Response.Text; got != fmt.Sprint("answer ", calls-1) {
				t.Fatalf("%s cut at %d: the last answer is %q", name, cut, got)
			}
		}
	}
}

func FuzzRecoverChangesNothingThatItRefuses(f *testing.F) {
	f.Add(`{"log": {"entries": []}}`)
	f.Add(openingStart + `""` + openingEnd + "edited\n" + entryStart + "0}\n")
	f.Add(gzipHeader + "\xff")
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "a.har")
		check(t, os.WriteFile(path, []byte(text), 0o600))
		_, err := Recover(path)
		if err == nil && (strings.HasPrefix(text, `{"log": `) || strings.HasSuffix(text, "edited\n"+entryStart+"0}\n")) {
			t.Fatal("it mended a file that was not merely cut")
		}
		if err != nil && (string(must(os.ReadFile(path))) != text || len(must(os.ReadDir(filepath.Dir(path)))) != 1) {
			t.Errorf("the folder changed, though: %v", err)
		}
	})
}

// A failingBody can be measured, and fails when it is read again to be written.
type failingBody struct {
	*strings.Reader
	ends int
}

var errDisk = errors.New("disk fault")

func (b *failingBody) ReadAt(p []byte, offset int64) (int, error) {
	if offset+int64(len(p)) >= b.Size() {
		b.ends++
	}
	if b.ends > 1 {
		return 0, errDisk
	}
	return b.Reader.ReadAt(p, offset)
}

func TestAFailedWriteLeavesTheCallsBeforeIt(t *testing.T) {
	for _, name := range []string{"a.har", "a.har.gz"} {
		path := filepath.Join(t.TempDir(), name)
		w := must(Create(path, "test"))
		check(t, w.Add(call(200, "", "first")))
		failing := call(200, "", "")
		failing.Response.Body = &failingBody{Reader: strings.NewReader(strings.Repeat("x", 10*bufferSize))}
		first, later := w.Add(failing), w.Add(call(200, "", "third"))
		calls, err := w.Close()
		if !errors.Is(first, errDisk) || !errors.Is(later, errDisk) || !errors.Is(err, errDisk) {
			t.Fatalf("errors: %v; %v; %v", first, later, err)
		}
		if got := len(must(evidence.Load(path)).Records); got != 1 || calls != 1 {
			t.Errorf("%s has %d calls, and is said to have %d", name, got, calls)
		}
	}
}

func TestOnlyIssuedCredentialsAreKept(t *testing.T) {
	for _, c := range []struct {
		why, answerHeader, answerBody, sent, want string
	}{
		{"a cookie", "Set-Cookie: sid=a1; Path=/", "", "Cookie: mine=hunter2; sid=a1", "sid=a1"},
		{"another cookie's short value", "Set-Cookie: seen=1", "", "Cookie: admin=1", ""},
		{"a cookie sent as a header", "Set-Cookie: XSRF-TOKEN=abcdefgh%3D", "", "X-Xsrf-Token: abcdefgh=", "abcdefgh="},
		{"a header", "Mcp-Session-Id: 7", "", "Mcp-Session-Id: 7", "7"},
		{"a redirect", "Location: /done#state=1&access_token=t1", "", "Authorization: Bearer t1", "Bearer t1"},
		{"a short named token", "", `{"token": "t1"}`, "Authorization: Bearer t1", "Bearer t1"},
		{"a short common word", "", `{"role": "admin"}`, "Authorization: Bearer admin", ""},
		{"escaped JSON", "", `{"data":"1|ab\/cd+ef\u003d"}`, "Authorization: Bearer 1|ab/cd+ef=", "Bearer 1|ab/cd+ef="},
		{"HTML", "", `<meta name="csrf" content="abcd&#43;efgh==">`, "X-Csrftoken: abcd+efgh==", "abcd+efgh=="},
		{"the whole body", "", "abcdefgh", "X-Api-Key: abcdefgh", "abcdefgh"},
		{"part of a word", "", `"abcdefghij"`, "X-Api-Key: abcdefgh", ""},
		{"a password", "", "", "Authorization: Basic Ym86aHVudGVyMg==", ""},
		{"a proxy's", "", "", "Proxy-Authorization: Basic Ym86aHVudGVyMg==", ""},
		{"a session", "", "", "X-Session-Id: abcdefgh", ""},
		{"no credential", "", "", "Idempotency-Key: abcdefgh", "abcdefgh"},
	} {
		var credentials Credentials
		credentials.Response(header(c.answerHeader))
		words := credentials.Words()
		must(io.Copy(words, iotest.OneByteReader(strings.NewReader(c.answerBody))))
		words.End()
		kept, comment := credentials.Request(header(c.sent))
		name, value, _ := strings.Cut(c.sent, ": ")
		if kept.Get(name) != c.want || strings.Contains(comment, name) == (value == c.want) {
			t.Errorf("%s: kept %q, want %q; the comment is %q", c.why, kept.Get(name), c.want, comment)
		}
	}
}

func header(line string) http.Header {
	name, value, _ := strings.Cut(line, ": ")
	return http.Header{name: {value}}
}

func TestAnEchoIssuesNothing(t *testing.T) {
	var credentials Credentials
	sent := http.Header{"Cookie": {"sid=hunter2hunter2"}, "Authorization": {"Bearer hunter3hunter3"}}
	credentials.Request(sent)
	answered, _ := credentials.Response(http.Header{"Set-Cookie": {"sid=hunter2hunter2; Max-Age=60"}})
	must(io.WriteString(credentials.Words(), `{"token": "hunter3hunter3"}`))
	if again, _ := credentials.Request(sent); len(again)+len(answered) > 0 {
		t.Errorf("kept %v and %v", answered, again)
	}
}

func TestLongListsTakeBoundedMemoryAndPushNoTokenOut(t *testing.T) {
	var credentials Credentials
	words := credentials.Words()
	must(io.WriteString(words, `{"refresh_token": "abcdefgh"}`))
	for i := range 3 * generationSize {
		must(fmt.Fprintf(words, "%010d ", i))
	}
	if held := len(credentials.words.young) + len(credentials.words.old); held > 2*generationSize {
		t.Errorf("%d words are held", held)
	}
	if kept, _ := credentials.Request(header("Authorization: Bearer abcdefgh")); len(kept) == 0 {
		t.Error("the token was forgotten")
	}
}
