package translate

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
)

// graphQL translates the arguments of a GraphQL request, each as one of the field that takes it. It reports false for
// any other request, and under the strict rules.
//
//	{ book(id: 7) { title } } names a book
func (t *translator) graphQL(live *evidence.Request) (evidence.Request, bool) {
	if !t.memory.ByCollection {
		return *live, false
	}
	return graphql.Rewrite(live, func(noun, path []string, v jsonview.Value) jsonview.Value {
		if v.Kind() == jsonview.Number && len(path) == 1 && names.Paging[strings.ToLower(path[0])] {
			return v
		}
		inField := *t
		inField.subject.Noun, _ = t.memory.Collections.NounOf(noun)
		v = inField.json(v, path, "")
		t.rewrote = t.rewrote || inField.rewrote
		return v
	})
}
