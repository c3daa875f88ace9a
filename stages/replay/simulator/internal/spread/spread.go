// Package spread does one piece of work for each of many items on all cores. The results keep the items' order, so
// they are the same for any number of cores. Each function returns when all the work is done, and passes on a panic.
//
// The work must only read what the items share.
package spread

import (
	"runtime"
	"slices"

	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/iter"
)

// fewestPerPart is how many items are worth waking a core for.
const fewestPerPart = 2048

// Parts cuts the items into consecutive parts, at most one for each core, and returns what work makes of each. work is
// also told where its part starts. There is always at least one part.
func Parts[T, R any](items []T, work func(start int, part []T) R) []R {
	results := make([]R, countParts(len(items)))
	if len(results) == 1 {
		results[0] = work(0, items)
		return results
	}
	var working conc.WaitGroup
	for i := range results {
		start, end := i*len(items)/len(results), (i+1)*len(items)/len(results)
		working.Go(func() { results[i] = work(start, items[start:end]) })
	}
	working.Wait()
	return results
}

func countParts(items int) int {
	if items < 2*fewestPerPart {
		return 1
	}
	return min(items/fewestPerPart, runtime.GOMAXPROCS(0))
}

// Map returns what work makes of each item.
func Map[T, R any](items []T, work func(T) R) []R {
	results := make([]R, len(items))
	Parts(items, func(start int, part []T) struct{} {
		for i, item := range part {
			results[start+i] = work(item)
		}
		return struct{}{}
	})
	return results
}

// Jobs is Map for items that are each much work, and of any size. A core takes the next one when it is free.
func Jobs[T, R any](items []T, work func(T) R) []R {
	return iter.Map(items, func(item *T) R { return work(*item) })
}

// Filter returns, in a new slice, the items to keep.
func Filter[T any](items []T, keep func(T) bool) []T {
	return slices.Concat(Parts(items, func(_ int, part []T) (kept []T) {
		for _, item := range part {
			if keep(item) {
				kept = append(kept, item)
			}
		}
		return kept
	})...)
}
