package simulator

import (
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
	"github.com/fidelity/fidelity/stages/step"
)

// A Usage is what the captures show of how to call a tool. Credentials in it are not masked.
type Usage struct {
	// ReadOnly says that the tool changes nothing, and Destructive that it may change or delete what is there.
	ReadOnly, Destructive bool
	// Calls holds some of those that succeeded. For a tool of many operations it has one of each, and ManyOperations is set.
	Calls          []step.Call
	ManyOperations bool
	// Bodies holds the JSON that they sent, and then what was sent to other tools that take the same members.
	Bodies []jsonview.Value
	// Required holds the JSON pointers of the members that a body needs.
	Required []string
}

const (
	// mostUsageCalls is a cap on work.
	mostUsageCalls = 64
	// habitCalls is how many creates must all send a member for it to count as needed.
	habitCalls = 3
)

// Usage describes the tool at an index of [Simulator.Tools].
func (s *Simulator) Usage(index int) Usage {
	tool := &s.tools[index]
	h := tool.handler
	u := Usage{ReadOnly: changesNothing(h)}
	u.Destructive = !u.ReadOnly && !onlyAdds(h)
	u.ManyOperations = h.Carries != nil && h.Binding == nil
	successes := successesOf(h)
	for _, r := range successes {
		if match := s.description.Router.Route(&r.Request); match.Tool == tool.Tool {
			u.Calls = append(u.Calls, step.Call{Request: r.Request, Match: match})
		}
	}
	u.Bodies = bodiesOf(successes)
	u.Required = s.requiredMembers(h, successes)
	if actionOf(tool.Tool, h) == "" {
		u.Bodies = append(u.Bodies, s.bodiesLike(h)...)
	}
	if tool.example.Exists() {
		u.Bodies = slices.Insert(u.Bodies, 0, tool.example)
		u.Calls = []step.Call{exampleCall(tool, u.Calls)}
	}
	return u
}

// exampleCall returns a call with the body that the rules file gives, and the path of a recorded call if there is one.
func exampleCall(tool *Tool, recorded []step.Call) step.Call {
	call := step.Call{Match: evidence.Match{Tool: tool.Tool, Args: slices.Repeat([]string{"1"}, len(tool.Params))}}
	if len(recorded) > 0 {
		call = recorded[0]
	}
	call.Request.Body = evidence.NewBody("application/json", tool.example.Raw())
	return call
}

// changesNothing goes by what the calls did: a POST may only search, and a GET may mark a message as read.
func changesNothing(h *model.Handler) bool {
	if h.Carries == nil {
		return h.Reads && len(h.Writes) == 0
	}
	return !slices.ContainsFunc(bindingsOf(h), func(b *model.Binding) bool {
		if b.Handler == nil {
			return b.Intent.MayWrite()
		}
		return !changesNothing(b.Handler)
	})
}

func bindingsOf(h *model.Handler) []*model.Binding {
	if h.Binding != nil {
		return []*model.Binding{h.Binding}
	}
	return h.Carries.Sorted()
}

// onlyAdds reports whether a write is known to do nothing but make rows.
func onlyAdds(h *model.Handler) bool {
	h = rowsHandler(h)
	if h == nil || len(h.Writes) == 0 {
		return false
	}
	for _, w := range h.Writes {
		if w.Create == nil || w.Update != nil || w.Delete || w.DeleteFlag != "" {
			return false
		}
	}
	return true
}

func successesOf(h *model.Handler) (successes []*model.Recording) {
	shown := map[string]bool{}
	for _, r := range h.Recordings {
		if len(successes) == mostUsageCalls {
			break
		}
		if !protocol.Of(&r.Request).DecodeAnswer(r.Status, r.Response).Outcome.Succeeded() {
			continue
		}
		if name := operationAmongMany(h, r); name == "" || !shown[name] {
			successes, shown[name] = append(successes, r), true
		}
	}
	return successes
}

// operationAmongMany names a recording's first operation, if its tool takes many. Otherwise it returns "".
func operationAmongMany(h *model.Handler, r *model.Recording) string {
	if h.Carries == nil || h.Binding != nil {
		return ""
	}
	operations, _ := h.Carries.Carrier.Split(&r.Request) // One that cannot be read has none.
	if len(operations) == 0 {
		return ""
	}
	return operations[0].Name
}

func bodiesOf(recordings []*model.Recording) (bodies []jsonview.Value) {
	for _, r := range recordings {
		if r.Sent.JSON.Exists() {
			bodies = append(bodies, r.Sent.JSON)
		}
	}
	return bodies
}

// bodiesLike returns what was sent to the creates of the table that a handler updates. An update takes what a create
// does, though a capture seldom changes every member.
func (s *Simulator) bodiesLike(h *model.Handler) (bodies []jsonview.Value) {
	w := h.Writes[""]
	if h.Reads || w == nil || w.Delete || w.Update == nil || h.Target != model.PathRow {
		return nil
	}
	for _, other := range s.model.Handlers {
		if theirs := other.Writes[""]; other != h && other.Table == h.Table && theirs != nil && theirs.Create != nil && slices.Equal(theirs.At, w.At) {
			bodies = append(bodies, bodiesOf(successesOf(other))...)
		}
	}
	return slices.DeleteFunc(bodies, func(body jsonview.Value) bool { return body.Kind() != jsonview.Object })
}

// requiredMembers returns the members that every success sent, and that are needed: the envelope of an operation or of
// a row, what a guard refuses to go without, and what several creates all sent.
func (s *Simulator) requiredMembers(h *model.Handler, successes []*model.Recording) (pointers []string) {
	bodies, w := bodiesOf(successes), h.Writes[""]
	if len(bodies) == 0 || len(bodies) < len(successes) {
		return nil
	}
	var at model.Path
	if w != nil {
		at = w.At
	}
	for i := range at {
		pointers = append(pointers, at[:i+1].Pointer())
	}
	isHabit := h.Carries != nil || onlyAdds(h) && len(bodies) >= habitCalls
	for name := range at.In(bodies[0]).Members() {
		member := append(slices.Clone(at), name)
		if slices.ContainsFunc(bodies, func(body jsonview.Value) bool { return !member.In(body).Exists() }) {
			continue
		}
		if isHabit || onlyAdds(h) && s.isRefusedWithout(h, successes[0].Sent, name) {
			pointers = append(pointers, member.Pointer())
		}
	}
	return pointers
}

// isRefusedWithout reports whether some guard stops a create only when it lacks a member.
func (s *Simulator) isRefusedWithout(h *model.Handler, request *model.Request, name string) bool {
	w := h.Writes[""]
	if w == nil {
		return false
	}
	whole := model.Env{State: model.NewState(s.model), Request: request, Sent: w.Sent(request)}
	lacking := whole
	lacking.Sent = model.Path{name}.Replace(whole.Sent, jsonview.Value{})
	return slices.ContainsFunc(h.Guards, func(g *model.Guard) bool {
		return g.Reply != nil && g.Test.Holds(&lacking) && !g.Test.Holds(&whole)
	})
}
