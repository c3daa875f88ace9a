package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/safetext"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitRun struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Escaped string `xml:",innerxml"`
}

// WriteJUnit writes JUnit XML: a suite for each probe and a case for each step. A record that was not compared is
// a skipped case. Gates and files with no partner have suites of their own.
func (r *Report) WriteJUnit(w io.Writer) error {
	run := junitRun{junitCounts: junitCounts{Name: "fidelity"}}
	for i := range r.Probes {
		run.add(r.Probes[i].Label, r.probeCases(&r.Probes[i]))
	}
	var unpaired []junitCase
	for _, name := range r.Unpaired {
		unpaired = append(unpaired, junitCase{Name: name, Failure: outcome("unpaired", "the file has no partner")})
	}
	if len(unpaired) > 0 {
		run.add("unpaired files", unpaired)
	}
	if r.Gates != nil {
		run.add("gates", r.gateCases())
	}
	text, err := xml.MarshalIndent(run, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func (run *junitRun) add(name string, cases []junitCase) {
	suite := junitSuite{junitCounts: junitCounts{Name: safetext.Terminal(name), Tests: len(cases)}, Cases: cases}
	for i := range cases {
		c := &cases[i]
		c.Name, c.Class = safetext.Terminal(c.Name), suite.Name
		switch {
		case c.Failure != nil:
			suite.Failures++
		case c.Error != nil:
			suite.Errors++
		case c.Skipped != nil:
			suite.Skipped++
		}
	}
	run.Tests += suite.Tests
	run.Failures += suite.Failures
	run.Errors += suite.Errors
	run.Suites = append(run.Suites, suite)
}

func outcome(kind, message string, lines ...string) *junitOutcome {
	for i, line := range lines {
		lines[i] = safetext.XML(safetext.Terminal(line))
	}
	return &junitOutcome{Message: safetext.Terminal(message), Type: safetext.Terminal(kind), Escaped: strings.Join(lines, "\n")}
}

func (r *Report) probeCases(p *Probe) []junitCase {
	var cases []junitCase
	for i := range p.Results {
		cases = append(cases, junitCase{Name: p.Results[i].title(), Failure: r.stepFailure(&p.Results[i])})
	}
	for _, record := range p.Unobserved {
		cases = append(cases, junitCase{Name: fmt.Sprintf("#%d", record.Ordinal), Skipped: outcome("", record.Reason)})
	}
	for _, call := range p.Leftovers {
		cases = append(cases, junitCase{
			Name: "leftover " + callTitle(call.Ordinal, call.Method, call.Path), Failure: outcome("leftover", call.describe(p)),
		})
	}
	if p.Failure != "" {
		cases = append(cases, junitCase{Name: "runs to its end", Error: outcome("failure", p.Failure)})
	}
	return cases
}

func (r *Report) stepFailure(s *Step) *junitOutcome {
	if s.Equal {
		return nil
	}
	if len(s.Differences) == 0 {
		return outcome("", "the answers differ")
	}
	var lines []string
	for _, d := range s.Differences {
		lines = append(lines, r.describe(d))
	}
	if s.DifferencesOmitted > 0 {
		lines = append(lines, "and "+plural(s.DifferencesOmitted, "more difference"))
	}
	if s.Follows != nil {
		lines = append(lines, fmt.Sprintf("follows from #%d", *s.Follows))
	}
	return outcome(string(s.Differences[0].Category), r.describe(s.Differences[0]), lines...)
}

func (r *Report) gateCases() []junitCase {
	var cases []junitCase
	for _, check := range r.Gates.Checks {
		c := junitCase{Name: check.Gate}
		if !check.Passed && check.Gate == "baseline" {
			c.Failure = outcome("gate", check.Reason, append(r.changeLines(r.Gates.Broke), r.Gates.Notes...)...)
		} else if !check.Passed {
			c.Failure = outcome("gate", check.Reason)
		}
		cases = append(cases, c)
	}
	return cases
}
