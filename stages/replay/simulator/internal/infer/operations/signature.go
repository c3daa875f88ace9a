package operations

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// fewestSharing is how many operations must all be sent one value for it to be ambient. It is a threshold of evidence.
const fewestSharing = 3

// mostPositions is how many arguments by position are given names. It is a cap on work.
const mostPositions = 64

// wrapperWords are the arguments that only hold the others.
var wrapperWords = words.Of("input json params args arguments request kwargs")

// findSignatures gives each call its named arguments.
func (a *api) findSignatures() {
	for _, o := range a.operations {
		o.Signature.Repeats = o.repeats()
		o.readArguments()
		o.namePositions()
		o.findWrapper()
	}
	ambient := a.ambient()
	for _, o := range a.operations {
		o.Signature.Ambient = ambient
		o.readArguments()
	}
}

func (o *operation) readArguments() {
	for _, c := range o.calls {
		c.arguments = o.Signature.Read(c.Arguments.Value)
	}
}

// examples returns the named arguments of some successful calls, or of the failed ones if there are none.
func (o *operation) examples() (examples []example) {
	calls := o.successes
	if len(calls) == 0 {
		calls = o.calls
	}
	for _, c := range pick.Sample(calls, callsSearched) {
		for _, arguments := range pick.Sample(c.arguments, callsSearched) {
			examples = append(examples, example{c, arguments})
		}
	}
	return examples
}

// An example is one set of named arguments of a call.
type example struct {
	*call
	named model.Value
}

// repeats reports whether a write takes any number of rows or keys in place of arguments. Its answer shows that, by
// listing a key for each.
//
//	book.delete ["7", "8"] => {"bookids": ["7", "8"]}
func (o *operation) repeats() bool {
	if o.title.reads() || o.shows != nil || len(o.successes) == 0 {
		return false
	}
	return pick.Every(o.successes, func(c *call) bool {
		sent := 1
		if arguments := c.Arguments.Value; arguments.Kind() == jsonview.Array {
			sent = arguments.Len()
		}
		keys := receiptIn(c.payload()).In(c.payload())
		return keys.Kind() == jsonview.Array && keys.Len() == sent && layout.IsKey(keys.First())
	})
}

// namePositions names each position after the member of a row in which its values turn up.
func (o *operation) namePositions() {
	k := o.subject()
	if k == nil {
		return
	}
	positions := 0
	for _, c := range o.successes {
		if arguments := c.Arguments.Value; arguments.Kind() == jsonview.Array {
			positions = max(positions, min(arguments.Len(), mostPositions))
		}
	}
	named := make([]string, positions)
	for i := range named {
		members := pick.Filter(k.members, func(member string) bool { return member != k.key && !slices.Contains(named, member) })
		if o.title.verb != protocol.Creating && k.key != "" && !slices.Contains(named, k.key) {
			members = slices.Insert(members, 0, k.key)
		}
		named[i] = pick.First(members, func(member string) bool { return o.turnsUpIn(model.Path{model.PositionName(i)}, k, member) })
	}
	o.Signature.Positions = named
	o.readArguments()
}

// turnsUpIn reports whether an argument's values are those of a member: in the rows that each call listed, or else in
// any rows of a kind.
func (o *operation) turnsUpIn(at model.Path, k *kind, member string) bool {
	sent := o.sentAt(at)
	if !o.lists {
		return len(sent) > 0 && pick.Every(sent, func(text string) bool { return k.has(member, text) })
	}
	return len(sent) > 0 && pick.Every(o.examples(), func(e example) bool {
		wanted := keysIn(at.In(e.named))
		return wanted == nil || pick.Every(e.rows, func(row model.Value) bool { return slices.Contains(wanted, row.Get(member).Text()) })
	})
}

// subject returns the kind that the operation shows, or else the one that its name stands for, or nil.
func (o *operation) subject() *kind {
	if o.shows != nil {
		return o.shows
	}
	return o.about
}

// sentAt returns the texts that the examples have in an argument, or in its array.
func (o *operation) sentAt(at model.Path) (texts []string) {
	for _, e := range o.examples() {
		texts = append(texts, keysIn(at.In(e.named))...)
	}
	return texts
}

// keysIn returns the text of a value that may be a key, or of each such element of an array.
func keysIn(v model.Value) (texts []string) {
	for _, element := range append(model.Elements(v), v) {
		if layout.IsKey(element) {
			texts = append(texts, element.Text())
		}
	}
	return texts
}

// findWrapper looks for an object that holds the arguments: {"input": {"json": {"id": 7}}}.
func (o *operation) findWrapper() {
	for len(o.Signature.Wrapper) < deepestRows {
		var wrapper string
		for _, e := range o.examples() {
			for name, v := range e.named.Members() {
				if wrapperWords.Has(name) && v.Kind() == jsonview.Object {
					wrapper = name
				}
			}
		}
		if wrapper == "" {
			return
		}
		o.Signature.Wrapper = o.Signature.Wrapper.Then(wrapper)
		o.readArguments()
	}
}

// ambient returns the arguments that every successful call of several operations has, with one value that no row holds.
//
//	{"token": "abc", "id": 7} and {"token": "abc", "year": 1990} have "token"
func (a *api) ambient() (ambient []string) {
	working := pick.Filter(a.operations, func(o *operation) bool { return len(o.successes) > 0 && len(o.examples()) > 0 })
	if len(working) < fewestSharing {
		return nil
	}
	var candidates pick.Ballot[[2]string]
	for _, o := range working {
		examples := o.examples()
		for name, v := range examples[0].named.Members() {
			if pick.Every(examples, func(e example) bool { return e.named.Get(name).Raw() == v.Raw() }) {
				candidates.Add([2]string{name, v.Raw()})
			}
		}
	}
	for _, candidate := range candidates.Choices {
		name := candidate[0]
		isHeld := pick.Some(a.kinds, func(k *kind) bool { return slices.Contains(k.members, name) || k.goesBy(name) })
		// One operation may do without, as a login does.
		if votes := candidates.Votes[candidate]; votes >= max(fewestSharing, len(working)-1) && !isHeld && !endsInID(name) {
			ambient = append(ambient, name)
		}
	}
	return ambient
}
