package cli

import (
	"context"
	"fmt"
	"os/exec"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/sourcegraph/conc"
	"github.com/spf13/cobra"

	"github.com/fidelity/fidelity/stages/replay/record"
)

type recordFlags struct {
	// urls and outputs take one value each. They are lists because a config gives these keys to other commands too.
	urls, outputs   []string
	listen, recover string
}

func (a *app) recordCommand() *cobra.Command {
	f := &recordFlags{}
	cmd := &cobra.Command{
		Use:   "record --url URL [--listen ADDR] --output FILE.har [-- COMMAND...]",
		Short: "Record the calls to an application, as a proxy in front of it",
		Long: `Run a proxy in front of an application, and write each call that passes through it to a
HAR file, the format that the other commands read.

It prints its address: send your calls there instead of to the application. Links and
redirects are rewritten, so that a client stays on the proxy. Cookies and credentials in
headers are left out of the file, unless an answer in the same recording issued them.
Ctrl-C or another signal ends the recording.

If a COMMAND is given, it is run with the proxy's address in $` + proxyVariable + `. The recording
ends when the command does, and has its exit status.`,
		Example: `  fidelity record --url http://localhost:8000 --listen 8080 --output capture.har
  fidelity record --url http://localhost:8000 --output probe.har.gz -- npm test
  fidelity record --recover capture.har`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.check(cmd, args); err != nil {
				return err
			}
			if f.recover != "" {
				return a.recoverRecording(f.recover)
			}
			return a.runRecord(cmd.Context(), f, args)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.urls, "url", nil, "the application's origin, a `URL` such as http://localhost:8000")
	flags.StringVar(&f.listen, "listen", "0", "take calls at this `ADDR`: a port on 127.0.0.1 (0 picks one), or HOST:PORT")
	flags.StringArrayVarP(&f.outputs, "output", "o", nil, "write the recording to this `FILE`, gzipped if it ends in .gz")
	flags.StringVar(&f.recover, "recover", "", "do not record, but repair this `FILE`, whose recorder was killed in mid-write")
	markPaths(cmd, "output", "recover")
	return cmd
}

func (f *recordFlags) check(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) > 0 && cmd.ArgsLenAtDash() != 0:
		return usagef("unexpected argument %q: a command to run goes after --", args[0])
	case f.recover != "" && len(args) > 0:
		return usagef("--recover runs no command")
	case f.recover != "":
		return nil
	case len(f.urls) != 1:
		return usagef("one --url URL is needed: the application's")
	case len(f.outputs) != 1 || f.outputs[0] == "" || f.outputs[0] == standardStream:
		return usagef("one --output FILE is needed, and it cannot be standard output")
	case f.listen == "":
		return usagef("--listen needs a port such as 8080, or HOST:PORT")
	}
	isHAR := strings.HasSuffix(strings.TrimSuffix(f.outputs[0], ".gz"), ".har")
	if cmd.Flags().Changed("config") && !isHAR {
		return usagef("%s may be the config's report: with --config, --output must end in .har or .har.gz", f.outputs[0])
	}
	return nil
}

func (a *app) recoverRecording(path string) error {
	calls, err := record.Recover(path)
	if err == nil {
		a.say(fmt.Sprintf("%s is whole, with %s", path, english.Plural(calls, "call", "")))
	}
	return err
}

func (a *app) runRecord(ctx context.Context, f *recordFlags, command []string) error {
	address, err := listenAddress(f.listen)
	if err != nil {
		return err
	}
	if len(command) > 0 {
		if _, err := exec.LookPath(command[0]); err != nil {
			return err
		}
	}
	listener, err := a.listenAt(ctx, address, "call the application, and add to the recording")
	if err != nil {
		return err
	}
	endsByItself.Store(true)

	// A signal goes to the command first, which may make calls as it tidies up. The recording ends when the command has.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	recording, endRecording := ctx, stop
	if len(command) > 0 {
		recording, endRecording = context.WithCancel(context.WithoutCancel(ctx))
		defer endRecording()
	}
	var child conc.WaitGroup
	var status exitStatus
	ready := func() error {
		proxy := "http://" + listener.Addr().String()
		if _, err := fmt.Fprintln(a.stdout, "listening on", proxy); err != nil || len(command) == 0 {
			return err
		}
		child.Go(func() {
			defer endRecording()
			status = a.runRecorded(ctx, command, proxy)
		})
		return nil
	}
	calls, err := record.Serve(recording, listener, record.Options{
		URL: f.urls[0], Output: f.outputs[0], Version: buildVersion(),
		Ready: ready, Warn: func(message string) { a.warn("%s", message) }, Log: a.log(),
	})
	stop()
	child.Wait()
	return a.concludeRecording(f.outputs[0], calls, status, err)
}

// concludeRecording prints the outcome and returns the exit status. It prints an error itself, because after a
// signal Run would print only that the command was stopped.
func (a *app) concludeRecording(path string, calls int, status exitStatus, err error) error {
	if err != nil {
		a.sayAll(err)
		if status == statusOK || status > statusSignalBase { // The command did not fail by itself.
			status = statusError
		}
		return status
	}
	if calls == 0 {
		a.warn("no call came through the proxy")
	}
	a.say(fmt.Sprintf("recorded %s in %s", english.Plural(calls, "call", ""), path))
	return status
}
