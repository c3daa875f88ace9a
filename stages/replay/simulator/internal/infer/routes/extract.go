package routes

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// extractDepth is how many objects deep rows are looked for. It is a cap on work.
const extractDepth = 3

// An extractRule finds a row's key somewhere other than in a member of its own.
type extractRule struct {
	decide.Rule
	// keys returns the hidden members that one member of a row gives, or nil.
	keys func(x *extractor, name string, v jsonview.Value) []model.Cell
}

// extractRules are tried on each member of a row in turn. The first to give keys wins.
var extractRules = []extractRule{keyInMetadata, keyInOwnAddress}

// An extractor copies keys into hidden members, so that later phases find every key in the same way.
//
//	{"url": "/reviews/7/"} becomes {"url": "/reviews/7/", "@.id": 7}
type extractor struct {
	app *facts.App
	// plurals holds the parts of addresses that may name a collection.
	plurals map[string]bool
	// call is the one whose answer is being read.
	call *facts.Call
	// stands holds the decision on each rule that has applied, by name. There is one for the whole application.
	stands map[string]bool
}

// extractKeys gives each call the Body that rows are looked for in.
func extractKeys(app *facts.App) {
	x := &extractor{app: app, plurals: map[string]bool{}, stands: map[string]bool{}}
	for _, c := range app.Calls {
		for _, part := range c.Address.Parts {
			if looksPlural(part) {
				x.plurals[part] = true
			}
		}
	}
	for _, c := range app.Calls {
		x.call = c
		c.Body = c.Response.JSON
		if c.Succeeded() && x.needsKeys(c.Body, 0) {
			c.Body = model.Build(func(b *jsonview.Builder) { x.write(b, c.Response.JSON, 0) })
		}
	}
}

func looksPlural(part string) bool { return strings.HasSuffix(part, "s") }

// needsKeys reports whether a value holds a row with a key to extract. The first element of an array speaks for the rest.
func (x *extractor) needsKeys(v jsonview.Value, depth int) bool {
	if v.Kind() == jsonview.Array {
		v = v.First()
	}
	if v.Kind() != jsonview.Object || depth == extractDepth {
		return false
	}
	if id := layout.IDOf(v); id != "" {
		return isAddressedByName(v, id) && len(x.keysOf(v)) > 0
	}
	for _, inner := range v.Members() {
		if x.needsKeys(inner, depth+1) {
			return true
		}
	}
	return len(x.keysOf(v)) > 0
}

// isAddressedByName reports whether a row that has an id is known by a resource's name all the same.
//
//	{"name": "shelves/fiction", "uid": "k3Jd9"}
func isAddressedByName(row jsonview.Value, idMember string) bool {
	if idMember == "id" {
		return false
	}
	name := row.Get("name").Text()
	return strings.Contains(name, "s/") && !strings.HasSuffix(name, row.Get(idMember).Text())
}

// write copies a value, with the keys of its outermost rows added.
func (x *extractor) write(b *jsonview.Builder, v jsonview.Value, depth int) {
	if !x.needsKeys(v, depth) {
		b.Value(v)
		return
	}
	if v.Kind() == jsonview.Array {
		b.BeginArray()
		for _, element := range v.Elements() {
			x.write(b, element, depth)
		}
		b.End()
		return
	}
	b.BeginObject()
	keys := x.keysOf(v)
	for name, inner := range v.Members() {
		b.Key(name)
		if len(keys) > 0 {
			b.Value(inner) // This is the row, so what is inside it stays as it is.
		} else {
			x.write(b, inner, depth+1)
		}
	}
	for _, key := range keys {
		b.Key(key.Column)
		b.Value(key.Value)
	}
	b.End()
}

// keysOf returns the hidden members to add to an object.
func (x *extractor) keysOf(object jsonview.Value) []model.Cell {
	for name, v := range object.Members() {
		for _, rule := range extractRules {
			keys := rule.keys(x, name, v)
			if len(keys) == 0 {
				continue
			}
			if isEnvelope(object) {
				return nil // Its address or metadata is that of the answer, not of a row.
			}
			if x.allows(rule) {
				return keys
			}
		}
	}
	return nil
}

// allows takes the decision on a rule when it first applies.
func (x *extractor) allows(rule extractRule) bool {
	if _, decided := x.stands[rule.Name]; !decided {
		x.stands[rule.Name] = decide.Structure(x.app, decide.Decision{
			About: decide.Every("row"), Question: rule.Name, By: rule.Rule,
			Text: "may have its key outside its own members", Support: []*facts.Call{x.call},
		})
	}
	return x.stands[rule.Name]
}

// isEnvelope reports whether an object only wraps rows, as {"self": "/shelves/3", "items": […]} does.
func isEnvelope(object jsonview.Value) bool {
	if object.Get("metadata").Get("name").Exists() {
		return false // It has a name, so it is a row, whatever it holds.
	}
	for name, v := range object.Members() {
		if name == "data" && !v.IsScalar() || v.Kind() == jsonview.Array && words.Lists.Has(name) {
			return true
		}
	}
	return false
}
