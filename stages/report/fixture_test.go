package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
)

// hostile is recorded text that would break out of each format if it were not escaped.
const hostile = "</script><img src=x>]]>|\x1b[31m\x00`\n# x"

// probeOf makes a probe from verdicts: '+' is a step that agrees and '-' one that does not.
func probeOf(label, verdicts string) Probe {
	p := Probe{Label: label, EvidenceID: "sha256:" + label, Steps: len(verdicts), Equal: strings.Count(verdicts, "+")}
	for i, verdict := range verdicts {
		s := Step{
			Ordinal: i, Method: "GET", Path: fmt.Sprint("/notes/", i), LiveStatus: 200, EnvStatus: new(200),
			Tool: new(fmt.Sprint("tool_", i%7)), Equal: verdict == '+', EqualIgnoringOrder: verdict == '+',
		}
		if !s.Equal {
			d := Difference{Category: Value, Pointer: "/title", Live: `"old"`, Env: `"new"`}
			s.Categories, s.Differences, s.DifferencesTotal = []Category{Value}, []Difference{d}, 1
			p.Causes = append(p.Causes, Cause{*s.Tool, Value, "/title", 1, 0, Example{label, i, s.Method, s.Path, d}})
		}
		p.Results = append(p.Results, s)
	}
	return p
}

func reportOf(probes ...Probe) *Report {
	r := &Report{Environment: Environment{Name: "notes", State: "served"}, Probes: probes, Judge: Judge{Passes: []string{"dates"}}}
	r.Total()
	return r
}

func largeReport(probes int, verdicts string) *Report {
	all := make([]Probe, probes)
	for i := range all {
		all[i] = probeOf(fmt.Sprintf("p%03d.har", i), verdicts)
	}
	return reportOf(all...)
}

func rendered(t testing.TB, write func(io.Writer) error) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
