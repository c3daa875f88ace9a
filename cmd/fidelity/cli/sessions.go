package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fidelity/fidelity/evidence/session/transcript"
	"github.com/fidelity/fidelity/stages/diverge"
)

const sessionsHelp = `Read the transcripts of runs of an agent, and find where the runs first behaved
differently. A turn is one response of the model. Only its tool calls are compared,
never its prose. A sub-agent's turns come after the turn that started it.

  A B          show the first turn that differs, and any earlier result that differed
  A B C...     show a tree of where the runs branch; a folder means all its transcripts
  DIR1 DIR2    compare the files of the same name in pairs, and sum up

FILE#NAME picks one run of a file that holds several: an id, a prefix of one, or
-N for the Nth newest. Without it, such a file lists its runs.

Formats are told apart by content: Claude Code, Codex CLI, Gemini CLI,
docker-agent (JSON and SQLite), the OpenAI, Anthropic, Gemini and Bedrock APIs,
the Agents SDK, the Vercel AI SDK, LangChain, Inspect AI, tau-bench, SWE-agent,
mini-swe-agent, Harbor ATIF, and OpenTelemetry and OpenInference spans.

Exit status: 0 identical, 1 diverged, 2 bad usage or unreadable input. If no
difference is found but a call or a sub-agent's work could not be compared, the
report says "Cannot tell" and where, and the status is 2.

A pass is a rule that excuses a kind of difference. These are off unless --pass names them:`

type sessionsFlags struct {
	inputFlags
	out       outputFlags
	options   diverge.Options
	keepGoing bool
}

func (a *app) sessionsCommand() *cobra.Command {
	var f sessionsFlags
	help := sessionsHelp
	var names []string
	for _, pass := range diverge.Passes() {
		help, names = fmt.Sprintf("%s\n  %-17s%s", help, pass.Name, pass.Doc), append(names, pass.Name)
	}
	cmd := &cobra.Command{
		Use:   "sessions A B [C...]",
		Short: "Find where runs of an agent first diverged",
		Long:  help,
		Example: `  fidelity sessions yesterday.jsonl today.jsonl
  fidelity sessions ~/.cagent/session.db#-2 ~/.cagent/session.db#-1
  fidelity sessions --pass paths,ids --ignore Bash:/description before/ after/
  fidelity sessions trials/*.json --output tree.html`,
		Args: argsBetween(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.sessions(cmd.Context(), &f, args) },
	}
	f.out.register(cmd, "text", "json", "html", "junit", "markdown")
	flags := cmd.Flags()
	flags.StringSliceVar(&f.options.Passes, "pass", nil, "turn on the pass of this `NAME`; repeat, or list several with commas")
	flags.StringArrayVar(&f.options.Ignore, "ignore", nil,
		"leave out a tool or an argument by this `RULE`: TOOL, /ARGUMENT or TOOL:/ARGUMENT; * is any text")
	flags.BoolVar(&f.options.ShowSecrets, "show-secrets", false, "do not mask values under names such as password and token")
	flags.VarP((*positive)(&f.jobs), "jobs", "j", "read `N` runs or pairs at once (default: one a core)")
	flags.BoolVar(&f.keepGoing, "keep-going", false, "of two folders, report the pairs that can be read; the exit status is still 2")
	f.register(cmd)
	flags.Lookup("max-value-size").Hidden = true // a transcript's values are bounded by its size alone
	completeFrom(cmd, "pass", names)
	return cmd
}

func (a *app) sessions(ctx context.Context, f *sessionsFlags, args []string) error {
	comparer, err := diverge.New(f.options)
	if err != nil {
		return usageError{err}
	}
	in, err := a.listRuns(ctx, f, args)
	if err != nil {
		return err
	}
	names := slices.Concat(in.byArgument...)
	outs, err := f.out.resolve(append(pathsOf(names), a.config)...)
	if err != nil {
		return err
	}
	var report *diverge.Report
	switch {
	case len(args) == 2 && isFolder(args[0]) && isFolder(args[1]):
		report, err = comparer.Folders(ctx, in.load, f.jobs, in.byArgument[0], in.byArgument[1])
	case len(names) == 1:
		if _, err := in.load(ctx, names[0]); err != nil {
			return err // which lists the runs of a file that has several
		}
		return usagef("sessions needs at least two runs")
	default:
		report, err = comparer.Runs(ctx, in.load, f.jobs, names)
	}
	if report == nil || err != nil && !f.keepGoing {
		return withoutRepeats(err)
	}
	if writeErr := a.writeSessions(ctx, outs, report); writeErr != nil || err != nil {
		return errors.Join(writeErr, err)
	}
	switch {
	case report.Outcome == diverge.OutcomeCannotTell:
		return errCannotTell
	case !report.Alike:
		return errFailed
	}
	return nil
}

// errCannotTell ends the command as unreadable input does, so that a script takes the runs neither for alike nor for
// different.
var errCannotTell = errors.New("cannot tell whether the runs are identical: part of a run could not be compared")

func pathsOf(names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i], _ = transcript.SplitName(name)
	}
	return paths
}

// withoutRepeats says once what is wrong with a file that was named twice.
func withoutRepeats(err error) error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return err
	}
	return errors.Join(slices.CompactFunc(joined.Unwrap(), func(a, b error) bool { return a.Error() == b.Error() })...)
}

func (a *app) writeSessions(ctx context.Context, outs outputs, report *diverge.Report) error {
	if !slices.Contains(outs, output{"text", standardStream}) { // else they are on the screen already
		for _, warning := range report.AllWarnings() {
			a.warn("%s", warning)
		}
	}
	return a.write(ctx, outs, func(w io.Writer, format string, colour bool) error {
		return writeAs(w, report, format, colour)
	})
}
