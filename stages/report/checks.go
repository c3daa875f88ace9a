package report

import (
	"fmt"
	"slices"
	"strings"
)

// Checked counts what one check found.
type Checked struct {
	// Check is the check's name, which is also the category of its findings.
	Check string `json:"check"`
	// Steps counts the steps that have a difference or a note of this check.
	Steps       int `json:"steps"`
	Differences int `json:"differences"`
	Notes       int `json:"notes"`
	// Ignored counts the findings that a rule excused. They are in no other count here.
	Ignored int `json:"ignored"`
}

// IsBuiltIn reports whether the category is one of this package's constants. Any other is a check's name.
func (c Category) IsBuiltIn() bool { return slices.Contains(categoryOrder, c) }

// totalChecks gives a row to each check in force, also to one that found nothing.
func (r *Report) totalChecks() []Checked {
	var rows []Checked
	for _, name := range r.Judge.Checks {
		total := Checked{Check: name}
		for i := range r.Probes {
			for _, row := range r.Probes[i].Checks {
				if row.Check == name {
					total.add(row)
				}
			}
		}
		rows = append(rows, total)
	}
	return rows
}

func (c *Checked) add(more Checked) {
	c.Steps += more.Steps
	c.Differences += more.Differences
	c.Notes += more.Notes
	c.Ignored += more.Ignored
}

// describe says what a check found, as in "2 differences and 1 note, in 2 steps; 4 ignored".
func (c Checked) describe() string {
	var kinds []string
	if c.Differences > 0 {
		kinds = append(kinds, plural(c.Differences, "difference"))
	}
	if c.Notes > 0 {
		kinds = append(kinds, plural(c.Notes, "note"))
	}
	text := "nothing"
	if len(kinds) > 0 {
		text = strings.Join(kinds, " and ") + ", in " + plural(c.Steps, "step")
	}
	if c.Ignored > 0 {
		text += fmt.Sprintf("; %s ignored", count(c.Ignored))
	}
	return text
}

// noteLines gives each of a step's notes a line.
func (r *Report) noteLines(s *Step) []string {
	var lines []string
	for _, note := range s.Notes {
		lines = append(lines, "note: "+r.describe(note))
	}
	if s.NotesOmitted > 0 {
		lines = append(lines, "and "+plural(s.NotesOmitted, "more note"))
	}
	return lines
}
