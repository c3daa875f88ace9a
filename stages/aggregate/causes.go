package aggregate

import (
	"slices"

	"github.com/fidelity/fidelity/stages/internal/protocol/resource"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// These bound the search for a step's root, which would otherwise grow with the square of a probe's length.
const (
	// recentWrites is how many of the latest failed writes are tried.
	recentWrites = 16
	// triedDifferences is how many of a step's differences must be explained. Later ones repeat those, as a rule.
	triedDifferences = 200
)

// causes groups one probe's differences by tool, category and pointer pattern.
type causes struct {
	label  string
	list   []report.Cause
	rows   map[causeKey]int
	failed []failedWrite
}

type causeKey struct {
	tool     string
	category report.Category
	pattern  string
}

// add charges a step to its causes. If it only follows from an earlier failed write, it is charged to that write's
// cause, whose ordinal is returned.
func (c *causes) add(s *step.Judged, result *report.Step, standing []*step.Difference) (follows *int) {
	if len(standing) == 0 {
		return nil
	}
	// Bodies under different statuses always differ, which says nothing more.
	if first := standing[0]; first.Remark == nil && !first.IsInBody() {
		standing = slices.DeleteFunc(slices.Clone(standing), func(d *step.Difference) bool { return d != first && d.Remark == nil })
	}
	write := failedWrite{step: s, ordinal: result.Ordinal}
	if root := c.rootOf(s, standing); root != nil {
		write.ordinal, write.row, follows = root.ordinal, root.row, new(root.ordinal)
		c.list[root.row].Steps++
		c.list[root.row].KnockOn++
	} else {
		write.row = c.charge(result, standing)
	}
	if write.failed() {
		c.failed = append(c.failed, write)
	}
	return follows
}

// charge counts a step once in each of its causes, and returns the row of the first.
func (c *causes) charge(result *report.Step, standing []*step.Difference) int {
	tool := result.Method + " " + resource.Pattern(result.Path)
	if result.Tool != nil {
		tool = *result.Tool
	}
	if c.rows == nil {
		c.rows = map[causeKey]int{}
	}
	charged := map[int]bool{}
	for _, d := range standing {
		key := causeKey{tool, d.Category, d.Pattern}
		row, known := c.rows[key]
		if !known {
			row = len(c.list)
			c.rows[key] = row
			c.list = append(c.list, report.Cause{Tool: tool, Category: d.Category, Pointer: d.Pattern, Example: report.Example{
				Probe: c.label, Ordinal: result.Ordinal, Method: result.Method, Path: result.Path, Difference: d.Difference,
			}})
		}
		if !charged[row] {
			charged[row] = true
			c.list[row].Steps++
		}
	}
	return c.rows[causeKey{tool, standing[0].Category, standing[0].Pattern}]
}

// rootOf returns the latest failed write that, with the others, explains every difference of a step.
func (c *causes) rootOf(s *step.Judged, standing []*step.Difference) *failedWrite {
	recent, root := c.failed[max(0, len(c.failed)-recentWrites):], -1
	for _, d := range standing[:min(len(standing), triedDifferences)] {
		explainer := -1
		for i, write := range slices.Backward(recent) {
			if write.explains(s, d, root >= 0) {
				explainer = i
				break
			}
		}
		if explainer < 0 {
			return nil
		}
		root = max(root, explainer)
	}
	return &recent[root]
}
