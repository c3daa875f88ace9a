package routes

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// longestSelfLink is the length of the longest name for a row's own address. It is a cap on work: longer names are
// not looked up.
const longestSelfLink = len("self_link")

var keyInOwnAddress = extractRule{
	Rule: decide.Rule{
		Name:    "key-in-own-address",
		Doc:     "a row's key may end its own URL or resource name",
		Example: `GET /reviews => [{"url": "/reviews/7/"}], [{"_links": {"self": {"href": "/reviews/7"}}}], or GET /shelves => [{"name": "shelves/fiction"}]`,
	},
	keys: func(x *extractor, name string, v jsonview.Value) []model.Cell {
		if name == "_links" || name == "links" {
			name, v = "self", v.Get("self")
			if v.Kind() == jsonview.Object {
				v = v.Get("href")
			}
		}
		if v.Kind() != jsonview.String || len(name) > longestSelfLink {
			return nil
		}
		if !strings.Contains(v.Raw(), "/") || !words.SelfLinks.Has(name) {
			return nil
		}
		key := x.keyAtEnd(name, v.Text())
		if !key.Exists() {
			return nil
		}
		return []model.Cell{{Column: words.LiftedPrefix + "id", Value: key}}
	},
}

// keyAtEnd returns the key that ends the address in a member, or an absent value.
func (x *extractor) keyAtEnd(member, address string) jsonview.Value {
	segments := strings.Split(strings.TrimSuffix(address, "/"), "/")
	if len(segments) < 2 || !x.plurals[segments[len(segments)-2]] {
		return jsonview.Value{} // It is not in a collection that was called.
	}
	key := segments[len(segments)-1]
	if evidence.FormatRule(key) == "numeric" && key[0] != '0' {
		return model.Cast(model.Str(key), jsonview.Number)
	}
	if words.LooksRandom(key) || member == "name" {
		return model.Str(key)
	}
	return jsonview.Value{}
}
