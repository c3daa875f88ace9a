package operations

import (
	"net/http"
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// restateCalls puts in the place of each call that carries operations the calls that they stand for.
func restateCalls(app *facts.App, carried map[*facts.Call]carriedCalls) {
	recorded := app.Calls
	app.Calls = nil
	for _, carrier := range recorded {
		load, carries := carried[carrier]
		if !carries {
			app.AddCall(carrier.Recording)
			continue
		}
		front := &facts.CarrierCall{Recording: carrier.Recording, API: load.api.API}
		for _, c := range load.calls {
			front.Bindings = append(front.Bindings, c.operation.Binding)
			c.restate(app)
		}
		app.Carriers = append(app.Carriers, front)
	}
}

func (c *call) restate(app *facts.App) {
	o := c.operation
	c.Writes = o.writes
	if o.Digest.Applies(c.arguments) {
		c.setAside(app)
		return
	}
	requests, err := o.Restate(c.Operation)
	succeeded := c.succeeded()
	if err != nil || !succeeded && (len(requests) > 1 || c.lacksAmbient()) {
		// A route would take it for another call, or blame the wrong one of its rows.
		o.Odd = append(o.Odd, c.Carried)
		return
	}
	for i, payload := range c.plainPayloads(len(requests)) {
		record := *c.carrier.Record
		record.Request, record.Status, record.Response = requests[i], c.plainStatus(), payload
		app.AddCall(&model.Recording{Record: &record, EvidenceID: c.carrier.EvidenceID, Capture: c.carrier.Capture, Carried: c.Carried})
		app.Calls[len(app.Calls)-1].Binding = o.Binding
	}
}

// setAside keeps a call of a digest for when the lists are known.
func (c *call) setAside(app *facts.App) {
	o := c.operation
	if !c.succeeded() {
		o.Odd = append(o.Odd, c.Carried)
		return
	}
	aside := &facts.DigestCall{Carried: c.Carried, Binding: o.Binding, Carrier: c.carrier}
	if len(app.Calls) > 0 {
		aside.After = app.Calls[len(app.Calls)-1]
	}
	app.Digests = append(app.Digests, aside)
}

func (c *call) succeeded() bool {
	_, found := slices.BinarySearchFunc(c.operation.successes, c.time, func(other *call, time int) int { return other.time - time })
	return found
}

// lacksAmbient reports whether a call differs from the successful ones in an ambient argument, as a bad credential does.
func (c *call) lacksAmbient() bool {
	o := c.operation
	return len(o.successes) > 0 && pick.Some(o.Signature.Ambient, func(name string) bool {
		return c.Arguments.Value.Get(name).Raw() != o.successes[0].Arguments.Value.Get(name).Raw()
	})
}

func (c *call) plainPayloads(requests int) []evidence.Body {
	if !c.succeeded() || !c.payload().Exists() {
		return slices.Repeat([]evidence.Body{c.Answer.Payload}, requests)
	}
	var bodies []evidence.Body
	for _, payload := range c.operation.Layout.Plain(c.payload(), requests) {
		bodies = append(bodies, protocol.BodyOf(payload, c.Answer.Payload))
	}
	return bodies
}

// plainStatus returns the status that REST would give. A failure whose own status does not say so is "not found" if
// the call's address names a row that was not there.
func (c *call) plainStatus() int {
	stated := protocol.REST.DecodeAnswer(c.Answer.Code, evidence.Body{}).Outcome
	switch {
	case c.succeeded() && c.writesNothing():
		return http.StatusNotFound
	case c.succeeded():
		return http.StatusOK
	case stated.Failed() && stated != protocol.Broken:
		return c.Answer.Code
	case c.Answer.Outcome == protocol.NotFound || c.namesMissingRow():
		return http.StatusNotFound
	}
	return http.StatusBadRequest
}

// writesNothing reports whether a write names one row, which no answer ever shows though a read asked for it.
// Some applications answer that as a success.
func (c *call) writesNothing() bool {
	o := c.operation
	key := o.keyOf(o.about)
	if key == nil || !o.writes || o.title.verb == protocol.Creating || len(key.kind.sightings) == 0 || len(c.arguments) != 1 {
		return false
	}
	sent := keysIn(key.at.In(c.arguments[0]))
	if len(sent) != 1 || len(key.kind.sightings[sent[0]]) > 0 {
		return false
	}
	return pick.Some(key.kind.operations, func(read *operation) bool {
		return !read.writes && pick.Some(pick.Sample(read.calls, callsSearched), func(asked *call) bool {
			return len(asked.arguments) == 1 && slices.Equal(keysIn(key.at.In(asked.arguments[0])), sent)
		})
	})
}

// namesMissingRow reports whether a call has a key in its address that no earlier call showed or succeeded with, or
// that the latest of those removed.
func (c *call) namesMissingRow() bool {
	o := c.operation
	for _, part := range o.Address {
		if part.Key == nil {
			continue
		}
		key := pick.First(o.keys, func(key *keyArgument) bool { return slices.Equal(key.at, part.Key) })
		if key == nil || !o.writes {
			return true // A read that names a row has little else to fail for.
		}
		if sent := keysIn(part.Key.In(c.arguments[0])); len(sent) > 0 && !key.kind.exists(sent[0], c) {
			return true
		}
	}
	return false
}

// exists reports whether the row of a key is there at the time of a call, as far as its capture shows.
func (k *kind) exists(key string, now *call) bool {
	for _, c := range slices.Backward(now.operation.api.calls[:now.time]) {
		if c.carrier.Capture != now.carrier.Capture {
			break
		}
		named := c.operation.keyOf(k)
		if named == nil || !c.succeeded() || c.operation.lists {
			continue
		}
		if pick.Some(c.arguments, func(sent model.Value) bool { return slices.Contains(keysIn(named.at.In(sent)), key) }) {
			return c.operation.Intent != protocol.Remove
		}
	}
	return len(k.sightings[key]) > 0
}
