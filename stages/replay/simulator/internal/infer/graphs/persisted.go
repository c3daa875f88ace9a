package graphs

import (
	"strings"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// findPersisted finds the query that each hash stands for: one that was sent with it or has that hash, or else one
// that selects what its answers have.
func (a *api) findPersisted(exchanges []*exchange) {
	answers := map[string][]model.Value{}
	for _, e := range exchanges {
		if e.Query != "" {
			a.Persisted[graphql.HashOf(e.Query)] = e.Query
		}
		if e.Query != "" && e.Hash != "" {
			a.Persisted[e.Hash] = e.Query
		}
		if data := e.answer.Get("data"); e.Query == "" && data.First().Exists() {
			answers[e.Hash] = append(answers[e.Hash], data)
		}
	}
	for _, e := range exchanges {
		data := answers[e.Hash]
		// With several roots, nothing says which of them a variable goes to.
		if a.Persisted[e.Hash] != "" || len(data) == 0 || data[0].Len() != 1 {
			continue
		}
		operation := "query "
		words := names.Split(data[0].First().Key())
		if verb, _ := protocol.VerbIn(words); verb > protocol.Reading && len(words) > 1 {
			operation = "mutation " // "addBook" writes, but "post" alone is a noun.
		}
		a.Persisted[e.Hash] = operation + e.OperationName + selectionOf(data)
	}
}

// selectionOf returns the selection that some values answer, or "" if none holds an object.
func selectionOf(values []model.Value) string {
	var fields []string
	inside := map[string][]model.Value{}
	for _, v := range values {
		for _, object := range append(model.Elements(v), v) {
			for name, member := range object.Members() {
				fields, inside[name] = pick.AppendNew(fields, name), append(inside[name], member)
			}
		}
	}
	if len(fields) == 0 {
		return ""
	}
	for i, name := range fields {
		fields[i] += selectionOf(inside[name])
	}
	return "{" + strings.Join(fields, " ") + "}"
}
