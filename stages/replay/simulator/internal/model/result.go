package model

import (
	"strings"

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
	// Restated says that the call was an operation, whose own path does not tell the collection.
	Restated bool
}

// The values of Result.View. Users see them, so they do not change.
const (
	ListView          = "list"
	ItemView          = "item"
	documentView      = "document"
	createView        = "create"
	updateView        = "update"
	deleteView        = "delete"
	documentWriteView = "document-write"
	// ErrorView is that of every error, whatever its cause.
	ErrorView = "missing"
)

// UnrecordedRequest is Result.Replayed where the handler gives no other reason.
const UnrecordedRequest = "unrecorded-request"

// readView returns the View of a read that succeeds.
func (h *Handler) readView() string {
	switch h.Target {
	case Listed:
		return ListView
	case PathRow:
		return ItemView
	}
	return documentView
}

// Decline returns the result of a call that is not answered.
func Decline(outcome step.Outcome, reason string) Result {
	return Result{Answer: step.Answer{Outcome: outcome, Reason: reason}}
}

// refuse declines a call because the capture does not show what it would do.
func refuse(reason string) Result { return Decline(step.Refused, reason) }

// Collection returns the template and the path of the collection that an answer from state is about.
//
//	/authors/{numeric}/books and /authors/3/books, for a call to /authors/3/books/7
func (r *Result) Collection(path string) (template, collection string) {
	h := r.Handler
	if h == nil || h.Table == nil {
		return "", ""
	}
	if r.Restated {
		return h.Table.Type, h.Table.Type
	}
	template, collection = h.Table.Type, strings.TrimSuffix(path, "/")
	if h.Target != PathRow {
		return template, collection
	}
	if at := strings.LastIndex(collection, "/"+template[strings.LastIndexByte(template, '/')+1:]+"("); at >= 0 {
		name, _, _ := strings.Cut(collection[at:], "(")
		return template, collection[:at] + name // The key is in brackets: /Books(7).
	}
	segments := strings.Split(collection, "/")
	inTemplate := strings.Count(template, "/") + 1
	return template, strings.Join(segments[:min(len(segments)-1, inTemplate)], "/")
}
