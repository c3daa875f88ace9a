package model

import (
	"regexp"
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/step"
)

// A call is one run of a handler.
type call struct {
	Env
	handler *Handler
	// found holds the row that each path parameter names.
	found []*Row
	// event is the recorded call that this one repeats, or nil. Fresh values are taken from it.
	event *Event
	// recorded finds the event's changes, by table. It is filled on first use.
	recorded map[*Table]*recordedRows
}

// interpret answers a call by the handler's rules alone, in the order that the package comment gives.
func (s *State) interpret(h *Handler, request *Request, event *Event) Result {
	c := &call{Env: Env{State: s, Request: request, Sent: request.JSON}, handler: h, event: event}
	write := h.writeFor(request)
	if guard := c.firstGuard(beforeLookups); guard != nil {
		return c.answerGuard(guard)
	}

	found, missing := s.Resolve(h, request)
	c.found = found
	if missing < len(h.Lookups) && !h.createsMissing(write, missing) {
		return c.answerMissing(&h.Lookups[missing])
	}
	c.Row, c.Parent = s.Subject(h, request, found)
	c.Old = c.Row
	c.readQuery()

	if !h.Reads && write != nil {
		if reason := c.unreadQuery(); reason != "" {
			return refuse(reason)
		}
		return c.write(write)
	}
	if guard := c.firstGuard(afterLookups); guard != nil {
		return c.answerGuard(guard)
	}
	if reason := c.unreadQuery(); reason != "" {
		return refuse(reason)
	}
	result := c.read()
	if write != nil && c.Row != nil {
		c.update(write.Update, c.Row, Value{}) // A read's effect comes after its answer.
	}
	if h.Progress != nil && c.Row != nil {
		s.advance(h.Progress, c.Row)
	}
	return result
}

// createsMissing reports whether a write makes the row that one of the path's parameters names, as PUT /docs/new may.
func (h *Handler) createsMissing(w *Write, param int) bool {
	if w == nil || w.Create == nil {
		return false
	}
	return h.Target == PathRow && param == len(h.Lookups)-1
}

// Resolve finds the rows that a request's path names, and returns the index of the first that is missing, or else
// the number of parameters.
func (s *State) Resolve(h *Handler, request *Request) (found []*Row, missing int) {
	found = make([]*Row, len(h.Lookups))
	for i := range h.Lookups {
		lookup := &h.Lookups[i]
		if lookup.Table == nil {
			continue
		}
		found[i] = s.lookUp(lookup, request.Args[i], parentTerms(lookup.Links, request, found))
		if found[i] == nil {
			return found, i
		}
	}
	return found, len(h.Lookups)
}

// parentTerms returns the terms that a row is under the parents that the path names, or was never seen under any.
func parentTerms(links []Link, request *Request, found []*Row) []Term {
	var terms []Term
	for i := range links {
		hasNoParent := Term{Op: Present, Not: true, Paths: []Path{links[i].Child}}
		terms = append(terms, Term{Op: AnyOf, Terms: []Term{links[i].term(request, found), hasNoParent}})
	}
	return terms
}

func (s *State) lookUp(lookup *KeyLookup, key string, terms []Term) *Row {
	if row := s.Find(lookup.Table, lookup.By, key, terms...); row != nil {
		return row
	}
	for _, path := range lookup.Also {
		if row := s.Find(lookup.Table, path, key, terms...); row != nil {
			return row
		}
	}
	return nil
}

// Subject returns the one row that a call is about, if there is one, and the row that its path names before that.
func (s *State) Subject(h *Handler, request *Request, found []*Row) (row, parent *Row) {
	ancestors := found
	switch h.Target {
	case PathRow:
		row, ancestors = found[len(found)-1], found[:len(found)-1]
	case FixedRow:
		row = s.Row(h.Table, h.Fixed)
	case DocumentRow:
		row = s.Row(h.Table, DocumentKey(request.Args))
	}
	for _, ancestor := range slices.Backward(ancestors) {
		if ancestor != nil {
			return row, ancestor
		}
	}
	return row, nil
}

// readQuery finds the page of a list, or else only what the query does to the row that is shown.
func (c *call) readQuery() {
	h := c.handler
	if h.Target == Listed {
		c.Page = c.State.Page(h.List, c.Request, c.found)
		c.Rows, c.Shape = c.Page.Rows, c.Page.Shape
	} else if h.List != nil && len(c.Request.Pairs) > 0 {
		c.Shape = c.State.shapeOf(h.List, c.Request)
	}
}

// The two times at which guards are tried, as values of Guard.Early.
const (
	beforeLookups = true
	afterLookups  = false
)

// firstGuard returns the first guard that stops the call, or nil.
func (c *call) firstGuard(early bool) *Guard {
	for _, guard := range c.handler.Guards {
		if guard.Early == early && guard.Test.Holds(&c.Env) {
			return guard
		}
	}
	return nil
}

// sentPrefix finds the start of "sent.title". A refusal leaves it out, since the caller knows what it sent.
var sentPrefix = regexp.MustCompile(`(^| )` + regexp.QuoteMeta(sourcePrefixes[FromSent]))

func (c *call) answerGuard(guard *Guard) Result {
	c.noteGuard(guard)
	if guard.Reply == nil {
		return refuse(sentPrefix.ReplaceAllString(guard.Test.String(), "$1") + ", which no recorded call tried")
	}
	return c.answerError(guard.Reply)
}

func (c *call) answerMissing(lookup *KeyLookup) Result {
	c.noteMissing(lookup)
	if lookup.Missing == nil {
		return refuse("there is no such entity in " + lookup.Table.Name +
			", and the capture never shows the answer for one that is missing")
	}
	return c.answerError(lookup.Missing)
}

func (c *call) answerError(reply *Reply) Result {
	result := c.answer(reply, ErrorView)
	result.Source = step.FromMissing
	return result
}

func (c *call) read() Result {
	h := c.handler
	reply := h.replyFor(c.Request)
	needsRow := h.Target != Listed && h.Target != NoRow
	if reply == nil || (needsRow && c.Row == nil) {
		return c.replay()
	}
	if c.Page != nil && c.event == nil {
		c.listPinned() // A rerun must show that no rule explains these.
	}
	c.noteRead()
	return c.answer(reply, h.readView())
}

// listPinned handles a query whose rows no rule selects, such as a search by relevance. The page gets the rows that were
// recorded, as they now are, and any new matches.
func (c *call) listPinned() {
	if !c.handler.hasPinned {
		return
	}
	r := c.handler.sameCall(c.Request, 0)
	if r == nil || r.PinnedKeys == nil {
		return
	}
	rows := []*Row{}
	for _, key := range r.PinnedKeys {
		if row := c.State.Row(c.Page.Table, key); row != nil {
			rows = append(rows, row)
		}
	}
	for i, row := range c.Rows {
		isNew := row.Table.initial(row.Key) == nil
		if isNew && !slices.Contains(rows, row) {
			rows = slices.Insert(rows, min(i, len(rows)), row)
		}
	}
	c.Page.Matches += len(rows) - len(c.Rows)
	c.Rows, c.Page.Rows = rows, rows
}

// answer evaluates a reply.
func (c *call) answer(reply *Reply, view string) Result {
	from := reply.From
	result := Result{View: view, Recording: from, Handler: c.handler, Answer: step.Answer{
		Status: from.Status, Body: from.Response, Origin: c.State.model.Origin,
		Entities: reply.Entities, BareID: reply.BareID, Proof: reply.Proof,
	}}
	if c.Row != nil {
		result.Key = c.Row.Key
	}
	c.View = reply.View
	if c.event != nil {
		c.Hint = c.event.Recording.Response.JSON
	}
	if reply.Body != nil {
		result.Body = bodyLike(&from.Response, reply.Body.Eval(&c.Env))
	}
	c.Hint = Value{}
	for _, header := range reply.Headers {
		if v := header.Value.Eval(&c.Env); !IsNullOrAbsent(v) {
			result.Headers = append(result.Headers, evidence.Header{Name: header.Name, Value: v.Text()})
		}
	}
	return result
}

// bodyLike returns a value as a body of the kind that was recorded.
func bodyLike(recorded *evidence.Body, v Value) evidence.Body {
	switch {
	case !v.Exists():
		return evidence.Body{MediaType: recorded.MediaType}
	case recorded.Kind == evidence.TextBody:
		return evidence.Body{Kind: evidence.TextBody, MediaType: recorded.MediaType, Text: v.Text()}
	}
	return evidence.Body{Kind: evidence.JSONBody, MediaType: recorded.MediaType, Text: v.Raw(), JSON: v}
}
