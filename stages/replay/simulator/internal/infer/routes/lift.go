package routes

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// liftKeys gives each call the body that rows are looked for in.
func liftKeys(app *facts.App) {
	collections := lifter{}
	for _, c := range app.Calls {
		for _, segment := range c.Address.Parts {
			if strings.HasSuffix(segment, "s") {
				collections[segment] = true
			}
		}
	}
	for _, c := range app.Calls {
		if c.Body = c.Response.JSON; c.Succeeded() && collections.finds(c.Body, 0) {
			c.Body = model.Build(func(b *jsonview.Builder) { collections.write(b, c.Response.JSON, 0) })
		}
	}
}

// A lifter holds the plurals that paths have.
type lifter map[string]bool

const liftDepth = 3

// finds reports whether there is a key to lift. The first element of an array speaks for the rest.
func (f lifter) finds(v jsonview.Value, depth int) bool {
	if v.Kind() == jsonview.Array {
		v = v.First()
	}
	if v.Kind() != jsonview.Object || depth == liftDepth {
		return false
	}
	if id := layout.IDOf(v); id != "" {
		name := v.Get("name").Text()
		return id != "id" && strings.Contains(name, "s/") && !strings.HasSuffix(name, v.Get(id).Text()) && len(f.keys(v)) > 0
	}
	for _, inner := range v.Members() {
		if f.finds(inner, depth+1) {
			return true
		}
	}
	return len(f.keys(v)) > 0
}

func (f lifter) write(b *jsonview.Builder, v jsonview.Value, depth int) {
	switch {
	case !f.finds(v, depth):
		b.Value(v)
		return
	case v.Kind() == jsonview.Array:
		b.BeginArray()
		for _, element := range v.Elements() {
			f.write(b, element, depth)
		}
	default:
		b.BeginObject()
		keys := f.keys(v)
		for name, inner := range v.Members() {
			if b.Key(name); len(keys) > 0 {
				b.Value(inner)
			} else {
				f.write(b, inner, depth+1)
			}
		}
		for _, key := range keys {
			b.Key(key.Column)
			b.Value(key.Value)
		}
	}
	b.End()
}

// keys returns the members to add to an object. An envelope gets none.
func (f lifter) keys(object jsonview.Value) (keys []model.Cell) {
	for name, v := range object.Members() {
		switch {
		case !v.IsScalar() && (name == "data" || v.Kind() == jsonview.Array) && words.Lists.Has(name) && !object.Get("metadata").Get("name").Exists():
			return nil
		case keys != nil:
		case v.Kind() == jsonview.Object && words.Metadata.Has(name):
			for inner, key := range v.Members() {
				if words.LiftedWords.Has(inner) && layout.IsKey(key) {
					keys = append(keys, model.Cell{Column: words.LiftedPrefix + inner, Value: key})
				}
			}
		case v.Kind() == jsonview.String && len(name) < 10 && strings.Contains(v.Raw(), "/") && words.SelfLinks.Has(name):
			if key := f.ownKey(name, v.Text()); key.Exists() {
				keys = []model.Cell{{Column: words.LiftedPrefix + "id", Value: key}}
			}
		}
	}
	return keys
}

// ownKey returns the key that ends a URL such as /reviews/7/, or a resource's name such as shelves/fiction.
func (f lifter) ownKey(member, text string) jsonview.Value {
	segments := strings.Split(strings.TrimSuffix(text, "/"), "/")
	key := segments[len(segments)-1]
	switch {
	case len(segments) < 2 || !f[segments[len(segments)-2]]:
	case evidence.FormatRule(key) == "numeric" && key[0] != '0':
		return model.Cast(model.Str(key), jsonview.Number)
	case words.LooksRandom(key) || member == "name":
		return model.Str(key)
	}
	return jsonview.Value{}
}
