package pick

// A Ballot counts votes. The zero value is empty and ready.
type Ballot[T comparable] struct {
	// Choices holds all that got a vote, in the order of their first.
	Choices []T
	Votes   map[T]int
}

// Add gives a choice one vote.
func (b *Ballot[T]) Add(choice T) {
	if b.Votes == nil {
		b.Votes = map[T]int{}
	}
	b.Votes[choice]++
	if b.Votes[choice] == 1 {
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
