package operations

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// deepestKey is how far inside the arguments a key is looked for: {"where": {"id": 7}}. It is a cap on work.
const deepestKey = 2

// A keyArgument is an argument that names a row in every successful call.
type keyArgument struct {
	at model.Path
	// kind is that of the rows, and member the one that has the argument's value.
	kind   *kind
	member string
	// many says that it was sent an array.
	many bool
}

// findKeys finds the arguments that name rows. The values must be those of rows, and since small numbers are held by
// many kinds, the name of the argument or of the operation must agree.
func (o *operation) findKeys() {
	examples := o.examples()
	if len(examples) == 0 {
		return
	}
	layout.Leaves(examples[0].named, nil, deepestKey, false, func(at model.Path, _ model.Value) {
		if !pick.Every(examples, func(e example) bool { return len(keysIn(at.In(e.named))) > 0 }) {
			return // It is not always sent, so it is a filter or an input.
		}
		if k, member := o.rowsNamedBy(at); k != nil {
			many := pick.Some(examples, func(e example) bool { return at.In(e.named).Kind() == jsonview.Array })
			o.keys = append(o.keys, &keyArgument{at: at, kind: k, member: member, many: many})
		}
	})
}

// rowsNamedBy returns the kind whose rows an argument names, and by which member, or nil.
func (o *operation) rowsNamedBy(at model.Path) (*kind, string) {
	name, sent := at[len(at)-1], o.sentAt(at)
	own := pick.Filter([]*kind{o.about, o.shows}, func(k *kind) bool { return k != nil })
	isID := words.IDs.Has(names.Singular(name))
	isPlain := isID || name == model.PositionName(0)
	for _, k := range slices.Concat(own, o.api.kinds) {
		if k.key == "" {
			continue
		}
		held := len(pick.Filter(sent, func(text string) bool { return k.has(k.key, text) }))
		isOwn := slices.Contains(own, k)
		switch {
		case k.goesBy(name) && (endsInID(name) || held > 0):
			return k, k.key // addTag {"book_id": 7}
		case isOwn && (isPlain || name == k.key || names.Singular(name) == k.key):
			return k, k.key // getBook {"id": 7}
		case 2*held > len(sent) && (words.LooksRandom(sent[0]) || name == k.key && layout.IsDistinctive(model.Str(sent[0]))):
			return k, k.key // Most values are this kind's keys, and too distinctive to be so by chance.
		}
	}
	holders := pick.Filter(o.api.kinds, func(k *kind) bool {
		return len(k.operations) > 0 && pick.Every(sent, func(text string) bool { return k.has(k.key, text) })
	})
	if len(own) == 0 && len(holders) == 1 && isID {
		return holders[0], holders[0].key // No name says which kind is meant, but only one has these ids.
	}
	if len(own) == 0 && isPlain {
		changed := pick.Filter(holders, func(k *kind) bool { return o.changesRowOf(&keyArgument{at: at, kind: k}) })
		if len(changed) == 1 {
			return changed[0], changed[0].key
		}
	}
	return o.unshownKind(name), ""
}

// changesRowOf reports whether a row that an argument may name was changed across some call, while no other write was
// sent its key.
//
//	freeze [3] is about accounts if account 3 was then frozen, and invoice 3 was as before
func (o *operation) changesRowOf(key *keyArgument) bool {
	return pick.Some(o.examples(), func(e example) bool {
		before, after := o.sightingsAround(e, key)
		if before.call == nil || after.call == nil || !differ(before.row, after.row) {
			return false
		}
		sent := keysIn(key.at.In(e.named))[0]
		between := pick.Sample(o.api.calls[before.call.time+1:after.call.time+1], callsSearched)
		return !pick.Some(between, func(c *call) bool {
			mayWrite := c.operation != o && !c.operation.title.reads() && c.operation.shows == nil
			return mayWrite && c.operation.about == key.kind && c.sends(sent)
		})
	})
}

// sends reports whether one of a call's arguments is a key with some text, or lists it.
func (c *call) sends(text string) bool {
	return pick.Some(c.arguments, func(named model.Value) bool {
		for _, v := range named.Members() {
			if slices.Contains(keysIn(v), text) {
				return true
			}
		}
		return false
	})
}

// unshownKind returns a kind for an id that is named after something of which no answer has rows, or nil.
//
//	getText {"padID": "notes"} is about pads
func (o *operation) unshownKind(argument string) *kind {
	noun := names.Split(argument)
	if len(noun) < 2 || !words.IDs.Has(names.Last(noun)) || o.shows != nil {
		return nil
	}
	noun = noun[:len(noun)-1]
	if k := o.api.kindNamed(noun); k != nil {
		return k
	}
	return o.api.newKind(noun)
}

// keyOf returns the first argument that names a row of a kind, or nil.
func (o *operation) keyOf(k *kind) *keyArgument {
	return pick.First(o.keys, func(key *keyArgument) bool { return k != nil && key.kind == k })
}

// echoes returns the arguments whose value the one row of every answer repeats, each with the member that does.
func (o *operation) echoes() (echoes []*keyArgument) {
	examples := pick.Filter(o.examples(), func(e example) bool { return len(e.rows) == 1 })
	if o.lists || len(examples) == 0 {
		return nil
	}
	layout.Leaves(examples[0].named, nil, deepestKey, false, func(at model.Path, _ model.Value) {
		members := pick.Preferring(o.shows.members, func(member string) bool { return member == at[len(at)-1] })
		member := pick.First(members, func(member string) bool {
			return pick.Every(examples, func(e example) bool {
				sent := at.In(e.named)
				return layout.IsKey(sent) && e.rows[0].Get(member).Text() == sent.Text()
			})
		})
		if member != "" {
			echoes = append(echoes, &keyArgument{at: at, kind: o.shows, member: member})
		}
	})
	return echoes
}
