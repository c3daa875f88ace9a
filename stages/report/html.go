package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/page"
	"github.com/fidelity/fidelity/stages/internal/safetext"
)

//go:embed html
var assets embed.FS

// How many rows of each list are in the page's markup.
const (
	htmlCauses = 300
	htmlTools  = 2000
	htmlLines  = 200
)

// An overview is the part of the page that needs no script.
type overview struct {
	*Report
	Headline, Subject, OtherSide, LiveSide, ToolNoun string
	NotCompared                                      int
	Excusals                                         []excusal
	Titles                                           toolTitles
	Notices, Caveats                                 []string
	Problems, Broke, Mended                          []string
	TopCauses, TopNotes                              []causeRow
	Unverified                                       []doubtGroup
	WorstFirst                                       []Tool
	MoreCauses, MoreNotes, MoreTools                 int
}

// An excusal is a row of Excused, with what it means.
type excusal struct {
	Excused
	Means string
}

type causeRow struct {
	Cause
	Values string
}

// WriteHTML writes one page that loads nothing from anywhere. It shows bodies if the report has details,
// as many as a browser opens quickly, and says what it left out.
func (r *Report) WriteHTML(w io.Writer) error {
	data, notices := r.pageData()
	body, err := r.overview(notices).render()
	if err != nil {
		return err
	}
	script := asset("dom.js") + asset("bodies.js") + asset("step.js") + asset("steps.js") + asset("address.js")
	return page.Page{
		Title: fmt.Sprintf("%s: %s", r.comparedSides(), r.headline()),
		Style: asset("report.css"), Body: body, Data: data, Script: script,
	}.Write(w)
}

func asset(name string) string {
	text, _ := assets.ReadFile("html/" + name) // embedded, so it is there
	return string(text)
}

func (r *Report) overview(notices []string) overview {
	o := overview{
		Report: r, Headline: r.headline(), Subject: r.subject(), ToolNoun: r.toolNoun(), Titles: r.toolTitles(),
		Notices: notices, Caveats: r.caveats(), Problems: someLines(r.problems()),
	}
	o.LiveSide, o.OtherSide = r.sideNames()
	o.NotCompared = r.Summary.Unobserved + r.Summary.Leftovers + len(r.Unpaired) + r.countFailed()
	for _, row := range r.Excused {
		o.Excusals = append(o.Excusals, excusal{row, r.excuseMeans(row.By)})
	}
	if r.Gates != nil {
		o.Broke, o.Mended = someLines(r.changeLines(r.Gates.Broke)), someLines(r.changeLines(r.Gates.Mended))
	}
	for _, group := range r.doubtGroups() {
		o.Unverified = append(o.Unverified, doubtGroup{group.Settle, someLines(group.Lines)})
	}
	o.TopCauses, o.MoreCauses = r.causeRows(r.Causes)
	o.TopNotes, o.MoreNotes = r.causeRows(r.Notes)
	o.WorstFirst, o.MoreTools = firstOf(r.Tools, htmlTools)
	return o
}

// excuseMeans says what a pass or a rule excuses, or is "" if the report does not tell.
func (r *Report) excuseMeans(by string) string {
	switch at := slices.Index(r.Judge.Passes, by); {
	case at >= 0 && at < len(r.Judge.PassDocs):
		return r.Judge.PassDocs[at]
	case by == "noise":
		return "it varies between twin recordings too"
	case strings.HasPrefix(by, "ignore "):
		return "an --ignore rule covers it"
	}
	return ""
}

func (r *Report) causeRows(all []Cause) (rows []causeRow, more int) {
	causes, more := firstOf(all, htmlCauses)
	for _, cause := range causes {
		rows = append(rows, causeRow{cause, r.values(cause.Example.Difference)})
	}
	return rows, more
}

func someLines(all []string) []string {
	lines, more := firstOf(all, htmlLines)
	if more > 0 {
		lines = append(lines, "and "+count(more)+" more, which the JSON report lists")
	}
	return lines
}

func (o overview) render() (string, error) {
	t, err := template.New("").Funcs(template.FuncMap{
		"count": count, "plural": plural, "percent": percent, "found": Checked.describe, "fared": Graded.describe,
		"show":  func(text string) string { return safetext.Terminal(safetext.Clip(text, safetext.LineWidth)) },
		"title": o.Titles.of, "capital": capital,
		"minus": func(a, b int) int { return a - b },
	}).Parse(asset("report.html"))
	if err != nil {
		return "", err
	}
	var body strings.Builder
	err = t.Execute(&body, o)
	return body.String(), err
}
