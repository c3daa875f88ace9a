package simulator

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/fidelity/fidelity/stages/internal/safetext"
)

// The text is for a glance. The JSON has each rule and list whole.
const (
	maxRuleText          = 140
	maxUnexplainedListed = 12
)

// WriteText writes the inspection for a person: the summary and the tools first, the rules and the advice last.
func (in *Inspection) WriteText(w io.Writer) error {
	out := &textWriter{columns: tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)}
	for _, text := range in.summary() {
		out.line(text)
	}
	out.heading("Tools", len(in.Tools))
	for _, t := range in.Tools {
		out.line("  "+t.Answer, t.Method+" "+t.Template, t.Name, t.Table+t.Reason)
		for _, o := range t.Operations {
			out.line("  "+o.Answer, "  "+o.Name, "", o.Table+o.Reason)
		}
	}
	out.heading("Tables", len(in.Tables))
	for _, t := range in.Tables {
		key := "by " + t.Key
		if t.Document {
			key = "document"
		}
		out.line("  "+t.Name, count(t.Rows, "row"), key, t.Type)
	}
	out.heading("Relations", len(in.Relations))
	for _, r := range in.Relations {
		out.line("  "+r.From, "→ "+r.To, "on delete: "+r.OnDelete)
	}
	out.heading("Rules, with the entries that support them", len(in.Rules))
	out.rulesBySubject(in.Rules)
	out.heading("Record next", len(in.RecordNext))
	for _, a := range in.RecordNext {
		out.line(fmt.Sprintf("  %-9s %s: %s", a.Settles, a.Subject, a.Record))
	}
	return cmp.Or(out.err, out.columns.Flush())
}

// A textWriter writes lines of aligned cells that are safe for a terminal, and keeps its first error.
type textWriter struct {
	columns *tabwriter.Writer
	err     error
}

func (w *textWriter) line(cells ...string) {
	if w.err != nil {
		return
	}
	for i := range cells {
		cells[i] = safetext.Terminal(cells[i])
	}
	_, w.err = fmt.Fprintln(w.columns, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
}

// heading starts a section, unless it has no rows.
func (w *textWriter) heading(title string, rows int) {
	if rows > 0 {
		w.line("")
		w.line(title)
	}
}

func (w *textWriter) rulesBySubject(rules []Rule) {
	rules = slices.Clone(rules)
	slices.SortStableFunc(rules, func(a, b Rule) int { return cmp.Compare(a.Subject, b.Subject) })
	for i, r := range rules {
		if i == 0 || r.Subject != rules[i-1].Subject {
			w.line("  " + r.Subject)
		}
		text := safetext.Clip(r.Text, maxRuleText) + citation(r.Entries)
		if !r.Served {
			text = "(not served) " + text
		}
		w.line(fmt.Sprintf("    %-10s %s", r.Grade, text))
	}
}

func (in *Inspection) summary() []string {
	answers, grades := map[string]int{}, map[Grade]int{}
	for _, tool := range in.Tools {
		answers[tool.Answer]++
	}
	for _, rule := range in.Rules {
		grades[rule.Grade]++
	}
	r := in.Reproduction
	reproduced := fmt.Sprintf("Of its capture's %s, rules reproduce %d and replay %d", count(r.Calls, "call"), r.ByRules, r.Replayed)
	if n := len(r.Unexplained); n > 0 {
		reproduced += fmt.Sprintf("; %d unexplained%s", n, citation(r.Unexplained[:min(n, maxUnexplainedListed)]))
	}
	return []string{
		fmt.Sprintf("%s: %s, %d from state, %d replayed and %d withheld",
			in.Name, count(len(in.Tools), "tool"), answers[answeredFromState], answers[answeredByReplay], answers[withheld]),
		fmt.Sprintf("%s and %s: %d confirmed, %d seen and %d assumed",
			count(len(in.Tables), "table"), count(len(in.Rules), "rule"), grades[Confirmed], grades[Seen], grades[Assumed]),
		reproduced,
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// citation returns a text such as "  (#4 #9 of capture 2)" to follow a sentence, or "" for no entries.
func citation(entries []Entry) string {
	if len(entries) == 0 {
		return ""
	}
	texts := make([]string, len(entries))
	for i, e := range entries {
		texts[i] = "#" + strconv.Itoa(e.Ordinal)
		if e.Capture > 0 {
			texts[i] += " of capture " + strconv.Itoa(e.Capture+1)
		}
	}
	return "  (" + strings.Join(texts, " ") + ")"
}
