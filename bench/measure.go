package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const rowFormat = "%-28s %9s %8s %8s %8s  %s\n"

// A job is one command, and what its runs cost.
type job struct {
	name   string
	argv   []string
	env    string
	inputs []string
	// status is the exit status of a good run, and report the file that it writes, if any.
	status int
	report string
	// check describes the last run's result, or says how it is wrong.
	check func(stdout string) (string, error)

	stdout             string
	walls, cpus, peaks []float64
	wrong              bool
}

func (j *job) wall() float64 { return median(j.walls) }

func (j *job) peak() float64 { return median(j.peaks) }

// measure runs the jobs in turn, so that a change in the machine's load falls on all alike, and prints a row for each.
func measure(repeats int, jobs ...*job) error {
	for range repeats {
		for _, j := range jobs {
			if err := j.runOnce(); err != nil {
				return err
			}
		}
	}
	for _, j := range jobs {
		result, err := j.check(j.stdout)
		if err != nil {
			j.wrong, result = true, fmt.Sprintf("WRONG: %s %v", result, err)
		}
		fmt.Printf(rowFormat, j.name, fmt.Sprintf("%.1f", size(j.inputs...)/1e6), fmt.Sprintf("%.3f", j.wall()),
			fmt.Sprintf("%.3f", median(j.cpus)), fmt.Sprintf("%.0f", j.peak()/1e6), result)
	}
	return nil
}

func (j *job) runOnce() error {
	if j.report != "" {
		// An earlier run's report must not pass for this one's.
		if err := os.RemoveAll(j.report); err != nil {
			return err
		}
	}
	var stdout, stderr strings.Builder
	cmd := exec.Command(j.argv[0], j.argv[1:]...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if j.env != "" {
		cmd.Env = append(os.Environ(), j.env)
	}
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	state := cmd.ProcessState
	if state == nil {
		return err
	}
	if state.ExitCode() != j.status {
		return fmt.Errorf("%s: %s, want %d\n%s", cmd, state, j.status, &stderr)
	}
	j.stdout = stdout.String()
	j.walls = append(j.walls, wall.Seconds())
	j.cpus = append(j.cpus, (state.UserTime() + state.SystemTime()).Seconds())
	j.peaks = append(j.peaks, peakMemory(state))
	return nil
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// size is the bytes in some files and folders. What cannot be read has already failed its job.
func size(paths ...string) (bytes float64) {
	for _, path := range paths {
		_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
			if err == nil && !info.IsDir() {
				bytes += float64(info.Size())
			}
			return err
		})
	}
	return bytes
}
