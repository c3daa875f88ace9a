package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/safetext"
)

// These keep the Markdown well under the 65,536 characters of a pull-request comment.
const (
	markdownRows  = 10
	markdownWidth = 160
)

type markdownWriter struct {
	bytes.Buffer
	*Report
	titles toolTitles
}

// WriteMarkdown writes a summary that is short enough for a pull-request comment.
func (r *Report) WriteMarkdown(w io.Writer) error {
	m := &markdownWriter{Report: r, titles: r.toolTitles()}
	m.printf("### %s\n\n%s\n", prose(r.headline()), prose(r.subject()))
	if r.Gates != nil {
		m.gates()
	}
	m.grades()
	m.causes("Cause", r.Causes)
	m.list("Not paired or not run", r.problems(), span)
	m.tools()
	m.checks()
	for _, group := range r.doubtGroups() {
		m.list(prose("Accepted unverified. "+group.Settle), group.Lines, span)
	}
	m.list("Notes", r.caveats(), prose)
	var excused []string
	for _, row := range r.Excused {
		excused = append(excused, span(row.By)+" "+count(row.Count))
	}
	m.printf("\nValues excused: %s.\n", someOf(excused, 2*markdownRows))
	_, err := m.WriteTo(w)
	return err
}

func cell(s string) string  { return safetext.MarkdownCode(safetext.Clip(s, markdownWidth)) }
func span(s string) string  { return safetext.MarkdownSpan(safetext.Clip(s, 2*markdownWidth)) }
func prose(s string) string { return safetext.Markdown(safetext.Clip(s, 2*markdownWidth)) }

func (m *markdownWriter) printf(format string, args ...any) { fmt.Fprintf(&m.Buffer, format, args...) }

func (m *markdownWriter) row(cells ...string) { m.printf("| %s |\n", strings.Join(cells, " | ")) }

func (m *markdownWriter) more(n int) {
	if n > 0 {
		m.printf("\nAnd %s more.\n", count(n))
	}
}

func (m *markdownWriter) list(heading string, all []string, escape func(string) string) {
	lines, more := firstOf(all, markdownRows)
	if len(lines) > 0 {
		m.printf("\n**%s**\n\n", heading)
	}
	for _, line := range lines {
		m.printf("- %s\n", escape(line))
	}
	m.more(more)
}

func (m *markdownWriter) gates() {
	m.WriteString("\n")
	for _, check := range m.Gates.Checks {
		m.printf("- **%s** %s: %s\n", check.outcome(), prose(check.Gate), prose(check.Reason))
	}
	for _, note := range m.Gates.Notes {
		m.printf("- %s\n", prose(note))
	}
	m.list("Broke", m.changeLines(m.Gates.Broke), span)
	m.list("Mended", m.changeLines(m.Gates.Mended), span)
}

func (m *markdownWriter) grades() {
	var lines []string
	for _, row := range m.Grades {
		lines = append(lines, string(row.Grade)+": "+row.describe())
	}
	m.list("Agreement by grade", lines, prose)
}

func (m *markdownWriter) checks() {
	var lines []string
	for _, row := range m.Checks {
		lines = append(lines, span(row.Check)+": "+row.describe())
	}
	m.list("Checks", lines, func(escaped string) string { return escaped })
	m.causes("Note", m.Notes)
}

func (m *markdownWriter) causes(heading string, all []Cause) {
	causes, more := firstOf(all, markdownRows)
	if len(causes) == 0 {
		return
	}
	m.printf("\n| Steps | %s | %s | Example |\n| ---: | --- | --- | --- |\n", capital(m.toolNoun()), heading)
	for _, c := range causes {
		m.row(count(c.Steps), cell(m.titles.of(c.Tool)), strings.TrimSpace(prose(string(c.Category))+" "+cell(c.Pointer)),
			cell(fmt.Sprintf("%s #%d", c.Example.Probe, c.Example.Ordinal))+" "+m.valuesCell(c.Example.Difference))
	}
	m.more(more)
}

func (m *markdownWriter) tools() {
	tools, more := firstOf(m.worstTools(), markdownRows)
	if len(tools) == 0 {
		return
	}
	m.printf("\n| Worst %ss | Agreement | Steps |\n| --- | ---: | ---: |\n", m.toolNoun())
	for _, tool := range tools {
		m.row(cell(m.titles.of(tool.Tool)), percent(tool.Equal, tool.Steps), count(tool.Equal)+" of "+count(tool.Steps))
	}
	m.more(more)
}

// valuesCell is wider than other cells, so that the change in the second of two long values shows too.
func (m *markdownWriter) valuesCell(d Difference) string {
	if m.Judge.Strict {
		return cell(m.values(d))
	}
	return safetext.MarkdownCode(safetext.Clip(m.values(d), safetext.LineWidth))
}
