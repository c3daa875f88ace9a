// Package structure reads a body of any common format as JSON, so that one walk can compare it.
package structure

import (
	"mime"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

const (
	byteOrderMark = "\ufeff"
	// scriptGuard is what some servers put before JSON, so that no page can run it as a script.
	scriptGuard = ")]}'"
)

// Of returns a body as JSON, or an absent value if it has no structure that is known. It reads JSON under any media
// type, JSON lines, event streams, XML, forms and multipart bodies.
func Of(body evidence.Body) jsonview.Value {
	if body.Kind != evidence.TextBody && body.Kind != evidence.BinaryBody {
		return body.JSON
	}
	mediaType, parameters, _ := mime.ParseMediaType(body.MediaType) // A malformed type leaves the content to speak.
	if strings.HasPrefix(mediaType, "multipart/") {
		return parts(body.Text, parameters["boundary"])
	}
	text, isText := TextOf(body)
	switch {
	case !isText:
		return jsonview.Value{}
	case mediaType == "text/event-stream":
		return events(text)
	case protocol.IsForm(body):
		return protocol.InputOf(body).Value
	case isXML(mediaType, text):
		return elements(text)
	case strings.HasPrefix(text, scriptGuard):
		return container(strings.TrimPrefix(text[len(scriptGuard):], ","))
	}
	return document(text, isLines(mediaType))
}

// TextOf returns a body's text in UTF-8, by its declared charset and without a byte order mark.
func TextOf(body evidence.Body) (text string, ok bool) {
	if body.Kind == evidence.TextBody {
		return strings.TrimPrefix(body.Text, byteOrderMark), true // Recorders decode what they store as text.
	}
	if body.Kind != evidence.BinaryBody {
		return "", false
	}
	charset, err := htmlindex.Get(charsetOf(body))
	if err != nil {
		return "", false
	}
	text, err = charset.NewDecoder().String(body.Text)
	// Bytes that the charset lacks all decode alike, which would hide a difference among them.
	return strings.TrimPrefix(text, byteOrderMark), err == nil && !strings.Contains(text, "\ufffd")
}

var declaredInXML = regexp.MustCompile(`^<\?xml[^>]* encoding=["']([\w-]+)`)

// charsetOf goes by a byte order mark, then the media type, then an XML declaration.
func charsetOf(body evidence.Body) string {
	_, parameters, _ := mime.ParseMediaType(body.MediaType)
	switch {
	case strings.HasPrefix(body.Text, "\xff\xfe"):
		return "utf-16le"
	case strings.HasPrefix(body.Text, "\xfe\xff"):
		return "utf-16be"
	case parameters["charset"] != "":
		return parameters["charset"]
	}
	if found := declaredInXML.FindStringSubmatch(body.Text); found != nil {
		return found[1]
	}
	return ""
}

func isLines(mediaType string) bool {
	_, subtype, _ := strings.Cut(mediaType, "/")
	switch strings.TrimPrefix(subtype, "x-") {
	case "ndjson", "jsonl", "jsonlines", "json-lines", "json-seq", "ldjson", "stream+json":
		return true
	}
	return false
}

// document reads one JSON object or array, or several on a line each as an array.
func document(text string, declaresLines bool) jsonview.Value {
	const recordSeparator = "\x1e" // It starts each text of a JSON sequence.
	if !declaresLines {
		if v := container(text); v.Exists() {
			return v
		}
	}
	var b jsonview.Builder
	b.BeginArray()
	found := 0
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(strings.TrimPrefix(line, recordSeparator))
		if line == "" {
			continue
		}
		v := container(line)
		if !v.Exists() {
			return container(text)
		}
		b.Value(v)
		found++
	}
	if found == 0 {
		return jsonview.Value{}
	}
	b.End()
	return b.Finish()
}

// container parses an object or an array. A bare word or number is as likely to be plain text.
func container(text string) jsonview.Value {
	text = strings.TrimSpace(text)
	if text == "" || text[0] != '{' && text[0] != '[' {
		return jsonview.Value{}
	}
	v, err := jsonview.Parse(text)
	if err != nil {
		return jsonview.Value{}
	}
	return v
}

// writeText writes a text as the JSON that it holds, or else as a string.
func writeText(b *jsonview.Builder, text string) {
	if v := container(text); v.Exists() {
		b.Value(v)
		return
	}
	b.String(text)
}
