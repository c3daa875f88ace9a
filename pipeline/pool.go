package pipeline

import (
	"context"
	"errors"
	"runtime"

	"github.com/sourcegraph/conc/panics"
	"github.com/sourcegraph/conc/pool"
)

// Spread runs work on every item, at most jobs at once, and returns the results in the order of the items.
// If jobs is not positive, it uses every core.
//
// An error or a panic cancels the rest. Of the errors that were not caused by that, the earliest item's is returned.
func Spread[In, Out any](ctx context.Context, jobs int, items []In, work func(context.Context, In) (Out, error)) ([]Out, error) {
	if jobs < 1 {
		jobs = runtime.GOMAXPROCS(0)
	}
	running, cancel := context.WithCancel(ctx)
	defer cancel()
	results, errs := make([]Out, len(items)), make([]error, len(items))
	workers := pool.New().WithMaxGoroutines(jobs)
	for i := 0; i < len(items) && running.Err() == nil; i++ {
		workers.Go(func() {
			if running.Err() != nil {
				return
			}
			recovered := panics.Try(func() { results[i], errs[i] = work(running, items[i]) })
			if recovered != nil {
				errs[i] = recovered.AsError()
			}
			if errs[i] != nil {
				cancel()
			}
		})
	}
	workers.Wait()
	var cancelled error
	for _, err := range errs {
		if errors.Is(err, context.Canceled) {
			cancelled = err
		} else if err != nil {
			return nil, err
		}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if cancelled != nil {
		return nil, cancelled
	}
	return results, nil
}
