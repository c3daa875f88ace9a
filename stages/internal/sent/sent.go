// Package sent pairs the values of two requests that stand for each other: a live one, and the other side's.
package sent

import (
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/structure"
)

// A Part is one of the three parts of a request.
type Part uint8

// The parts.
const (
	Path Part = iota
	Query
	Body
)

// A Value is what the two requests have in one place.
type Value struct {
	Part Part
	// Name is the nearest member's or the parameter's. In a path, it is the segment before.
	// An own id is named for its object: "owner_id" in {"owner": {"id": 7}}.
	Name string
	// Live and Env are decoded. A container that has no like partner is its JSON.
	Live, Env string
	// Unlike says that one side lacks the place, or that they are not two strings or two numbers.
	Unlike bool
	// Depth counts the containers round a value in a body. In a path, it counts the segments after it.
	Depth int

	tokens []string
}

// Pointer says where the value is: /path/3, /query/page or /body/items/0/sku. It is valid only while it is visited.
func (v *Value) Pointer() string {
	pointer := [...]string{Path: "/path", Query: "/query", Body: "/body"}[v.Part]
	for _, token := range v.tokens {
		pointer += "/" + jsonview.EscapeToken(token)
	}
	return pointer
}

// Alike reports whether two requests are written just alike.
func Alike(live, env *evidence.Request) bool {
	return live.Path == env.Path && live.Query == env.Query && live.Body.Text == env.Body.Text
}

// Each visits the places of two requests, the equal ones too. The value is reused.
func Each(live, env *evidence.Request, visit func(*Value)) {
	w := walker{visit: visit}
	w.value.tokens = w.room[:0]
	w.path(live.Path, env.Path)
	w.query(live.Query, env.Query)
	w.body(live.Body, env.Body)
}

type walker struct {
	visit func(*Value)
	value Value
	// room holds the tokens of all but deep bodies.
	room [4]string
}

func (w *walker) emit(name, live, env string, unlike bool) {
	w.value.Name, w.value.Live, w.value.Env, w.value.Unlike = name, live, env, unlike
	w.visit(&w.value)
}

func (w *walker) enter(token string) { w.value.tokens = append(w.value.tokens, token) }
func (w *walker) leave()             { w.value.tokens = w.value.tokens[:len(w.value.tokens)-1] }

func (w *walker) path(live, env string) {
	w.value.Part = Path
	liveRest, envRest := strings.TrimSuffix(live, "/"), strings.TrimSuffix(env, "/")
	last := strings.Count(liveRest, "/")
	if last != strings.Count(envRest, "/") {
		w.emit("", live, env, true)
		return
	}
	// What stands before the first slash is no segment.
	before, liveRest, _ := strings.Cut(liveRest, "/")
	_, envRest, _ = strings.Cut(envRest, "/")
	for i := 1; i <= last; i++ {
		var a, b string
		a, liveRest, _ = strings.Cut(liveRest, "/")
		b, envRest, _ = strings.Cut(envRest, "/")
		w.enter(strconv.Itoa(i))
		w.value.Depth = last - i
		w.emit(before, evidence.DecodeSegment(a), evidence.DecodeSegment(b), false)
		w.leave()
		before = a
	}
}

// query pairs parameters by name and, where a name repeats, in order.
func (w *walker) query(live, env string) {
	if live == "" && env == "" {
		return
	}
	w.value.Part, w.value.Depth = Query, 0
	envPairs, waiting := evidence.ParseQuery(env), map[string][]string{}
	for _, pair := range envPairs {
		waiting[pair.Name] = append(waiting[pair.Name], pair.Value)
	}
	for _, pair := range evidence.ParseQuery(live) {
		w.enter(pair.Name)
		if partners := waiting[pair.Name]; len(partners) > 0 {
			w.emit(pair.Name, pair.Value, partners[0], false)
			waiting[pair.Name] = partners[1:]
		} else {
			w.emit(pair.Name, pair.Value, "", true)
		}
		w.leave()
	}
	for _, pair := range envPairs {
		w.enter(pair.Name)
		for _, value := range waiting[pair.Name] {
			w.emit(pair.Name, "", value, true)
		}
		delete(waiting, pair.Name)
		w.leave()
	}
}

func (w *walker) body(live, env evidence.Body) {
	w.value.Part, w.value.Depth = Body, 0
	isUnknown := func(b evidence.Body) bool { return b.Kind == evidence.UnrecordedBody || b.Kind == evidence.CutBody }
	if isUnknown(live) || isUnknown(env) || live.Text == "" && env.Text == "" {
		return
	}
	a, b := structure.Of(live), structure.Of(env)
	if !a.Exists() || !b.Exists() {
		w.emit("", live.Text, env.Text, live.Kind != env.Kind)
		return
	}
	w.json("", a, b)
}

func (w *walker) json(name string, live, env jsonview.Value) {
	w.value.Depth = len(w.value.tokens)
	switch kind := live.Kind(); {
	case kind != env.Kind():
		w.emit(name, live.Raw(), env.Raw(), true)
	case kind == jsonview.Object:
		w.members(name, live, env)
	case kind == jsonview.Array:
		a, b := live.First(), env.First()
		for i := 0; a.Exists() || b.Exists(); i, a, b = i+1, a.Next(), b.Next() {
			w.enter(strconv.Itoa(i))
			w.json(name, a, b)
			w.leave()
		}
	case jsonview.Equal(live, env):
		w.emit(name, live.Text(), live.Text(), false)
	default:
		w.emit(name, live.Text(), env.Text(), kind != jsonview.String && kind != jsonview.Number)
	}
}

// members pairs by position while the names agree, as they mostly do, and the rest by name.
func (w *walker) members(outer string, live, env jsonview.Value) {
	member := func(name string, a, b jsonview.Value) {
		w.enter(name)
		if outer != "" && names.IsOwnID(name) {
			name = outer + "_id"
		}
		w.json(name, a, b)
		w.leave()
	}
	a, b := live.First(), env.First()
	for ; a.Exists() && b.Exists() && a.Key() == b.Key(); a, b = a.Next(), b.Next() {
		member(a.Key(), a, b)
	}
	if !a.Exists() && !b.Exists() {
		return
	}
	rest := map[string]jsonview.Value{}
	for m := b; m.Exists(); m = m.Next() {
		rest[m.Key()] = m
	}
	for ; a.Exists(); a = a.Next() {
		member(a.Key(), a, rest[a.Key()])
		delete(rest, a.Key())
	}
	for ; b.Exists(); b = b.Next() {
		if rest[b.Key()].Exists() {
			member(b.Key(), jsonview.Value{}, b)
		}
	}
}
