package routes

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

// Thresholds of evidence.
const (
	// agreeingBranches is how many branches one member must repeat, for that alone to make them keys. One may be chance.
	agreeingBranches = 2
	// nameDepth is the first depth at which a name alone is trusted. Nearer the root, /api/admin is likelier a literal.
	nameDepth = 2
)

var keyOfOwner = keyRule{
	Rule: decide.Rule{
		Name:    "key-of-owner",
		Doc:     "a segment is a key if the rows below it embed a row of that name",
		Example: `GET /repos/ann/issues => [{"id": 1, "owner": {"id": 3, "login": "ann"}}]`,
	},
	find: func(l *level) []*branch {
		return l.undecided(func(b *branch) bool { return b.namesOwner && l.depth > 0 })
	},
}

var keyEchoed = keyRule{
	Rule: decide.Rule{
		Name:    "key-echoed",
		Doc:     "a segment is a key if its answer repeats it, in a member that is named like a key or repeats other segments too",
		Example: `GET /books/tides => {"slug": "tides"}`,
	},
	find: func(l *level) []*branch {
		return l.undecided(func(b *branch) bool {
			if b.echo == "" {
				return false
			}
			if l.echoes.Votes[b.echo] >= agreeingBranches || words.IDs.Has(b.echo) {
				return true
			}
			return l.depth > 0 && l.mayHoldValue(b.echo)
		})
	},
}

var keyEchoedBelow = keyRule{
	Rule: decide.Rule{
		Name:    "key-echoed-below",
		Doc:     "a segment is a key if the rows below it repeat it, and other segments, a collection or a known name bear that out",
		Example: `GET /rooms/lobby/posts => [{"id": 1, "room": "lobby"}], and the same for /rooms/attic/posts`,
	},
	find: func(l *level) []*branch {
		return l.undecided(func(b *branch) bool {
			if b.innerEcho == "" {
				return false
			}
			if l.innerEchoes.Votes[b.innerEcho] >= agreeingBranches || l.echoes.Votes[b.innerEcho] > 0 {
				return true
			}
			return l.depth >= nameDepth && (l.collections[words.Stem(b.innerEcho)] || l.isName[b.text])
		})
	},
}

var keyKnownName = keyRule{
	Rule: decide.Rule{
		Name:    "key-known-name",
		Doc:     "the name of a row is a key, if all the segments beside it are names or rows repeat one of them",
		Example: `GET /users/ann => {"login": "ann"}, the same for bob, and then GET /api/stars/ann and GET /api/stars/bob`,
	},
	find: func(l *level) []*branch {
		if l.depth < nameDepth {
			return nil
		}
		isName := func(b *branch) bool { return l.isName[b.text] }
		allNames := len(l.branches) >= agreeingBranches && pick.Every(l.branches, isName)
		if !allNames && len(l.innerEchoes.Choices) == 0 {
			return nil
		}
		return l.undecided(isName)
	},
}

var keyBesideName = keyRule{
	Rule: decide.Rule{
		Name:    "key-beside-name",
		Doc:     "a segment that the rows below it repeat is a key, if a key beside it is the name of a row",
		Example: `GET /users/ann => {"login": "ann"}, and GET /users/bob/posts => [{"id": 1, "author": "bob"}]`,
	},
	find: func(l *level) []*branch {
		if !pick.Some(l.branches, func(b *branch) bool { return b.isKey && l.isName[b.text] }) {
			return nil
		}
		return l.undecided(func(b *branch) bool { return b.innerEcho != "" })
	},
}

var keyListed = keyRule{
	Rule: decide.Rule{
		Name:    "key-listed",
		Doc:     "a segment is a key if the address above it listed or made it",
		Example: `GET /tags => [{"name": "red"}], and then DELETE /tags/red`,
	},
	find: func(l *level) []*branch {
		return l.undecided(func(b *branch) bool { return b.listed })
	},
}
