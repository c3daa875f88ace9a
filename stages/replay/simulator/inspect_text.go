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

// WriteText writes the inspection for a person: the summary and the tools first, the rules and the advice last. No list
// is cut without saying so.
func (in *Inspection) WriteText(w io.Writer) error {
	out := &textWriter{columns: tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)}
	for _, text := range in.summary() {
		out.line(text)
	}
	out.heading("Tools", len(in.Tools))
	for _, t := range in.Tools {
		out.line("  "+t.Answer, t.Method+" "+t.Template, t.Name, t.Table+t.Reason, t.Handler)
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
	out.heading("How the capture was read, with each decision's [id]", len(in.Structure))
	out.rulesBySubject(in.Structure, false)
	out.heading("Rules, with the entries that support them and their [id]", len(in.Rules))
	out.rulesBySubject(in.Rules, true)
	out.heading("Changes that no rule explains", len(in.UnexplainedChanges))
	for _, c := range in.UnexplainedChanges {
		out.line("  "+c.name(), "after "+c.After+someEntries(c.Entries, 0))
	}
	out.heading("Record next", len(in.RecordNext))
	for _, a := range in.RecordNext {
		steps := strings.Split(a.Record, betweenSteps)
		out.line(fmt.Sprintf("  %-11s %s: %s", a.Settles, a.Subject, steps[0]))
		for _, next := range steps[1:] {
			out.line(fmt.Sprintf("  %-11s   and %s", "", next))
		}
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

func (w *textWriter) rulesBySubject(rules []Rule, graded bool) {
	rules = slices.Clone(rules)
	slices.SortStableFunc(rules, func(a, b Rule) int { return cmp.Compare(a.Subject, b.Subject) })
	for i, r := range rules {
		if i == 0 || r.Subject != rules[i-1].Subject {
			w.line("  " + r.Subject)
		}
		text := r.Text + someEntries(r.Entries, r.MoreEntries) + "  [" + r.ID + "]"
		if !r.Served {
			text = "(not served) " + text
		}
		if graded {
			text = fmt.Sprintf("%-10s %s", r.Grade, text)
		}
		w.line("    " + text)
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
	reproduced := fmt.Sprintf("Of the %s recorded, rules reproduce %d and replay %d", count(r.Calls, "call"), r.ByRules, r.Replayed)
	if n := len(r.Unexplained); n > 0 {
		reproduced += fmt.Sprintf("; %d unexplained%s", n, someEntries(r.Unexplained, 0))
	}
	subject := "The environment for " + in.origin
	if in.origin == "" {
		subject = strings.TrimSpace("The environment " + in.Name)
	}
	lines := []string{
		fmt.Sprintf("%s has %s: %d from state, %d replayed and %d withheld",
			subject, count(len(in.Tools), "tool"), answers[answeredFromState], answers[answeredByReplay], answers[withheld]),
		fmt.Sprintf("%s and %s: %d confirmed, %d seen and %d assumed",
			count(len(in.Tables), "table"), count(len(in.Rules), "rule"), grades[Confirmed], grades[Seen], grades[Assumed]),
		reproduced,
	}
	if r.Hidden > 0 {
		lines = append(lines, fmt.Sprintf("With calls hidden from the learner in turn, %d of %s are right", r.Predicted, count(r.Hidden, "prediction")))
	}
	var fields []string
	for _, change := range in.UnexplainedChanges {
		fields = append(fields, change.name())
	}
	if fields = slices.Compact(fields); len(fields) > 0 {
		lines = append(lines, "No rule explains the changes in "+strings.Join(fields, ", "))
	}
	return lines
}

// someEntries cites the first few of some entries. It counts the others, with some more that are not given.
func someEntries(entries []Entry, more int) string {
	const mostCited = 12
	text := citation(entries[:min(len(entries), mostCited)])
	if more += max(len(entries)-mostCited, 0); more > 0 {
		text = fmt.Sprintf("%s and %d more)", strings.TrimSuffix(text, ")"), more)
	}
	return text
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
