package operations

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

const (
	// deepestRows is how many objects may be wrapped round the rows. It is a cap on work.
	deepestRows = 5
	// callsSearched is how many of an operation's calls are searched for a rule. It is a cap on work.
	callsSearched = 64
)

// findSuccesses finds the calls that did what they asked. A null or a false is a failure if other answers have more.
func (o *operation) findSuccesses() {
	o.successes = pick.Filter(o.calls, func(c *call) bool { return c.Answer.Outcome.Succeeded() })
	full := pick.Filter(o.successes, func(c *call) bool { return !isNothing(c.payload()) })
	if len(full) > 0 {
		o.successes = full
	}
}

func isNothing(payload model.Value) bool {
	return payload.Kind() == jsonview.Null || payload.Raw() == "false"
}

// findRows finds where most payloads have their rows, and gives each successful call its own.
func (o *operation) findRows() {
	var places pick.Ballot[string]
	paths := map[string]model.Path{}
	for _, c := range pick.Sample(o.successes, callsSearched) {
		if at, found := o.rowsIn(c.payload(), model.Path{}); found {
			places.Add(at.Pointer())
			paths[at.Pointer()] = at
		}
	}
	place, votes := places.Winner()
	if votes == 0 {
		return
	}
	o.placeRows(paths[place])
}

// findNamedRow looks in a payload with no evident rows for an object that has just a kind's members, or is named for
// the kind and has some.
//
//	chat.update => {"ok": true, "message": {"ts": "1003", "text": "Tides"}}, where other answers list "messages"
func (o *operation) findNamedRow() {
	if o.Layout.Rows != nil || len(o.successes) == 0 {
		return
	}
	payload := o.successes[0].payload()
	if k := o.api.kindWithMembersOf(payload); k != nil {
		o.placeRows(model.Path{})
		o.shows, k.operations = k, append(k.operations, o)
		return
	}
	for name, v := range payload.Members() {
		k := cmp.Or(o.api.kindNamed(names.Split(name)), o.api.kindWithMembersOf(v))
		if k != nil && v.Kind() == jsonview.Object && slices.Contains(k.members, v.First().Key()) {
			o.placeRows(model.Path{name})
			o.shows, k.operations = k, append(k.operations, o)
			return
		}
	}
}

// kindWithMembersOf returns the kind whose rows have just the members of an object, or nil.
func (a *api) kindWithMembersOf(object model.Value) *kind {
	return pick.First(a.kinds, func(k *kind) bool {
		hasAll := pick.Every(k.members, func(name string) bool { return object.Get(name).Exists() })
		return hasAll && len(k.members) > 1 && len(k.members) == object.Len()
	})
}

func (o *operation) placeRows(at model.Path) {
	o.Layout.Rows, o.lists = at, slices.Contains(at, model.EachElement)
	for _, c := range o.successes {
		for _, row := range at.Each(c.payload()) {
			o.noteGroups(row)
		}
	}
	for _, c := range o.successes {
		c.rows = at.Each(o.Layout.Plain(c.payload(), 1)[0])
	}
}

// rowsIn looks for rows in a value, and then in the largest thing that it wraps.
func (o *operation) rowsIn(v model.Value, at model.Path) (model.Path, bool) {
	if len(at) > deepestRows {
		return nil, false
	}
	if v.Kind() == jsonview.Array {
		return o.rowsIn(v.First(), at.Then(model.EachElement))
	}
	if v.Kind() != jsonview.Object {
		return nil, false
	}
	if isGrouped(v) || hasIdentity(v) && !o.wrapsRows(v) {
		return at, true
	}
	if slices.Contains(at, model.EachElement) && !v.Get("node").Exists() {
		return at, v.First().Exists() // The objects of an array are rows, even with no key.
	}
	var largest model.Value
	for _, member := range v.Members() {
		if !member.IsScalar() && len(member.Raw()) > len(largest.Raw()) && !isPaging(member.Key()) {
			largest = member
		}
	}
	return o.rowsIn(largest, at.Then(largest.Key()))
}

func isPaging(name string) bool { return pagingWords.HasAny(names.Split(name)) }

var pagingWords = names.SetOf("page paging pagination meta metadata")

// hasIdentity reports whether an object has a member that is named as ids and names are, and something more.
func hasIdentity(object model.Value) bool {
	if layout.IDOf(object) != "" {
		return object.Len() > 1
	}
	for name, v := range object.Members() {
		if layout.IsKey(v) && (endsInID(name) || identityWords.Has(name)) {
			return object.Len() > 1
		}
	}
	return false
}

var identityWords = words.Of("name slug login username title")

// endsInID reports whether a name is such as "id", "book_id", "bookid" or "bookIds".
func endsInID(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(model.Fold(name), "s"), "id")
}

// wrapsRows reports whether an object that has an id is only an envelope: {"request_id": "x", "books": [{…}]}.
func (o *operation) wrapsRows(object model.Value) bool {
	if layout.IDOf(object) != "" {
		return false
	}
	for name, v := range object.Members() {
		isNamed := pick.Some(o.title.nouns(), func(noun []string) bool { return names.Stem(noun) == names.StemOf(name) })
		if !v.IsScalar() && (isNamed || words.Lists.Has(name)) {
			return true
		}
	}
	return false
}

// isGrouped reports whether a row has all its columns in groups: {"info": {"run_id": 7}, "data": {…}}.
func isGrouped(object model.Value) bool {
	identified := false
	for name, v := range object.Members() {
		if v.Kind() != jsonview.Object {
			return false
		}
		identified = identified || groupWords.Has(name) && hasIdentity(v)
	}
	return identified && object.Len() > 1
}

var groupWords = words.Of("info header summary")

// noteGroups adds the groups of a row, and their columns, to the layout.
func (o *operation) noteGroups(row model.Value) {
	if !isGrouped(row) {
		return
	}
	for name, group := range row.Members() {
		for column := range group.Members() {
			o.noteGrouped(name, column)
		}
	}
}

func (o *operation) noteGrouped(name, column string) {
	groups := o.Layout.Groups
	at := slices.IndexFunc(groups, func(g model.Group) bool { return g.Name == name })
	if at < 0 {
		at, groups = len(groups), append(groups, model.Group{Name: name})
	}
	groups[at].Columns = pick.AppendNew(groups[at].Columns, column)
	o.Layout.Groups = groups
}
