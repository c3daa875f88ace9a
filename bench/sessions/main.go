// Command sessions times `fidelity sessions` on large transcripts against `jq empty`, which only reads them.
//
//	go run ./bench/sessions
//
// It prints ratios, and exits 1 if one misses its target.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

const (
	megabyte     = 1_000_000
	small, large = 10 * megabyte, 100 * megabyte
	maxGrowth    = 12 // from small to large
)

func main() {
	rounds := flag.Int("rounds", 5, "time each command `N` times, and take the median")
	flag.Parse()
	if err := run(max(1, *rounds)); err != nil {
		fmt.Fprintln(os.Stderr, "bench/sessions:", err)
		os.Exit(1)
	}
}

func run(rounds int) error {
	dir, err := os.MkdirTemp("", "fidelity-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary := filepath.Join(dir, "fidelity")
	if out, err := exec.Command("go", "build", "-o", binary, "github.com/fidelity/fidelity/cmd/fidelity").CombinedOutput(); err != nil {
		return fmt.Errorf("building fidelity: %w: %s", err, out)
	}
	var commands []*command
	for _, size := range []int{small, large} {
		a, b := filepath.Join(dir, fmt.Sprint(size, "-a.jsonl")), filepath.Join(dir, fmt.Sprint(size, "-b.jsonl"))
		turns, errA := writeTranscript(a, size, false)
		_, errB := writeTranscript(b, size, true)
		if err := errors.Join(errA, errB); err != nil {
			return err
		}
		commands = append(commands,
			&command{name: fmt.Sprintf("fidelity, 2 × %d MB", size/megabyte), args: []string{binary, "sessions", a, b}, status: 1,
				prints: fmt.Sprintf("Diverged at turn %d,", turns-1)},
			&command{name: fmt.Sprintf("jq empty, 2 × %d MB", size/megabyte), args: []string{"jq", "empty", a, b}})
	}
	for range rounds { // in turn, so that a busy moment falls on all alike
		for _, c := range commands {
			if err := c.time(); err != nil {
				return err
			}
		}
	}
	return printRatios(commands[0], commands[1], commands[2], commands[3])
}

func printRatios(oursSmall, jqSmall, oursLarge, jqLarge *command) error {
	fmt.Printf("%-24s %9s %9s\n", "median", "wall", "CPU")
	for _, c := range []*command{oursSmall, jqSmall, oursLarge, jqLarge} {
		fmt.Printf("%-24s %8.3fs %8.3fs\n", c.name, median(c.wall), median(c.cpu))
	}
	ratio := func(name, target string, a, b *command) float64 {
		wall := median(a.wall) / median(b.wall)
		fmt.Printf("%-24s %8.2f× %8.2f×  target: %s\n", name, wall, median(a.cpu)/median(b.cpu), target)
		return wall
	}
	againstJQ := ratio("fidelity / jq, 100 MB", "wall under 1", oursLarge, jqLarge)
	if growth := ratio("100 MB / 10 MB", fmt.Sprint("wall at most ", maxGrowth), oursLarge, oursSmall); againstJQ >= 1 || growth > maxGrowth {
		return errors.New("a target was missed")
	}
	return nil
}

// A command must end with its status and print its text, so that a run that failed is never timed.
type command struct {
	name, prints string
	args         []string
	status       int
	wall, cpu    []time.Duration
}

func (c *command) time() error {
	cmd := exec.Command(c.args[0], c.args[1:]...)
	start := time.Now()
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		return err
	}
	c.wall, c.cpu = append(c.wall, time.Since(start)), append(c.cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	if status := cmd.ProcessState.ExitCode(); status != c.status || !bytes.Contains(out, []byte(c.prints)) {
		return fmt.Errorf("%s: want status %d and %q, got %d and: %s", c.name, c.status, c.prints, status, out)
	}
	return nil
}

func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds()
}
