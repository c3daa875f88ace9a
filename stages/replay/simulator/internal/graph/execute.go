package graph

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
	"github.com/fidelity/fidelity/stages/step"
)

// A Run is the answering of one request.
type Run struct {
	*Schema
	State *model.State

	// first says how the first root was answered, and status is the response's.
	first  model.Result
	status int
	// failures holds the errors of the document that is being answered.
	failures []Value
	// fatal, if it is set, is the recording of an error that left the whole document with no data.
	fatal *Recorded
	// restore undoes the request's writes. It is nil until there is one.
	restore func()
	// wrote says that a write's answer is being made, and unknown holds the fields in it that had no known value.
	wrote   bool
	unknown []string
	// work counts the objects that were rendered and the links that filters followed, up to mostWork.
	work int
}

// Resolve answers a request. If any root field is refused, so is the request, and nothing changes.
func (s *Schema) Resolve(state *model.State, h *model.Handler, request *model.Request) model.Result {
	requests, isBatch := graphql.Requests(request.Request)
	if len(requests) == 0 {
		return h.ReplayUnread(request, errors.New("the request holds no GraphQL query"))
	}
	r := &Run{Schema: s, State: state, status: http.StatusOK}
	answers := make([]Value, len(requests))
	for i, one := range requests {
		var err error
		if answers[i], err = r.request(one, request.Method); err != nil {
			if r.restore != nil {
				r.restore()
			}
			return model.Decline(step.Refused, err.Error())
		}
	}
	result, body := r.first, answers[0]
	if result.Recording == nil {
		return model.Decline(step.Refused, "the query selects no root field")
	}
	if isBatch {
		body, r.status = model.ArrayOf(answers), http.StatusOK
		result.Entities = "/0" + result.Entities
	}
	result.Status, result.Body = r.status, protocol.BodyOf(body, result.Recording.Response)
	result.Origin, result.Restated = result.Recording.Origin, true
	return result
}

// Split returns the root fields of a request, without their arguments.
func (s *Schema) Split(request *evidence.Request) (operations []protocol.Operation, err error) {
	requests, _ := graphql.Requests(request)
	for _, one := range requests {
		document, err := s.Parse(one)
		if err != nil {
			return nil, err
		}
		for _, f := range document.Fields {
			call := graphql.Root{Document: document}.Then(f)
			if _, isSpace := s.Spaces[Space{f.Name, call.Mutates}]; !isSpace {
				operations = append(operations, OperationOf(call))
				continue
			}
			for _, inner := range f.Fields {
				operations = append(operations, OperationOf(call.Then(inner)))
			}
		}
	}
	return operations, nil
}

// OperationOf returns a root field as a named operation.
func OperationOf(call graphql.Root) protocol.Operation {
	if call.Mutates {
		return protocol.Operation{Name: call.Name(), Intent: protocol.Submit}
	}
	return protocol.Operation{Name: call.Name(), Intent: protocol.Read}
}

// Parse reads a request, which may give a known hash in place of its query.
func (s *Schema) Parse(request graphql.Request) (*graphql.Document, error) {
	request.Query = cmp.Or(request.Query, s.Persisted[request.Hash])
	return graphql.Parse(request)
}

func (r *Run) request(request graphql.Request, method string) (Value, error) {
	document, err := r.Parse(request)
	if recorded := r.Whole[request.Identity()]; recorded != nil && (err != nil || request.Query != "") {
		r.note(replayed(recorded))
		r.status = recorded.Recording.Status
		return recorded.Answer, nil
	}
	if err != nil {
		return r.lacksVariable(err)
	}
	if document.Mutates && method == http.MethodGet {
		return Value{}, errors.New("a mutation cannot be sent by GET")
	}
	r.failures, r.fatal = nil, nil
	data, err := r.space(graphql.Root{Document: document}, document.Fields)
	if err != nil {
		return Value{}, err
	}
	if r.fatal != nil {
		data = r.fatal.Answer.Get("data")
	}
	var answer Object
	if len(r.failures) > 0 {
		answer.Set("errors", model.ArrayOf(r.failures))
	}
	answer.Set("data", data)
	if r.first.Recording != nil {
		answer.Set("extensions", r.first.Recording.Response.JSON.Get("extensions"))
	}
	return answer.Value(), nil
}

// space answers the root fields of a document, or of a field that groups some.
func (r *Run) space(at graphql.Root, fields []*graphql.Field) (Value, error) {
	var data Object
	for _, f := range graphql.Collect(fields, always) {
		if r.fatal != nil {
			break
		}
		call := at.Then(f)
		var v Value
		var err error
		if _, isSpace := r.Spaces[Space{call.Name(), at.Mutates}]; isSpace {
			v, err = r.space(call, f.Fields)
		} else if f.Name == graphql.TypeName {
			v, err = typeName(r.Spaces[Space{at.Name(), at.Mutates}], cmp.Or(at.Name(), "the root"))
		} else {
			v, err = r.root(call)
		}
		if err != nil {
			return Value{}, err
		}
		data.Set(f.Key, v)
	}
	return data.Value(), nil
}

func always(*graphql.Field) bool { return true }

func typeName(name, of string) (Value, error) {
	if name == "" {
		return Value{}, fmt.Errorf("the capture does not show the field %s of %s", graphql.TypeName, of)
	}
	return model.Str(name), nil
}

// root answers one root field.
func (r *Run) root(call graphql.Root) (Value, error) {
	root := r.Roots(call.Mutates)[call.Name()]
	if root == nil {
		return Value{}, fmt.Errorf("the capture does not show the field %s", call.Name())
	}
	answer := r.query
	if call.Mutates {
		answer = r.mutate
	}
	v, err := answer(root, call)
	r.State.AssessFields(&r.Reader)
	if err != nil {
		return Value{}, fmt.Errorf("%s: %w", call.Name(), err)
	}
	return v, nil
}

// query answers a read: with a recording that was made in this very state, or else from the rows, or else with a
// recording of the same arguments.
func (r *Run) query(root *Root, call graphql.Root) (Value, error) {
	same := root.Calls[graphql.Spell(call.Field().Arguments)]
	// A failure that the same arguments do not always get, as before a login, is not the application's answer.
	successes := slices.DeleteFunc(slices.Clone(same), func(other *Recorded) bool { return other.Failed })
	if len(successes) > 0 {
		same = successes
	}
	for _, recorded := range same {
		// A failed lookup may succeed in another state. Any other failure is for the arguments, and so holds in all.
		alwaysFails := recorded.Failed && !root.Finds
		if !alwaysFails && !r.State.IsIn(recorded.Epoch) {
			continue
		}
		if v, err := r.replay(root, recorded, call); err == nil {
			return v, nil
		}
	}
	if v, isRejected, err := r.reject(root, call); isRejected {
		return v, err
	}
	if root.Finds && len(Flatten(call.Field().Arguments)) == 0 {
		return r.replayAny(root, same, call, errors.New("it names no entity"))
	}
	page, err := r.Page(root.Field, nil, call.Field().Arguments)
	if err != nil {
		return r.replayAny(root, same, call, err)
	}
	r.State.Doubt(model.Confirmed, "")
	r.doubtPage(root.Field, nil, page)
	if root.Finds && len(page.Rows) == 0 {
		return r.missing(root, call)
	}
	r.note(root.fromState(call, page))
	return r.Render(root.Shape, page, call.Field())
}

// note keeps how the first root was answered, which stands for the whole response.
func (r *Run) note(result model.Result) {
	if r.first.Recording == nil {
		r.first = result
	}
}
