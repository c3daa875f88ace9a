package pipeline

import (
	"context"
	"sync/atomic"
	"time"
)

// Timed returns a stage that tells record how long each item took. Stages that were joined with [Then] are recorded
// apart, each under its own name, and no time is counted twice. Lines that share the stage call record at once.
func Timed[In, Out any](stage Stage[In, Out], record func(name string, took time.Duration)) Stage[In, Out] {
	run := stage.Run
	stage.Run = func(ctx context.Context, item In) (Out, error) {
		watch, start := &stopwatch{record: record}, time.Now()
		out, err := run(context.WithValue(ctx, stopwatchKey{}, watch), item)
		took := time.Since(start)
		record(stage.Name, took-time.Duration(watch.inParts.Load()))
		if whole, ok := ctx.Value(stopwatchKey{}).(*stopwatch); ok {
			whole.inParts.Add(int64(took))
		}
		return out, err
	}
	return stage
}

// A stopwatch times one item in one stage. It travels in the context, since a joined stage is only a function and
// cannot be taken apart.
type stopwatch struct {
	record func(name string, took time.Duration)
	// inParts is the time that the stage's parts have recorded under their own names.
	inParts atomic.Int64
}

type stopwatchKey struct{}

// applyAsPart applies one part of a joined stage, and times it if the whole is timed.
func (s Stage[In, Out]) applyAsPart(ctx context.Context, item In) (Out, error) {
	if whole, ok := ctx.Value(stopwatchKey{}).(*stopwatch); ok {
		return Timed(s, whole.record).Apply(ctx, item)
	}
	return s.Apply(ctx, item)
}
