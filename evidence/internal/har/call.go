package har

// A Call is one exchange with its bodies decoded. Every reader yields these.
type Call struct {
	Ordinal int
	Started string
	Millis  float64
	// HasRequest is false if there is no request object. URLRedacted says that the URL was removed.
	HasRequest, URLRedacted bool
	Method, URL             string
	// Status is 0 if there was no answer.
	Status         int
	Sent, Received Body
	// Aborted says that the recorder noted a failure, and SentNothing that the answer's Content-Length was 0.
	Aborted, SentNothing bool
	Headers              []Header
	Sender               Sender
	// SentLines and ReceivedLines hold the headers that may carry or issue a token, credentials among them.
	SentLines, ReceivedLines Lines
}

// A Body is decoded content. The zero Body is empty.
type Body struct {
	MediaType, Text string
	State           State
}

// State says how much of a body there is.
type State uint8

// The states of a Body.
const (
	Whole State = iota
	// Unrecorded is left out by the recorder.
	Unrecorded
	// UnrecordedEmpty is left out too, but with a stated size of 0.
	UnrecordedEmpty
	// Detached is in an attached file that could not be read.
	Detached
	// Cut is only the start.
	Cut
	// Compressed could not be inflated, so Text holds the bytes as sent.
	Compressed
)

// DropImpossibleBody empties the body of an answer to which HTTP gives none: what a 304 or a HEAD carries is from the
// recorder's cache, and nothing is missing from a 204 or a 205 that has no text.
func (c *Call) DropImpossibleBody() {
	isFromCache := c.Status == 304 || c.Method == "HEAD" && c.Status > 0
	isEmpty := (c.Status == 204 || c.Status == 205) && c.Received.Text == ""
	if isFromCache || isEmpty {
		c.Received = Body{MediaType: c.Received.MediaType}
	}
}
