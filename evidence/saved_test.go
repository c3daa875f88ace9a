package evidence_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
)

func TestSavedJSONHasARecordingsLimits(t *testing.T) {
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	_, _ = io.WriteString(z, `{"a":[`+strings.Repeat(" ", 5000)+`]}`)
	_ = z.Close()
	loader := evidence.Loader{Limits: evidence.Limits{FileSize: 900, InflatedSize: 1000, ValueSize: 100, Depth: 4, Records: 2}}
	for text, limit := range map[string]string{
		packed.String():                            "inflated size",
		"[" + strings.Repeat("1,", 500) + "1]":     "file size",
		`{"a":"` + strings.Repeat("x", 200) + `"}`: "value size",
		`[[[[[1]]]]]`:                              "depth",
		`{"probes":[{},{},{}]}`:                    "records",
	} {
		_, err := loader.ReadJSON(t.Context(), "saved", strings.NewReader(text))
		if fault, ok := errors.AsType[*evidence.LoadError](err); !ok || fault.Limit != limit {
			t.Errorf("got %v, want the %s limit", err, limit)
		}
	}
}

// zeros is a file with no end.
type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestSavedTextThatIsNoJSONIsNotReadToItsEnd(t *testing.T) {
	text, err := evidence.Loader{}.ReadJSON(t.Context(), "saved", zeros{})
	if err != nil || len(text) == 0 || len(text) > 1<<20 {
		t.Errorf("got %d bytes, %v", len(text), err)
	}
}

func FuzzReadJSON(f *testing.F) {
	f.Add(`{"a":[{"b":"c"}, 1, null]} `)
	f.Fuzz(func(t *testing.T, given string) {
		text, err := evidence.Loader{}.ReadJSON(t.Context(), "saved", strings.NewReader(given))
		if json.Valid([]byte(given)) && (err != nil || string(text) != given) {
			t.Errorf("got %q, %v", text, err)
		}
	})
}
