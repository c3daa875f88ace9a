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

// WriteText writes the inspection for a person: the summary and the tools first, the rules and the advice last.
func (in *Inspection) WriteText(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	var err error
	line := func(cells ...string) {
		for i := range cells {
			cells[i] = safetext.Terminal(cells[i])
		}
		if err == nil {
			_, err = fmt.Fprintln(table, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
		}
	}
	heading := func(title string, rows int) {
		if rows > 0 {
			line("")
			line(title)
		}
	}
	for _, text := range in.summary() {
		line(text)
	}
	heading("Tools", len(in.Tools))
	for _, t := range in.Tools {
		line("  "+t.Answer, t.Method+" "+t.Template, t.Name, t.Table+t.Reason)
	}
	heading("Tables", len(in.Tables))
	for _, t := range in.Tables {
		key := "by " + t.Key
		if t.Document {
			key = "document"
		}
		line("  "+t.Name, count(t.Rows, "row"), key, t.Type)
	}
	heading("Relations", len(in.Relations))
	for _, r := range in.Relations {
		line("  "+r.From, "→ "+r.To, "on delete: "+r.OnDelete)
	}
	heading("Rules, with the entries that support them", len(in.Rules))
	rules := slices.Clone(in.Rules)
	slices.SortStableFunc(rules, func(a, b Rule) int { return cmp.Compare(a.Subject, b.Subject) })
	for i, r := range rules {
		if i == 0 || r.Subject != rules[i-1].Subject {
			line("  " + r.Subject)
		}
		text := safetext.Clip(r.Text, 140) + entries(r.Entries)
		if !r.Served {
			text = "(not served) " + text
		}
		line(fmt.Sprintf("    %-10s %s", r.Grade, text))
	}
	heading("Record next", len(in.RecordNext))
	for _, a := range in.RecordNext {
		line(fmt.Sprintf("  %-9s %s: %s", a.Settles, a.Subject, a.Record))
	}
	return cmp.Or(err, table.Flush())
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
		reproduced += fmt.Sprintf("; %d unexplained%s", n, entries(r.Unexplained[:min(n, 12)]))
	}
	return []string{
		fmt.Sprintf("%s: %s, %d from state, %d replayed and %d withheld", in.Name, count(len(in.Tools), "tool"), answers["state"], answers["replay"], answers["withheld"]),
		fmt.Sprintf("%s and %s: %d confirmed, %d seen and %d assumed", count(len(in.Tables), "table"), count(len(in.Rules), "rule"), grades[Confirmed], grades[Seen], grades[Assumed]),
		reproduced,
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func entries(list []Entry) string {
	text := ""
	for _, e := range list {
		if text += " #" + strconv.Itoa(e.Ordinal); e.Capture > 0 {
			text += " of capture " + strconv.Itoa(e.Capture+1)
		}
	}
	if text == "" {
		return ""
	}
	return "  (" + text[1:] + ")"
}
