package infer

import "slices"

// sample returns up to n items, evenly spread, the first and the last among them.
func sample[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	picked := make([]T, n)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/max(n-1, 1)]
	}
	return picked
}

func filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func every[T any](items []T, holds func(T) bool) bool {
	return !some(items, func(item T) bool { return !holds(item) })
}

func some[T any](items []T, holds func(T) bool) bool { return slices.ContainsFunc(items, holds) }

func first[T any](items []T, holds func(T) bool) (found T) {
	if at := slices.IndexFunc(items, holds); at >= 0 {
		return items[at]
	}
	return found
}

// preferring returns the items with those that hold first, and otherwise in order.
func preferring[T any](items []T, holds func(T) bool) []T {
	return append(filter(items, holds), filter(items, func(item T) bool { return !holds(item) })...)
}

func appendNew[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

// A ballot counts votes, and remembers the order in which choices first got one.
type ballot[T comparable] struct {
	choices []T
	votes   map[T]int
}

func (b *ballot[T]) add(choice T) {
	if b.votes == nil {
		b.votes = map[T]int{}
	}
	if b.votes[choice]++; b.votes[choice] == 1 {
		b.choices = append(b.choices, choice)
	}
}

// winner returns the choice with most votes. The earliest wins a tie.
func (b *ballot[T]) winner() (best T, votes int) {
	for _, choice := range b.choices {
		if b.votes[choice] > votes {
			best, votes = choice, b.votes[choice]
		}
	}
	return best, votes
}
