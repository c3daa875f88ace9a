package normalise

import (
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/step"
)

// StrictPasses returns the passes that are always on, in the order they apply.
func StrictPasses() []*step.Pass {
	return []*step.Pass{
		pass(judge.IDsPass, judge.SameID, "ids in identifier fields compare through the id map"),
		pass(judge.ClocksPass, judge.SameClock, "two timestamps compare by format only"),
		pass(judge.GeneratedPass, judge.Generated, "a write's fresh UUIDs and tokens, where the simulator proved that it makes them"),
	}
}

// OptionalPasses returns the passes that are on unless the judge is strict, in the order they apply.
func OptionalPasses() []*step.Pass {
	return []*step.Pass{
		pass(judge.ReferencesPass, judge.SameReference, "one id map for each collection; a field of any name that refers to one compares through it"),
		pass(judge.EmbeddedPass, judge.SameEmbeddedIDs, "mapped ids inside URLs and other text"),
		pass(judge.TokensPass, judge.SameTokens, "random runs that the application issues, such as revisions, pair one-to-one"),
		pass(judge.DatesPass, judge.SameDate, "fractions with trimmed zeros, more time formats, and times inside text"),
		pass(judge.UnorderedPass, judge.Unordered, "the order of a list that each side sorts by its own random ids"),
		pass(judge.OriginPass, judge.SameOrigin, "each side's own origin at the start of a URL"),
	}
}

func pass(name string, rule func(*judge.Place) bool, doc string) *step.Pass {
	return &step.Pass{Name: name, Doc: doc, Excuse: func(p *step.Place) bool { return rule((*judge.Place)(p)) }}
}
