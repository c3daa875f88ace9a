package routes

import (
	"strings"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

// shortestToken is a threshold of evidence: a shorter mix of letters and digits may be a word, such as "oauth2v1".
const shortestToken = 12

var keyByFormat = keyRule{
	Rule: decide.Rule{
		Name:    "key-by-format",
		Doc:     "a number, a UUID, a hash or a date in an address is a key",
		Example: "GET /books/7",
	},
	find: func(l *level) []*branch {
		return l.undecided(func(b *branch) bool { return hasFormat(b.text) })
	},
}

var keyLikeToken = keyRule{
	Rule: decide.Rule{
		Name:    "key-like-token",
		Doc:     "a long random text with a digit is a key, unless it starts the address",
		Example: "GET /books/x7Kq2mZp9Lw4",
	},
	find: func(l *level) []*branch {
		if l.depth == 0 {
			return nil
		}
		return l.undecided(func(b *branch) bool {
			return len(b.text) >= shortestToken && words.LooksRandom(b.text) && strings.ContainsAny(b.text, "0123456789")
		})
	},
}

var keyDeleted = keyRule{
	Rule: decide.Rule{
		Name:    "key-deleted",
		Doc:     "an address that was deleted and then not found ends in a key",
		Example: "DELETE /books/tides => 204, and then GET /books/tides => 404",
	},
	find: func(l *level) []*branch { return l.undecided(l.wasDeleted) },
}

func (l *level) wasDeleted(b *branch) bool {
	deleted := pick.First(b.ends, func(c *facts.Call) bool {
		// DELETE /books?year=1990 removes some rows of a collection, and not what the address names.
		selectsRows := c.Request.Query != "" && looksPlural(b.text)
		return c.Intent == protocol.Remove && !selectsRows
	})
	return deleted != nil && pick.Some(b.calls, func(c *facts.Call) bool {
		return c.Time > deleted.Time && c.Outcome == protocol.NotFound && l.endsHere(c)
	})
}
