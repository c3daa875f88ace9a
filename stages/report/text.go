package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/safetext"
)

// How much of each list the text shows. The JSON and the HTML have all.
const (
	textCauses      = 10
	textTools       = 10
	textSteps       = 20
	textDifferences = 5
	textLines       = 20
)

type style = safetext.Style

const (
	plain, bold, faint = safetext.Plain, safetext.Bold, safetext.Faint
	red, green, amber  = safetext.Red, safetext.Green, safetext.Amber
)

type textWriter struct {
	bytes.Buffer
	*Report
	colour bool
	titles toolTitles
}

// WriteText writes the report for a person at a terminal: the agreement, by grade too, its causes, the worst tools,
// the first differences, what the checks found, what was excused, and the gates.
func (r *Report) WriteText(w io.Writer, colour bool) error {
	t := &textWriter{Report: r, colour: colour, titles: r.toolTitles()}
	t.line(0, t.in(bold, r.headline()))
	t.line(0, t.in(plain, r.subject()))
	t.section("Agreement by grade", t.grades)
	t.section("Causes", func() { t.causes(r.Causes, red, "cause") })
	t.section("Not paired or not run", func() { t.lines(red, r.problems()) })
	t.section("Worst "+r.toolNoun()+"s", t.tools)
	t.section("Differences", t.differences)
	t.section("Checks", t.checks)
	t.section("Noted by checks, at no cost to agreement", func() { t.causes(r.Notes, amber, "place") })
	t.section("Values excused, by pass or rule", t.excused)
	t.section("Accepted unverified", t.doubts)
	t.section("Notes", func() { t.lines(amber, r.caveats()) })
	t.section("Gates", t.gates)
	_, err := t.WriteTo(w)
	return err
}

// in makes a text safe for the terminal, and styles it. All text goes through here.
func (t *textWriter) in(s style, text string) string {
	return s.Apply(text, t.colour)
}

func (t *textWriter) line(indent int, cells ...string) {
	t.WriteString(strings.TrimRight(strings.Repeat(" ", indent)+strings.Join(cells, "  "), " ") + "\n")
}

// section leaves out the heading of a body that is empty.
func (t *textWriter) section(heading string, body func()) {
	before := t.Len()
	t.line(0, "\n"+t.in(bold, heading))
	after := t.Len()
	body()
	if t.Len() == after {
		t.Truncate(before)
	}
}

func (t *textWriter) more(indent, n int, noun string) {
	if n > 0 {
		t.line(indent, t.in(faint, "and "+plural(n, "more "+noun)))
	}
}

func (t *textWriter) lines(s style, all []string) {
	lines, more := firstOf(all, textLines)
	for _, line := range lines {
		t.line(2, t.in(s, line))
	}
	t.more(2, more, "line")
}

func (t *textWriter) causes(all []Cause, colour style, noun string) {
	causes, more := firstOf(all, textCauses)
	width := 0
	for _, c := range causes {
		width = max(width, len(plural(c.Steps, "step")))
	}
	for _, c := range causes {
		knockOn := ""
		if c.KnockOn > 0 {
			knockOn = fmt.Sprintf("(%s only as a consequence)", count(c.KnockOn))
		}
		what := strings.TrimSpace(t.in(colour, string(c.Category)) + " " + t.in(plain, c.Pointer))
		t.line(2, fmt.Sprintf("%-*s", width, plural(c.Steps, "step")), t.in(bold, t.titles.of(c.Tool)), what, t.in(faint, knockOn))
		where := fmt.Sprintf("%s #%d", c.Example.Probe, c.Example.Ordinal)
		t.line(4+width, t.in(faint, where), t.in(plain, t.values(c.Example.Difference)))
	}
	t.more(2, more, noun)
}

func (t *textWriter) grades() {
	for _, row := range t.Grades {
		t.line(2, t.in(bold, fmt.Sprintf("%-9s", row.Grade)), t.in(plain, row.describe()))
	}
}

func (t *textWriter) checks() {
	for _, row := range t.Checks {
		t.line(2, t.in(bold, row.Check), t.in(plain, row.describe()))
	}
}

func (t *textWriter) tools() {
	tools, more := firstOf(t.worstTools(), textTools)
	width := 0
	for _, tool := range tools {
		width = max(width, len(count(tool.Steps)))
	}
	for _, tool := range tools {
		t.line(2, fmt.Sprintf("%5s  %*s of %-*s", percent(tool.Equal, tool.Steps), width, count(tool.Equal), width, count(tool.Steps)),
			t.in(plain, t.titles.of(tool.Tool)))
	}
	t.more(2, more, t.toolNoun())
}

func (t *textWriter) differences() {
	shown := 0
	for i := range t.Probes {
		p := &t.Probes[i]
		for j := 0; j < len(p.Results) && shown < textSteps; j++ {
			if step := &p.Results[j]; !step.Equal {
				t.step(p, step)
				shown++
			}
		}
	}
	if more := t.Summary.Steps - t.Summary.Equal - shown; more > 0 {
		t.line(2, t.in(faint, "and "+plural(more, "more step")+"; --output report.html shows them all"))
	}
}

func (t *textWriter) step(p *Probe, s *Step) {
	follows := ""
	if s.Follows != nil {
		follows = fmt.Sprintf("(follows from #%d)", *s.Follows)
	}
	t.line(2, t.in(bold, p.Label+" "+s.call()), t.in(faint, follows))
	differences, _ := firstOf(unlike(s.Differences), textDifferences)
	for _, d := range differences {
		t.line(4, strings.TrimSpace(t.in(red, string(d.Category))+" "+t.in(plain, d.Pointer)), t.in(plain, t.values(d)))
	}
	t.more(4, s.DifferencesTotal-len(differences), "difference")
	if s.Grade != "" {
		t.line(4, t.in(faint, s.gradeLine(1)))
	}
}

// unlike drops the differences that repeat an earlier one in another item of a list.
func unlike(all []Difference) (kept []Difference) {
	seen := map[string]bool{}
	for _, d := range all {
		key := string(d.Category)
		for token := range strings.SplitSeq(d.Pointer, "/") {
			key += "/"
			if strings.Trim(token, "0123456789") != "" {
				key += token
			}
		}
		if !seen[key] {
			kept, seen[key] = append(kept, d), true
		}
	}
	return kept
}

func (t *textWriter) excused() {
	const pageWidth = 100
	line := ""
	for _, row := range t.Excused {
		cell := row.By + " " + count(row.Count)
		if line != "" && len(line)+len(cell) > pageWidth {
			t.line(2, t.in(plain, line+","))
			line = ""
		} else if line != "" {
			line += ", "
		}
		line += cell
	}
	t.line(2, t.in(plain, line))
	if len(t.Judge.Noise) > 0 {
		t.line(2, t.in(faint, "noise learned: "+someOf(t.Judge.Noise, fewNames)))
	}
}

func (t *textWriter) gates() {
	if t.Gates == nil {
		return
	}
	for _, check := range t.Gates.Checks {
		colour := red
		if check.Passed {
			colour = green
		}
		t.line(2, t.in(colour, check.outcome()), t.in(plain, check.Gate+": "+check.Reason))
	}
	t.changes("broke ", red, t.Gates.Broke)
	t.changes("mended", green, t.Gates.Mended)
	t.lines(amber, t.Gates.Notes)
}

func (t *textWriter) changes(verb string, colour style, all []Change) {
	changes, more := firstOf(all, textLines)
	for _, change := range changes {
		why := ""
		if change.Difference != nil {
			why = t.describe(*change.Difference)
		}
		t.line(4, t.in(colour, verb), t.in(plain, change.describe()), t.in(plain, why))
	}
	t.more(4, more, "step")
}
