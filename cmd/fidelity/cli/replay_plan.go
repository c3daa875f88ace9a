package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/guard"
	"github.com/fidelity/fidelity/stages/replay/httpserver"
)

// readAhead reads this shard's probes before any call is sent, and says what they are about to do.
func (r *run) readAhead(ctx context.Context, server httpserver.Options) error {
	type outcome struct {
		capture *evidence.Capture
		err     error
	}
	r.in.requestHeaders = true
	outcomes := map[string]outcome{}
	var faults []error
	writes, writers := 0, 0
	for i, path := range r.probes {
		if r.shard.Of > 0 && !r.shard.Has(i) {
			continue
		}
		capture, err := r.probe(i, path).Load(ctx)
		outcomes[path], faults = outcome{capture, err}, append(faults, err)
		if err != nil {
			continue
		}
		server.Headers.Hide(capture)
		count, lacking := survey(capture, server.Headers)
		writes, writers = writes+count, writers+min(count, 1)
		for _, name := range lacking {
			r.warnings.add(path, fmt.Sprintf("its %s header held a credential that no answer issued, and was not sent: see --header", name))
		}
	}
	if err := errors.Join(faults...); err != nil && !r.options.KeepGoing {
		return err
	}
	r.read = func(ctx context.Context, path string) (*evidence.Capture, error) {
		if o, ok := outcomes[path]; ok {
			return o.capture, o.err
		}
		capture, err := r.readCapture(ctx, r.in, path) // for --noise
		if err == nil {
			server.Headers.Hide(capture)
		}
		return capture, err
	}

	if r.options.ReadOnly {
		r.say(fmt.Sprintf("sending no writes; --read-only leaves out %d", writes))
		return nil
	}
	if writers > 1 && server.ResetCommand == "" {
		r.warn("%d probes write, and there is no --reset-command: each will find what the others left", writers)
	}
	r.say(fmt.Sprintf("about to send %s to %s", english.Plural(writes, "write", ""), english.WordSeries(server.URLs, "and")))
	return nil
}

// survey counts a probe's writes to its application, and names the credentials that it sent and a replay will not.
func survey(capture *evidence.Capture, added *httpserver.Headers) (writes int, lacking []string) {
	origin := capture.Origin()
	for i := range capture.Records {
		record := &capture.Records[i]
		if record.Unusable != "" || record.Origin != origin || record.Status == http.StatusSwitchingProtocols {
			continue // It is left out.
		}
		if guard.IsWrite(&record.Request) {
			writes++
		}
		for _, h := range record.RequestHeaders {
			// Most cookies that a browser brings are no credentials.
			isOwn := evidence.IsCredentialHeader(h.Name) && !strings.EqualFold(h.Name, "Cookie")
			if isOwn && !added.Has(h.Name) && !slices.Contains(lacking, h.Name) {
				lacking = append(lacking, h.Name)
			}
		}
	}
	return writes, lacking
}
