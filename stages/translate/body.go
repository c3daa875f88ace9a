package translate

import (
	"path"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/judge"
)

func (t translator) body(request *evidence.Request) evidence.Body {
	body := request.Body
	switch {
	case body.Kind == evidence.JSONBody:
		body.JSON = t.json(body.JSON, nil, t.bulkCollection(request))
		body.Text = body.JSON.Raw()
	case body.Kind == evidence.TextBody && t.Rules().References && strings.HasPrefix(body.MediaType, "application/x-www-form-urlencoded"):
		body.Text = t.query(body.Text)
	}
	return body
}

// bulkCollection returns the collection that a write to many names, or "". The references pass needs none.
func (t translator) bulkCollection(request *evidence.Request) string {
	if t.Rules().References || t.live.Tool == nil {
		return ""
	}
	collection := judge.Collection(t.live, -1)
	isItem := strings.Count(collection, "/") < strings.Count(strings.TrimSuffix(t.live.Tool.Template, "/"), "/")
	switch parent, verb := path.Split(collection); {
	case isItem:
	case request.Method == "PUT" || request.Method == "PATCH" || request.Method == "DELETE":
		return collection
	case request.Method == "POST" && (verb == "delete" || verb == "remove" || verb == "destroy"):
		return strings.TrimSuffix(parent, "/")
	}
	return ""
}

// json returns v translated, or v itself if nothing in it changes.
func (t translator) json(v jsonview.Value, names []string, bulk string) jsonview.Value {
	r := rewriter{translator: t, bulk: bulk}
	if r.write(v, names, outsideList); !r.changed {
		return v
	}
	return r.out.Finish()
}

type rewriter struct {
	translator
	bulk    string
	out     jsonview.Builder
	changed bool
}

// A listPlace says where a value is in the list of a write to many.
type listPlace uint8

const (
	outsideList listPlace = iota
	listedID              // an element, or an element's own id
	elsewhere
)

func (r *rewriter) write(v jsonview.Value, names []string, place listPlace) {
	switch v.Kind() {
	case jsonview.Array:
		inner := elsewhere
		if place == outsideList && len(names) <= 1 {
			inner = listedID
		}
		r.out.BeginArray()
		for _, element := range v.Elements() {
			r.write(element, names, inner)
		}
		r.out.End()
	case jsonview.Object:
		r.out.BeginObject()
		for key, member := range v.Members() {
			inner := place
			if place == listedID && key != "id" && key != "uuid" && key != "guid" {
				inner = elsewhere
			}
			r.out.Key(r.key(key, names))
			if key == "id" && r.Rules().References && judge.DeclaredType(v) != "" {
				r.write(member, []string{judge.DeclaredType(v), key}, inner)
			} else {
				r.write(member, append(names, key), inner)
			}
		}
		r.out.End()
	case jsonview.String, jsonview.Number:
		r.scalar(v, names, place)
	default:
		r.out.Value(v)
	}
}

// key translates an id that is an object's key, which only the references pass does.
func (r *rewriter) key(live string, names []string) string {
	if !r.Rules().References || !judge.LooksLikeID(live) {
		return live
	}
	env, ok := r.Value(r.live, names, live)
	r.changed = r.changed || ok && env != live
	return orLive(env, ok, live)
}

// scalar keeps a string a string, and changes a number only to a number.
func (r *rewriter) scalar(v jsonview.Value, names []string, place listPlace) {
	live := judge.IDText(v)
	env, ok := r.Value(r.live, names, live)
	if place == listedID && r.bulk != "" {
		env, ok = r.Bulk(r.bulk, live)
	}
	if !ok || env == live {
		r.out.Value(v)
	} else if v.Kind() == jsonview.String {
		r.out.String(env)
		r.changed = true
	} else if number, err := jsonview.Parse(env); err == nil && number.Kind() == jsonview.Number {
		r.out.Value(number)
		r.changed = true
	} else {
		r.out.Value(v)
	}
}
