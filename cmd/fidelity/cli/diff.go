package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/recording"
	"github.com/fidelity/fidelity/stages/report"
)

func (a *app) diffCommand() *cobra.Command {
	var f runFlags
	var in inputFlags
	cmd := &cobra.Command{
		Use:   "diff LIVE OTHER",
		Short: "Compare two recordings of the same calls, or two folders of them",
		Long: `Compare two recordings of the same calls, such as those of two releases, or of a real
service and its mock. LIVE is taken as right, and OTHER is compared with it. Ids, times and
tokens may differ, as long as each side uses its own consistently.

The files of two folders are paired by name, and a.har pairs with a.har.gz. The exit status
is 1 if an answer differs, or if a call or a file has no partner. If you give
--min-agreement or --baseline, those decide it instead.` +
			termsHelp(termRecording, helpTerm{"probe", "a recording on the LIVE side"}, termTwin, termTool, termStep, termIDMap, termGate) +
			a.passesHelp() + a.checksHelp(),
		Example: `  fidelity diff before.har after.har
  fidelity diff v1/ v2/ --noise v1-again/ --ignore /meta/build --output report.html`,
		Args: argsBetween(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runDiff(cmd.Context(), &f, &in, args[0], args[1])
		},
	}
	a.registerRun(cmd, &f, "text")
	in.register(cmd)
	return cmd
}

func (a *app) runDiff(ctx context.Context, f *runFlags, in *inputFlags, live, other string) error {
	sides, err := pairSides(in, live, other)
	if err != nil {
		return err
	}
	run, err := a.newRun(f, in, sides.live, sides.allLive, sides.allOther)
	if err != nil {
		return err
	}
	run.partners = sides.other
	partnerOf := map[string]string{}
	for i, path := range sides.live {
		partnerOf[in.label(path)] = sides.other[i]
	}
	var otherIDs sync.Map
	env := recording.New(sideName(in, other), func(ctx context.Context, label string) (*evidence.Capture, error) {
		capture, err := a.readCapture(ctx, in, partnerOf[label])
		if err == nil {
			otherIDs.Store(label, capture.ID)
			run.warnings.add(partnerOf[label], capture.Warnings()...)
		}
		return capture, err
	})
	r, err := run.judge(ctx, env)
	if err != nil {
		return err
	}

	r.Command, r.LiveName, r.Unpaired = "diff", filepath.Base(live), sides.unpaired
	for i := range r.Probes {
		if id, read := otherIDs.Load(r.Probes[i].Label); read {
			r.Probes[i].OtherID = id.(string)
		}
	}
	if !isFolder(other) { // a folder has no id, and every shard must name the one file
		r.Environment.EvidenceID, err = a.otherID(ctx, in, other, r)
		if err != nil {
			return err
		}
	}
	return run.finishAsDiff(ctx, r)
}

func (a *app) otherID(ctx context.Context, in *inputFlags, path string, r *report.Report) (string, error) {
	if len(r.Probes) > 0 {
		return r.Probes[0].OtherID, nil
	}
	capture, err := a.readCapture(ctx, in, path)
	if err != nil {
		return "", err
	}
	return capture.ID, nil
}

// sides is the files of a diff. Those in live and other pair by position; allLive and allOther also have the unpaired.
type sides struct{ live, other, allLive, allOther, unpaired []string }

func pairSides(in *inputFlags, live, other string) (s sides, err error) {
	if !isFolder(live) && !isFolder(other) {
		return sides{live: []string{live}, other: []string{other}, allLive: []string{live}, allOther: []string{other}}, nil
	}
	for _, path := range []string{live, other} {
		if info, err := os.Stat(path); err != nil {
			return s, fileError(path, err)
		} else if !info.IsDir() {
			return s, usagef("%s is a file and the other side is a folder: give two files or two folders", path)
		}
	}
	s.allLive, err = evidence.List(live)
	if err != nil {
		return s, err
	}
	s.allOther, err = evidence.List(other)
	partners, spare := pairByName(s.allLive, s.allOther)
	for i, path := range s.allLive {
		if partners[i] == "" {
			s.unpaired = append(s.unpaired, "live/"+in.label(path))
		} else {
			s.live, s.other = append(s.live, path), append(s.other, partners[i])
		}
	}
	for _, path := range spare {
		s.unpaired = append(s.unpaired, "other/"+in.label(path))
	}
	slices.Sort(s.unpaired)
	return s, err
}

// sideName is what the report calls the other side. It does not depend on the working folder, so that shards merge.
func sideName(in *inputFlags, path string) string {
	if absolute, err := filepath.Abs(path); err == nil && isFolder(path) {
		path = absolute
	}
	return in.label(path)
}
