package graphs

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A root is all the calls of one root field.
type root struct {
	*graph.Root
	*member
	verb  protocol.Verb
	calls []*call
	// binding is that of a mutation. That of a query only says, for inspect, which table it reads.
	binding *model.Binding
}

func (a *api) rootOf(c *call) *root {
	if r := pick.First(a.roots, func(r *root) bool { return r.name == c.Name() && r.mutates == c.Mutates }); r != nil {
		return r
	}
	f := &graph.Field{Name: c.Name(), List: &graph.List{}}
	r := &root{Root: &graph.Root{Field: f}, member: &member{name: c.Name(), mutates: c.Mutates, field: f}}
	var space []string
	if len(c.Path) > 1 {
		space = names.Split(c.Path[0].Name)
	}
	r.verb, r.noun = graphql.Title(c.Field().Name, c.Mutates, space)
	a.roots, a.Roots(c.Mutates)[r.name] = append(a.roots, r), r.Root
	return r
}

// targetOfRoot returns the kind that a root field shows, counts or is named for writing, or nil.
func (a *api) targetOfRoot(r *root) *kind {
	if k := a.kindRemovedBy(r); k != nil {
		return k
	}
	if target, many := r.reach(0); target != nil {
		r.List.Many = many
		return target
	}
	for _, c := range r.classes {
		if k := c.find().kind; k != nil && !r.isArray() {
			return k // It finds one row of several types.
		}
	}
	if !r.mutates {
		r.List.Many = countWords.HasAny(names.Split(r.name)) || r.class() != nil && r.class().isEnvelope()
		if !r.List.Many {
			return nil
		}
		return a.kindNamed(r.noun)
	}
	target := a.kindNamed(r.noun)
	for _, word := range slices.Backward(r.noun) {
		target = cmp.Or(target, a.kindNamed([]string{word}))
	}
	return target
}

// kindRemovedBy returns the kind that a mutation is named for removing, if its payload shows another in a member that
// is named for that one. Otherwise it returns nil.
//
//	deleteBook(id: 7) { shelf { id } }
func (a *api) kindRemovedBy(r *root) *kind {
	if !r.mutates || r.verb != protocol.Removing || r.class() == nil || r.class().kind != nil {
		return nil
	}
	named := a.kindNamed(r.noun)
	if shown, _ := r.reach(0); shown == nil || shown == named {
		return nil
	}
	return named
}

// findRoots says how each root field finds its rows, and gives every way to rows its shape.
func (a *api) findRoots() {
	for _, r := range a.roots {
		if r.target != nil {
			r.Target = r.target.Type
		}
		if r.mutates {
			a.findMutation(r)
		} else {
			a.findQuery(r)
		}
		a.carried.Bindings[model.IDOf(graph.OperationOf(r.calls[0].Root))] = r.binding
		if r.target != nil {
			a.links = append(a.links, r.member)
		}
	}
	for _, m := range a.links {
		m.field.Shape = shapeOf(m, m.target, 0)
		if m.isMutation() {
			continue // Its arguments are no list's.
		}
		for _, u := range m.uses {
			for _, argument := range graph.Flatten(u.field.Arguments) {
				a.Arguments[argument.Column] = true
			}
		}
	}
}

// giveUp leaves a root with no rows, so that it is only replayed or passed on.
func (r *root) giveUp() { r.target, r.Target = nil, nil }

func (a *api) findQuery(r *root) {
	r.binding = &model.Binding{Name: r.name, Intent: protocol.Read, Handler: model.NewReplay(http.MethodGet)}
	if r.target == nil || r.List.Many {
		return
	}
	if r.takesArguments() {
		r.Finds = true
		for _, k := range a.kinds {
			isShown := pick.Some(r.classes, func(c *class) bool { return c.find().kind == k })
			if k != r.target && (isShown || r.name == "node") {
				r.Others = append(r.Others, k.Type)
			}
		}
		return
	}
	if !r.findFixed() {
		r.giveUp()
	}
}

// findFixed reports whether a root is always about one row, as "me" is.
func (r *root) findFixed() bool {
	var keys []string
	for _, u := range r.uses {
		rows, _ := u.rows(r.target)
		for _, row := range rows {
			keys = pick.AppendNew(keys, row.key.Text())
		}
	}
	if r.target.isSingle {
		keys = []string{madeKey(r.target.Noun)}
	}
	if len(keys) != 1 || keys[0] == "" {
		return false
	}
	r.Link, r.Fixed = graph.FixedRow, keys[0]
	return true
}

// binding returns a binding to a kind's collection, or to one of its rows. With no kind, it is to the endpoint.
//
//	/graphql/books, /graphql/books/{key} or /graphql
func (a *api) binding(name string, intent protocol.Intent, k *kind, ofRow bool) *model.Binding {
	b := &model.Binding{Name: name, Intent: intent, Typed: true}
	for segment := range strings.FieldsFuncSeq(a.endpoint, func(r rune) bool { return r == '/' }) {
		b.Address = append(b.Address, model.AddressPart{Literal: segment})
	}
	if k != nil {
		b.Address = append(b.Address, model.AddressPart{Literal: url.PathEscape(graph.Plural(k.Noun))})
	}
	if ofRow {
		b.Address = append(b.Address, model.AddressPart{Key: model.Path{graph.KeyArgument}})
	}
	return b
}

// linkShownBy returns the kind's link to one row of another, if a member of a payload is named for it, or else nil.
func (k *kind) linkShownBy(m *member) *graph.Field {
	c := m.class()
	if c == nil || c.kind == nil || c.kind == k || m.isArray() {
		return nil
	}
	return pick.First(k.links, func(f *graph.Field) bool {
		return f.Link == graph.ToOne && f.Target == c.kind.Type && names.StemOf(f.Name) == names.StemOf(m.name)
	})
}

// shapeOf returns the shape of a member's values. Its figures are found later.
func shapeOf(m *member, target *kind, depth int) *graph.Shape {
	if pick.Some(m.classes, func(c *class) bool { return c.find().kind == target }) {
		return &graph.Shape{IsRow: true, Each: m.isArray()}
	}
	c := m.class()
	reached, _ := m.reach(1)
	if c == nil || c.kind != nil || len(c.objects) == 0 || depth > deepestPart {
		return &graph.Shape{Figure: &graph.Figure{}}
	}
	each := m.isArray() && (reached == target || c.member("cursor") != nil)
	once := m.isArray() && !each
	if once && (m.mutates || !pick.Some(m.uses, func(u *use) bool { return u.value.Len() == 1 })) {
		return &graph.Shape{Figure: &graph.Figure{}}
	}
	shape := &graph.Shape{Each: each, Once: once, Members: map[string]*graph.Shape{}}
	for _, inner := range c.members {
		name := inner.uses[0].field.Name
		shape.Members[name] = shapeOf(inner, target, depth+1)
		if link := target.linkShownBy(inner); link != nil && m.mutates {
			shape.Members[name] = &graph.Shape{Via: link}
		}
	}
	return shape
}
