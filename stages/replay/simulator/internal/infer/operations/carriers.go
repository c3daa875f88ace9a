package operations

import (
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/jsonrpc"
	"github.com/fidelity/fidelity/stages/internal/protocol/pathrpc"
	"github.com/fidelity/fidelity/stages/internal/protocol/trpc"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// finders give the carriers that can be recognised only from many calls. Each sees the calls that none before it took.
var finders = []func([]*evidence.Record) []protocol.Carrier{trpc.Find, pathrpc.FindActions, pathrpc.Find}

// A carriedCalls is the operations of one recorded request. It has none if it could not be read, or got no answer.
type carriedCalls struct {
	api   *api
	calls []*call
}

// A splitter sorts recorded requests into APIs.
type splitter struct {
	app  *facts.App
	apis []*api
	// byPath holds the API of each method and path that carries operations.
	byPath map[string]*api
}

// split returns the APIs that the application's calls speak, and the operations of each call that speaks one.
func split(app *facts.App) ([]*api, map[*facts.Call]carriedCalls) {
	s := &splitter{app: app, byPath: map[string]*api{}}
	s.findAPIs([]protocol.Carrier{jsonrpc.Carrier}) // One request is enough to recognise it.
	for _, find := range finders {
		var unclaimed []*evidence.Record
		for _, c := range app.Calls {
			if s.byPath[lineOf(c)] == nil {
				unclaimed = append(unclaimed, c.Record)
			}
		}
		s.findAPIs(find(unclaimed))
	}
	carried := map[*facts.Call]carriedCalls{}
	for _, c := range app.Calls {
		if a := s.byPath[lineOf(c)]; a != nil {
			carried[c] = carriedCalls{a, a.addCalls(c)}
		}
	}
	return s.apis, carried
}

func lineOf(c *facts.Call) string { return c.Request.Method + " " + c.Request.Path }

// findAPIs notes the paths at which some carrier finds an operation.
func (s *splitter) findAPIs(among []protocol.Carrier) {
	for _, carrier := range among {
		for _, c := range s.app.Calls {
			if s.byPath[lineOf(c)] != nil {
				continue
			}
			if operations, _ := carrier.Split(&c.Request); len(operations) > 0 {
				s.byPath[lineOf(c)] = s.apiAt(carrier, operations[0].Endpoint)
			}
		}
	}
}

func (s *splitter) apiAt(carrier protocol.Carrier, endpoint string) *api {
	if at := slices.IndexFunc(s.apis, func(a *api) bool { return a.Carrier == carrier && a.endpoint == endpoint }); at >= 0 {
		return s.apis[at]
	}
	a := &api{
		API:     &model.API{Carrier: carrier, Bindings: map[model.OperationID]*model.Binding{}},
		carrier: carrier, app: s.app, endpoint: endpoint,
		byID: map[model.OperationID]*operation{}, taken: map[route]bool{},
	}
	s.apis = append(s.apis, a)
	return a
}

// addCalls adds the answered operations of a request.
func (a *api) addCalls(carrier *facts.Call) (calls []*call) {
	operations, _ := a.Carrier.Split(&carrier.Request) // One that cannot be read has none, and is only replayed.
	if len(operations) == 0 {
		return nil
	}
	for i, answer := range a.carrier.SplitAnswer(carrier.Record, operations) {
		if !answer.Outcome.Answered() {
			continue
		}
		o := a.operationOf(operations[i])
		c := &call{
			Carried:   &model.Carried{Operation: operations[i], Answer: answer, Recording: carrier.Recording},
			operation: o, carrier: carrier, time: len(a.calls),
		}
		calls = append(calls, c)
		a.calls = append(a.calls, c)
		o.calls = append(o.calls, c)
	}
	return calls
}

func (a *api) operationOf(called protocol.Operation) *operation {
	id := model.IDOf(called)
	if o := a.byID[id]; o != nil {
		return o
	}
	o := &operation{Binding: &model.Binding{Name: id.Name}, api: a, id: id, title: titleOf(id.Name)}
	a.byID[id], a.Bindings[id] = o, o.Binding
	a.operations = append(a.operations, o)
	return o
}
