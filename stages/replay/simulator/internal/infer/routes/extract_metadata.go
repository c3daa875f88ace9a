package routes

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var keyInMetadata = extractRule{
	Rule: decide.Rule{
		Name:    "key-in-metadata",
		Doc:     "a row's id and name may be inside its metadata",
		Example: `GET /pods => [{"metadata": {"name": "web"}}]`,
	},
	keys: func(_ *extractor, name string, v jsonview.Value) (keys []model.Cell) {
		if v.Kind() != jsonview.Object || !words.Metadata.Has(name) {
			return nil
		}
		for inner, key := range v.Members() {
			if words.LiftedWords.Has(inner) && layout.IsKey(key) {
				keys = append(keys, model.Cell{Column: words.LiftedPrefix + inner, Value: key})
			}
		}
		return keys
	},
}
