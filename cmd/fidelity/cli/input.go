package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/fidelity/fidelity/evidence"
)

// inputFlags says how recordings are read: the limits that flags set, and what the command needs to be kept.
type inputFlags struct {
	fileSize, inflatedSize, valueSize size
	depth, records                    int

	jobs           int
	headers        []string // further response headers to keep
	requestHeaders bool     // for a replay
	inlineJSON     bool     // an argument may be the JSON itself, as REA allows
	stdinTaken     atomic.Bool
	bytesRead      atomic.Int64
}

func (f *inputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(limitsFlag{&f.fileSize, f}, "max-file-size", "refuse a file over this `SIZE` (default 16GiB)")
	flags.Var(&f.inflatedSize, "max-inflated-size", "refuse a gzip or zip that inflates past this `SIZE` (default 1.5GiB)")
	flags.Var(&f.valueSize, "max-value-size", "refuse a file with one body or value over this `SIZE` (default 256MiB)")
	flags.Var((*positive)(&f.depth), "max-depth", "refuse a file nested deeper than `N` (default 10000, and never over 50000)")
	flags.Var((*positive)(&f.records), "max-records", "refuse a file of more than `N` entries (default 2000000)")
}

// limitsOf returns the limits that a command's flags now set. One that has no such flags has the defaults.
func limitsOf(cmd *cobra.Command) evidence.Limits {
	if flag := cmd.Flags().Lookup("max-file-size"); flag != nil {
		return flag.Value.(limitsFlag).of.limits()
	}
	return evidence.Limits{}
}

// A limitsFlag is the value of --max-file-size. It points to the other limits, so that limitsOf can find them all.
type limitsFlag struct {
	*size
	of *inputFlags
}

func (f *inputFlags) limits() evidence.Limits {
	return evidence.Limits{
		FileSize: int64(f.fileSize), InflatedSize: int64(f.inflatedSize), ValueSize: int64(f.valueSize),
		Depth: f.depth, Records: f.records,
	}
}

func (f *inputFlags) loader() evidence.Loader {
	return evidence.Loader{
		Limits:         f.limits(),
		Jobs:           f.jobs,
		Headers:        f.headers,
		RequestHeaders: f.requestHeaders,
		Progress:       func(bytes int64) { f.bytesRead.Add(bytes) },
	}
}

func (f *inputFlags) isInline(arg string) bool {
	return f.inlineJSON && strings.HasPrefix(strings.TrimSpace(arg), "{")
}

// label is what reports call an input.
func (f *inputFlags) label(arg string) string {
	switch {
	case arg == standardStream:
		return "stdin"
	case f.isInline(arg):
		return "inline"
	}
	return filepath.Base(arg)
}

// list replaces each folder with its recordings. A file that is missing stays, to fail with the others when it is read.
func (f *inputFlags) list(args []string) ([]string, error) {
	var files []string
	for _, arg := range args {
		if !isFolder(arg) {
			files = append(files, arg)
			continue
		}
		found, err := evidence.List(arg)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, nil
}

func (a *app) readCapture(ctx context.Context, f *inputFlags, arg string) (*evidence.Capture, error) {
	return readInput(ctx, a.stdin, f, arg, f.loader().Load, f.loader().Read)
}

func (a *app) readManifest(ctx context.Context, f *inputFlags, arg string) (*evidence.Manifest, error) {
	return readInput(ctx, a.stdin, f, arg, f.loader().LoadManifest, f.loader().ReadManifest)
}

func readInput[T any](ctx context.Context, stdin io.Reader, f *inputFlags, arg string,
	fromFile func(context.Context, string) (*T, error), fromStream func(context.Context, string, io.Reader) (*T, error),
) (read *T, err error) {
	switch {
	case arg == standardStream && f.stdinTaken.Swap(true):
		return nil, usagef("standard input can be read only once")
	case arg == standardStream:
		read, err = fromStream(ctx, f.label(arg), stdin)
	case f.isInline(arg):
		read, err = fromStream(ctx, f.label(arg), strings.NewReader(arg))
	default:
		read, err = fromFile(ctx, arg)
	}
	return read, withLimitsFlag(err)
}

// withLimitsFlag adds the flag that would help to the error of a file that passed a limit.
func withLimitsFlag(err error) error {
	if fault := new(evidence.LoadError); errors.As(err, &fault) && fault.Limit != "" {
		return fmt.Errorf("%w; --max-%s raises the limit", err, strings.ReplaceAll(fault.Limit, " ", "-"))
	}
	return err
}
