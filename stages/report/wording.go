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

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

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

// fewNames is how many names a sentence lists.
const fewNames = 5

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

// headline never says 100% if a file or a call had no partner.
func (r *Report) headline() string {
	s, gaps := r.Summary, r.gaps()
	switch {
	case s.Steps == 0 && gaps == "":
		return "No step was compared"
	case s.Steps == 0:
		return "No step was compared: " + gaps
	case s.Equal == s.Steps && gaps != "":
		return fmt.Sprintf("Not all was compared: %s; agreement on the rest: %s of %s", gaps, count(s.Equal), plural(s.Steps, "step"))
	}
	text := fmt.Sprintf("%s agreement: %s of %s", percent(s.Equal, s.Steps), count(s.Equal), plural(s.Steps, "step"))
	if gaps != "" {
		text += "; " + gaps
	} else if s.Equal == s.Steps && s.Unobserved > 0 {
		text += "; " + plural(s.Unobserved, "record") + " not compared"
	}
	return text
}

// gaps says how many files and calls had no partner, and how many probes failed. None of those counts as a step.
func (r *Report) gaps() string {
	var unpaired, all []string
	if len(r.Unpaired) > 0 {
		unpaired = append(unpaired, plural(len(r.Unpaired), "file"))
	}
	if r.Summary.Leftovers > 0 {
		unpaired = append(unpaired, plural(r.Summary.Leftovers, "call")+" of "+r.otherInProse())
	}
	if unpaired != nil {
		all = append(all, strings.Join(unpaired, " and ")+" had no partner")
	}
	if failed := r.countFailed(); failed > 0 {
		all = append(all, plural(failed, "probe")+" failed")
	}
	return strings.Join(all, ", and ")
}

func (r *Report) countFailed() (n int) {
	for i := range r.Probes {
		if r.Probes[i].Failure != "" {
			n++
		}
	}
	return n
}

// subject says what was compared with what, and how.
func (r *Report) subject() string {
	text := r.comparedSides()
	if r.hasTools() && r.Environment.State == "replay-only" {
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
	if gaps := r.gaps(); gaps != "" {
		lines = append(lines, gaps)
	}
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

// call is title with the query.
func (s *Step) call() string { return callTitle(s.Ordinal, s.Method, withQuery(s.Path, s.Query)) }

func withQuery(path, query string) string { return strings.TrimSuffix(path+"?"+query, "?") }

func callTitle(ordinal int, method, path string) string {
	return fmt.Sprintf("#%d %s %s", ordinal, method, path)
}

func (c Change) describe() string { return c.Probe + " " + callTitle(c.Ordinal, c.Method, c.Path) }

func (r *Report) changeLines(changes []Change) []string {
	lines := make([]string, len(changes))
	for i, change := range changes {
		lines[i] = change.describe()
		if change.Difference != nil {
			lines[i] += "  " + r.describe(*change.Difference)
		}
	}
	return lines
}

func (c Check) outcome() string {
	if c.Passed {
		return "passed"
	}
	return "FAILED"
}
