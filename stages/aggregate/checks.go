package aggregate

import (
	"maps"
	"slices"

	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// checkCounts counts one probe's findings, by check.
type checkCounts map[string]report.Checked

// add counts the findings of a settled step.
func (c checkCounts) add(s *step.Judged) {
	var found []string
	count := func(d *step.Difference, isNote bool) {
		if d.Remark == nil {
			return
		}
		row := c[d.Remark.Check]
		row.Check = d.Remark.Check
		switch {
		case d.ExcusedBy != "":
			row.Ignored++
		case isNote:
			row.Notes++
		default:
			row.Differences++
		}
		if d.ExcusedBy == "" && !slices.Contains(found, row.Check) {
			found = append(found, row.Check)
			row.Steps++
		}
		c[row.Check] = row
	}
	for i := range s.Differences {
		count(&s.Differences[i], false)
	}
	for i := range s.Notes {
		count(&s.Notes[i], true)
	}
}

// rows returns the counts in the order of the checks' names.
func (c checkCounts) rows() []report.Checked {
	var rows []report.Checked
	for _, name := range slices.Sorted(maps.Keys(c)) {
		rows = append(rows, c[name])
	}
	return rows
}
