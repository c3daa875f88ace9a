// Package rea reads REA's Evidence: captures, browser scenarios and manifests, bare or wrapped.
package rea

import (
	"cmp"
	"strings"

	"github.com/fidelity/fidelity/evidence/internal/har"
	"github.com/fidelity/fidelity/evidence/internal/scan"
)

// The operations of the Evidence that can be read.
const (
	NetworkCapture  = "inspect_web_network_capture"
	BrowserScenario = "capture_browser_scenario"
	AnalysisView    = "inspect_analysis_view"
)

// An Envelope is one JSON object that is Evidence, wraps some, or is neither. Members come in any order, so it keeps
// whatever any kind would need.
type Envelope struct {
	// Headers is set before any member is read.
	Headers har.Wanted

	ID, Operation string
	// Failure is the message of a command that failed.
	Failure string
	// August marks the generation that has no bodies.
	August bool
	// Result holds the small members of normalized_result, and is nil if there is no such object.
	Result map[string]scan.Raw

	records               []har.Call
	events                []event
	hasRecords, hasEvents bool
	wrapped               []*Envelope
	toolText              string
	wrappers              int // round this one
}

// maxWrappers is more than REA ever puts round a record.
const maxWrappers = 8

// ReadMember reads the value of a member of the object, or leaves it to be skipped.
func (e *Envelope) ReadMember(s *scan.Scanner, key []byte) {
	switch string(key) {
	case "evidence_id":
		e.ID = s.Raw().Text()
	case "operation":
		e.Operation = s.Raw().Text()
	case "schema_version":
		e.August = true
	case "normalized_result":
		e.readResult(s)
	case "data", "structuredContent", "result", "evidence":
		e.readWrapped(s)
	case "records":
		for range s.Elements() {
			e.readWrapped(s)
		}
	case "content":
		if blocks := s.Raw().Elements(); len(blocks) > 0 {
			e.toolText = blocks[0].Get("text").Text()
		}
	case "error":
		failure := s.Raw()
		e.Failure = cmp.Or(failure.Text(), failure.Get("message").Text())
	}
}

func (e *Envelope) readWrapped(s *scan.Scanner) {
	if e.wrappers >= maxWrappers || s.Peek() != '{' {
		return
	}
	inner := &Envelope{Headers: e.Headers, wrappers: e.wrappers + 1}
	for key := range s.Members() {
		inner.ReadMember(s, key)
	}
	if found := inner.Evidence(s); har.WithinRecords(s, len(e.wrapped)) {
		e.wrapped = append(e.wrapped, found...)
	}
}

// Evidence returns the object itself if it is Evidence, or else the Evidence that it wraps. It takes its limits from s.
func (e *Envelope) Evidence(s *scan.Scanner) []*Envelope {
	if e.Operation != "" && (e.ID != "" || e.Result != nil) {
		return []*Envelope{e}
	}
	if len(e.wrapped) == 0 && strings.HasPrefix(strings.TrimSpace(e.toolText), "{") {
		text := scan.New(strings.NewReader(e.toolText), s.Limits())
		e.toolText = ""
		e.readWrapped(text)
		if text.Finish() != nil {
			e.wrapped = nil
		}
	}
	return e.wrapped
}

func (e *Envelope) readResult(s *scan.Scanner) {
	if s.Peek() != '{' {
		return
	}
	e.Result = map[string]scan.Raw{}
	for key := range s.Members() {
		switch name := string(key); name {
		case "records":
			e.readRecords(s)
		case "events":
			e.readEvents(s)
		case "format", "scenario", "kind", "artifact", "parent_evidence_id", "origin", "name", "tools", "excluded":
			e.Result[name] = s.Raw().Clone()
		}
	}
}

// IsCapture reports whether the Evidence is of a kind that holds calls.
func (e *Envelope) IsCapture() bool {
	return e.Operation == NetworkCapture || e.Operation == BrowserScenario
}

// IsManifest reports whether the Evidence is an environment manifest.
func (e *Envelope) IsManifest() bool {
	return e.Operation == AnalysisView && e.Result["kind"].Text() == "environment-manifest"
}

func resultError(cause string, path ...string) error {
	return scan.Fault(cause, append([]string{"normalized_result"}, path...)...)
}

// check tests what every kind of Evidence needs.
func (e *Envelope) check() error {
	switch {
	case e.ID == "":
		return scan.Fault("missing, or not a string", "evidence_id")
	case e.Result == nil:
		return resultError("missing, or not an object")
	}
	return nil
}

// A Capture is the calls that Evidence holds.
type Capture struct {
	Calls []har.Call
	// NoRequestBodies and NoResponseBodies say what a browser scenario was told not to record.
	NoRequestBodies, NoResponseBodies bool
}

// Capture returns the calls of Evidence for which IsCapture holds.
func (e *Envelope) Capture() (*Capture, error) {
	if err := e.check(); err != nil {
		return nil, err
	}
	if e.Operation == BrowserScenario {
		return e.scenario()
	}
	return e.networkCapture()
}
