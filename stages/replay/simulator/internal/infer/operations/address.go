package operations

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A place is the route that an operation may be restated as, below its endpoint.
type place struct {
	intent protocol.Intent
	parts  []model.AddressPart
}

// A route is what two places must not share: their intent, and their path with every key left out, as in "/books//tags".
type route struct {
	intent protocol.Intent
	path   string
}

func routeOf(intent protocol.Intent, parts ...model.AddressPart) route {
	r := route{intent: intent}
	for _, part := range parts {
		r.path += "/" + part.Literal
	}
	return r
}

// An addressRule recognises what an operation does to which collection.
type addressRule struct {
	decide.Rule
	// find returns the operation's place, or nil.
	find func(*operation) *place
}

// addressRules are tried in order. The first that gives a place which no other operation has decides.
var addressRules = []addressRule{
	readsRow, readsUnlistedRow, listsRows, readsBelowRow, createsRow, removesRow, updatesRow, actsOnRow, standsAlone,
}

// findAddresses gives each operation its route. Those with plain names and many calls choose first.
func (a *api) findAddresses() {
	ordered := slices.Clone(a.operations)
	slices.SortStableFunc(ordered, func(x, y *operation) int {
		return cmp.Or(x.title.oddness()-y.title.oddness(), len(y.successes)-len(x.successes))
	})
	for _, o := range ordered {
		for _, rule := range addressRules {
			if p := rule.find(o); p != nil && o.takes(p, rule.Rule) {
				break
			}
		}
	}
}

// takes gives the operation a place, unless another has it.
func (o *operation) takes(p *place, by decide.Rule) bool {
	wanted := routeOf(p.intent, p.parts...)
	if o.api.taken[wanted] {
		return false
	}
	text := "is " + protocol.REST.Encode(protocol.Call{Intent: p.intent}).Method + " "
	for _, part := range p.parts {
		text += "/" + cmp.Or(part.Literal, "{"+part.Key.String()+"}")
	}
	// An operation needs some address, so the last rule's stands even if it is overruled.
	if stands := o.decides("address", by, text); !stands && by.Name != standsAlone.Name {
		return false
	}
	o.api.taken[wanted] = true
	o.Intent = p.intent
	for segment := range strings.FieldsFuncSeq(o.api.endpoint, func(r rune) bool { return r == '/' }) {
		o.Address = append(o.Address, model.AddressPart{Literal: segment})
	}
	o.Address = append(o.Address, p.parts...)
	return true
}

func literal(text string) model.AddressPart { return model.AddressPart{Literal: url.PathEscape(text)} }

// row returns the address of the row that an argument names.
func (key *keyArgument) row() []model.AddressPart {
	return []model.AddressPart{literal(key.kind.name), {Key: key.at}}
}

// freeName returns a free place that is some parts and then a name. It tries the choices, and then the operation's own name.
func (o *operation) freeName(intent protocol.Intent, parts []model.AddressPart, choices ...[]string) *place {
	choices = append(choices, o.title.words, names.Split(o.Name), names.Split(fmt.Sprint(o.Name, " ", len(o.api.taken))))
	for _, choice := range choices {
		last := literal(strings.Join(choice, "-"))
		address := append(slices.Clip(parts), last)
		if last.Literal != "" && !o.api.taken[routeOf(intent, address...)] {
			return &place{intent, address}
		}
	}
	return nil
}

// ownRow returns the address of the row of a kind that the operation's arguments name, or nil.
func (o *operation) ownRow(k *kind) []model.AddressPart {
	if k == nil {
		return nil
	}
	if key := o.keyOf(k); key != nil {
		if parent := o.keyOf(k.parent); parent != nil {
			return append(parent.row(), key.row()...)
		}
		return key.row()
	}
	if k.scope == nil {
		return nil
	}
	parent, at := o.keyOf(k.scope), model.Path{k.scopedKey}
	if parent == nil || len(o.sentAt(at)) < len(o.examples()) {
		return nil
	}
	return append(parent.row(), literal(k.name), model.AddressPart{Key: at})
}

var readsRow = addressRule{
	Rule: decide.Rule{
		Name:    "reads-row",
		Doc:     "a read whose one row repeats an argument looks the row up by it, below a parent if it repeats that one's key too",
		Example: `getBook {"id": 7} => {"id": 7, "title": "Tides"}`,
	},
	find: func(o *operation) *place {
		if o.writes || o.shows == nil {
			return nil
		}
		k, echoes := o.shows, o.echoes()
		if key := o.keyOf(k); key != nil && !key.many && !o.lists {
			return &place{protocol.Read, key.row()}
		}
		parent := pick.First(o.keys, func(key *keyArgument) bool { return key.kind != k && !key.many })
		own := pick.First(echoes, func(echo *keyArgument) bool { return parent == nil || !slices.Equal(echo.at, parent.at) })
		if own == nil {
			return nil
		}
		if parent == nil {
			return &place{protocol.Read, []model.AddressPart{literal(k.name), literal("by-" + own.member), {Key: own.at}}}
		}
		if k.key == "" {
			k.scope, k.scopedKey = parent.kind, own.member
		}
		return &place{protocol.Read, append(parent.row(), own.row()...)}
	},
}

var readsUnlistedRow = addressRule{
	Rule: decide.Rule{
		Name:    "reads-unlisted-row",
		Doc:     "of a thing that no answer has as a row, the most used read shows the row",
		Example: `getText {"padID": "notes"} => {"text": "Tides"}`,
	},
	find: func(o *operation) *place {
		if o.writes || len(o.keys) != 1 || len(o.keys[0].kind.operations) > 0 || len(o.successes) == 0 {
			return nil
		}
		k := o.keys[0].kind
		if o.api.taken[routeOf(protocol.Read, o.keys[0].row()...)] || o.successes[0].payload().Kind() != jsonview.Object {
			return nil
		}
		k.stems[names.Stem(o.title.object)] = true // So setText updates the pad.
		return &place{protocol.Read, o.keys[0].row()}
	},
}

var listsRows = addressRule{
	Rule: decide.Rule{
		Name:    "lists-rows",
		Doc:     "a read of an array of rows lists their collection, with its arguments for a query",
		Example: `listBooks {"year": 1990} => [{"id": 7, "year": 1990}]`,
	},
	find: func(o *operation) *place {
		if o.writes || !o.lists || o.parentOfShown() != nil {
			return nil
		}
		collection := []model.AddressPart{literal(o.shows.name)}
		if o.api.taken[routeOf(protocol.Read, collection...)] {
			return o.freeName(protocol.Read, collection)
		}
		return &place{protocol.Read, collection}
	},
}

// parentOfShown returns the argument that names a row of another kind, if the operation's rows belong to that one
// without saying so. It returns nil otherwise.
func (o *operation) parentOfShown() *keyArgument {
	return pick.First(o.keys, func(key *keyArgument) bool {
		isShown := pick.Some(o.shows.members, func(member string) bool {
			return member == key.at[len(key.at)-1] || member != o.shows.key && key.kind.goesBy(member)
		})
		return key.kind != o.shows && !key.many && !isShown
	})
}

var readsBelowRow = addressRule{
	Rule: decide.Rule{
		Name:    "reads-below-row",
		Doc:     "any other read that names a row shows something that belongs to it",
		Example: `getChapters {"book_id": 7} => [{"id": 1, "title": "Ebb"}]`,
	},
	find: func(o *operation) *place {
		key := pick.First(o.keys, func(key *keyArgument) bool { return !key.many })
		if o.writes || key == nil {
			return nil
		}
		if o.lists {
			key = o.parentOfShown()
			if key == nil {
				return nil
			}
			o.shows.parent = cmp.Or(o.shows.parent, key.kind)
			return o.freeName(protocol.Read, key.row(), []string{o.shows.name})
		}
		return o.freeName(protocol.Read, key.row(), o.title.object)
	},
}

var createsRow = addressRule{
	Rule: decide.Rule{
		Name:    "creates-row",
		Doc:     "a write creates if each answer has a key that was not known, or if it is named for creating and names no known row",
		Example: `addBook {"title": "Tides"} => 8`,
	},
	find: func(o *operation) *place {
		k := o.subject()
		if !o.writes || k == nil || !o.creates(k) {
			return nil
		}
		if len(k.operations) == 0 && o.keyOf(k) != nil {
			return &place{protocol.Replace, o.ownRow(k)} // No answer has the key, so only an address can give it.
		}
		collection := []model.AddressPart{literal(k.name)}
		if parent := o.keyOf(cmp.Or(k.scope, k.parent)); parent != nil {
			collection = append(parent.row(), collection...)
		}
		if len(collection) == 1 && o.api.taken[routeOf(protocol.Submit, collection...)] {
			return o.freeName(protocol.Submit, collection)
		}
		return &place{protocol.Submit, collection}
	},
}

// creates reports whether a write makes rows of a kind.
func (o *operation) creates(k *kind) bool {
	examples := o.examples()
	isNamedSo := o.title.verb == protocol.Creating && o.title.isOnlyAbout(k)
	if key := o.keyOf(k); key != nil {
		// The client may choose the key.
		isNew := func(e example) bool { return !k.wasSeen(keysIn(key.at.In(e.named))[0], e.call) }
		return isNamedSo && (len(o.successes) == 0 || pick.Some(examples, isNew))
	}
	if isNamedSo || len(o.successes) == 0 {
		return isNamedSo
	}
	return pick.Every(examples, func(e example) bool {
		keys := keysIn(receiptIn(e.payload()).In(e.payload()))
		if len(e.rows) == 1 {
			keys = keysIn(e.rows[0].Get(k.key))
		}
		return len(keys) > 0 && k.has(k.key, keys[0]) && !k.wasSeen(keys[0], e.call)
	})
}

// wasSeen reports whether the row of a key was shown before a call, in its capture.
func (k *kind) wasSeen(key string, c *call) bool {
	return pick.Some(k.sightings[key], func(seen sighting) bool {
		return seen.call.time < c.time && seen.call.carrier.Capture == c.carrier.Capture
	})
}

// target returns the kind of the row that a write is about, and that row's address, or nil.
func (o *operation) target() (*kind, []model.AddressPart) {
	if !o.writes {
		return nil, nil
	}
	for _, k := range []*kind{o.about, o.shows} {
		if row := o.ownRow(k); row != nil {
			return k, row
		}
	}
	if len(o.keys) == 0 {
		return nil, nil
	}
	return o.keys[0].kind, o.keys[0].row()
}

var removesRow = addressRule{
	Rule: decide.Rule{
		Name:    "removes-row",
		Doc:     "a write that names a row, and is named for removing it or leaves it gone, is a delete; later reads tell whether the row is really gone",
		Example: `removeBook {"id": 7} => true`,
	},
	find: func(o *operation) *place {
		k, row := o.target()
		if k == nil {
			return nil
		}
		isNamedSo := o.title.verb == protocol.Removing && o.title.isOnlyAbout(k)
		if !isNamedSo && !o.leavesRowsGone() {
			return nil
		}
		return &place{protocol.Remove, row}
	},
}

var updatesRow = addressRule{
	Rule: decide.Rule{
		Name:    "updates-row",
		Doc:     "a write that names a row, and is named for updating it, amends it with the other arguments",
		Example: `updateBook {"id": 7, "title": "Ebb"} => true`,
	},
	find: func(o *operation) *place {
		k, row := o.target()
		if k == nil || o.title.verb != protocol.Updating || !o.title.isOnlyAbout(k) {
			return nil
		}
		return &place{protocol.Amend, row}
	},
}

var actsOnRow = addressRule{
	Rule: decide.Rule{
		Name:    "operates-on-row",
		Doc:     "any other write that names a row acts on it, or sets what a read of the same noun shows",
		Example: `publishBook {"id": 7} => true`,
	},
	find: func(o *operation) *place {
		k, row := o.target()
		if k == nil {
			return nil
		}
		// setBookCover sets what getBookCover shows.
		read := routeOf(protocol.Read, literal(k.name), model.AddressPart{}, literal(strings.Join(o.title.object, "-")))
		if o.title.verb == protocol.Updating && o.api.taken[read] {
			return o.freeName(protocol.Amend, row, o.title.object)
		}
		if len(o.title.object) == 0 && !o.title.isOnlyAbout(k) {
			return o.freeName(protocol.Submit, row, names.Split(o.Name)) // pins.remove does not remove the channel.
		}
		return o.freeName(protocol.Submit, row)
	},
}

var standsAlone = addressRule{
	Rule: decide.Rule{
		Name:    "stands-alone",
		Doc:     "an operation that names no row has an address of its own, which a write shares with a read of the same noun",
		Example: `getSettings => {"theme": "dark"}, and setSettings {"theme": "light"}`,
	},
	find: func(o *operation) *place {
		noun := slices.Concat(o.title.space, o.title.object)
		switch {
		case !o.writes:
			return o.freeName(protocol.Read, nil, noun)
		case o.title.verb == protocol.Updating:
			return o.freeName(protocol.Amend, nil, noun)
		}
		return o.freeName(protocol.Submit, nil, names.Split(o.Name))
	},
}
