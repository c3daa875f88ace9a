package rea

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/internal/har"
	"github.com/fidelity/fidelity/evidence/internal/scan"
)

const (
	contentPointer  = "/response/content"
	textPointer     = contentPointer + "/text"
	encodingPointer = contentPointer + "/encoding"
)

// A record is a HAR entry, with what REA says it did to the response's body.
type record struct {
	har.Entry
	// redacted says that the text or its encoding was removed; memberRemoved, that some member beside them was.
	redacted, memberRemoved bool
	// retained is the body in base64, if hasRetained.
	retained    string
	hasRetained bool
}

func (e *Envelope) readRecords(s *scan.Scanner) {
	e.records, e.hasRecords = nil, s.Peek() == '['
	for i := range s.Elements() {
		if !har.WithinRecords(s, i) {
			break
		}
		e.records = append(e.records, readRecord(s, e.Headers))
		s.Blame("record", i)
	}
}

func readRecord(s *scan.Scanner, wanted har.Wanted) har.Call {
	var r record
	ordinal := -1
	for key := range s.Members() {
		switch string(key) {
		case "ordinal":
			if n, ok := s.Raw().Int(); ok {
				ordinal = n
			}
		case "reported":
			r.Entry = har.ReadEntry(s, wanted)
		case "redactions":
			for _, redaction := range s.Raw().Elements() {
				r.noteRedaction(redaction)
			}
		case "binary_fields":
			for _, field := range s.Raw().Elements() {
				r.noteBinaryField(field)
			}
		}
	}
	r.Ordinal = ordinal
	if sent := r.PostData; sent.HasText && sent.HasMimeType {
		r.Sent = har.Body{MediaType: sent.MimeType, Text: sent.Text}
	}
	r.Received = r.received()
	r.Received.MediaType = r.Content.MimeType
	return r.Call
}

func (r *record) noteRedaction(redaction scan.Raw) {
	pointer := redaction.Get("pointer")
	if redaction.Get("scope").Text() == "property-name" {
		r.memberRemoved = r.memberRemoved || pointer.Text() == contentPointer
	} else {
		r.redacted = r.redacted || coversBody(pointer)
	}
}

func (r *record) noteBinaryField(field scan.Raw) {
	var pointer, content scan.Raw
	var state, representation string
	for key, value := range field.Members() {
		switch string(key) {
		case "pointer":
			pointer = value
		case "content_base64":
			content = value
		case "state":
			state = value.Text()
		case "representation":
			representation = value.Text()
		}
	}
	switch {
	case state == "redacted":
		r.redacted = r.redacted || coversBody(pointer)
	case state == "retained" && pointer.Text() == textPointer && representation == "har-base64-content":
		r.retained, r.hasRetained = content.Text(), content.Is('"')
	}
}

func coversBody(pointer scan.Raw) bool {
	prefix := pointer.Text() + "/"
	return pointer.Is('"') && (strings.HasPrefix(textPointer+"/", prefix) || prefix == encodingPointer+"/")
}

var withoutSpace = strings.NewReplacer(" ", "", "\t", "", "\n", "", "\r", "")

func (r *record) received() har.Body {
	c := &r.Content
	switch {
	case r.redacted:
	case !c.HasText:
		return c.Missing()
	case !c.HasEncoding && !r.memberRemoved:
		return har.Body{Text: c.Text}
	case c.Encoding == "base64" && r.hasRetained && (r.retained == c.Text || r.retained == withoutSpace.Replace(c.Text)):
		if text, ok := har.DecodeBase64(r.retained); ok {
			return har.Body{Text: text}
		}
	}
	return har.Body{State: har.Unrecorded}
}

func (e *Envelope) networkCapture() (*Capture, error) {
	if format := e.Result["format"].Text(); format != "har" {
		return nil, resultError(fmt.Sprintf(`%.40q is not "har"; export the recording as a HAR and use that`, format), "format")
	}
	if !e.hasRecords {
		return nil, resultError("missing, or not a list", "records")
	}
	seen := make(map[int]bool, len(e.records))
	for i := range e.records {
		ordinal := e.records[i].Ordinal
		if ordinal < 0 || seen[ordinal] {
			return nil, resultError("missing, repeated or not a whole number from 0", "records", strconv.Itoa(i), "ordinal")
		}
		seen[ordinal] = true
	}
	return &Capture{Calls: e.records}, nil
}
