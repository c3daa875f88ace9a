package evidence

import (
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/sourcegraph/conc/pool"

	"github.com/fidelity/fidelity/evidence/internal/har"
	"github.com/fidelity/fidelity/evidence/internal/source"
)

// A batch of records is indexed once it has this many, or this many bytes of bodies.
const (
	batchRecords = 1024
	batchBytes   = 1 << 20
)

// A collector turns a reader's calls into records. Other cores index the bodies of a large file while it is read on.
type collector struct {
	ctx         context.Context
	jobs, depth int
	workers     *pool.Pool
	capture     Capture
	origins     originCache
	full        [][]Record
	batch       []Record
	bytes       int
	// headers has an element for each record. It holds credentials, which reach no record.
	headers []headerLines
	// keepsRequestHeaders is the Loader's RequestHeaders.
	keepsRequestHeaders bool
}

func (l Loader) newCollector(ctx context.Context) *collector {
	return &collector{ctx: ctx, jobs: l.jobs(), depth: source.Limits(l.Limits).OrDefault().Depth, keepsRequestHeaders: l.RequestHeaders}
}

func (l Loader) jobs() int {
	if l.Jobs > 0 {
		return l.Jobs
	}
	return runtime.GOMAXPROCS(0)
}

func (c *collector) add(call *har.Call) {
	if c.batch == nil {
		c.batch = make([]Record, 0, 64)
	}
	c.batch = append(c.batch, Record{Ordinal: call.Ordinal})
	r := &c.batch[len(c.batch)-1]
	c.headers = append(c.headers, headerLines{call.SentLines, call.ReceivedLines})
	r.Start, r.startRest = parseStart(call.Started)
	r.Unusable = r.setRequestLine(call, &c.origins)
	if r.Unusable == "" {
		r.Duration = time.Duration(min(max(call.Millis, 0), 1e12) * float64(time.Millisecond))
		call.DropImpossibleBody()
		r.Status, r.statedEmpty = call.Status, call.Received.State == har.UnrecordedEmpty
		r.Aborted = call.Aborted && call.Received.Text == ""
		r.KnownEmpty = call.SentNothing && r.statedEmpty
		r.Request.Body, r.Response = c.body(call.Sent), c.body(call.Received)
		r.Request.Sender = senderOf(&call.Sender)
		for _, h := range call.Headers {
			r.Headers = append(r.Headers, Header(h))
		}
	}
	if len(c.batch) >= batchRecords || c.bytes >= batchBytes {
		c.handOver()
	}
}

func (c *collector) body(from har.Body) Body {
	body := Body{MediaType: from.MediaType, Text: from.Text}
	c.bytes += len(from.Text)
	switch from.State {
	case har.Unrecorded, har.UnrecordedEmpty:
		body.Kind = UnrecordedBody
	case har.Detached:
		body.Kind = UnrecordedBody
		c.capture.detached++
	case har.Cut:
		body.Kind = CutBody
	case har.Compressed:
		body.Kind = BinaryBody
		c.capture.compressed++
	}
	return body
}

func (c *collector) handOver() {
	batch := c.batch
	c.full, c.batch, c.bytes = append(c.full, batch), make([]Record, 0, min(len(batch)*9/8, batchRecords)), 0
	if c.jobs == 1 {
		c.index(batch)
		return
	}
	if c.workers == nil {
		c.workers = pool.New().WithMaxGoroutines(c.jobs)
	}
	c.workers.Go(func() { c.index(batch) })
}

func (c *collector) index(batch []Record) {
	if c.ctx.Err() != nil {
		return
	}
	for i := range batch {
		batch[i].Request.Body.index(c.depth)
		batch[i].Response.index(c.depth)
	}
}

// finish waits for the workers. If the context is done, the capture is not whole.
func (c *collector) finish() *Capture {
	c.index(c.batch)
	if c.workers != nil {
		c.workers.Wait()
	}
	capture := c.capture
	capture.Records = c.batch
	if len(c.full) > 0 {
		capture.Records = slices.Concat(append(c.full, c.batch)...)
	}
	if c.ctx.Err() == nil {
		findTokens(&capture, c.headers, c.keepsRequestHeaders)
		capture.credentials = credentialsIn(c.headers)
	}
	return &capture
}

// credentialsIn returns nil if no header may hold a credential.
func credentialsIn(all []headerLines) *[]Header {
	var found []Header
	seen := map[Header]bool{}
	for _, both := range all {
		for _, lines := range [...]har.Lines{both.sent, both.received} {
			for name, value := range lines.All() {
				if h := (Header{name, value}); !seen[h] && IsCredentialHeader(name) {
					found, seen[h] = append(found, h), true
				}
			}
		}
	}
	if found == nil {
		return nil
	}
	return &found
}
