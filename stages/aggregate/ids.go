package aggregate

import (
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/report"
)

// endProbe binds the references that came before their entities, and runs each pass's Settle. Trials are decided after it.
func endProbe(memory *judge.Memory) {
	for _, c := range memory.Collections.All() {
		memory.Collections.BindLate(c)
	}
	for _, settle := range memory.Settlers {
		settle()
	}
}

// countIDs returns the number of ids that differ and are mapped, and of the pairs that contradicted the map.
func countIDs(memory *judge.Memory) (mapped, conflicts int) {
	for _, pair := range memory.Strict.Pairs {
		if pair.IsInUse() {
			mapped++
		}
	}
	for _, c := range memory.Collections.All() {
		for _, pair := range c.Pairs {
			if pair.IsInUse() && (pair.IsEntity() || pair.Unverified > 0) {
				mapped++
			}
		}
	}
	return mapped, memory.Strict.Conflicts + memory.Collections.Conflicts
}

// listIDs lists the ids and tokens that differ and are mapped.
func (t *totals) listIDs() []report.IDPair {
	var rows []report.IDPair
	for _, m := range t.idMaps() {
		for _, pair := range m.Pairs {
			switch {
			case !pair.IsInUse():
			case pair.IsSecret() && !t.ShowSecrets:
				rows = append(rows, report.IDPair{Collection: m.Name, Live: secret.Mask, Env: secret.Mask})
			default:
				rows = append(rows, report.IDPair{Collection: m.Name, Live: t.show.Text(pair.Live), Env: t.show.Text(pair.Env)})
			}
		}
	}
	return rows
}
