package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/fidelity/fidelity/cmd/fidelity/internal/atomicfile"
)

// standardStream is the path that stands for standard input or output.
const standardStream = "-"

var errClosedPipe = errors.New("standard output was closed")

var formatByExtension = map[string]string{
	".json": "json", ".html": "html", ".htm": "html", ".xml": "junit", ".md": "markdown",
}

// outputFlags is --format and --output.
type outputFlags struct {
	offered        []string
	formats, paths []string
}

// An output is one format and where it goes.
type output struct{ format, path string }

type outputs []output

// A renderer writes a command's result in one format. Colour is asked for only on a terminal.
type renderer func(w io.Writer, format string, colour bool) error

// register adds the flags. The first format offered is the default.
func (f *outputFlags) register(cmd *cobra.Command, offered ...string) {
	f.offered = offered
	cmd.Flags().StringSliceVarP(&f.formats, "format", "f", nil,
		"`FORMAT`: "+strings.Join(offered, ", ")+" (default: by the output's extension, else "+offered[0]+")")
	cmd.Flags().StringArrayVarP(&f.paths, "output", "o", nil, "write to `FILE`, or - for standard output; repeat for several formats")
	markPaths(cmd, "output")
	completeFrom(cmd, "format", offered)
}

func completeFrom(cmd *cobra.Command, flag string, words []string) {
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// resolve pairs formats with paths. Call it before the work, so that a mistyped path is found at once.
// It refuses to write over any of the inputs.
func (f *outputFlags) resolve(inputs ...string) (outputs, error) {
	paths := f.paths
	if len(paths) == 0 {
		paths = []string{standardStream}
	}
	if len(f.formats) > 0 && len(f.formats) != len(paths) {
		return nil, usagef("give one --output for each --format, or no --format and let the extensions decide")
	}
	outs := make(outputs, len(paths))
	for i, path := range paths {
		outs[i] = output{f.offered[0], path}
		if len(f.formats) > 0 {
			outs[i].format = f.formats[i]
		} else if format := formatByExtension[strings.ToLower(filepath.Ext(path))]; slices.Contains(f.offered, format) {
			outs[i].format = format
		}
		if !slices.Contains(f.offered, outs[i].format) {
			return nil, usagef("unknown --format %q: want one of %s", outs[i].format, strings.Join(f.offered, ", "))
		}
		if slices.ContainsFunc(paths[:i], func(earlier string) bool { return filepath.Clean(earlier) == filepath.Clean(path) }) {
			return nil, usagef("--output %s is given twice", path)
		}
		if err := checkWritable(path, inputs); err != nil {
			return nil, err
		}
	}
	return outs, nil
}

func checkWritable(path string, inputs []string) error {
	if path == standardStream {
		return nil
	}
	if target, err := os.Stat(path); err == nil && target.Mode().IsRegular() {
		for _, input := range inputs {
			if source, err := os.Stat(input); err == nil && os.SameFile(source, target) {
				return usagef("--output %s would replace an input", path)
			}
		}
	}
	return fileError(path, atomicfile.Check(path))
}

func (outs outputs) wants(format string) bool {
	return slices.ContainsFunc(outs, func(out output) bool { return out.format == format })
}

// write renders every output. No file is replaced until all are written, and standard output comes last,
// so that a reader who stops early costs no file.
func (a *app) write(ctx context.Context, outs outputs, render renderer) error {
	var files []*atomicfile.File
	for _, out := range outs {
		if out.path == standardStream {
			continue
		}
		file, err := atomicfile.Create(out.path)
		if err != nil {
			return fileError(out.path, err)
		}
		defer file.Discard()
		if err := renderTo(ctx, file, render, out.format, false); err != nil {
			return fileError(out.path, err)
		}
		files = append(files, file)
	}
	for _, file := range files {
		if err := file.Commit(); err != nil {
			return fileError(file.Path, err)
		}
	}
	for _, out := range outs {
		if out.path != standardStream {
			continue
		}
		err := renderTo(ctx, a.stdout, render, out.format, isTerminal(a.stdout) && os.Getenv("NO_COLOR") == "")
		if errors.Is(err, syscall.EPIPE) {
			return errClosedPipe
		}
		return fileError("standard output", err)
	}
	return nil
}

func renderTo(ctx context.Context, w io.Writer, render renderer, format string, colour bool) error {
	buffered := bufio.NewWriterSize(cancellable{ctx, w}, 32<<10)
	if err := render(buffered, format, colour); err != nil {
		return err
	}
	return buffered.Flush()
}

// A cancellable writer fails once its context is done.
type cancellable struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellable) Write(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.w.Write(p)
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}
