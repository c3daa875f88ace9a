// Package har reads HTTP Archives, with the quirks of the tools that write them.
package har

import (
	"net/url"
	"strings"

	"github.com/fidelity/fidelity/evidence/internal/scan"
)

// An Entry is what is needed of a HAR entry, as written. Members that are not here are not read, so cannot fail.
type Entry struct {
	Call
	// PostData and Content are what the Call's bodies are made from.
	PostData, Content Content
	// ContentEncoding is the response's header.
	ContentEncoding string
}

// Content is an entry's postData or content.
type Content struct {
	MimeType, Text, Encoding          string
	HasMimeType, HasText, HasEncoding bool
	// Size is -1 if the entry does not say.
	Size int
	// File names the attached file that is the body.
	File string
	// Partial says that the recorder has only the start, and did not write it as the text.
	Partial bool
	// Form is the params, written as a form.
	Form string
}

// ReadEntry reads the next value as an entry. One of any other shape gives an entry without a request.
func ReadEntry(s *scan.Scanner, wanted Wanted) Entry {
	e := Entry{Content: Content{Size: -1}}
	for key := range s.Members() {
		switch string(key) {
		case "startedDateTime":
			e.Started, _ = s.Text()
		case "time":
			e.Millis, _ = s.Raw().Number()
		case "request":
			e.readRequest(s, wanted)
		case "response":
			e.readResponse(s, wanted)
		}
	}
	return e
}

func (e *Entry) readRequest(s *scan.Scanner, wanted Wanted) {
	e.HasRequest = s.Peek() == '{'
	for key := range s.Members() {
		switch string(key) {
		case "method":
			e.Method, _ = s.Text()
		case "url":
			e.URLRedacted = s.Peek() == 'n'
			e.URL, _ = s.Text()
		case "headers":
			for range s.Elements() {
				header := s.Raw()
				name := header.Leading("name")
				e.Sender.read(name, header)
				if wanted.request || !IsOrdinary(name) {
					e.SentLines.add(name, header)
				}
			}
		case "comment":
			for name := range leftOut(s.Raw().Text()) {
				e.Sender.Authorized = e.Sender.Authorized || Authorizes(name)
				if wanted.request {
					e.SentLines = append(e.SentLines, name+"\n\n"...) // It has no value.
				}
			}
		case "postData":
			e.PostData = readContent(s)
		}
	}
}

func (e *Entry) readResponse(s *scan.Scanner, wanted Wanted) {
	for key := range s.Members() {
		switch string(key) {
		case "status":
			e.Status, _ = s.Raw().Int()
		case "headers":
			for range s.Elements() {
				e.readHeader(s.Raw(), wanted)
			}
		case "content":
			e.Content = readContent(s)
		case "_failureText", "_error":
			e.Aborted = s.Raw().Text() != ""
		}
	}
}

func (e *Entry) readHeader(header scan.Raw, wanted Wanted) {
	name := header.Leading("name")
	if equalFold(name, "content-length") {
		e.SentNothing = headerValue(header) == "0"
	}
	if equalFold(name, "content-encoding") {
		e.ContentEncoding = headerValue(header)
	}
	if !IsOrdinary(name) {
		e.ReceivedLines.add(name, header)
	}
	if wanted.keeps(name) {
		e.AddHeader(wanted, string(name), headerValue(header))
	}
}

// headerValue also reads Polly.js's lists of values.
func headerValue(header scan.Raw) string {
	value := header.Get("value")
	if !value.Is('[') {
		return value.Text()
	}
	var values []string
	for _, v := range value.Elements() {
		values = append(values, v.Text())
	}
	return strings.Join(values, ", ")
}

func readContent(s *scan.Scanner) Content {
	c := Content{Size: -1}
	for key := range s.Members() {
		switch string(key) {
		case "mimeType":
			c.MimeType, c.HasMimeType = s.Text()
		case "text":
			c.Text, c.HasText = s.Text()
		case "encoding", "_encoding":
			c.HasEncoding = true
			c.Encoding, _ = s.Text()
		case "size":
			if size, ok := s.Raw().Int(); ok {
				c.Size = size
			}
		case "_partialText":
			c.Partial = true
		case "_file":
			c.File = s.Raw().Text()
		case "params":
			c.Form = formOf(s.Raw())
		}
	}
	return c
}

func formOf(params scan.Raw) string {
	var pairs []string
	for _, param := range params.Elements() {
		if name := param.Get("name"); name.Is('"') {
			pairs = append(pairs, url.QueryEscape(name.Text())+"="+url.QueryEscape(param.Get("value").Text()))
		}
	}
	return strings.Join(pairs, "&")
}
