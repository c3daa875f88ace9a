package evidence

import (
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Capture is one recording of calls to a web application: the evidence for an environment, or a probe.
type Capture struct {
	// Label is the file's base name.
	Label string
	// ID is an Evidence file's own id, or "sha256:" and the digest of a HAR's uncompressed bytes.
	ID string
	// Records holds every entry of the file, usable or not, in the file's order.
	Records []Record
	// NoRequestBodies and NoResponseBodies say that a browser scenario was told not to record them.
	NoRequestBodies, NoResponseBodies bool
	// ShowsCookies says that some request sends a cookie or some answer sets one, so that the recorder did not strip them.
	// It is set only if the Loader was asked for RequestHeaders.
	ShowsCookies bool
	// IsReplay says that a replay saved the file, and so made none of its probe's calls to other origins.
	IsReplay bool

	// detached counts the bodies in attached files that could not be read; compressed, those that would not inflate.
	detached, compressed int
	// credentials is behind a pointer, so that printing a Capture does not show them.
	credentials *[]Header
}

// CredentialHeaders returns, once each, the headers of requests and answers that may hold a credential. They are kept
// only so that a body or a URL which repeats one can be masked. Never send or show them.
func (c *Capture) CredentialHeaders() []Header {
	if c.credentials == nil {
		return nil
	}
	return *c.credentials
}

// TwinComment is the comment of a HAR's creator that sets [Capture.IsReplay].
const TwinComment = "saved by a replay, which calls no other origin"

// A Record is one call and its answer.
type Record struct {
	// Ordinal is the position in the original file, from 0.
	Ordinal int
	// Unusable says why there is no request line. If it is set, only Ordinal and Start mean anything.
	Unusable Reason
	// Start is when the call began, or zero if the file does not say.
	Start time.Time
	// Duration is how long the call took, or zero.
	Duration time.Duration
	// Origin is the scheme, host and port, in lower case and without a default port.
	Origin  string
	Request Request
	// Status is 0 if no answer was recorded.
	Status   int
	Response Body
	// Headers holds the response's Location, Link and count headers, and those that the Loader was asked for.
	// No other header is kept here, so that recorded credentials cannot leak.
	Headers []Header
	// Tokens lists the values that earlier answers issued, and that this request sent back in a header or a token field.
	Tokens []Token
	// RequestHeaders holds the request's other headers, if the Loader was asked for them. A credential has no value here.
	RequestHeaders []Header

	// Aborted says that the client gave up before it had the answer's body.
	Aborted bool
	// KnownEmpty says that the body was not recorded because there was none: the answer's Content-Length was 0.
	KnownEmpty bool

	// startRest holds the digits of the start time beyond nanoseconds, less trailing zeros.
	startRest string
	// statedEmpty says that the response's body was not recorded but its size was, as 0.
	statedEmpty bool
}

// A Reason says why a record is left out of a comparison.
type Reason string

// The reasons for leaving a record out.
const (
	URLRedacted        Reason = "url-redacted"
	URLUnparseable     Reason = "url-unparseable"
	MethodUnavailable  Reason = "method-unavailable"
	RequestUnavailable Reason = "request-unavailable"
	OtherOrigin        Reason = "other-origin"
	NoResponse         Reason = "no-response"
)

// A Request is what a call sent.
type Request struct {
	Method string
	// Path is the URL's own text, not decoded. It starts with a slash.
	Path string
	// Query is the URL's own text between "?" and "#".
	Query string
	Body  Body
	// Sender is what the headers tell of the client.
	Sender Sender
}

// A Header is one header of a request or a response.
type Header struct{ Name, Value string }

// BodyKind says what a Body holds.
type BodyKind uint8

// The kinds of Body.
const (
	// NoBody is an empty body, or none.
	NoBody BodyKind = iota
	// JSONBody has a JSON-like media type and parses.
	JSONBody
	// TextBody is any other UTF-8.
	TextBody
	// BinaryBody is not UTF-8.
	BinaryBody
	// UnrecordedBody is one that the recorder left out. It is not known to be empty.
	UnrecordedBody
	// CutBody is one of which the recorder kept only the start.
	CutBody
)

// A Body is the content of a request or a response.
type Body struct {
	Kind BodyKind
	// MediaType is as recorded, with its parameters, or "".
	MediaType string
	// Text holds the decoded bytes, whatever the kind.
	Text string
	// JSON is Text, indexed, if Kind is JSONBody.
	JSON jsonview.Value
}

// JSONBodyOf returns v as a body of type application/json.
func JSONBodyOf(v jsonview.Value) Body {
	return Body{Kind: JSONBody, MediaType: "application/json", Text: v.Raw(), JSON: v}
}

// IsJSONLike reports whether a body of this media type is read as JSON when it parses.
func IsJSONLike(mediaType string) bool {
	switch essence := essenceOf(mediaType); essence {
	case "application/json", "text/plain", "text/markdown":
		return true
	default:
		return strings.HasPrefix(essence, "application/") && strings.HasSuffix(essence, "+json") &&
			!strings.ContainsAny(essence[len("application/"):], " \t/,\"()<>@:[]?=\\")
	}
}

func essenceOf(mediaType string) string {
	essence, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(essence))
}
