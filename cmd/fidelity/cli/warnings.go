package cli

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/fidelity/fidelity/stages/report"
)

const mostWarnings = 10

// warnings gathers the workers' warnings, so that their order is fixed and one that 600 probes share takes one line.
type warnings struct {
	mu    sync.Mutex
	files map[string][]string // by message
}

func (w *warnings) add(file string, messages ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.files == nil {
		w.files = map[string][]string{}
	}
	for _, message := range messages {
		w.files[message] = append(w.files[message], file)
	}
}

func (w *warnings) lines() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var lines []string
	for message, files := range w.files {
		slices.Sort(files)
		files = slices.Compact(files)
		line := files[0] + ": " + message
		if others := files[1:]; len(others) > 2 {
			line += fmt.Sprintf(" (likewise %d more)", len(others))
		} else if len(others) > 0 {
			line += " (likewise " + strings.Join(others, " and ") + ")"
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	if more := len(lines) - mostWarnings; more > 0 {
		lines = append(lines[:mostWarnings], fmt.Sprintf("and %d more warnings", more))
	}
	return lines
}

// looksForeign reports whether the other side knew under a fifth of a probe's calls. One or two calls are too few to tell.
func looksForeign(p *report.Probe, command string) bool {
	unknown := report.NoTool
	if command == "diff" {
		unknown = report.NotServed
	}
	known := 0
	for i := range p.Results {
		if !slices.Contains(p.Results[i].Categories, unknown) {
			known++
		}
	}
	return p.Steps >= 3 && 5*known < p.Steps
}
