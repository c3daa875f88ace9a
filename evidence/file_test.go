package evidence_test

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"go.uber.org/goleak"

	"github.com/fidelity/fidelity/evidence"
)

// The fuzzer leaves a goroutine that waits for a signal.
func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("os/signal.NotifyContext.func1"))
}

// folderOf writes files into a new folder.
func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func fileOf(t *testing.T, text string) string {
	t.Helper()
	return filepath.Join(folderOf(t, map[string]string{"mon café.txt": text}), "mon café.txt")
}

func zipOf(members map[string]string) string {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		w, _ := z.Create(name)
		_, _ = io.WriteString(w, members[name])
	}
	_ = z.Close()
	return out.String()
}

func inUTF16(order binary.ByteOrder, text string) string {
	data, _ := binary.Append(nil, order, utf16.Encode([]rune(text)))
	return string(data)
}

// resaved returns the forms in which people save a JSON text.
func resaved(t *testing.T, clean string) map[string]string {
	var tree any
	if err := json.Unmarshal([]byte(clean), &tree); err != nil {
		t.Fatal(err)
	}
	sorted, _ := json.Marshal(tree)
	return map[string]string{
		"UTF-8 mark":       "\ufeff" + clean,
		"UTF-16LE":         inUTF16(binary.LittleEndian, "\ufeff"+clean),
		"UTF-16BE":         inUTF16(binary.BigEndian, "\ufeff"+clean),
		"UTF-16, unmarked": inUTF16(binary.LittleEndian, clean),
		"CRLF":             "\r\n" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"sorted keys":      string(sorted),
		"wide spacing":     strings.ReplaceAll(clean, "\": ", "\"\t:"+strings.Repeat(" ", 700)),
		"gzip":             compressed("gzip", clean),
		"gzip of UTF-16":   compressed("gzip", inUTF16(binary.LittleEndian, "\ufeff"+clean)),
		"two gzips joined": compressed("gzip", clean[:99]) + compressed("gzip", clean[99:]),
		"zipped by macOS":  zipOf(map[string]string{"out/a.json": "\ufeff" + clean, "__MACOSX/out/._a.json": "x"}),
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, name := range []string{"probe.har", "probe.evidence.json", "probe-browser.evidence.json"} {
		want := facts(load(t, sample(name)))
		for form, text := range resaved(t, contents(t, sample(name))) {
			equal(t, name+", "+form, facts(load(t, fileOf(t, text))), want)
			equal(t, name+", "+form+", piped", facts(read(t, text)), want)
		}
	}
	for form, text := range resaved(t, contents(t, sample("manifest.evidence.json"))) {
		equal(t, "manifest, "+form, loadManifest(t, fileOf(t, text)), loadManifest(t, sample("manifest.evidence.json")))
	}
}

func TestAHARIsKnownByItsUncompressedBytes(t *testing.T) {
	text := harOf()
	c := load(t, fileOf(t, compressed("gzip", text)))
	equal(t, "capture", []any{c.ID, c.Label, len(c.Records)}, []any{fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))), "mon café.txt", 0})
}

func refusal(t *testing.T, err error) *evidence.LoadError {
	t.Helper()
	refused, ok := errors.AsType[*evidence.LoadError](err)
	if !ok {
		t.Fatalf("got %v, want a LoadError", err)
	}
	return refused
}

func TestRefusalsNameFilePlaceAndCause(t *testing.T) {
	zipped := compressed("gzip", contents(t, sample("probe.har")))
	for _, c := range []struct {
		text string
		kind evidence.ErrorKind
		want string
	}{
		{"", evidence.InvalidJSON, "the file is empty"},
		{"\ufeff \n", evidence.InvalidJSON, "the file is empty"},
		{"{\"log\":\n{\"entries\":[{\"request\"", evidence.InvalidJSON, `entry 0, line 2, byte 30: not valid JSON: expected ":", but the text ends`},
		{harOf() + "x", evidence.InvalidJSON, "line 1, byte 22: not valid JSON: expected the end of the text"},
		{harOf(`{"_unused":[1,]}`), evidence.InvalidJSON, "entry 0, line 1, byte 33: not valid JSON: expected a value"},
		{"404 page not found", evidence.InvalidJSON, "line 1, byte 4: not valid JSON"},
		{`{"log":{"entries":null,"x":[7]}}`, evidence.InvalidValue, "log.entries: missing, or not a list"},
		{`{"log":{"entries":[],"entries":[]}}`, evidence.InvalidValue, "log.entries: it is there twice"},
		{`{"plants":[]}`, evidence.InvalidValue, "not a capture"},
		{`[]`, evidence.InvalidValue, "not a capture"},
		{zipped[:len(zipped)/2], evidence.ReadFailed, "the gzip data is cut off"},
		{zipped[:len(zipped)-8] + "12345678", evidence.ReadFailed, "the gzip data is damaged"},
		{"PK\x03\x04 and no more", evidence.ReadFailed, "the zip is cut off or damaged"},
		{zipOf(map[string]string{"trace.trace": "", "trace.network": ""}), evidence.ReadFailed, "a zip must hold one .har file, but this one holds none"},
		{zipOf(map[string]string{"a.har": "", "b.har": ""}), evidence.ReadFailed, "a zip must hold one .har file, but this one holds 2"},
		{contents(t, sample("manifest.evidence.json")), evidence.InvalidValue, "operation: this is a manifest, not a capture; give it as the first"},
		{"{\"type\":\"user\",\"sessionId\":\"s\"}\n{\"type\":\"assistant\"}\n", evidence.InvalidJSON, "this looks like an agent's transcript"},
		{`[{"role":"user","content":"hi"}]`, evidence.InvalidValue, "this looks like an agent's transcript"},
		{`{"data":[{"traceID":"1"}]}`, evidence.InvalidValue, "this looks like an agent's transcript"},
		{`{"status":"complete","summary":{"agreement":1}}`, evidence.InvalidValue, "this is a report"},
		{"evidence_id: ev_1\noperation: capture_browser_scenario\n", evidence.InvalidJSON, "this is REA's TOON or YAML output"},
		{`{"ok":false,"error":{"message":"no such file"}}`, evidence.InvalidValue, `this is the output of a command that failed ("no such file")`},
		{"<!DOCTYPE html>", evidence.InvalidJSON, "this is a web page"},
	} {
		path := fileOf(t, c.text)
		_, err := evidence.Load(path)
		if got := refusal(t, err); got.Kind != c.kind || !strings.HasPrefix(got.Error(), path+": "+c.want) {
			t.Errorf("%.40q: got %s, %q; want %s, %q", c.text, got.Kind, got, c.kind, c.want)
		}
	}
}

func TestReadFailuresKeepTheirCause(t *testing.T) {
	if _, err := evidence.Load("absent.har"); !errors.Is(err, fs.ErrNotExist) || strings.Count(err.Error(), "absent.har") != 1 {
		t.Errorf("got %v", err)
	}
	broken := errors.New("the disk broke")
	_, err := evidence.Loader{}.Read(t.Context(), "-", io.MultiReader(strings.NewReader(harOf()), iotest.ErrReader(broken)))
	if !errors.Is(err, broken) || refusal(t, err).Kind != evidence.ReadFailed {
		t.Errorf("got %v", err)
	}
}

func TestAttachedBodies(t *testing.T) {
	attached := func(name string) string { return withContent(`"_file":` + quoted(name)) }
	files := map[string]string{"secret.json": `"outside"`, "run/a.json": `{"a":1}`, "run/empty": "", "run/deep/b.json": "[]"}
	folder := folderOf(t, files)
	if err := os.Symlink(filepath.Join("..", "secret.json"), filepath.Join(folder, "run", "link")); err != nil {
		t.Logf("not testing a link that leads out: %v", err)
	}
	files["run/har.har"] = harOf(
		attached("a.json"), attached("./a.json"), attached("deep/b.json"), attached("empty"),
		attached("missing"), attached("../secret.json"), attached(filepath.Join(folder, "secret.json")), attached("link"), attached("deep"),
		`{"request":{"method":"POST","url":"http://app.test/","postData":{"mimeType":"application/json","text":"","_file":"a.json"}}}`)
	path := filepath.Join(folder, "run", "har.har")
	if err := os.WriteFile(path, []byte(files["run/har.har"]), 0o644); err != nil {
		t.Fatal(err)
	}
	for form, c := range map[string]*evidence.Capture{"folder": load(t, path), "zip": load(t, fileOf(t, zipOf(files)))} {
		var kinds []evidence.BodyKind
		for _, r := range c.Records[:9] {
			kinds = append(kinds, r.Response.Kind)
		}
		want := []evidence.BodyKind{evidence.JSONBody, evidence.JSONBody, evidence.JSONBody, evidence.NoBody}
		equal(t, form, kinds, append(want, slices.Repeat([]evidence.BodyKind{evidence.UnrecordedBody}, 5)...))
		equal(t, form+", request", c.Records[9].Request.Body.JSON.Raw(), `{"a":1}`)
	}
}

func TestEachLimitIsNamed(t *testing.T) {
	spaces := strings.Repeat(" ", 3000)
	for _, c := range []struct {
		limit, text string
		limits      evidence.Limits
	}{
		{"file size", harOf() + spaces, evidence.Limits{FileSize: 1024}},
		{"inflated size", compressed("gzip", harOf()+spaces), evidence.Limits{InflatedSize: 1024}},
		{"inflated size", zipOf(map[string]string{"a.har": harOf(), "b": spaces}), evidence.Limits{InflatedSize: 1024}},
		{"value size", harOf(withContent(`"text":"` + spaces + `"`)), evidence.Limits{ValueSize: 1024}},
		{"value size", harOf(`{"_x":"` + strings.Repeat(spaces, 400) + `"}`), evidence.Limits{ValueSize: 1 << 20}},
		{"value size", zipOf(map[string]string{"a.har": harOf(withContent(`"_file":"b"`)), "b": spaces}), evidence.Limits{ValueSize: 1024}},
		{"depth", harOf(`{"_x":[[[[]]]]}`), evidence.Limits{Depth: 7}},
		{"records", harOf("{}", "{}", "{}"), evidence.Limits{Records: 2}},
		{"records", contents(t, sample("probe.evidence.json")), evidence.Limits{Records: 13}},
		{"records", contents(t, sample("probe-browser.evidence.json")), evidence.Limits{Records: 13}},
	} {
		read(t, c.text)
		_, fromFile := evidence.Loader{Limits: c.limits}.Load(t.Context(), fileOf(t, c.text))
		_, fromPipe := evidence.Loader{Limits: c.limits}.Read(t.Context(), "-", strings.NewReader(c.text))
		for _, err := range []error{fromFile, fromPipe} {
			if got := refusal(t, err); got.Kind != evidence.TooLarge || got.Limit != c.limit || !strings.Contains(got.Error(), c.limit) {
				t.Errorf("%+v: got %v", c.limits, got)
			}
		}
	}
}

func TestFiveMillionBracketsAreRefusedUnread(t *testing.T) {
	var seen int64
	_, err := evidence.Loader{Jobs: 1, Progress: func(n int64) { seen += n }}.Load(t.Context(), fileOf(t, strings.Repeat("[", 5_000_000)))
	if refusal(t, err).Limit != "depth" || seen > 1<<20 {
		t.Errorf("got %v after %d bytes", err, seen)
	}
}

func TestAGzipBombIsFoundBeforeItIsKept(t *testing.T) {
	member := compressed("gzip", strings.Repeat(withContent(`"text":"`+strings.Repeat("x", 1<<10)+`"`)+",", 900))
	path := fileOf(t, compressed("gzip", `{"log":{"entries":[`)+strings.Repeat(member, 64))
	// The limit on records is reached after about 20 MiB, unless the whole has been measured by then.
	_, err := evidence.Loader{Limits: evidence.Limits{InflatedSize: 40 << 20, Records: 18_000}}.Load(t.Context(), path)
	equal(t, "limit", refusal(t, err).Limit, "inflated size")
}

func TestABodyThatInflatesPastTheLimitCostsOnlyItself(t *testing.T) {
	text := harOf(encoded("br", inBase64(compressed("br", strings.Repeat("0", 1<<20)))), withContent(`"text":"{}"`))
	c, err := evidence.Loader{Limits: evidence.Limits{ValueSize: 4096}}.Read(t.Context(), "-", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "outcome", []any{c.Records[0].Response.Kind, c.Records[1].Response.Kind, len(c.Warnings())},
		[]any{evidence.BinaryBody, evidence.JSONBody, 1})
}

func manyEntries(n int) string {
	entries := make([]string, n)
	for i := range entries {
		entries[i] = withContent(`"text":` + quoted(fmt.Sprintf(`{"n":%d,"pad":"é\n%s"}`, i, strings.Repeat("x", i%977))))
	}
	return harOf(entries...)
}

func TestALargeFileReadsAlikeForAnyJobs(t *testing.T) {
	text := manyEntries(5000)
	for _, jobs := range []int{1, 7} {
		var seen int64
		c, err := evidence.Loader{Jobs: jobs, Progress: func(n int64) { seen += n }}.Load(t.Context(), fileOf(t, text))
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "records and progress", []any{len(c.Records), seen}, []any{5000, int64(len(text))})
		for i, r := range c.Records {
			if n, _ := r.Response.JSON.Get("n").Int(); r.Ordinal != i || int(n) != i || len(r.Response.JSON.Get("pad").Text()) != 3+i%977 {
				t.Fatalf("record %d is %+v", i, r)
			}
		}
	}
}

func TestCancellingStopsTheRead(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen int64
	loader := evidence.Loader{Jobs: 2, Progress: func(n int64) {
		if seen += n; seen > 1<<20 {
			cancel()
		}
	}}
	if _, err := loader.Load(ctx, fileOf(t, manyEntries(5000))); !errors.Is(err, context.Canceled) || seen > 3<<20 {
		t.Errorf("got %v after %d bytes", err, seen)
	}
}

func TestListFindsRecordingsAndSkipsStrays(t *testing.T) {
	probe := contents(t, sample("probe.evidence.json"))
	recordings := map[string]string{
		"10.har": harOf(), "2.HAR": "broken", "a.har.gz": "", "b": "\ufeff" + harOf(), "c é.txt": compressed("gzip", harOf()),
		"d.json": probe, "e.json": `{"ok":true,"data":` + probe + `}`, "f.json": `{"log":{"entries":[{"cut`,
		"g.zip": zipOf(map[string]string{"har.har": harOf()}), "h.json": `{"records":[` + probe + `]}`,
		"i.json": `{"content":[{"text":` + quoted(probe) + `}]}`, "j.json": probe[:90],
		"k.json.gz": compressed("gzip", probe)[:900],
	}
	files := map[string]string{
		"README.md": "# Probes", ".DS_Store": "\x00", "._a.har": "\x00", "10.har~": harOf(), "expected.json": `{"log":"x","steps":3}`,
		"list.json": "[1]", "empty": "", "manifest.json": contents(t, sample("manifest.evidence.json")), "old/a.har": harOf(),
		"notes.zip": zipOf(map[string]string{"a": "", "b": ""}), "body.json": `{"data":{"operation":"add"}}`,
	}
	maps.Copy(files, recordings)
	folder := folderOf(t, files)
	paths, err := evidence.List(folder)
	if err != nil {
		t.Fatal(err)
	}
	for i := range paths {
		paths[i], _ = filepath.Rel(folder, paths[i])
	}
	equal(t, "recordings", paths, slices.Sorted(maps.Keys(recordings)))

	paths, _ = evidence.List(filepath.Join(folder, "README.md"))
	equal(t, "a file that is named", paths, []string{filepath.Join(folder, "README.md")})
	if _, err := evidence.List(t.TempDir()); !strings.Contains(refusal(t, err).Error(), "no recordings") {
		t.Errorf("got %v", err)
	}
}
