package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/pprof"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fidelity/fidelity/cmd/fidelity/internal/atomicfile"
)

// bytesPerSample is how much is allocated between two samples of a memory profile. It is the runtime's default.
const bytesPerSample = 512 << 10

// measures is --timings, --cpu-profile and --memory-profile. None of them changes the report.
type measures struct {
	wantTimings         bool
	cpuPath, memoryPath string

	// started says that the flags have passed their checks.
	started bool
	// timings is nil unless they are wanted.
	timings *timings
	cpu     bytes.Buffer
}

// registerMeasures adds the flags, and wraps the command's RunE, which must be set, so that it writes what was measured.
func (a *app) registerMeasures(cmd *cobra.Command) {
	flags, m := cmd.Flags(), &a.measures
	flags.BoolVar(&m.wantTimings, "timings", false, "print where the time went, and peak memory, to standard error")
	flags.StringVar(&m.cpuPath, "cpu-profile", "", "write a CPU profile to `FILE`, for \"go tool pprof\"")
	flags.StringVar(&m.memoryPath, "memory-profile", "", "write a profile of allocations to `FILE`, for \"go tool pprof\"")
	markPaths(cmd, "cpu-profile", "memory-profile")

	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		runErr := run(cmd, args)
		err := a.endMeasures(cmd.Context())
		if err == nil {
			return runErr
		}
		if errors.Is(runErr, errFailed) {
			return err // A file that was not written outranks a difference.
		}
		return errors.Join(runErr, err)
	}
}

// start begins to measure. No profile may replace one of the run's inputs or outputs.
func (m *measures) start(inputs []string, outs outputs) error {
	taken := slices.Clone(inputs)
	for _, out := range outs {
		taken = append(taken, out.path)
	}
	if err := checkProfilePath("--cpu-profile", m.cpuPath, taken); err != nil {
		return err
	}
	if err := checkProfilePath("--memory-profile", m.memoryPath, append(taken, m.cpuPath)); err != nil {
		return err
	}
	if m.cpuPath != "" {
		if err := pprof.StartCPUProfile(&m.cpu); err != nil {
			return fmt.Errorf("--cpu-profile: %w", err)
		}
	}
	if m.memoryPath != "" && runtime.MemProfileRate == 0 {
		runtime.MemProfileRate = bytesPerSample
	}
	if m.wantTimings {
		m.timings = newTimings()
	}
	m.started = true
	return nil
}

func checkProfilePath(flag, path string, taken []string) error {
	if path == "" {
		return nil
	}
	if path == standardStream {
		return usagef("%s needs a file: standard output is for the report", flag)
	}
	if slices.ContainsFunc(taken, func(other string) bool { return isSameFile(path, other) }) {
		return usagef("%s %s would replace an input or another output", flag, path)
	}
	return fileError(path, atomicfile.Check(path))
}

// endMeasures writes what was measured, also after an error or a signal: a run that is too slow to end needs it most.
func (a *app) endMeasures(ctx context.Context) error {
	m := &a.measures
	if !m.started {
		return nil
	}
	if m.timings != nil {
		_, _ = io.WriteString(a.stderr, m.timings.table()) // there is nowhere to report a failure
	}
	var profiles outputs
	if m.cpuPath != "" {
		pprof.StopCPUProfile()
		profiles = append(profiles, output{"cpu", m.cpuPath})
	}
	if m.memoryPath != "" {
		profiles = append(profiles, output{"memory", m.memoryPath})
	}
	return a.write(context.WithoutCancel(ctx), profiles, func(w io.Writer, kind string, _ bool) error {
		if kind == "cpu" {
			_, err := m.cpu.WriteTo(w)
			return err
		}
		runtime.GC() // The profile holds only what was allocated before the last collection.
		return pprof.Lookup("allocs").WriteTo(w, 0)
	})
}
