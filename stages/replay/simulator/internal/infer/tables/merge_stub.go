package tables

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

var mergeStub = mergeRule{
	Rule: decide.Rule{
		Name:    "merge-stub",
		Doc:     "an embedded object with only a key is a row of the table that its member names, if that has all its keys",
		Example: `GET /books => [{"id": 7, "author": {"id": 3}}], and GET /authors => [{"id": 3, "name": "Ann"}]`,
	},
	run: func(m *merger) {
		stubs := pick.Filter(m.newest, func(s *facts.Source) bool { return s.Merged == nil && len(s.Names) == 1 })
		for _, stub := range stubs {
			if t := pick.First(m.app.Tables, func(t *facts.Table) bool { return hasKeysOfStub(t, stub) }); t != nil {
				m.join(t.Sources[0], stub)
			}
		}
	},
}

// hasKeysOfStub reports whether those of a table's sources that a stub's member names show all the stub's keys.
// A member called "parent" names the table that it is in.
func hasKeysOfStub(t *facts.Table, stub *facts.Source) bool {
	member := words.Stem(stub.Member)
	isParent := member == "parent" && t == stub.Owner
	keys := map[string]bool{}
	for _, s := range t.Sources {
		named := isParent || s.Route != nil && words.Stem(s.Route.Noun()) == member
		if !named || s.Key != stub.Key {
			continue
		}
		for _, seen := range s.Observations {
			keys[seen.Key()] = true
		}
	}
	return pick.Every(stub.Observations, func(seen *facts.Observation) bool { return keys[seen.Key()] })
}
