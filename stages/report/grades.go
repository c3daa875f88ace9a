package report

import (
	"fmt"
	"strings"
)

// A Grade says how far an environment vouches for an answer. It is "" if the environment does not say.
type Grade string

// The grades, strongest first.
const (
	Confirmed Grade = "confirmed"
	Seen      Grade = "seen"
	Assumed   Grade = "assumed"
)

// Graded totals the steps whose answers have one grade.
type Graded struct {
	Grade Grade `json:"grade"`
	Steps int   `json:"steps"`
	Equal int   `json:"equal"`
}

// totalGrades gives a row to each grade that some step has. Every probe keeps its steps' grades, so shards merge.
func totalGrades(probes []Probe) []Graded {
	var rows []Graded
	for _, grade := range []Grade{Confirmed, Seen, Assumed} {
		row := Graded{Grade: grade}
		for i := range probes {
			row.add(probes[i].Results)
		}
		if row.Steps > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

func (g *Graded) add(steps []Step) {
	for i := range steps {
		if steps[i].Grade != g.Grade {
			continue
		}
		g.Steps++
		if steps[i].Equal {
			g.Equal++
		}
	}
}

// describe says how the steps fared, as in "97.5%, 39 of 40 steps".
func (g Graded) describe() string {
	return fmt.Sprintf("%s, %s of %s", percent(g.Equal, g.Steps), count(g.Equal), plural(g.Steps, "step"))
}

// gradeLine gives a step's grade with its first few reasons, as in "graded seen: no hidden call was predicted".
func (s *Step) gradeLine(most int) string {
	line := "graded " + string(s.Grade)
	reasons, more := firstOf(s.GradeReasons, most)
	if len(reasons) > 0 {
		line += ": " + strings.Join(reasons, "; ")
	}
	if more > 0 {
		line += "; and " + plural(more, "more reason")
	}
	return line
}
