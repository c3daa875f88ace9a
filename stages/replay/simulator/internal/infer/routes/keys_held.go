package routes

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
)

var keyHeldByRow = keyRule{
	Rule: decide.Rule{
		Name:    "key-held-by-row",
		Doc:     "after a row and the name of its array, the last segment of a write is a key if that array holds it",
		Example: `PUT /books/7/tags/red, and GET /books/7 => {"id": 7, "tags": ["red"]}`,
	},
	find: func(l *level) []*branch {
		written := l.undecided(func(b *branch) bool { return len(b.ends) > 0 && b.ends[0].Intent.MayWrite() })
		if l.param.After == "" || l.depth <= nameDepth || len(written) == 0 {
			return nil
		}
		held := map[string]bool{}
		for _, c := range pick.Sample(l.app.Calls, answersSearchedForArrays) {
			for _, row := range []jsonview.Value{c.Body, firstRow(c.Body)} {
				for _, v := range row.Get(l.param.After).Elements() {
					held[v.Text()] = v.Kind() == jsonview.String
				}
			}
		}
		return pick.Filter(written, func(b *branch) bool { return held[b.text] })
	},
}

// answersSearchedForArrays is a cap on work.
const answersSearchedForArrays = 256
