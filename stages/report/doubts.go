package report

import "fmt"

// A Doubt is two values that were accepted, though nothing in the recordings showed that they stand for each other.
type Doubt struct {
	Ordinal int    `json:"ordinal"`
	Method  string `json:"method"`
	Path    string `json:"path"`
	Pointer string `json:"pointer"`
	Live    string `json:"live"`
	Env     string `json:"env"`
	// By names the pass that accepted them, and Settle says what a probe must do to remove the doubt.
	By     string `json:"by"`
	Settle string `json:"settle"`
}

// A doubtGroup is the doubts that one thing would settle, a line each.
type doubtGroup struct {
	Settle string
	Lines  []string
}

// doubtGroups lists the doubts of all probes, grouped by what would settle them.
func (r *Report) doubtGroups() (groups []doubtGroup) {
	rows := map[string]int{}
	for i := range r.Probes {
		for _, d := range r.Probes[i].Doubts {
			if _, known := rows[d.Settle]; !known {
				rows[d.Settle], groups = len(groups), append(groups, doubtGroup{Settle: d.Settle})
			}
			values := r.sides(Difference{Live: d.Live, Env: d.Env})
			line := fmt.Sprintf("%s %s  %s  %s", r.Probes[i].Label, callTitle(d.Ordinal, d.Method, d.Path), d.Pointer, values)
			groups[rows[d.Settle]].Lines = append(groups[rows[d.Settle]].Lines, line)
		}
	}
	return groups
}

// doubts is never cut, since it is there only when it was asked for.
func (t *textWriter) doubts() {
	for _, group := range t.doubtGroups() {
		t.line(2, t.in(amber, group.Settle))
		for _, line := range group.Lines {
			t.line(4, t.in(plain, line))
		}
	}
}
