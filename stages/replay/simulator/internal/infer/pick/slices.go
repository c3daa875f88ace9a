package pick

import (
	"slices"
)

// Sample returns up to n items, evenly spread, the first and the last among them.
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

func Filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func Every[T any](items []T, holds func(T) bool) bool {
	return !Some(items, func(item T) bool { return !holds(item) })
}

func Some[T any](items []T, holds func(T) bool) bool { return slices.ContainsFunc(items, holds) }

func First[T any](items []T, holds func(T) bool) (found T) {
	if at := slices.IndexFunc(items, holds); at >= 0 {
		return items[at]
	}
	return found
}

// Preferring returns the items with those that hold first, and otherwise in order.
func Preferring[T any](items []T, holds func(T) bool) []T {
	return append(Filter(items, holds), Filter(items, func(item T) bool { return !holds(item) })...)
}

func AppendNew[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

// A Ballot counts votes, and remembers the order in which choices first got one.
type Ballot[T comparable] struct {
	Choices []T
	Votes   map[T]int
}

func (b *Ballot[T]) Add(choice T) {
	if b.Votes == nil {
		b.Votes = map[T]int{}
	}
	if b.Votes[choice]++; b.Votes[choice] == 1 {
		b.Choices = append(b.Choices, choice)
	}
}

// Winner returns the choice with most votes. The earliest wins a tie.
func (b *Ballot[T]) Winner() (best T, votes int) {
	for _, choice := range b.Choices {
		if b.Votes[choice] > votes {
			best, votes = choice, b.Votes[choice]
		}
	}
	return best, votes
}
