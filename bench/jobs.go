package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/bench/internal/workload"
)

func (b *bench) compare(spec workload.Spec, flags ...string) *job {
	dir := filepath.Join(b.dir, spec.Name)
	capture, probes := filepath.Join(dir, workload.CaptureFile), filepath.Join(dir, workload.ProbesDir)
	j := b.ours(spec, slices.Concat([]string{"compare"}, flags), "--evidence", capture, "--probe", probes)
	j.inputs = []string{capture, probes}
	return j
}

func (b *bench) diff(spec workload.Spec) *job {
	dir := filepath.Join(b.dir, spec.Name)
	inputs := []string{filepath.Join(dir, workload.ProbesDir), filepath.Join(dir, workload.TwinsDir)}
	j := b.ours(spec, []string{"diff"}, inputs...)
	j.inputs, j.status = inputs, 1 // The two sides differ.
	return j
}

// ours is a run of fidelity whose report is checked against the workload's right result.
func (b *bench) ours(spec workload.Spec, command []string, args ...string) *job {
	dir := filepath.Join(b.dir, spec.Name)
	report := filepath.Join(dir, strings.Join(command, "")+".json")
	if spec.Items > 0 {
		args = append(slices.Clone(args), "--max-body", "256MiB") // or the list would be judged by its status alone
	}
	return &job{
		name: spec.Name + ": " + strings.Join(command, " "), report: report,
		argv: slices.Concat([]string{b.fidelity}, command, args, []string{"--format", "json", "--output", report}),
		check: func(string) (string, error) {
			expected, err := workload.Load(dir)
			if err != nil {
				return "", err
			}
			return checkReport(report, expected)
		},
	}
}

// compareReal has no right result to hold the report against, so it asks only that steps were compared.
func (b *bench) compareReal(capture string) *job {
	dir := filepath.Dir(capture)
	probes, report := filepath.Join(dir, "probes"), filepath.Join(b.bin, "real.json")
	return &job{
		name: filepath.Base(dir) + ": compare", inputs: []string{capture, probes}, report: report,
		argv:  []string{b.fidelity, "compare", "--evidence", capture, "--probe", probes, "--format", "json", "--output", report},
		check: func(string) (string, error) { return readReport(report, func(probe) error { return nil }) },
	}
}

// peerJob is a run of a peer, which prints first how many entries it went through.
func peerJob(name string, steps int, inputs []string, argv ...string) *job {
	return &job{
		name: name, inputs: inputs, argv: slices.Concat(argv, inputs),
		check: func(stdout string) (string, error) {
			count, _, _ := strings.Cut(stdout, " ")
			if n, _ := strconv.Atoi(count); n < steps {
				return "", fmt.Errorf("printed %q, for %d steps", stdout, steps)
			}
			return strings.TrimSpace(stdout), nil
		},
	}
}
