package report

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fidelity/fidelity/stages/internal/junit"
)

func writers(r *Report) map[string]func(io.Writer) error {
	return map[string]func(io.Writer) error{
		"text": func(w io.Writer) error { return r.WriteText(w, false) },
		"json": r.WriteJSON, "html": r.WriteHTML, "junit": r.WriteJUnit, "markdown": r.WriteMarkdown,
	}
}

func TestRecordedTextStaysText(t *testing.T) {
	for format, write := range writers(filled(hostile + "\xff")) {
		out := rendered(t, write)
		if strings.ContainsAny(out, "\x00\x1b") || strings.Contains(out, "\n# x") || !utf8.ValidString(out) {
			t.Errorf("%s has a raw control character, a recorded line break or invalid UTF-8", format)
		}
		switch format {
		case "html":
			if strings.Contains(out, "<img") || strings.Count(out, "</script>") != 2 {
				t.Error("recorded markup is markup in the HTML")
			}
		case "junit":
			var run junit.Run
			if err := xml.Unmarshal([]byte(out), &run); err != nil || !strings.Contains(run.Suites[0].Name, "<img src=x>]]>") {
				t.Errorf("the JUnit file does not read back: %v", err)
			}
		case "markdown":
			checkMarkdown(t, out)
		}
	}
}

func checkMarkdown(t *testing.T, out string) {
	columns := 0
	for line := range strings.Lines(out) {
		for i, part := range strings.Split(line, "``") {
			if inCode := i%2 == 1; !inCode && strings.Contains(part, "<") {
				t.Errorf("markup outside a code span: %s", line)
			}
		}
		pipes := strings.Count(line, "|") - strings.Count(line, `\|`)
		if !strings.HasPrefix(line, "|") {
			pipes = 0
		}
		if columns > 0 && pipes > 0 && pipes != columns {
			t.Errorf("a recorded pipe ends a cell: %s", line)
		}
		columns = pipes
	}
}

func TestFormatsForPeopleAreBounded(t *testing.T) {
	r := largeReport(200, strings.Repeat("-", 50))
	r.Gates = Gates{Baseline: largeReport(200, strings.Repeat("+", 50))}.Check(r)
	for _, format := range []string{"text", "markdown"} {
		if out := rendered(t, writers(r)[format]); len(out) > 8000 || !strings.Contains(out, "10,000 broke") {
			t.Errorf("%s has %d bytes:\n%.2000s", format, len(out), out)
		}
	}
}

func TestColourOnlyWhenAsked(t *testing.T) {
	r := reportOf(probeOf("a.har", "+-"))
	coloured := rendered(t, func(w io.Writer) error { return r.WriteText(w, true) })
	stripped := strings.NewReplacer("\x1b[0m", "", "\x1b[1m", "", "\x1b[2m", "", "\x1b[31m", "").Replace(coloured)
	if stripped == coloured || stripped != rendered(t, writers(r)["text"]) {
		t.Errorf("colour should add codes and change nothing else:\n%s", stripped)
	}
}

func TestAShareIsNeverRoundedToAllOrNothing(t *testing.T) {
	for part, want := range map[int]string{0: "0%", 1: "0.1%", 20000: "66.7%", 29999: "99.9%", 30000: "100%"} {
		if got := percent(part, 30000); got != want {
			t.Errorf("%d of 30000 is %s, want %s", part, got, want)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestEveryFormatReturnsTheWritersError(t *testing.T) {
	for format, write := range writers(largeReport(10, strings.Repeat("-", 50))) {
		if err := write(fullDisk{}); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}
