package report

import (
	"cmp"
	"math"
	"slices"
)

// Total sets the status and every total from Probes and Judge. So reports merge by joining their probes.
func (r *Report) Total() {
	r.Status, r.FormatVersion = "complete", FormatVersion
	if slices.ContainsFunc(r.Probes, func(p Probe) bool { return p.Failure != "" }) {
		r.Status = "incomplete"
	}
	r.Summary, r.Tools = summarise(r.Probes), totalTools(r.Probes)
	r.Excused, r.Checks = r.totalExcused(), r.totalChecks()
	r.Grades = totalGrades(r.Probes)
	r.Causes = joinRetyped(totalCauses([]Cause{}, r.Probes, func(p *Probe) []Cause { return p.Causes }), r.Probes)
	r.Notes = totalCauses(nil, r.Probes, func(p *Probe) []Cause { return p.Notes })
}

func summarise(probes []Probe) Summary {
	s := Summary{Probes: len(probes)}
	unordered := 0
	for i := range probes {
		p := &probes[i]
		s.Steps += p.Steps
		s.Equal += p.Equal
		s.Unobserved += len(p.Unobserved)
		s.BrowserTraffic += p.BrowserTraffic
		s.Unverified += p.Unverified
		s.Leftovers += len(p.Leftovers)
		s.Normalised.add(p.Normalised)
		for j := range p.Results {
			if p.Results[j].EqualIgnoringOrder {
				unordered++
			}
			for _, category := range p.Results[j].Categories {
				s.Categories.count(category)
			}
		}
	}
	s.Agreement, s.AgreementIgnoringOrder = share(s.Equal, s.Steps), share(unordered, s.Steps)
	return s
}

func share(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	rounded := math.Round(float64(part)/float64(whole)*1000) / 1000
	return &rounded
}

func (n *Normalised) add(more Normalised) {
	n.IDs += more.IDs
	n.Clocks += more.Clocks
	n.Generated += more.Generated
	n.LargeBodies += more.LargeBodies
	n.UnobservedBodies += more.UnobservedBodies
}

var categoryOrder = []Category{
	Status, MissingField, ExtraField, Value, Length, Order, ClockFormat, Refused, NotServed, NoTool, UnmappedID,
}

// counters is in categoryOrder.
func (c *Categories) counters() [11]*int {
	return [...]*int{
		&c.Status, &c.MissingField, &c.ExtraField, &c.Value, &c.Length, &c.Order, &c.ClockFormat,
		&c.Refused, &c.NotServed, &c.NoTool, &c.UnmappedID,
	}
}

func (c *Categories) count(category Category) {
	if i := slices.Index(categoryOrder, category); i >= 0 {
		*c.counters()[i]++
	}
}

func totalTools(probes []Probe) []Tool {
	tools, rows := []Tool{}, map[string]int{}
	for i := range probes {
		for j := range probes[i].Results {
			step := &probes[i].Results[j]
			if step.Tool == nil {
				continue
			}
			row, known := rows[*step.Tool]
			if !known {
				row, rows[*step.Tool], tools = len(tools), len(tools), append(tools, Tool{Tool: *step.Tool})
			}
			tools[row].Steps++
			if step.Equal {
				tools[row].Equal++
			}
		}
	}
	slices.SortFunc(tools, func(a, b Tool) int {
		return cmp.Or(cmp.Compare(a.Equal*b.Steps, b.Equal*a.Steps), cmp.Compare(a.Tool, b.Tool))
	})
	return tools
}

// totalCauses appends the probes' rows to an empty list, joining those that are alike.
func totalCauses(causes []Cause, probes []Probe, rowsOf func(*Probe) []Cause) []Cause {
	rows := map[[3]string]int{}
	for i := range probes {
		for _, cause := range rowsOf(&probes[i]) {
			key := [3]string{cause.Tool, string(cause.Category), cause.Pointer}
			if row, known := rows[key]; known {
				causes[row].Steps += cause.Steps
				causes[row].KnockOn += cause.KnockOn
			} else {
				rows[key], causes = len(causes), append(causes, cause)
			}
		}
	}
	slices.SortStableFunc(causes, func(a, b Cause) int { return b.Steps - a.Steps })
	return causes
}

func (r *Report) totalExcused() []Excused {
	counts := map[string]int{}
	for i := range r.Probes {
		for _, excused := range r.Probes[i].Excused {
			counts[excused.By] += excused.Count
		}
	}
	names := slices.Clone(r.Judge.Passes)
	for _, rule := range r.Judge.Ignore {
		names = append(names, "ignore "+rule)
	}
	if len(r.Judge.Noise) > 0 {
		names = append(names, "noise")
	}
	rows := make([]Excused, len(names))
	for i, name := range names {
		rows[i] = Excused{name, counts[name]}
	}
	return rows
}
