package routes

import (
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

var keyNeverFound = keyRule{
	Rule: decide.Rule{
		Name:    "key-never-found",
		Doc:     "beside keys, a segment on which every call failed is the key of no row",
		Example: "GET /books/7 => 200, and GET /books/nonsense => 404",
	},
	find: func(l *level) []*branch {
		return l.undecided(func(b *branch) bool { return pick.Every(b.calls, mayHaveMissedRow) })
	},
}

// mayHaveMissedRow reports whether a call may have failed because its key names no row.
func mayHaveMissedRow(c *facts.Call) bool {
	if c.Intent == protocol.Submit {
		return false // POST /books/import may be an action that refused its input.
	}
	if c.Outcome == protocol.Unauthenticated || c.Outcome == protocol.Unsupported {
		return false // It failed before any row was looked for.
	}
	return c.Outcome.Failed()
}

var keyCreatedByName = keyRule{
	Rule: decide.Rule{
		Name:    "key-created-by-name",
		Doc:     "beside keys that are words, a segment is a key if storing something there created it",
		Example: `GET /books/tides => {"slug": "tides"}, and PUT /books/dunes => 201`,
	},
	find: func(l *level) []*branch {
		if !l.hasNamedKeys {
			return nil
		}
		return l.undecided(func(b *branch) bool {
			return len(b.ends) > 0 && b.ends[0].Intent == protocol.Replace && b.ends[0].Outcome == protocol.Created
		})
	},
}

var keyLooksRandom = keyRule{
	Rule: decide.Rule{
		Name:    "key-looks-random",
		Doc:     "beside keys that are words, a segment that looks made up is a key",
		Example: `GET /books/tides => {"slug": "tides"}, and DELETE /books/x7k2m9q`,
	},
	find: func(l *level) []*branch {
		if !l.hasNamedKeys || l.depth == 0 {
			return nil
		}
		return l.undecided(func(b *branch) bool { return words.LooksRandom(b.text) })
	},
}
