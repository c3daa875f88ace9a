package model

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// ClockLag is how long a client may take from reading its clock to sending the call.
const ClockLag = 30 * time.Second

// A Clock is a place where a call sends the client's own time, or a whole number of hours from it. Two calls that differ
// only by the client's time ask the same question.
//
//	{"from": "2026-03-01T09:41:07Z", "to": "2026-03-02T09:41:07Z"}, sent at 09:41:07, asks for the last day
type Clock struct {
	// Query is a name in the query. If it is "", Path leads into the body.
	Query  string
	Path   Path
	Offset time.Duration
}

// In returns the value that a request has at the place.
func (c *Clock) In(request *Request) Value {
	if c.Query == "" {
		return c.Path.In(request.JSON)
	}
	text, _ := request.Param(c.Query)
	return Str(text)
}

// WholeHours returns the whole number of hours from one time to another, if that is about what lies between them.
func WholeHours(from, to time.Time) (time.Duration, bool) {
	between := to.Sub(from)
	hours := between.Round(time.Hour)
	return hours, (between - hours).Abs() < ClockLag
}

// clientTime returns the time that a request was made at, by its client's clock.
func (h *Handler) clientTime(request *Request) (time.Time, bool) {
	const quarterHour = 15 * time.Minute // A time that is on one was chosen, and not read from a clock.
	for i := range h.Clocks {
		sent, _, isTime := ParseTime(h.Clocks[i].In(request))
		if isTime && !sent.Truncate(quarterHour).Equal(sent) {
			return sent.Add(-h.Clocks[i].Offset), true
		}
	}
	return time.Time{}, false
}

// clockReading returns a time that is after all the state's writes, and that [Handler.clientTime] takes for a clock's.
func (s *State) clockReading() time.Time {
	return s.Now().Truncate(time.Minute).Add(time.Minute + time.Second)
}

// madeAt returns a request as its client would have sent it at another time. It is nil if the request holds no clock.
func (h *Handler) madeAt(request *Request, now time.Time) *Request {
	then, ok := h.clientTime(request)
	if !ok {
		return nil
	}
	var move func(Value) Value
	move = func(v Value) Value {
		if IsContainer(v) {
			return mapChildren(v, move)
		}
		sent, format, isTime := ParseTime(v)
		if hours, follows := WholeHours(then, sent); isTime && follows {
			return format.Spell(now.Add(hours))
		}
		return v
	}
	moved := *request
	moved.JSON, moved.Pairs = move(request.JSON), make([]evidence.QueryPair, len(request.Pairs))
	for i, pair := range request.Pairs {
		pair.Value = move(Str(pair.Value)).Text()
		moved.Pairs[i] = pair
	}
	return &moved
}

// Question returns a text that requests share if they differ only by their clients' clocks. It is "" for a request
// that holds no clock.
func (h *Handler) Question(request *Request) string {
	anyTime := time.Unix(1<<30, 0) // In 2004: its count of seconds has as many digits as today's.
	moved := h.madeAt(request, anyTime)
	if moved == nil {
		return ""
	}
	return string(appendSorted([]byte(moved.Line()), moved.JSON))
}

// appendSorted spells a value so that the order of members does not show.
func appendSorted(out []byte, v Value) []byte {
	if !IsContainer(v) {
		return append(out, v.Raw()...)
	}
	var children []string
	for child := v.First(); child.Exists(); child = child.Next() {
		children = append(children, strconv.Quote(child.Key())+string(appendSorted(nil, child)))
	}
	if v.Kind() == jsonview.Object {
		slices.Sort(children)
	}
	return append(out, "("+strings.Join(children, ",")+")"...)
}

// SetClocks says where the handler's calls send their clocks. It is for use while learning, after the last Record.
func (h *Handler) SetClocks(clocks []Clock) {
	h.Clocks, h.byQuestion = clocks, map[string][]*Recording{}
	for _, r := range h.Recordings {
		if question := h.Question(r.Sent); question != "" {
			h.byQuestion[question] = insertByEpoch(h.byQuestion[question], r)
		}
	}
}
