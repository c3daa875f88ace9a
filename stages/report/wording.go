package report

// What every format for people says in the same words. Nothing here is escaped yet.

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

func count(n int) string { return humanize.Comma(int64(n)) }

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return count(n) + " " + noun
}

// percent never rounds a share to all or to nothing.
func percent(part, whole int) string {
	switch part {
	case 0:
		return "0%"
	case whole:
		return "100%"
	}
	return fmt.Sprintf("%.1f%%", min(max(math.Round(1000*float64(part)/float64(whole)), 1), 999)/10)
}

// someOf lists the first few names, and counts the rest.
func someOf(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %s more", strings.Join(names[:most], ", "), count(len(names)-most))
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

func firstOf[T any](items []T, most int) (first []T, more int) {
	most = min(most, len(items))
	return items[:most], len(items) - most
}

func (r *Report) isDiff() bool { return r.Command == "diff" }

// otherSide is what the side that is not "live" is called.
func (r *Report) otherSide() string {
	if r.isDiff() {
		return "other"
	}
	return "env"
}

func (r *Report) headline() string {
	s := r.Summary
	if s.Steps == 0 {
		return "No step was compared"
	}
	return fmt.Sprintf("%s agreement: %s of %s", percent(s.Equal, s.Steps), count(s.Equal), plural(s.Steps, "step"))
}

// subject says what was compared with what.
func (r *Report) subject() string {
	text := strings.TrimSpace(fmt.Sprintf("%s against the environment %s", plural(r.Summary.Probes, "probe"), r.Environment.Name))
	if r.isDiff() {
		text = fmt.Sprintf("%s against %s", plural(r.Summary.Probes, "recording"), r.Environment.Name)
	} else if r.Environment.State == "replay-only" {
		text += " (replay only)"
	}
	if r.Environment.Rules != "" {
		text += ", corrected by the rules in " + r.Environment.Rules
	}
	if r.Shard != nil {
		text += fmt.Sprintf(", shard %d/%d", r.Shard.Index, r.Shard.Of)
	}
	if r.Judge.Strict {
		text += ", judged strictly"
	}
	if len(r.Judge.Stages) > 0 {
		text += ", with added stages: " + strings.Join(r.Judge.Stages, ", ")
	}
	return text
}

// problems lists what fails a run though no step shows it: failures, and files and calls with no partner.
func (r *Report) problems() []string {
	var lines []string
	for i := range r.Probes {
		if p := &r.Probes[i]; p.Failure != "" {
			lines = append(lines, fmt.Sprintf("%s failed: %s", p.Label, p.Failure))
		}
	}
	for _, name := range r.Unpaired {
		lines = append(lines, name+" has no partner")
	}
	for i := range r.Probes {
		for _, call := range r.Probes[i].Leftovers {
			lines = append(lines, call.describe(&r.Probes[i]))
		}
	}
	return lines
}

func (l Leftover) describe(p *Probe) string {
	return fmt.Sprintf("%s: leftover call, which only the other side made: #%d %s %s", p.Label, l.Ordinal, l.Method, l.Path)
}

const browserTraffic = "not compared: a browser's pages, assets, preflights and websockets, which --strict makes steps"

// caveats lists what the agreement does not cover.
func (r *Report) caveats() []string {
	var lines []string
	note := func(n int, noun, text string) {
		if n > 0 {
			lines = append(lines, plural(n, noun)+" "+text)
		}
	}
	s := r.Summary
	note(s.Normalised.LargeBodies, "step", fmt.Sprintf("judged by status alone: the body was cut, or over %s (--max-body)",
		humanize.IBytes(uint64(r.Judge.MaxBody))))
	note(s.Normalised.UnobservedBodies, "step", "judged by status alone: the body was not recorded")
	note(s.Unverified, "value", "accepted but never verified, which --list-unverified lists")
	note(s.Unobserved, "record", "not compared: "+r.unobservedReasons())
	note(s.BrowserTraffic, "record", browserTraffic)
	for _, row := range r.Excused {
		if rule, isRule := strings.CutPrefix(row.By, "ignore "); isRule && row.Count == 0 {
			lines = append(lines, "the ignore rule "+rule+" excused nothing")
		}
	}
	return lines
}

func (r *Report) unobservedReasons() string {
	counts := map[string]int{}
	for i := range r.Probes {
		for _, record := range r.Probes[i].Unobserved {
			counts[record.Reason]++
		}
	}
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, count(counts[reason])+" "+reason)
	}
	return strings.Join(parts, ", ")
}

func (r *Report) worstTools() []Tool {
	return slices.DeleteFunc(slices.Clone(r.Tools), func(t Tool) bool { return t.Equal == t.Steps })
}

func (s *Step) toolOrPath() string {
	if s.Tool == nil {
		return s.Path
	}
	return *s.Tool
}

func (s *Step) title() string { return callTitle(s.Ordinal, s.Method, s.Path) }

func callTitle(ordinal int, method, path string) string {
	return fmt.Sprintf("#%d %s %s", ordinal, method, path)
}

func (c Change) describe() string { return c.Probe + " " + callTitle(c.Ordinal, c.Method, c.Path) }

// values shows both sides of a difference, after what a check says of them.
func (r *Report) values(d Difference) string {
	sides := r.sides(d)
	if d.Message != "" && sides != "" {
		return d.Message + ": " + sides
	}
	return d.Message + sides
}

// sides shows both sides of a difference, or says what its category means if it has neither.
func (r *Report) sides(d Difference) string {
	switch {
	case d.Category == Refused:
		return d.Env
	case d.Live != "" && d.Env != "":
		live, env := fromDivergence(d.Live, d.Env)
		return fmt.Sprintf("live %s, %s %s", live, r.otherSide(), env)
	case d.Live != "":
		return "only live: " + d.Live
	case d.Env != "":
		return fmt.Sprintf("only %s: %s", r.otherSide(), d.Env)
	}
	return r.meaning(d.Category)
}

// fromDivergence drops most of a long start that two values share, so that the eye lands where they part.
func fromDivergence(a, b string) (string, string) {
	const context, worthCutting = 20, 40
	x, y := []rune(a), []rune(b)
	same := 0
	for same < len(x) && same < len(y) && x[same] == y[same] {
		same++
	}
	if same < worthCutting {
		return a, b
	}
	return "…" + string(x[same-context:]), "…" + string(y[same-context:])
}

func (r *Report) meaning(category Category) string {
	switch category {
	case Order:
		return "the same items in another order"
	case NoTool:
		return "the capture has no such call"
	case UnmappedID:
		return "the path names an id that the other side never gave"
	case NotServed:
		if r.isDiff() {
			return "the other side made no such call"
		}
		return "the environment does not serve this tool"
	}
	return ""
}

// describe gives a difference one line.
func (r *Report) describe(d Difference) string {
	return strings.TrimSpace(string(d.Category)+" "+d.Pointer) + ": " + r.values(d)
}

func (c Check) outcome() string {
	if c.Passed {
		return "passed"
	}
	return "FAILED"
}
