// Package guard keeps from a real server the writes that could change another row than the probe's did.
//
// It is on the judge's side: it reads the probe's answers and the id map, and the environment sees only the calls that pass.
package guard

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/step"
)

// The reasons for which the guard leaves a call out.
const (
	readOnly  evidence.Reason = "read-only"
	webSocket evidence.Reason = "websocket"
)

// Options holds the fields of the same names in compare.Options.
type Options struct{ ReadOnly, SameIDs bool }

// Round wraps a replay stage, so that it makes only the calls which are safe.
func Round(replay pipeline.Stage[*step.Translated, *step.Replayed], options Options) pipeline.Stage[*step.Translated, *step.Replayed] {
	send := replay.Run
	replay.Run = func(ctx context.Context, s *step.Translated) (out *step.Replayed, err error) {
		past := step.State[history](s.Probe)
		if reason := options.whyLeftOut(s); reason != "" {
			s.LeftOut = reason
		}
		if reason := options.whyRefused(s, past); reason != "" {
			out = &step.Replayed{Translated: s, Answer: step.Answer{Outcome: step.Refused, Reason: "Not sent: " + reason + "."}}
		} else {
			out, err = send(ctx, s)
		}
		if err == nil {
			past.steps = append(past.steps, out)
		}
		return out, err
	}
	return replay
}

// IsWrite reports whether a request may change an application. A method that is not known may.
func IsWrite(request *evidence.Request) bool {
	intent := protocol.Of(request).Intent(request)
	isSafeMethod := intent == protocol.Read || intent == protocol.Describe
	requests, _ := graphql.Requests(request)
	if len(requests) == 0 {
		return !isSafeMethod
	}
	// At any other address, a body with a query in it may be one to store.
	endpoint := strings.ToLower(path.Base(request.Path))
	onlyQueries := strings.Contains(endpoint, "graphql") || endpoint == "gql"
	for _, r := range requests {
		document, err := graphql.Parse(r)
		if err == nil && document.Mutates {
			return true
		}
		onlyQueries = onlyQueries && err == nil
	}
	return !isSafeMethod && !onlyQueries
}

func (o Options) whyLeftOut(s *step.Translated) evidence.Reason {
	switch {
	case !s.IsMade():
		return ""
	case s.Record.Status == http.StatusSwitchingProtocols:
		return webSocket
	case o.ReadOnly && IsWrite(&s.Record.Request):
		return readOnly
	}
	return ""
}

func (o Options) whyRefused(s *step.Translated, past *history) string {
	live := &s.Record.Request
	if !s.IsMade() || s.Probe.Failure != nil || s.Live.Tool == nil || !IsWrite(live) {
		return ""
	}
	if s.Probe.Capture.NoRequestBodies && protocol.Of(live).Intent(live).Sends() {
		return "the recording has no request bodies"
	}
	sent := keysOf(&s.Call.Request)
	for i, k := range append(keysOf(live), keysInHeaders(s.Record.RequestHeaders)...) {
		if i < len(sent) && sent[i].value != k.value {
			continue // It was translated.
		}
		if doubt := o.doubtAbout(k, s, past); doubt != "" {
			return fmt.Sprintf("the id %s could not be translated, and the write could change another row. %s", k.shown(), doubt)
		}
	}
	return ""
}

// shown hides a key that may be a credential, as in /reset-token/k3J9….
func (k key) shown() string {
	if slices.ContainsFunc(k.names, secret.IsName) {
		return secret.Mask
	}
	return k.value
}
