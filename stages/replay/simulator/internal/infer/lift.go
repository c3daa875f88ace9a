package infer

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Some rows have no member for their key: it ends their own URL, or is inside their metadata. Such a key is lifted
// into a hidden member, so that every later stage finds it where it finds any other.
const liftedPrefix = "@."

var (
	selfWords     = words("url self href uri selflink id name")
	metadataWords = words("metadata sys")
	liftedWords   = words("id uid name namespace")
)

func isLifted(name string) bool { return strings.HasPrefix(name, liftedPrefix) }

// liftKeys gives each call the body that rows are looked for in.
func (l *learner) liftKeys() {
	collections := lifter{}
	for _, c := range l.calls {
		for _, segment := range c.segments {
			if strings.HasSuffix(segment, "s") {
				collections[segment] = true
			}
		}
	}
	for _, c := range l.calls {
		if c.body = c.Response.JSON; c.succeeded() && collections.finds(c.body, 0) {
			c.body = model.Build(func(b *jsonview.Builder) { collections.write(b, c.Response.JSON, 0) })
		}
	}
}

// A lifter holds the plurals that paths have.
type lifter map[string]bool

const liftDepth = 3

// finds reports whether there is a key to lift. The first element of an array speaks for the rest.
func (f lifter) finds(v value, depth int) bool {
	if v.Kind() == jsonview.Array {
		v = v.First()
	}
	if v.Kind() != jsonview.Object || depth == liftDepth {
		return false
	}
	if id := idOf(v); id != "" {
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

func (f lifter) write(b *jsonview.Builder, v value, depth int) {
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
func (f lifter) keys(object value) (keys []model.Cell) {
	for name, v := range object.Members() {
		switch {
		case !v.IsScalar() && (name == "data" || v.Kind() == jsonview.Array) && listWords.has(name) && !object.Get("metadata").Get("name").Exists():
			return nil
		case keys != nil:
		case v.Kind() == jsonview.Object && metadataWords.has(name):
			for inner, key := range v.Members() {
				if liftedWords.has(inner) && isKey(key) {
					keys = append(keys, model.Cell{Column: liftedPrefix + inner, Value: key})
				}
			}
		case v.Kind() == jsonview.String && len(name) < 10 && strings.Contains(v.Raw(), "/") && selfWords.has(name):
			if key := f.ownKey(name, v.Text()); key.Exists() {
				keys = []model.Cell{{Column: liftedPrefix + "id", Value: key}}
			}
		}
	}
	return keys
}

// ownKey returns the key that ends a URL such as /reviews/7/, or a resource's name such as shelves/fiction.
func (f lifter) ownKey(member, text string) value {
	segments := strings.Split(strings.TrimSuffix(text, "/"), "/")
	key := segments[len(segments)-1]
	switch {
	case len(segments) < 2 || !f[segments[len(segments)-2]]:
	case evidence.FormatRule(key) == "numeric" && key[0] != '0':
		return model.Cast(model.Str(key), jsonview.Number)
	case looksRandom(key) || member == "name":
		return model.Str(key)
	}
	return value{}
}

// deriveLifted makes a column that was lifted out of a member follow that member.
func (t *table) deriveLifted(column *model.Column, object value) {
	inner := strings.TrimPrefix(column.Name, liftedPrefix)
	for name, v := range object.Members() {
		if metadataWords.has(name) && v.Get(inner).Exists() && column.Formula == nil {
			column.Formula = model.Field{Source: model.FromRow, Path: path{name, inner}}
			column.Needs = t.noteNeeds(column.Name, column.Formula)
		}
	}
}
