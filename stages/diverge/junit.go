package diverge

import (
	"io"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/junit"
)

// WriteJUnit writes JUnit XML with a case for each pair of runs. In a tree each run is a case, which fails if it
// leaves the largest branch. A case of which it cannot be told is an error.
func (r *Report) WriteJUnit(w io.Writer) error {
	var cases []junit.Case
	switch {
	case r.Tree != nil:
		cases = r.branchCases(r.Tree.Root, nil)
		cases[0].Output = strings.Join(r.Tree.Warnings, "\n")
		if r.Outcome == OutcomeCannotTell {
			cases = append(cases, junit.Case{Name: "what was not compared", Error: r.junitOutcome(KindCannotTell)})
		}
	case r.Folders != nil:
		for _, p := range r.Folders.Pairs {
			cases = append(cases, p.pairCase(p.Name))
		}
		for _, name := range r.Folders.Unpaired {
			cases = append(cases, junit.Case{Name: name, Failure: junit.NewOutcome("unpaired", "the file has no partner")})
		}
		for _, message := range r.Folders.Unreadable {
			name, _, _ := strings.Cut(message, ": ")
			cases = append(cases, junit.Case{Name: name, Error: junit.NewOutcome("unreadable", message)})
		}
	default:
		cases = append(cases, r.pairCase(r.Runs[0].Name+" against "+r.Runs[1].Name))
	}
	var run junit.Run
	run.Add("sessions", cases)
	return run.Write(w)
}

func (r *Report) pairCase(name string) junit.Case {
	c := junit.Case{Name: name, Output: strings.Join(r.Warnings, "\n")}
	switch {
	case r.parted() != nil:
		c.Failure = r.junitOutcome(r.Divergence.Kind)
	case !r.Alike:
		c.Error = r.junitOutcome(KindCannotTell)
	}
	return c
}

func (r *Report) junitOutcome(kind Kind) *junit.Outcome {
	return junit.NewOutcome(string(kind), r.headline(), strings.Split(r.text(), "\n")...)
}

// branchCases makes a case of each run on a branch. failure says where they first left the largest, if they did.
func (r *Report) branchCases(b *Branch, failure *junit.Outcome) []junit.Case {
	var cases []junit.Case
	if len(b.Branches) == 0 {
		for _, name := range r.namesOf(b) {
			cases = append(cases, junit.Case{Name: name, Failure: failure})
		}
	}
	for i, next := range b.Branches {
		own := failure
		if own == nil && i > 0 {
			own = junit.NewOutcome("branch", "leaves the largest branch, with "+next.stretch(), next.contrast()...)
		}
		cases = append(cases, r.branchCases(next, own)...)
	}
	return cases
}
