// Package pipeline joins stages with typed channels, and spreads work over a pool. It knows nothing of HTTP.
//
// Every goroutine here has an owner: the function that starts it waits for it. The first error, panic or
// cancellation ends them all.
package pipeline

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sourcegraph/conc/panics"
)

// A Stage turns each item into one item of the next type. Items reach it in order, on a goroutine of its own.
// Several lines may run one Stage at once, so state belongs in the items.
type Stage[In, Out any] struct {
	Name string
	Run  func(ctx context.Context, item In) (Out, error)
}

// Apply runs the stage on one item. It returns an error or a panic as an *Error.
func (s Stage[In, Out]) Apply(ctx context.Context, item In) (out Out, err error) {
	if out, err = s.run(ctx, item); err == nil {
		return out, nil
	}
	if _, named := errors.AsType[*Error](err); named {
		return out, err
	}
	failure := &Error{Stage: s.Name, Cause: err}
	if placed, ok := any(item).(Placed); ok {
		failure.Place = placed.Place()
	}
	return out, failure
}

// run is panics.Try without its allocation, which every stage would pay for every item.
func (s Stage[In, Out]) run(ctx context.Context, item In) (out Out, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = new(panics.NewRecovered(1, value)).AsError()
		}
	}()
	return s.Run(ctx, item)
}

// A Placed is an item that can say where it is from, for errors.
type Placed interface {
	Place() string
}

// An Error is a stage's error or panic.
type Error struct {
	Stage string
	// Place names the item, if it is Placed.
	Place string
	Cause error
}

func (e *Error) Error() string {
	return strings.TrimPrefix(fmt.Sprintf("%s: stage %s: %v", e.Place, e.Stage, e.Cause), ": ")
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// Then returns a stage that runs first and then next, so that a stage can be inserted on any edge.
func Then[A, B, C any](first Stage[A, B], next Stage[B, C]) Stage[A, C] {
	return Stage[A, C]{Name: first.Name, Run: func(ctx context.Context, item A) (none C, _ error) {
		between, err := first.applyAsPart(ctx, item)
		if err != nil {
			return none, err
		}
		return next.applyAsPart(ctx, between)
	}}
}
