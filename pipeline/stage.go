// Package pipeline joins stages with typed channels, and spreads work over a pool. It knows nothing of HTTP.
//
// Every goroutine here has an owner: the function that starts it waits for it. The first error, panic or
// cancellation ends them all.
package pipeline

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/panics"
)

// A Stage turns each item into one item of the next type. Items reach it in order, on a goroutine of its own.
// Several lines may run one Stage at once, so state belongs in the items.
type Stage[In, Out any] struct {
	Name string
	Run  func(ctx context.Context, item In) (Out, error)

	// parts names the stages that Then joined into this one.
	parts []string
}

// Parts returns the names of the stages that [Then] joined into this one, in order, or else its own name.
func (s Stage[In, Out]) Parts() []string {
	if s.parts == nil {
		return []string{s.Name}
	}
	return slices.Clone(s.parts)
}

// Apply runs the stage on one item. It returns an error or a panic as an *Error.
func (s Stage[In, Out]) Apply(ctx context.Context, item In) (out Out, err error) {
	out, err = s.run(ctx, item)
	if err == nil {
		return out, nil
	}
	if _, named := errors.AsType[*Error](err); named {
		return out, err
	}
	return out, s.failure(item, err)
}

func (s Stage[In, Out]) failure(item In, cause error) *Error {
	failure := &Error{Stage: s.Name, Cause: cause}
	if placed, ok := any(item).(Placed); ok && !isNil(item) {
		failure.Place = placed.Place()
	}
	return failure
}

func isNil(item any) bool {
	v := reflect.ValueOf(item)
	return v.Kind() == reflect.Pointer && v.IsNil()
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
	run := func(ctx context.Context, item A) (none C, _ error) {
		between, err := first.applyAsPart(ctx, item)
		if err != nil {
			return none, err
		}
		out, err := next.applyAsPart(ctx, between)
		if err != nil && isNil(between) {
			return none, first.failure(item, fmt.Errorf("it returned nil, which stage %s cannot take", next.Name))
		}
		return out, err
	}
	return Stage[A, C]{Name: first.Name, Run: run, parts: slices.Concat(first.Parts(), next.Parts())}
}
