package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-logr/logr"

	"github.com/fidelity/fidelity/evidence/session"
	"github.com/fidelity/fidelity/evidence/session/transcript"
)

// runInputs are the runs that the arguments of sessions name.
type runInputs struct {
	loader     transcript.Loader
	log        logr.Logger
	byArgument [][]string
	inFolder   map[string]bool // found by listing, and so perhaps a stray file
}

func (a *app) listRuns(ctx context.Context, f *sessionsFlags, args []string) (*runInputs, error) {
	in := &runInputs{loader: transcript.Loader{Limits: f.limits()}, log: a.log(), inFolder: map[string]bool{}}
	for _, arg := range args {
		if !isFolder(arg) {
			in.byArgument = append(in.byArgument, []string{arg})
			continue
		}
		paths, err := in.loader.List(ctx, arg)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			in.inFolder[path] = true
		}
		in.byArgument = append(in.byArgument, paths)
	}
	return in, nil
}

func (in *runInputs) load(ctx context.Context, name string) (*session.Session, error) {
	s, err := in.loader.Load(ctx, name)
	if choice, ok := errors.AsType[*transcript.ChoiceError](err); ok {
		return nil, fmt.Errorf("%w%s", err, listOfRuns(choice))
	}
	switch {
	case err == nil:
		in.log.Info("read a run", "name", name, "format", s.Format)
	case in.inFolder[name] && transcript.IsNotTranscript(err):
		in.log.Info("passed over a file that is not a transcript", "name", name)
		return nil, nil
	}
	return s, withLimitsFlag(err)
}

func listOfRuns(choice *transcript.ChoiceError) string {
	const widestTitle = 70
	var list strings.Builder
	for _, run := range choice.Runs {
		row := fmt.Sprintf("#-%-3d %s", run.Age, run.ID)
		if !run.Started.IsZero() {
			row += run.Started.Format("  2006-01-02 15:04 Z07:00")
		}
		row = fmt.Sprintf("%s  %.*s", row, widestTitle, run.Title)
		list.WriteString("\n  " + printable(strings.TrimSpace(row)))
	}
	return list.String()
}
