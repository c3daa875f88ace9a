package operations

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// sharedPercent is how alike two operations' rows must be to be one kind of thing, though their names differ. It is a
// share of the members of the narrower rows, and a threshold of evidence.
const sharedPercent = 80

// A kind is the rows that several operations show. It only has to be good enough to give addresses: the tables are
// found later.
type kind struct {
	// name is its collection in addresses, and stems holds those of the nouns that it goes by.
	name  string
	stems names.Set
	// members holds all the names that its rows have, in order of first sight.
	members []string
	// key is the member that tells its rows apart, or "".
	key string
	// scope and scopedKey are for rows with no key of their own, such as chapters that go by "number" within a book.
	scope     *kind
	scopedKey string
	// parent is the kind below whose rows these are listed, if they do not refer to it themselves.
	parent     *kind
	operations []*operation
	// sightings holds each time that a row was shown, by the text of its key.
	sightings map[string][]sighting
	// values holds the texts that a member has had. It is filled on demand.
	values map[string]map[string]bool
}

type sighting struct {
	call *call
	row  model.Value
}

// findKinds gives each operation the kind that it shows, and the kind that it is about.
func (a *api) findKinds() {
	showing := pick.Filter(a.operations, func(o *operation) bool { return len(o.members()) > 0 })
	// Reads with plain names go first, since they say best what a kind is called.
	slices.SortStableFunc(showing, func(x, y *operation) int { return x.title.oddness() - y.title.oddness() })
	for _, o := range showing {
		members := o.members()
		k := a.kindLike(o, members)
		if k == nil {
			k = a.newKind(o.noun())
		}
		for _, member := range members {
			k.members = pick.AppendNew(k.members, member)
		}
		o.shows, k.operations = k, append(k.operations, o)
	}
	for _, o := range a.operations {
		o.findNamedRow()
	}
	a.nameSpaces(pick.Filter(a.operations, func(o *operation) bool { return o.shows != nil }))
	for _, k := range a.kinds {
		k.findKey()
	}
	for _, o := range a.operations {
		o.about = a.kindOf(o.title)
	}
}

// nameSpaces lets a kind go by the space in which most operations show it: conversations.list shows "channels".
func (a *api) nameSpaces(showing []*operation) {
	for _, o := range showing {
		space := o.title.space
		if len(space) == 0 || a.kindNamed(space) != nil {
			continue
		}
		var shown pick.Ballot[*kind]
		for _, other := range showing {
			if slices.Equal(other.title.space, space) {
				shown.Add(other.shows)
			}
		}
		k, _ := shown.Winner()
		saysKind := func(own *operation) bool { return k.stems[names.Stem(own.title.object)] }
		if len(shown.Choices) > 1 && pick.Every(k.operations, saysKind) {
			continue // The space is the whole application's: shop.listBooks and shop.listAuthors.
		}
		k.stems[names.Stem(space)] = true
	}
}

// members returns the names that the operation's rows have.
func (o *operation) members() (members []string) {
	for _, c := range pick.Sample(o.successes, callsSearched) {
		for _, row := range pick.Sample(c.rows, callsSearched) {
			for name := range row.Members() {
				members = pick.AppendNew(members, name)
			}
		}
	}
	return members
}

// noun returns what the operation's rows are called: by the member that holds them, or else by its name.
func (o *operation) noun() []string {
	for _, token := range slices.Backward(o.Layout.Rows) {
		if token != model.EachElement && !words.Lists.Has(token) && !holderWords.Has(token) {
			return names.Split(token)
		}
	}
	if nouns := o.title.nouns(); len(nouns) > 0 {
		return nouns[0]
	}
	return names.Split(o.api.endpoint[strings.LastIndexByte(o.api.endpoint, '/')+1:])
}

var holderWords = words.Of("json node edges item payload response")

// kindLike returns the kind that an operation's rows are of, or nil if they are of a new one.
func (a *api) kindLike(o *operation, members []string) *kind {
	sharedWith := func(k *kind) int {
		shared := pick.Filter(members, func(name string) bool { return slices.Contains(k.members, name) })
		return 100 * len(shared) / min(len(members), len(k.members))
	}
	if k := a.kindNamed(o.noun()); k != nil && sharedWith(k) > 0 {
		return k
	}
	for _, noun := range o.title.nouns() {
		if k := a.kindNamed(noun); k != nil && sharedWith(k) >= sharedPercent {
			return k
		}
	}
	return pick.First(a.kinds, func(k *kind) bool { return sharedWith(k) >= sharedPercent && k.hasRowOf(o) })
}

// hasRowOf reports whether some row that an operation shows has been shown as one of the kind's, value for value.
func (k *kind) hasRowOf(o *operation) bool {
	theirs := pick.Sample(k.rows(), callsSearched)
	return pick.Some(pick.Sample(o.successes, callsSearched), func(c *call) bool {
		return len(c.rows) > 0 && pick.Some(theirs, func(row model.Value) bool { return agree(row, c.rows[0]) })
	})
}

// agree reports whether two rows have the same scalars in the members that both have, and one is distinctive.
func agree(a, b model.Value) bool {
	distinctive := false
	for name, v := range a.Members() {
		other := b.Get(name)
		if !v.IsScalar() || !other.Exists() {
			continue
		}
		if v.Raw() != other.Raw() {
			return false
		}
		distinctive = distinctive || layout.IsDistinctive(v)
	}
	return distinctive
}

func (a *api) newKind(noun []string) *kind {
	name := "rows"
	if len(noun) > 0 {
		name = graph.Plural(strings.Join(noun, "-"))
	}
	for slices.ContainsFunc(a.kinds, func(k *kind) bool { return k.name == name }) {
		name = "other-" + name
	}
	k := &kind{name: name, stems: names.Set{names.Stem(noun): true}, values: map[string]map[string]bool{}}
	a.kinds = append(a.kinds, k)
	return k
}

// kindOf returns the kind that a name stands for, or else one that it mentions, as moveTaskPosition does. It may be nil.
func (a *api) kindOf(t title) *kind {
	nouns := t.nouns()
	for _, word := range t.object {
		nouns = append(nouns, []string{word})
	}
	return a.kindNamed(nouns...)
}

// kindNamed returns the kind that goes by the first of some nouns that any does, or nil.
func (a *api) kindNamed(nouns ...[]string) *kind {
	for _, noun := range nouns {
		if k := pick.First(a.kinds, func(k *kind) bool { return k.stems[names.Stem(noun)] }); k != nil {
			return k
		}
	}
	return nil
}

func (k *kind) rows() (rows []model.Value) {
	for _, o := range k.operations {
		for _, c := range o.successes {
			rows = append(rows, c.rows...)
		}
	}
	return rows
}

// goesBy reports whether a name stands for the kind, or for the end of its noun: "groupid" does for host groups.
func (k *kind) goesBy(name string) bool {
	stem := words.Stem(name)
	for own := range k.stems {
		if strings.HasSuffix(own, stem) || strings.HasSuffix(stem, own) {
			return len(stem) > len("id")
		}
	}
	return false
}

// has reports whether some row was shown with a text in a member.
func (k *kind) has(member, text string) bool {
	if k.values[member] == nil {
		k.values[member] = map[string]bool{}
		for _, row := range k.rows() {
			if v := row.Get(member); layout.IsKey(v) {
				k.values[member][v.Text()] = true
			}
		}
	}
	return k.values[member][text]
}
