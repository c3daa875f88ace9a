package transcript_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/session/transcript"
)

func sample(tool string) string {
	return `{"id":1,"epoch":1,"messages":[{"role":"assistant","tool_calls":[{"id":"c","function":"` + tool + `","arguments":{}}]}]}`
}

// evalLog zips members, which are given as a name and then its content.
func evalLog(t testing.TB, method uint16, members ...string) []byte {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	archive.RegisterCompressor(zstd.ZipMethodWinZip, zstd.ZipCompressor())
	for i := 0; i < len(members); i += 2 {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: members[i], Method: method})
		if err != nil {
			t.Fatal(err)
		}
		_, _ = w.Write([]byte(members[i+1]))
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func compressed(text string) []byte {
	w, _ := zstd.NewWriter(nil)
	return w.EncodeAll([]byte(text), nil)
}

func TestEvalLogs(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, method := range []uint16{zip.Deflate, zstd.ZipMethodWinZip} {
		write(t, "log.eval", evalLog(t, method, "header.json", "{}", "samples/1_epoch_1.json", sample("first_try"),
			"samples/10_epoch_1.json", "{\n\"id\" 10}", "samples/1_epoch_2.json", sample("b"), "samples/1_epoch_1.json", sample("a")))
		for name, want := range map[string]string{
			"log.eval":           "error: log.eval: holds 3 runs",
			"log.eval#1":         "inspect-ai\n: a({})\n",
			"log.eval#1_epoch_2": "inspect-ai\n: b({})\n",
			"log.eval#10":        "error: log.eval/samples/10_epoch_1.json: line 2: not valid JSON",
		} {
			if got := describe(t, name); !strings.HasPrefix(got, want) {
				t.Errorf("%s: %swant: %s", name, got, want)
			}
		}
	}
}

func TestPackedFilesKeepToTheInflatedSize(t *testing.T) {
	t.Chdir(t.TempDir())
	padded := sample("a") + strings.Repeat(" ", 1<<16)
	for _, data := range [][]byte{compressed(padded), evalLog(t, zip.Deflate, "samples/1_epoch_1.json", padded)} {
		write(t, "run", data)
		_, err := transcript.Loader{Limits: evidence.Limits{InflatedSize: 1 << 15}}.Load(t.Context(), "run")
		if fault, ok := errors.AsType[*evidence.LoadError](err); !ok || fault.Limit != "inflated size" {
			t.Errorf("got %v", err)
		}
	}
}

func TestACompressedFileThatIsCutOffIsAnError(t *testing.T) {
	t.Chdir(t.TempDir())
	data := compressed(sample("a"))
	write(t, "run.zst", data[:len(data)-6])
	if got := describe(t, "run.zst"); !strings.HasPrefix(got, "error: run.zst: the compressed data is cut off or damaged") {
		t.Error(got)
	}
}

// FuzzPacked loads any bytes. It must end in a run, or in an error that names the file.
func FuzzPacked(f *testing.F) {
	f.Add(compressed(sample("a")))
	f.Add(evalLog(f, zip.Store, "samples/1_epoch_1.json", sample("a")))
	f.Add(evalLog(f, zstd.ZipMethodWinZip, "samples/1_epoch_1.json", sample("a")))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		write(t, dir+"/packed", data)
		_, err := transcript.Loader{Limits: evidence.Limits{InflatedSize: 1 << 20}}.Load(t.Context(), dir+"/packed")
		if err != nil && !strings.Contains(err.Error(), "packed") {
			t.Errorf("an error with no file: %v", err)
		}
	})
}
