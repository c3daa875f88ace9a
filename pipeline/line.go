package pipeline

import (
	"context"

	"github.com/sourcegraph/conc"
)

// runAhead is how many items a stage may have finished that the next has not begun.
const runAhead = 64

// A Line is a set of stages that run together and stop together.
//
// On a failure or a cancellation every stage stops working, but reads its input to the end. So no send can block
// for ever, and the channels need no select.
type Line struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	stages conc.WaitGroup
}

// NewLine starts an empty line. End it with Collect.
func NewLine(ctx context.Context) *Line {
	l := &Line{}
	l.ctx, l.cancel = context.WithCancelCause(ctx)
	return l
}

// From returns a channel of the items.
func From[T any](items []T) <-chan T {
	out := make(chan T, len(items))
	for _, item := range items {
		out <- item
	}
	close(out)
	return out
}

// Through starts a stage on the items of in, and returns the channel of its results.
func Through[In, Out any](l *Line, in <-chan In, stage Stage[In, Out]) <-chan Out {
	out := make(chan Out, runAhead)
	l.stages.Go(func() {
		defer close(out)
		for item := range in {
			if l.ctx.Err() != nil {
				continue
			}
			result, err := stage.Apply(l.ctx, item)
			if err != nil {
				l.cancel(err)
				continue
			}
			out <- result
		}
	})
	return out
}

// Feedback ties a later stage back to an earlier one: first begins an item only when last has finished the one
// before. The stages from first to last can therefore share state without locks. Use the stages that it returns.
func Feedback[A, B, C, D any](first Stage[A, B], last Stage[C, D]) (Stage[A, B], Stage[C, D]) {
	inFlight := make(chan struct{}, 1)
	begin, finish := first.Run, last.Run
	first.Run = func(ctx context.Context, item A) (none B, _ error) {
		select {
		case inFlight <- struct{}{}:
			return begin(ctx, item)
		case <-ctx.Done():
			return none, context.Cause(ctx)
		}
	}
	last.Run = func(ctx context.Context, item C) (D, error) {
		result, err := finish(ctx, item)
		if err == nil {
			<-inFlight
		}
		return result, err
	}
	return first, last
}

// Collect waits for every stage of the line, and returns the items of its last channel, or its first error.
func Collect[T any](l *Line, in <-chan T) ([]T, error) {
	defer l.cancel(nil)
	var items []T
	for item := range in {
		items = append(items, item)
	}
	l.stages.Wait()
	if err := context.Cause(l.ctx); err != nil {
		return nil, err
	}
	return items, nil
}
