package cli

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
)

// timings adds up where a run's time goes, for --timings. A nil *timings measures nothing.
type timings struct {
	start time.Time
	steps int

	mu sync.Mutex
	// order lists the work as it was first done.
	order []string
	took  map[string]time.Duration
	total time.Duration
}

func newTimings() *timings {
	return &timings{start: time.Now(), took: map[string]time.Duration{}}
}

func (t *timings) add(work string, took time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, listed := t.took[work]; !listed {
		t.order = append(t.order, work)
	}
	t.took[work] += took
	t.total += took
}

// recorder returns a value for compare.Options.Timed.
func (t *timings) recorder() func(string, time.Duration) {
	if t == nil {
		return nil
	}
	return t.add
}

// PhaseTook makes t a simulator.Timer.
func (t *timings) PhaseTook(phase string, took time.Duration) {
	if t != nil {
		t.add("learning: "+phase, took)
	}
}

// begin times some work while no probe runs. Time that is recorded meanwhile, such as a phase of it, is left out.
func (t *timings) begin(work string) (end func()) {
	if t == nil {
		return func() {}
	}
	start, before := time.Now(), t.total
	return func() { t.add(work, time.Since(start)-(t.total-before)) }
}

func (t *timings) countSteps(steps int) {
	if t != nil {
		t.steps = steps
	}
}

// table gives a row to each kind of work, and a last line to the whole run.
func (t *timings) table() string {
	elapsed := time.Since(t.start)
	width := 0
	for _, work := range t.order {
		width = max(width, len(printable(work)))
	}
	row := func(work, took, share, rate string) string {
		return fmt.Sprintf("%-*s  %11s  %6s  %14s\n", width, printable(work), took, share, rate)
	}
	lines := []string{row("work", "time", "share", "steps a second")}
	for _, work := range t.order {
		took := t.took[work]
		share := fmt.Sprintf("%.1f%%", 100*took.Seconds()/max(t.total, 1).Seconds())
		lines = append(lines, row(work, milliseconds(took), share, t.rate(took)))
	}
	memory := "not known"
	if peak, known := peakMemory(); known {
		memory = humanize.IBytes(peak)
	}
	return strings.Join(lines, "") + fmt.Sprintf("elapsed %s; steps %s; steps a second %s; peak memory %s\n",
		milliseconds(elapsed), humanize.Comma(int64(t.steps)), t.rate(elapsed), memory)
}

// rate is the run's steps a second, had it taken only this time.
func (t *timings) rate(took time.Duration) string {
	if took <= 0 {
		return "-" // too quick for the system's clock
	}
	return humanize.Comma(int64(math.Round(float64(t.steps) / took.Seconds())))
}

func milliseconds(d time.Duration) string {
	return fmt.Sprintf("%.1f ms", float64(d)/float64(time.Millisecond))
}
