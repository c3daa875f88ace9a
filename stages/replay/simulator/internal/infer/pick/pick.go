// Package pick chooses among the items of a slice. Every choice keeps the items' order, so that learning gives the
// same model on every run.
package pick

import (
	"slices"
)

// Sample returns up to n items, evenly spread, the first and the last among them.
// It caps work. What a sample fails to show is no evidence about the rest.
func Sample[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	picked := make([]T, n)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/max(n-1, 1)]
	}
	return picked
}

// AtMost returns the first n items, or all if there are fewer.
func AtMost[T any](items []T, n int) []T { return items[:min(len(items), n)] }

// Filter returns, in a new slice, the items to keep.
func Filter[T any](items []T, keep func(T) bool) (kept []T) {
	const many = 256 // Past about so many, append grows a slice by small steps, and leaves four times its size behind.
	for i, item := range items {
		if !keep(item) {
			continue
		}
		if len(kept) >= many && len(kept) == cap(kept) {
			share := float64(len(kept)) / float64(i)
			kept = slices.Grow(kept, int(share*float64(len(items)-i))) // The rest are likely kept as often.
		}
		kept = append(kept, item)
	}
	return kept
}

// Every reports whether a test holds for all the items, as it does when there are none.
func Every[T any](items []T, holds func(T) bool) bool {
	return !Some(items, func(item T) bool { return !holds(item) })
}

// Some reports whether a test holds for an item.
func Some[T any](items []T, holds func(T) bool) bool { return slices.ContainsFunc(items, holds) }

// First returns the first item for which a test holds, or the zero value.
func First[T any](items []T, holds func(T) bool) (found T) {
	if at := slices.IndexFunc(items, holds); at >= 0 {
		return items[at]
	}
	return found
}

// Preferring returns, in a new slice, the items for which a test holds and then the others.
func Preferring[T any](items []T, holds func(T) bool) []T {
	return append(Filter(items, holds), Filter(items, func(item T) bool { return !holds(item) })...)
}

// AppendNew appends an item unless it is there already.
func AppendNew[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}
