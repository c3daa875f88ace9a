package model

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/step"
)

// A Digest answers a read from the rows that another would list: with their number, or their keys.
//
//	countBooks {"year": 1990} is the length of listBooks {"year": 1990}
type Digest struct {
	// Of is the binding of the list.
	Of *Binding
	// When is the argument that asks for the digest, or "" if the operation gives nothing else.
	When string
	// At is the place of the number or the keys in the payload of Like, which is a recorded call.
	At   Path
	Like *Carried
}

// Applies reports whether some arguments ask for the digest. The digest may be nil.
func (d *Digest) Applies(arguments []Value) bool {
	return d != nil && len(arguments) == 1 && (d.When == "" || !IsBlank(arguments[0].Get(d.When)))
}

// Digest answers an operation's named arguments with a digest. It changes nothing.
func (s *State) Digest(d *Digest, arguments Value) (Result, protocol.Reply) {
	list := *d.Of
	list.Output = Output{}
	request, err := list.request(protocol.Operation{}, d.Of.Output.strip(without(arguments, Path{d.When})))
	if err != nil {
		return refuse(err.Error()), protocol.Reply{}
	}
	result := s.runRestated(&list, &request)
	if result.Outcome != step.Answered {
		return result, protocol.Reply{}
	}
	if result.Recording.failed() {
		return spoken(result, result.Body)
	}
	rows, recorded := list.Layout.Rows.Each(result.Body.JSON), d.Like.Answer
	like := d.At.In(recorded.Payload.JSON)
	digest := Cast(Int(int64(len(rows))), like.Kind())
	if like.Kind() == jsonview.Array {
		for i, row := range rows {
			rows[i] = row.Get(list.Key)
		}
		digest = ArrayOf(rows)
	}
	recorded.Payload = protocol.BodyOf(d.At.Replace(recorded.Payload.JSON, digest), recorded.Payload)
	result.Recording, result.Restated, result.Entities = d.Like.Recording, true, d.At.Pointer()
	return result, protocol.Reply{Answer: recorded, Like: d.Like.Recording.Record}
}
