package translate

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/resource"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

func (t *translator) body(request *evidence.Request) evidence.Body {
	body := request.Body
	switch {
	case body.Kind == evidence.JSONBody:
		bulk := ""
		if !t.memory.ByCollection { // Otherwise the names say which collection.
			bulk = resource.BulkCollection(request, t.call)
		}
		body.JSON = t.json(body.JSON, nil, bulk)
		body.Text = body.JSON.Raw()
	case t.memory.ByCollection && protocol.IsForm(body):
		body.Text = t.query(body.Text)
	case t.memory.ByCollection && protocol.JSONOf(body).First().Exists(): // under a media type of its own
		body.Text = t.json(protocol.JSONOf(body), nil, "").Raw()
	}
	return body
}

// json returns v translated, or v itself if nothing in it changes. bulk is the collection of a write to many, or "".
func (t *translator) json(v jsonview.Value, path []string, bulk string) jsonview.Value {
	r := rewriter{translator: t, bulk: bulk}
	r.write(v, path, outsideList)
	if !r.changed {
		return v
	}
	return r.out.Finish()
}

type rewriter struct {
	*translator
	bulk    string
	out     jsonview.Builder
	changed bool
}

// A listPlace says where a value is in the list of a write to many: [7], {"keys": [7]} or [{"id": 7}].
type listPlace uint8

const (
	outsideList listPlace = iota
	listedID              // an element, or an element's own id
	elsewhere
)

func (r *rewriter) write(v jsonview.Value, path []string, place listPlace) {
	switch v.Kind() {
	case jsonview.Array:
		r.array(v, path, place)
	case jsonview.Object:
		r.object(v, path, place)
	case jsonview.String, jsonview.Number:
		r.scalar(v, path, place)
	default:
		r.out.Value(v)
	}
}

func (r *rewriter) array(v jsonview.Value, path []string, place listPlace) {
	inner := elsewhere
	if place == outsideList && len(path) <= 1 {
		inner = listedID
	}
	r.out.BeginArray()
	for _, element := range v.Elements() {
		r.write(element, path, inner)
	}
	r.out.End()
}

func (r *rewriter) object(v jsonview.Value, path []string, place listPlace) {
	r.out.BeginObject()
	for key, member := range v.Members() {
		inner := place
		if place == listedID && !names.IsStrictOwnID(key) {
			inner = elsewhere
		}
		r.out.Key(r.key(key, path))
		switch {
		case key == "id" && r.subject.IsProcedure && len(path) == 0:
			r.out.Value(member) // It names the call.
		case key == "id" && r.memory.ByCollection && entity.DeclaredType(v) != "":
			r.write(member, []string{entity.DeclaredType(v), key}, inner) // {"type": "books", "id": "7"}
		default:
			r.write(member, append(path, key), inner)
		}
	}
	r.out.End()
}

// key translates an id that is an object's key, which the strict rules do not.
func (r *rewriter) key(live string, path []string) string {
	if !r.memory.ByCollection || !scalar.LooksLikeID(live) {
		return live
	}
	env := r.valueOrSame(path, live)
	r.changed = r.changed || env != live
	return env
}

// scalar keeps a string a string, and changes a number only to a number.
func (r *rewriter) scalar(v jsonview.Value, path []string, place listPlace) {
	live := scalar.IDText(v)
	env, ok := r.value(path, live)
	if place == listedID && r.bulk != "" {
		env, ok = r.memory.Strict.LookupIn(r.bulk, live)
	}
	if !ok || env == live {
		r.out.Value(v)
		return
	}
	if v.Kind() == jsonview.String {
		r.out.String(env)
		r.changed = true
		return
	}
	if number, err := jsonview.Parse(env); err == nil && number.Kind() == jsonview.Number {
		v, r.changed = number, true
	}
	r.out.Value(v)
}
