package model

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/step"
)

// A Result is an answer and how it came about.
type Result struct {
	step.Answer
	// View is how the state gave the answer. If it did not, Replayed says why.
	View, Replayed string
	// Recording is the one that was used. Exact says that it has all the values of the call's path and query.
	Recording *Recording
	Exact     bool
	Handler   *Handler
	// Key is that of the row that the call was about, if it was about one.
	Key string
}

// Decline returns the result of a call that is not answered.
func Decline(outcome step.Outcome, reason string) Result {
	return Result{Answer: step.Answer{Outcome: outcome, Reason: reason}}
}

// Collection returns the template and the path of the collection that an answer from state is about.
func (r *Result) Collection(path string) (template, collection string) {
	h := r.Handler
	if h == nil || h.Table == nil {
		return "", ""
	}
	if collection = strings.TrimSuffix(path, "/"); h.Target == PathRow {
		segments := strings.Split(collection, "/")
		collection = strings.Join(segments[:min(len(segments)-1, strings.Count(h.Table.Type, "/")+1)], "/")
	}
	return h.Table.Type, collection
}

// A call is one run of a handler.
type call struct {
	Env
	handler *Handler
	// found holds the row that each path parameter names.
	found []*Row
	// event is the recorded call that this one repeats, or nil. It lends its fresh values.
	event *Event
}

// interpret answers a call by the handler's rules alone.
func (s *State) interpret(h *Handler, request *Request, event *Event) Result {
	c := &call{Env: Env{State: s, Request: request, Sent: request.JSON}, handler: h, event: event}
	write := choose(h, h.Writes, request)
	if result, stopped := c.guard(true); stopped {
		return result
	}
	var missing int
	if c.found, missing = s.Resolve(h, request); missing < len(h.Steps) {
		creates := missing == len(h.Steps)-1 && write != nil && write.Create != nil && h.Target == PathRow
		if !creates {
			return c.missing(&h.Steps[missing])
		}
	}
	c.Row, c.Parent = s.Subject(h, request, c.found)
	c.Old = c.Row
	if h.Target == Listed {
		c.Page = s.Page(h.List, request, c.found)
		c.Rows, c.Shape = c.Page.Rows, c.Page.Shape
	} else if h.List != nil && len(request.Pairs) > 0 {
		c.Shape = s.shapeOf(h.List, request)
	}
	if !h.Reads && write != nil {
		return c.write(write)
	}
	if result, stopped := c.guard(false); stopped {
		return result
	}
	result := c.read()
	if write != nil && c.Row != nil {
		c.update(write.Update, c.Row, Value{})
	}
	return result
}

// Resolve finds the rows that a request's path names, and returns the index of the first that is missing, or else
// the number of steps.
func (s *State) Resolve(h *Handler, request *Request) (found []*Row, missing int) {
	found = make([]*Row, len(h.Steps))
	for i := range h.Steps {
		st := &h.Steps[i]
		if st.Table == nil {
			continue
		}
		var terms []Term
		for j := range st.Links {
			link := &st.Links[j]
			unplaced := Term{Op: Present, Not: true, Paths: []Path{link.Child}} // never seen under any parent
			terms = append(terms, Term{Op: AnyOf, Terms: []Term{link.term(request, found), unplaced}})
		}
		found[i] = s.Find(st.Table, st.By, request.Args[i], terms...)
		for j := 0; found[i] == nil && j < len(st.Also); j++ {
			found[i] = s.Find(st.Table, st.Also[j], request.Args[i], terms...)
		}
		if found[i] == nil {
			return found, i
		}
	}
	return found, len(h.Steps)
}

// Subject returns the one row that a call is about, if there is one, and the row that its path names before that.
func (s *State) Subject(h *Handler, request *Request, found []*Row) (row, parent *Row) {
	switch h.Target {
	case PathRow:
		row, found = found[len(found)-1], found[:len(found)-1]
	case FixedRow:
		row = s.Row(h.Table, h.Fixed)
	case DocumentRow:
		row = s.Row(h.Table, DocumentKey(request.Args))
	}
	for _, ancestor := range slices.Backward(found) {
		if ancestor != nil {
			return row, ancestor
		}
	}
	return row, nil
}

func (c *call) guard(early bool) (Result, bool) {
	for _, guard := range c.handler.Guards {
		if guard.Early == early && guard.Test.Holds(&c.Env) {
			if guard.Reply == nil {
				return Decline(step.Refused, guard.Test.String()+", which no recorded call tried"), true
			}
			result := c.reply(guard.Reply, "missing")
			result.Source = step.FromMissing
			return result, true
		}
	}
	return Result{}, false
}

func (c *call) missing(st *Step) Result {
	if st.Missing == nil {
		return Decline(step.Refused, "there is no such entity in "+st.Table.Name+", and the capture never shows the answer for one that is missing")
	}
	result := c.reply(st.Missing, "missing")
	result.Source = step.FromMissing
	return result
}

func (c *call) read() Result {
	h := c.handler
	reply := choose(h, h.Replies, c.Request)
	if reply == nil || c.Row == nil && h.Target != Listed && h.Target != NoRow {
		return c.replay()
	}
	if c.Page != nil && c.event == nil {
		c.pin()
	}
	return c.reply(reply, h.viewName())
}

func (h *Handler) viewName() string {
	switch h.Target {
	case Listed:
		return "list"
	case PathRow:
		return "item"
	}
	return "document"
}

// pin makes a line whose members no rule explains list those that were recorded, as they now are, and any new matches.
func (c *call) pin() {
	if !c.handler.pinned {
		return
	}
	r := c.handler.sameCall(c.Request, 0)
	if r == nil || r.Members == nil {
		return
	}
	rows := []*Row{}
	for _, key := range r.Members {
		if row := c.State.Row(c.Page.Table, key); row != nil {
			rows = append(rows, row)
		}
	}
	for i, row := range c.Rows {
		if row.Table.initial(row.Key) == nil && !slices.Contains(rows, row) {
			rows = slices.Insert(rows, min(i, len(rows)), row)
		}
	}
	c.Page.Matches += len(rows) - len(c.Rows)
	c.Rows, c.Page.Rows = rows, rows
}

// reply makes an answer from state.
func (c *call) reply(reply *Reply, view string) Result {
	from := reply.From
	result := Result{View: view, Recording: from, Handler: c.handler, Answer: step.Answer{
		Status: from.Status, Body: from.Response, Origin: c.State.model.Origin,
		Entities: reply.Entities, BareID: reply.BareID, Proof: reply.Proof,
	}}
	if c.Row != nil {
		result.Key = c.Row.Key
	}
	if c.View = reply.View; c.event != nil {
		c.Hint = c.event.Recording.Response.JSON
	}
	if reply.Body != nil {
		result.Body = bodyOf(reply.Body.Eval(&c.Env), &from.Response)
	}
	c.Hint = Value{}
	for _, header := range reply.Headers {
		if v := header.Value.Eval(&c.Env); v.Kind() > jsonview.Null {
			result.Headers = append(result.Headers, evidence.Header{Name: header.Name, Value: v.Text()})
		}
	}
	return result
}

// bodyOf returns a value as a body of the kind that was recorded.
func bodyOf(v Value, like *evidence.Body) evidence.Body {
	switch {
	case !v.Exists():
		return evidence.Body{MediaType: like.MediaType}
	case like.Kind == evidence.TextBody:
		return evidence.Body{Kind: evidence.TextBody, MediaType: like.MediaType, Text: v.Text()}
	}
	return evidence.Body{Kind: evidence.JSONBody, MediaType: like.MediaType, Text: v.Raw(), JSON: v}
}

// replay answers with a recording of the same call. A read that has none gets the nearest.
func (c *call) replay() Result {
	h := c.handler
	epoch := 0
	if c.event != nil {
		epoch = c.event.Recording.Epoch
	}
	if r := h.sameCall(c.Request, epoch); r != nil {
		return h.replayed(r, step.FromSameCall, true)
	}
	if !h.Reads && !c.State.model.ReplayOnly {
		return Decline(step.Refused, "the capture does not show what this call changes, so only the recorded requests are answered")
	}
	r, exact := h.nearest(c.Request)
	if r == nil {
		return Decline(step.NotServed, "no-call: the capture has no answer to this tool")
	}
	return h.replayed(r, step.FromOtherCall, exact)
}

func (h *Handler) replayed(r *Recording, source step.Source, exact bool) Result {
	result := Result{Replayed: h.Why, Recording: r, Exact: exact, Handler: h, Answer: step.Answer{
		Status: r.Status, Body: r.Response, Headers: r.Headers, Source: source, Origin: r.Origin,
	}}
	if result.Replayed == "" {
		result.Replayed = "unrecorded-request"
	}
	if reply := choose(h, h.Replies, r.Sent); reply != nil && r.Status < 300 {
		result.Entities = reply.Entities
	}
	return result
}
