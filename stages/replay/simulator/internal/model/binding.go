package model

import (
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// A Binding restates the calls of one operation as calls of one route, so that a handler can answer them.
//
//	updateBook {"id": 7, "title": "Dune"} is PATCH /books/7 {"title": "Dune"}
type Binding struct {
	Name string
	// Intent and Address are those of the route.
	Intent  protocol.Intent
	Address []AddressPart
	// Signature says how the arguments are read, and Layout how the route's answers differ from the operation's.
	Signature Signature
	Layout    Layout
	// Output and Filters hold the arguments of a read that choose what is shown of each row, and which rows are.
	Output  Output
	Filters []Filter
	// Digest is nil unless the operation can count a list, or give its keys.
	Digest *Digest
	// Collection names the kind of row that it shows, and Key is the member with their key. Each is "" if there is none.
	Collection, Key string
	// Typed says that the protocol gave that kind, so that no other kind's rows are in its table.
	Typed bool

	// Handler answers the route, and Query holds the names that it takes, sorted. Handler is nil if no call was restated.
	Handler *Handler
	Query   []string
	// Unexplained holds the names that were recorded, and whose effect no rule gives.
	Unexplained []string
	// Odd holds the recorded calls that could not be restated, such as one that lacks its key.
	Odd []*Carried
}

// An AddressPart is a literal, or else the place of a key among the arguments.
type AddressPart struct {
	Literal string
	Key     Path
}

// Carried is one recorded operation.
type Carried struct {
	protocol.Operation
	Answer protocol.Answer
	Writes bool
	// Recording is the call that carried it.
	Recording *Recording
}

// A Signature says how an operation's arguments become an object of named ones.
type Signature struct {
	// Positions names the arguments that are given by position. An object's own members stand in place of its name.
	Positions []string
	// Repeats says that all positions are of one kind, and that each is a call of its own: remove [7, 8].
	Repeats bool
	// Wrapper leads to the arguments proper, as "input" does in {"input": {"id": 7}}.
	Wrapper Path
	// Ambient holds the arguments that say nothing of the call, such as a credential.
	Ambient []string
}

// Read returns the named arguments of each call that an operation makes.
func (s *Signature) Read(arguments Value) []Value {
	if !s.Repeats || arguments.Kind() != jsonview.Array {
		return []Value{s.named(arguments)}
	}
	var calls []Value
	for _, element := range arguments.Elements() {
		calls = append(calls, s.named(ArrayOf([]Value{element})))
	}
	return calls
}

func (s *Signature) named(arguments Value) Value {
	named := Build(func(b *jsonview.Builder) { b.BeginObject(); b.End() })
	if arguments.Kind() == jsonview.Object {
		named = arguments
	}
	for i, v := range arguments.Elements() {
		if v.Kind() != jsonview.Object {
			v = objectOf(s.nameAt(i), v)
		}
		named = mergeShallow(named, v)
	}
	if inner := s.Wrapper.In(named); len(s.Wrapper) > 0 && inner.Kind() == jsonview.Object {
		named = mergeShallow(without(named, s.Wrapper[:1]), inner)
	}
	for _, name := range s.Ambient {
		named = without(named, Path{name})
	}
	return named
}

func (s *Signature) nameAt(position int) string {
	if position < len(s.Positions) && s.Positions[position] != "" {
		return s.Positions[position]
	}
	return PositionName(position)
}

// PositionName is the name of an argument that is known only by its position, which counts from 0.
func PositionName(position int) string { return positionPrefix + strconv.Itoa(position+1) }

// IsPositionName reports whether a name is one that PositionName gives.
func IsPositionName(name string) bool {
	number, found := strings.CutPrefix(name, positionPrefix)
	return found && scalar.IsDigits(number)
}

const positionPrefix = "argument"

// without returns a value less what is at a path.
func without(v Value, at Path) Value {
	if !at.In(v).Exists() {
		return v
	}
	return at.Replace(v, Value{})
}

// Restate returns the requests that an operation stands for. There are several if it names several rows.
func (b *Binding) Restate(operation protocol.Operation) ([]evidence.Request, error) {
	var requests []evidence.Request
	for _, call := range b.Signature.Read(operation.Arguments.Value) {
		for _, arguments := range b.forEachKey(call) {
			request, err := b.request(operation, arguments)
			if err != nil {
				return nil, err
			}
			requests = append(requests, request)
		}
	}
	if len(requests) == 0 {
		return nil, errors.New("it names no entity")
	}
	return requests, nil
}

// forEachKey returns a write's arguments once for each key that they list.
//
//	{"ids": [7, 8], "read": true} gives {"ids": 7, "read": true} and {"ids": 8, "read": true}
func (b *Binding) forEachKey(arguments Value) []Value {
	for _, part := range slices.Backward(b.Address) {
		if part.Key == nil {
			continue
		}
		keys := part.Key.In(arguments)
		if keys.Kind() != jsonview.Array || !b.Intent.MayWrite() {
			break
		}
		var each []Value
		for _, key := range keys.Elements() {
			each = append(each, part.Key.Replace(arguments, key))
		}
		return each
	}
	return []Value{arguments}
}

func (b *Binding) request(operation protocol.Operation, arguments Value) (evidence.Request, error) {
	call := protocol.Call{Intent: b.Intent, Parameters: slices.Clone(operation.Parameters)}
	rest := arguments
	for _, part := range b.Address {
		if part.Key == nil {
			call.Address.Written = append(call.Address.Written, part.Literal)
			continue
		}
		key := part.Key.In(arguments)
		if !key.IsScalar() || IsNullOrAbsent(key) || key.Text() == "" {
			return evidence.Request{}, errors.New("it needs one key in " + part.Key.String())
		}
		// A dot is escaped so that no key seems to end in a format's extension.
		call.Address.Written = append(call.Address.Written, strings.ReplaceAll(url.PathEscape(key.Text()), ".", "%2E"))
		rest = withoutKey(rest, part.Key)
	}
	if !b.Intent.Sends() {
		others, fields, err := b.Output.read(rest)
		if err != nil {
			return evidence.Request{}, err
		}
		call.Parameters = slices.Concat(call.Parameters, fields, b.parameters(others))
	} else if rest.First().Exists() {
		call.Input.Value = rest
	}
	for i, pair := range call.Parameters {
		call.Parameters[i].Raw = url.QueryEscape(pair.Name) + "=" + url.QueryEscape(pair.Value)
	}
	return protocol.REST.Encode(call), nil
}

// withoutKey takes a key out of the arguments, and with it the object that held nothing else: {"where": {"id": 7}}.
func withoutKey(arguments Value, key Path) Value {
	for len(key) > 1 && key[:len(key)-1].In(arguments).Len() == 1 {
		key = key[:len(key)-1]
	}
	return without(arguments, key)
}
