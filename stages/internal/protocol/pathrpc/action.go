package pathrpc

import (
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

// actionNames are the arguments that may name the operation, where all have one path: /api.php?action=edit.
var actionNames = []string{"action", "method", "cmd", "op"}

// An actionCarrier has the operations that one argument names at one path.
type actionCarrier struct {
	carrier
	argument string
}

// FindActions returns a carrier for each path at which one argument names several operations, some of which read.
func FindActions(records []*evidence.Record) (carriers []protocol.Carrier) {
	var paths []string
	byPath := map[string][]*evidence.Request{}
	for _, record := range records {
		request := &record.Request
		if byPath[request.Path] == nil {
			paths = append(paths, request.Path)
		}
		byPath[request.Path] = append(byPath[request.Path], request)
	}
	for _, path := range paths {
		at := slices.IndexFunc(actionNames, func(argument string) bool { return namesActions(byPath[path], argument) })
		if at >= 0 {
			carriers = append(carriers, &actionCarrier{carrier{endpoint: path}, actionNames[at]})
		}
	}
	return carriers
}

// namesActions reports whether every request has the argument, and enough of its values are verbs, one of which reads.
func namesActions(requests []*evidence.Request, argument string) bool {
	verbs := map[string]bool{}
	reads := false
	for _, request := range requests {
		arguments, _ := argumentsOf(request) // One that cannot be read names no action.
		action := arguments.Value.Get(argument)
		if action.Kind() != jsonview.String {
			return false
		}
		if verb := verbOf(action.Text()); verb != protocol.NoVerb {
			verbs[action.Text()] = true
			reads = reads || verb == protocol.Reading
		}
	}
	return reads && len(verbs) >= fewestVerbs
}

// subActions are the arguments that say which of a general action's reads is meant: action=query&list=pages.
var subActions = []string{"list", "meta", "prop"}

func (c *actionCarrier) Split(request *evidence.Request) ([]protocol.Operation, error) {
	if request.Path != c.endpoint {
		return nil, nil
	}
	arguments, err := argumentsOf(request)
	name := arguments.Value.Get(c.argument).Text()
	if err != nil || name == "" {
		return nil, err
	}
	var b jsonview.Builder
	b.BeginObject()
	for argument, v := range arguments.Value.Members() {
		if argument != c.argument && !slices.Contains(subActions, argument) {
			b.Key(argument)
			b.Value(v)
		}
	}
	b.End()
	for _, argument := range subActions {
		if v := arguments.Value.Get(argument); v.Exists() {
			name += " " + v.Text()
		}
	}
	arguments.Value = b.Finish()
	return []protocol.Operation{{Endpoint: c.endpoint, Name: name, Arguments: arguments}}, nil
}
