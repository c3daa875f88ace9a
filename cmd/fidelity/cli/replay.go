package cli

import (
	"cmp"
	"context"
	"crypto/x509"
	"fmt"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/fidelity/fidelity/stages/replay/httpserver"
)

type replayFlags struct {
	runFlags
	in           inputFlags
	server       httpserver.Options
	headers      []string
	save, caFile string
}

func (a *app) replayCommand() *cobra.Command {
	f := new(replayFlags)
	cmd := &cobra.Command{
		Use:   "replay PROBE... --url URL",
		Short: "Send a recording's calls to a running server, and compare the answers",
		Long: `Send the calls of each recording to a running server, such as a mock, a staging server or a
new release, and report each call that it answers differently. Writes are sent too, so use
a server whose data may change. Each PROBE is a recording, or a folder of them.

The recorded ids, tokens and times are replaced with the server's own, and a recording that
logs in does so again. Only --url is called, and no redirect is followed. The exit status is
1 if an answer differs, or if no call was compared. If you give --min-agreement or
--baseline, those decide it instead.` +
			termsHelp(termRecording, termProbe, termTwin, termTool, termStep, termIDMap, termGate) +
			a.passesHelp() + a.checksHelp(),
		Example: `  fidelity replay probe.har --url http://localhost:8000
  fidelity replay probes/ --url http://localhost:8000 --reset-command ./seed.sh --save twins/
  fidelity replay probes/ --url https://staging.example.com --read-only --header 'X-Api-Key: ${KEY}'`,
		Args: argsBetween(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.runReplay(cmd.Context(), f, args) },
	}
	flags, server := cmd.Flags(), &f.server
	server.Timeout, server.ResetTimeout = httpserver.DefaultTimeout, httpserver.DefaultResetTimeout
	flags.StringArrayVar(&server.URLs, "url", nil, "the server's origin, a `URL` such as http://localhost:8000; repeat to use several")
	flags.StringVar(&server.ResetCommand, "reset-command", "",
		"run this shell `COMMAND` before each probe, with the server's URL in $"+proxyVariable)
	flags.Var((*timeout)(&server.ResetTimeout), "reset-timeout", "the longest `TIME` that the reset command may take")
	flags.StringArrayVar(&f.headers, "header", nil, "add this `'NAME: VALUE'` to every call; ${VARIABLE} is an environment variable")
	flags.StringVar(&f.save, "save", "", "write the server's answers to this `FOLDER`, as HARs under the probes' names")
	flags.BoolVar(&f.options.ReadOnly, "read-only", false, "send no write, and list those calls as left out")
	flags.BoolVar(&f.options.SameIDs, "same-ids", false, "assume that the server has the recorded ids, and send writes to ids not yet seen")
	flags.Var((*timeout)(&server.Timeout), "call-timeout", "the longest `TIME` that one call may take")
	flags.Var((*size)(&server.MaxAnswer), "max-answer", "give up on an answer over this `SIZE` (default 64MiB)")
	flags.Float64Var(&server.Rate, "rate", 0, "send at most `N` calls a second, to all servers together")
	flags.StringVar(&f.caFile, "ca-file", "", "trust the certificate authorities in this PEM `FILE`, in place of the system's")
	markPaths(cmd, "save", "ca-file")
	a.registerRun(cmd, &f.runFlags, "text")
	flags.Lookup("jobs").Usage = "run at most `N` probes at once (default: one a server)"
	f.in.register(cmd)
	return cmd
}

func (a *app) runReplay(ctx context.Context, f *replayFlags, args []string) error {
	server, err := a.serverOptions(f)
	if err != nil {
		return err
	}
	paths, err := f.in.list(args)
	if err != nil {
		return err
	}
	run, err := a.newRun(&f.runFlags, &f.in, paths, paths, []string{f.caFile})
	if err != nil {
		return err
	}
	run.settings = fmt.Sprint("replay", f.options.ReadOnly, f.options.SameIDs)
	run.options.Jobs = min(cmp.Or(f.options.Jobs, len(server.URLs)), len(server.URLs))
	server.Warn = func(label, message string) { run.warnings.add(label, message) }
	if server.Save, err = planSaving(f, paths); err != nil {
		return err
	}
	env, err := httpserver.New(server)
	if err != nil {
		return usageError{err}
	}
	if err := run.readAhead(ctx, server); err != nil {
		return err
	}
	if f.save != "" {
		if err := os.MkdirAll(f.save, 0o750); err != nil {
			return fileError(f.save, err)
		}
	}
	r, err := run.judge(ctx, env)
	if err != nil {
		return err
	}
	r.Command = "replay"
	if err := run.finishAsDiff(ctx, r); err != nil {
		return err
	}
	if r.Gates == nil && r.Summary.Steps == 0 {
		return errFailed // Nothing was shown about the server, as when --read-only leaves out every call.
	}
	return nil
}

func (a *app) serverOptions(f *replayFlags) (server httpserver.Options, err error) {
	server = f.server
	server.Log, server.Version = a.log(), buildVersion()
	if len(server.URLs) == 0 {
		return server, usagef("--url URL is needed: the server's, such as http://localhost:8000")
	}
	if server.Rate < 0 || math.IsNaN(server.Rate) {
		return server, usagef("--rate needs a number of calls a second, such as 20 or 0.5")
	}
	if server.Headers, err = httpserver.ParseHeaders(f.headers, os.Getenv); err != nil {
		return server, usagef("--%v", err)
	}
	if f.caFile == "" {
		return server, nil
	}
	certificates, err := os.ReadFile(f.caFile)
	if err != nil {
		return server, fileError(f.caFile, err)
	}
	server.Roots = x509.NewCertPool()
	if !server.Roots.AppendCertsFromPEM(certificates) {
		return server, fmt.Errorf("%s: it holds no certificate in PEM", f.caFile)
	}
	return server, nil
}
