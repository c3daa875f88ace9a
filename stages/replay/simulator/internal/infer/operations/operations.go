// Package operations restates the calls of named operations, such as those of JSON-RPC, as calls of routes, so that
// the later phases learn them as they learn REST.
//
//	updateBook {"id": 7, "title": "Dune"} => true   becomes   PATCH /books/7 {"title": "Dune"} => true
//
// It needs App.Calls. It moves the calls that carry operations to App.Carriers, and puts their restatements in their
// place, each with its Binding.
//
// The steps are:
//
//  1. Split each call into its operations, and group these by endpoint and name (carriers.go).
//  2. Find the rows in each operation's payloads (rows.go), the failures that pass for successes (failures.go), and
//     which rows are one kind of thing (kinds.go), with which key (row_key.go).
//  3. Give each operation's arguments names (signature.go), and find those that are keys (keys.go).
//  4. Decide whether it writes (intent.go), and which arguments choose what it shows (output.go).
//  5. Give it an address (address.go), or find that it only counts another's rows (digest.go).
//  6. Find how its payloads differ from plain ones (layout.go), and restate its calls (restate.go).
//
// To add a convention, write its rule, add it to intentRules or addressRules, and give it a case in the tests.
package operations

import (
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Restate runs the phase.
func Restate(app *facts.App) {
	apis, carried := split(app)
	if len(apis) == 0 {
		return
	}
	for _, a := range apis {
		a.bind()
	}
	restateCalls(app, carried)
}

// An api is the operations of one endpoint, while they are learned.
type api struct {
	*model.API
	carrier  protocol.Carrier
	app      *facts.App
	endpoint string
	// operations is in order of first call, and calls in order of time.
	operations []*operation
	calls      []*call
	byID       map[model.OperationID]*operation
	kinds      []*kind
	// taken holds the routes that some operation has.
	taken map[route]bool
	// omits is the result of omitsEmptyArrays, once it is known.
	omits *bool
}

// An operation is all the calls of one name.
type operation struct {
	*model.Binding
	api   *api
	id    model.OperationID
	title title
	// calls holds all its calls, and successes those that did what they asked.
	calls, successes []*call

	// shows is the kind of the rows in its payloads, or nil, and lists says that they are in an array.
	shows *kind
	lists bool
	// about is the kind that its name stands for, or nil.
	about *kind
	// keys holds the arguments that name rows.
	keys   []*keyArgument
	writes bool
}

// A call is one recorded operation.
type call struct {
	*model.Carried
	operation *operation
	// carrier is the call that carried it, and time its index among the calls of its API.
	carrier *facts.Call
	time    int
	// arguments holds the named ones, once for each time that the call repeats.
	arguments []model.Value
	// rows holds those of the payload, without groups.
	rows []model.Value
}

func (a *api) bind() {
	for _, o := range a.operations {
		o.findSuccesses()
		o.findRows()
	}
	a.findKinds()
	a.findHiddenFailures()
	a.findSignatures()
	for _, o := range a.operations {
		o.findKeys()
	}
	for _, o := range a.operations {
		o.about = a.kindOf(o.title) // The keys may have shown further kinds.
		o.findIntent()
	}
	a.findReadArguments()
	a.findAddresses()
	for _, o := range a.operations {
		o.findLayout()
		o.findDigest()
	}
}

// Rules lists the phase's rules.
func Rules() []decide.Rule {
	var rules []decide.Rule
	for _, rule := range intentRules {
		rules = append(rules, rule.Rule)
	}
	for _, rule := range addressRules {
		rules = append(rules, rule.Rule)
	}
	return append(rules, argumentListsMembers, argumentAddsMember, argumentFilters, digestOfList)
}

// decides submits a decision about the operation, and reports whether it stands. A rules file may drop it.
func (o *operation) decides(question string, by decide.Rule, text string) bool {
	d := decide.Decision{About: decide.RouteNamed(o.Name), Question: question, By: by, Text: text}
	for _, c := range o.successes {
		d.Support = append(d.Support, c.carrier)
	}
	return decide.Structure(o.api.app, d)
}

func (c *call) payload() model.Value { return c.Answer.Payload.JSON }
