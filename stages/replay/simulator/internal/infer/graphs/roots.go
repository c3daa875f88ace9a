package graphs

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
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
		for _, u := range m.uses {
			for _, argument := range graph.Flatten(u.field.Arguments) {
				a.Arguments[argument.Column] = a.Arguments[argument.Column] || !m.mutates || m.owner != nil
			}
		}
	}
	maps.DeleteFunc(a.Arguments, func(_ string, taken bool) bool { return !taken })
}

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

// findMutation decides which rows a mutation writes, and gives it a route.
func (a *api) findMutation(r *root) {
	r.Mutation = &graph.Mutation{Inputs: map[string]bool{}}
	if r.target != nil && !r.findRows() {
		r.giveUp()
	}
	k, own := r.target, model.AddressPart{Literal: url.PathEscape(strings.Join(names.Split(r.name), "-"))}
	switch {
	case k == nil:
		r.binding = a.binding(r.name, protocol.Submit, nil, false)
	case r.Mutation.Creates:
		r.binding = a.binding(r.name, protocol.Submit, k, false)
	case r.verb == protocol.Removing && r.isOnlyAboutTarget(), a.leavesRowsGone(r):
		r.binding = a.binding(r.name, protocol.Remove, k, true)
	case r.verb == protocol.Updating && r.sendsColumns():
		r.binding = a.binding(r.name, protocol.Amend, k, true)
	default:
		r.binding = a.binding(r.name, protocol.Submit, k, true)
	}
	if k == nil || r.binding.Intent == protocol.Submit && !r.Mutation.Creates {
		r.binding.Address = append(r.binding.Address, own)
	} else if twin := pick.First(a.roots, func(other *root) bool { return other != r && other.sharesRoute(r) }); twin != nil {
		r.binding = twin.binding // createBook and createBooks teach each other.
	}
	r.Mutation.Binding = r.binding
	if k == nil {
		return
	}
	for _, c := range r.calls {
		for _, in := range r.Mutation.Read(k.Type, c.Field().Arguments) {
			for _, member := range in.Sent {
				r.Mutation.Inputs[member.Column] = true
			}
		}
	}
}

// leavesRowsGone reports whether a mutation with no known verb removes the rows that it is sent the keys of: none is
// shown again, and a lookup of one finds nothing.
//
//	mutation { shred(id: 7) { id } }, and then { book(id: 7) { id } } is null
func (a *api) leavesRowsGone(r *root) bool {
	if r.verb != protocol.NoVerb && r.verb != protocol.Acting || len(r.Mutation.Keys) != 1 {
		return false
	}
	k, missed := r.target, false
	for _, c := range pick.Sample(pick.Filter(r.calls, func(c *call) bool { return !c.Failed }), usesSearched) {
		key := ""
		eachMember(c.Field().Arguments, func(v model.Value) {
			if v.Key() == r.Mutation.Keys[0] {
				key = v.Text()
			}
		})
		isLater := func(other *call) bool { return other.time > c.time && other.carrier.Capture == c.carrier.Capture }
		if pick.Some(k.class.objects, func(o *object) bool { return o.key.Text() == key && isLater(o.in.call) }) {
			return false
		}
		next := pick.First(a.calls, func(other *call) bool {
			return isLater(other) && other.root.target == k && (other.Mutates || graph.KeyAsked(k.Type, other.Field().Arguments) == key)
		})
		missed = missed || next != nil && !next.Mutates && len(next.entities) == 0
	}
	return missed
}

func (r *root) sharesRoute(other *root) bool {
	if r.binding == nil || !r.mutates || r.target != other.target || len(r.binding.Address) != len(other.binding.Address) {
		return false
	}
	return r.binding.Intent == other.binding.Intent && r.isOnlyAboutTarget() && other.isOnlyAboutTarget()
}

// binding returns one for a route of a kind's collection or of one of its rows. With no kind, it is the endpoint's.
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

// isOnlyAboutTarget reports whether a root's name says no more than a verb and its kind: addBook, but not addBookTag.
func (r *root) isOnlyAboutTarget() bool {
	return pick.Some([]string{names.Stem(r.noun), names.Stem(withoutItem(r.noun))}, func(stem string) bool {
		return stem == names.StemOf(r.target.Noun) || pick.Some(r.target.class.via, func(m *member) bool { return !m.mutates && names.Stem(m.noun) == stem })
	})
}

// sendsColumns reports whether some call sends a value for one of the target's fields.
func (r *root) sendsColumns() bool {
	return r.isOnlyAboutTarget() || pick.Some(r.calls, func(c *call) bool {
		return pick.Some(r.Mutation.Read(r.Target, c.Field().Arguments), func(in graph.Input) bool {
			return pick.Some(in.Sent, func(member model.Cell) bool { return r.Target.Find(member.Column) != nil })
		})
	})
}

// findRows decides whether a mutation makes rows, or else how it names them. It reports false if it does neither.
func (r *root) findRows() bool {
	m, k := r.Mutation, r.target
	if r.verb == protocol.Creating && r.isOnlyAboutTarget() || r.showsOnlyNewRows() {
		m.Creates = true
		return true
	}
	hasFilter := false
	for _, c := range r.calls {
		for _, in := range m.Read(k.Type, c.Field().Arguments) {
			hasFilter = hasFilter || in.Filter.First().Exists()
			for _, member := range in.Sent {
				if !in.Filter.First().Exists() && r.namesRowBy(member.Column) {
					m.Keys = pick.AppendNew(m.Keys, member.Column)
				}
			}
		}
	}
	if len(m.Keys) == 0 && !hasFilter {
		return r.verb == protocol.Updating && r.findFixed()
	}
	// One that is sent a filter and answers with a number or a list may write any number of rows.
	r.Finds = !r.List.Many && (len(m.Keys) > 0 || pick.Some(r.uses, func(u *use) bool {
		rows, _ := u.rows(k)
		return len(rows) > 0
	}) || pick.Every(r.uses, func(u *use) bool { return u.value.Kind() == jsonview.Bool }))
	return true
}

// namesRowBy reports whether a member of what a mutation is sent names its row.
func (r *root) namesRowBy(name string) bool {
	k := r.target
	f := k.Find(name)
	_, by, _ := strings.Cut(strings.Join(names.Split(r.name), " "), " by ")
	switch {
	case k.Joins:
		return f != nil && slices.Contains(k.Joined, f.Column)
	case f != nil && (f.Column == k.Key || f.Template != nil), k.KeyNamed(name) != nil:
		return true
	}
	return f != nil && (by != "" && strings.Contains(model.Fold(by), model.Fold(name)) || r.verb == protocol.Removing && r.isOnlyAboutTarget())
}

// showsOnlyNewRows reports whether each call's answer has a row that no earlier answer had, and that it was not sent.
func (r *root) showsOnlyNewRows() bool {
	if r.verb == protocol.Removing || r.verb == protocol.Updating || len(r.uses) == 0 {
		return false
	}
	return pick.Every(pick.Sample(r.uses, usesSearched), func(u *use) bool {
		rows, _ := u.rows(r.target)
		if len(rows) == 0 || !layout.IsKey(rows[0].key) {
			return false
		}
		key, wasSent, sendsColumn := rows[0].key.Text(), false, false
		eachMember(u.field.Arguments, func(v model.Value) {
			wasSent = wasSent || v.Text() == key && r.namesRowBy(v.Key())
			sendsColumn = sendsColumn || r.Target.Find(v.Key()) != nil
		})
		// A login shows a user who is not new, though no answer had them yet.
		isSession := pick.Some(names.Split(r.name), func(word string) bool { return sessionWords[word] })
		return !wasSent && sendsColumn && !isSession && !pick.Some(r.target.class.objects, func(o *object) bool {
			return o.in.call.time < u.call.time && o.key.Text() == key
		})
	})
}

var sessionWords = names.SetOf("login log signin in authenticate auth token")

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
