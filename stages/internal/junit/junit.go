// Package junit writes the JUnit XML that CI systems read. Recorded text stays text in it.
package junit

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/safetext"
)

type counts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

// A Run is a list of suites. The zero Run is empty.
type Run struct {
	XMLName xml.Name `xml:"testsuites"`
	counts
	Suites []suite `xml:"testsuite"`
	names  names
}

type suite struct {
	counts
	Skipped int    `xml:"skipped,attr"`
	Cases   []Case `xml:"testcase"`
}

// A Case passes unless it has a Failure or an Error, or was Skipped.
type Case struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	Failure *Outcome `xml:"failure"`
	Error   *Outcome `xml:"error"`
	Skipped *Outcome `xml:"skipped"`
	Output  string   `xml:"system-out,omitempty"`
}

// An Outcome says why a case did not pass.
type Outcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Escaped string `xml:",innerxml"`
}

// NewOutcome escapes its arguments.
func NewOutcome(kind, message string, lines ...string) *Outcome {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = safetext.XML(safetext.Terminal(line))
	}
	return &Outcome{Message: safetext.Terminal(message), Type: safetext.Terminal(kind), Escaped: strings.Join(escaped, "\n")}
}

// Add adds a suite, and counts its cases. A name that is taken gets a number, since CI systems keep one result for each name.
func (r *Run) Add(name string, cases []Case) {
	if r.names == nil {
		r.names = names{}
	}
	inSuite := names{}
	s := suite{counts: counts{Name: r.names.unique(safetext.Terminal(name)), Tests: len(cases)}, Cases: cases}
	for i := range cases {
		c := &cases[i]
		c.Name, c.Class, c.Output = inSuite.unique(safetext.Terminal(c.Name)), s.Name, safetext.Lines(c.Output)
		switch {
		case c.Failure != nil:
			s.Failures++
		case c.Error != nil:
			s.Errors++
		case c.Skipped != nil:
			s.Skipped++
		}
	}
	r.Tests += s.Tests
	r.Failures += s.Failures
	r.Errors += s.Errors
	r.Suites = append(r.Suites, s)
}

// names counts the uses of each name.
type names map[string]int

// unique returns "a.har", and then "a.har (2)".
func (n names) unique(name string) string {
	free := name
	for n[free] > 0 {
		n[name]++
		free = fmt.Sprintf("%s (%d)", name, n[name])
	}
	n[free] = 1
	return free
}

// Write writes the run as a document.
func (r Run) Write(w io.Writer) error {
	r.Name = "fidelity"
	text, err := xml.MarshalIndent(r, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
