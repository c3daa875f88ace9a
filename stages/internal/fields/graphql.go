package fields

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
)

// graphRoot returns the field for the whole answer to a GraphQL request, or nil for another. The query says what each
// object in it is, whatever its alias and the operation's name.
//
//	{ new: allBooks { nodes { id } } } shows books
func (c *Catalog) graphRoot(request *evidence.Request) *Field {
	if !c.ByCollection {
		return nil
	}
	requests, _ := graphql.Requests(request)
	var root *Field
	for _, one := range requests {
		document, err := graphql.Parse(one)
		if err != nil {
			continue
		}
		envelope, data := c.object(idmap.FieldNoun("graphql", "answer")), c.object(idmap.FieldNoun("graphql", "data"))
		data.inOperation = true // A member that the query does not account for stands for itself.
		envelope.lookup("data").holds(data)
		c.placeFields(data, document.Fields, document.Mutates, nil)
		root = envelope.Field("", nil)
	}
	return root
}

func (c *Catalog) placeFields(owner *Object, selected []*graphql.Field, mutates bool, outer []string) {
	hasID := outer != nil && graphql.SelectsID(selected)
	for _, f := range selected {
		words := graphql.NounUnder(f.Name, mutates, outer, hasID)
		if !f.Selects || len(words) == 0 {
			continue
		}
		noun, _ := c.ids.NounOf(words)
		if f.Name == "attributes" {
			noun = owner.Noun
		} else if outer != nil && names.Relatives[noun] {
			continue // It is another kind of thing in each kind of owner.
		}
		inner := c.object(noun)
		owner.lookup(f.Key).holds(inner)
		c.placeFields(inner, f.Fields, mutates, words)
	}
}

func (f *Field) holds(o *Object) { f.inEnvelope, f.inEntity = o, o }
