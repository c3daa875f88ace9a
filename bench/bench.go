package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"text/tabwriter"

	"github.com/fidelity/fidelity/bench/internal/workload"
)

// A bench is one run of the benchmarks.
type bench struct {
	dir, fidelity, corpus string
	repeats               int
	// bin holds the programs that were built for this run.
	bin     string
	targets []target
}

// A target is one figure, and the bound that it should keep.
type target struct {
	what         string
	value, bound float64
	atLeast      bool
	// wrong says that the figure comes from a wrong report, and so counts for nothing.
	wrong bool
}

func (b *bench) generate(chosen []suite) error {
	for _, s := range chosen {
		for _, spec := range s.inputs {
			dir := filepath.Join(b.dir, spec.Name)
			if have, err := workload.Load(dir); err == nil && have.Spec == spec {
				continue
			}
			if err := spec.Write(dir); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) run(chosen []suite) (err error) {
	if b.bin, err = os.MkdirTemp("", "fidelity-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.bin)) }()
	if b.dir == "" {
		b.dir = filepath.Join(b.bin, "inputs")
	}
	if b.fidelity == "" {
		if b.fidelity, err = b.build("cmd/fidelity"); err != nil {
			return err
		}
	}
	fmt.Printf("%s %s/%s, %d cores, median of %d\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.repeats)
	fmt.Printf(rowFormat, "run", "input MB", "wall s", "CPU s", "peak MB", "result")
	var failures []error
	for _, s := range chosen {
		err := b.generateApart(s)
		if err == nil {
			err = s.run(b, s.inputs)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", s.name, err))
		}
	}
	return errors.Join(append(failures, b.printTargets())...)
}

// generateApart uses another process, because Linux counts a parent's peak memory in that of each later child.
func (b *bench) generateApart(s suite) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return quietly(exec.Command(self, "-generate", "-dir", b.dir, "-workloads", s.name))
}

// build compiles the program in a folder of the checkout, as a release is compiled.
func (b *bench) build(dir string) (string, error) {
	path := filepath.Join(b.bin, filepath.Base(dir)+".exe") // Windows needs the suffix, and no other system minds.
	cmd := exec.Command("go", "build", "-C", dir, "-o", path, ".")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	return path, quietly(cmd)
}

func quietly(cmd *exec.Cmd) error {
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}

func (b *bench) printTargets() error {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(w, "\nfigure\tmeasured\ttarget")
	var wrong error
	for _, t := range b.targets {
		side, verdict := "at most", "met"
		if t.atLeast {
			side = "at least"
		}
		switch {
		case t.wrong:
			verdict, wrong = "VOID: wrong report", errors.New("a report is wrong")
		case math.IsNaN(t.value):
			verdict = "not measured"
		case t.atLeast && t.value < t.bound, !t.atLeast && t.value > t.bound:
			verdict = "MISSED"
		}
		_, _ = fmt.Fprintf(w, "%s\t%.2f\t%s %g\t%s\n", t.what, t.value, side, t.bound, verdict)
	}
	return errors.Join(w.Flush(), wrong)
}
