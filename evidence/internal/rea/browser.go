package rea

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence/internal/har"
	"github.com/fidelity/fidelity/evidence/internal/scan"
)

// An event is what is needed of any of a scenario's network events.
type event struct {
	kind, transaction, phase string
	sequence, source         int
	method, url              string
	urlRedacted              bool
	status                   int
	observedAt, startedAt    string
	millis                   float64
	headers                  []har.Header // a null value is ""
	body                     har.Body
}

func (e *Envelope) readEvents(s *scan.Scanner) {
	for key := range s.Members() {
		if string(key) != "items" {
			continue
		}
		e.events, e.hasEvents = nil, s.Peek() == '['
		requests := 0
		for range s.Elements() {
			switch ev := readEvent(s.Raw()); ev.kind {
			case "request":
				har.WithinRecords(s, requests)
				requests, e.events = requests+1, append(e.events, ev)
			case "response", "request-finished", "request-failed", "network-content":
				har.WithinRecords(s, len(e.events)/eventsPerRecord)
				e.events = append(e.events, ev)
			}
		}
	}
}

// A request, a response, the content of each, and the end.
const eventsPerRecord = 5

func readEvent(raw scan.Raw) event {
	ev := event{sequence: -1, source: -2, body: har.Body{State: har.Unrecorded}}
	for key, value := range raw.Members() {
		switch string(key) {
		case "kind":
			ev.kind = value.Text()
		case "transaction_id":
			ev.transaction = value.Text()
		case "phase":
			ev.phase = value.Text()
		case "sequence":
			ev.sequence, _ = value.Int()
		case "source_event_sequence":
			ev.source, _ = value.Int()
		case "method":
			ev.method = value.Text()
		case "url":
			ev.url, ev.urlRedacted = value.Get("url").Text(), value.Get("redacted").Is('t')
		case "status":
			ev.status, _ = value.Int()
		case "observed_at":
			ev.observedAt = value.Text()
		case "started_at":
			ev.startedAt = value.Text()
		case "elapsed_ms":
			ev.millis, _ = value.Number()
		case "headers":
			for _, header := range value.Get("items").Elements() {
				ev.headers = append(ev.headers, har.Header{Name: header.Get("name").Text(), Value: header.Get("value").Text()})
			}
		case "body":
			ev.body = readBody(value)
		}
	}
	ev.body.MediaType = cmp.Or(ev.body.MediaType, contentType(ev.headers))
	return ev
}

func readBody(raw scan.Raw) har.Body {
	var state, mediaType string
	var content scan.Raw
	redacted := false
	for key, value := range raw.Members() {
		switch string(key) {
		case "state":
			state = value.Text()
		case "content":
			content = value
		case "media_type":
			mediaType = value.Text()
		case "redacted":
			redacted = value.Is('t')
		}
	}
	if state != "captured" {
		return har.Body{State: har.Unrecorded}
	}
	text, ok := har.DecodeBase64(content.Text())
	if !ok || !content.Is('"') || redacted && text == "" {
		return har.Body{MediaType: mediaType, State: har.Unrecorded}
	}
	return har.Body{MediaType: mediaType, Text: text}
}

// contentType returns the header's value if every occurrence agrees on one.
func contentType(headers []har.Header) (value string) {
	for _, h := range headers {
		if strings.EqualFold(h.Name, "content-type") {
			if h.Value == "" || value != "" && h.Value != value {
				return ""
			}
			value = h.Value
		}
	}
	return value
}

// A transaction is the events that share an id.
type transaction struct{ requests, responses, ends []*event }

// A contentKey finds the content events of a request or a response.
type contentKey struct {
	sequence int
	phase    string
}

func (e *Envelope) scenario() (*Capture, error) {
	recorded := e.Result["scenario"].Get("network_content")
	switch {
	case e.August:
		return nil, scan.Fault("this REA recorded no bodies; capture again with a current one", "schema_version")
	case !e.hasEvents:
		return nil, resultError("missing, or not a list", "events", "items")
	}
	transactions, contents := map[string]transaction{}, map[contentKey][]*event{}
	var requests []*event
	for i := range e.events {
		ev := &e.events[i]
		t := transactions[ev.transaction]
		switch ev.kind {
		case "request":
			t.requests, requests = append(t.requests, ev), append(requests, ev)
		case "response":
			t.responses = append(t.responses, ev)
		case "network-content":
			key := contentKey{ev.source, ev.phase}
			contents[key] = append(contents[key], ev)
		default:
			t.ends = append(t.ends, ev)
		}
		transactions[ev.transaction] = t
	}
	capture := &Capture{
		Calls:            make([]har.Call, len(requests)),
		NoRequestBodies:  !recorded.Get("request_body").Is('t'),
		NoResponseBodies: !recorded.Get("response_body").Is('t'),
	}
	for i, request := range requests {
		capture.Calls[i] = transactions[request.transaction].call(contents, e.Headers)
		capture.Calls[i].Ordinal = i
	}
	return capture, nil
}

// call joins a transaction's events. If any could belong to another call, it gives one without a request.
func (t transaction) call(contents map[contentKey][]*event, wanted har.Wanted) har.Call {
	request := t.requests[0]
	sent := contents[contentKey{request.sequence, "request"}]
	call := har.Call{
		HasRequest: true, Method: request.method, URL: request.url, URLRedacted: request.urlRedacted,
		Started: request.observedAt, Received: har.Body{State: har.Unrecorded},
	}
	var received []*event
	if len(t.responses) > 0 {
		call.Status, received = t.responses[0].status, contents[contentKey{t.responses[0].sequence, "response"}]
	}
	if max(len(t.requests), len(t.responses), len(sent), len(received)) > 1 {
		return har.Call{}
	}
	if len(t.ends) == 1 {
		call.Started, call.Millis = cmp.Or(t.ends[0].startedAt, call.Started), t.ends[0].millis
	}
	if len(sent) == 1 {
		if body := sent[0].body; body.State == har.Whole && body.MediaType != "" && utf8.ValidString(body.Text) {
			call.Sent = body
		}
	}
	if len(received) == 1 {
		call.Received = received[0].body
		for _, h := range received[0].headers {
			call.AddHeader(wanted, h.Name, h.Value)
		}
	}
	return call
}
