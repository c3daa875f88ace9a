package bodies

import (
	"cmp"
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/step"
)

// A member is one operation of a batch, with its answer.
type member struct{ call, answer jsonview.Value }

// orderBatch puts the environment's calls in the order of the live calls, and its answers in that of the live answers.
// It reports whether any moved. The members of a batch are independent, so their order says nothing.
//
//	[Me, Tags] and [Tags, Me]; or JSON-RPC answers that come back as [id 2, id 1]
func orderBatch(live step.Side, env *step.Side) bool {
	lives := membersOf(live)
	if len(lives) < 2 {
		return false
	}
	envs := membersOf(*env)
	partners := pairMembers(lives, envs)
	if partners == nil {
		return false
	}
	var calls, answers []jsonview.Value
	for _, partner := range partners {
		calls = append(calls, partner.call)
	}
	for _, answer := range live.Body.JSON.Elements() {
		i := slices.IndexFunc(lives, func(m member) bool { return m.answer.Same(answer) })
		answers = append(answers, partners[i].answer)
	}
	isInPlace := slices.EqualFunc(answers, entity.Children(env.Body.JSON), jsonview.Value.Same)
	if isInPlace && slices.Equal(partners, envs) {
		return false
	}
	request := *env.Request
	request.Body = evidence.JSONBodyOf(arrayOf(calls))
	env.Request, env.Body.JSON = &request, arrayOf(answers)
	return true
}

// mostMembers bounds the work on one batch. A larger one is paired as any array is.
const mostMembers = 256

// membersOf returns a side's batch, or nil unless each call has an answer of its own.
func membersOf(side step.Side) []member {
	if side.Body.JSON.Kind() != jsonview.Array || side.Request.Body.Text == "" {
		return nil
	}
	batch := protocol.JSONOf(side.Request.Body)
	if batch.Kind() != jsonview.Array || batch.Len() != side.Body.JSON.Len() || batch.Len() > mostMembers {
		return nil
	}
	var members []member
	waiting := entity.Children(side.Body.JSON)
	for _, call := range batch.Elements() {
		at := 0 // Only JSON-RPC may answer out of order.
		if protocol.IsProcedureCall(call) {
			at = slices.IndexFunc(waiting, func(answer jsonview.Value) bool { return jsonview.Equal(answer.Get("id"), call.Get("id")) })
		}
		if at < 0 || operationOf(call) == "" {
			return nil
		}
		members = append(members, member{call, waiting[at]})
		waiting = slices.Delete(waiting, at, at+1)
	}
	return members
}

// operationOf returns what a call of JSON-RPC or GraphQL asks for, or "".
func operationOf(call jsonview.Value) string {
	if protocol.IsProcedureCall(call) {
		return call.Get("method").Text()
	}
	return call.Get("operationName").Text() + call.Get("query").Text()
}

// pairMembers returns the partner of each live member, or nil if one has none. Calls with equal arguments pair first,
// and the others of one operation in order.
func pairMembers(lives, envs []member) []member {
	if len(lives) != len(envs) {
		return nil
	}
	argumentsOf := func(m member) string { return cmp.Or(m.call.Get("params").Raw(), m.call.Get("variables").Raw()) }
	partners, waiting := make([]member, len(lives)), slices.Clone(envs)
	for _, needsArguments := range []bool{true, false} {
		for i, live := range lives {
			at := slices.IndexFunc(waiting, func(env member) bool {
				return operationOf(env.call) == operationOf(live.call) && (!needsArguments || argumentsOf(env) == argumentsOf(live))
			})
			if at >= 0 && !partners[i].call.Exists() {
				partners[i] = waiting[at]
				waiting = slices.Delete(waiting, at, at+1)
			}
		}
	}
	if len(waiting) > 0 {
		return nil
	}
	return partners
}

func arrayOf(values []jsonview.Value) jsonview.Value {
	var b jsonview.Builder
	b.BeginArray()
	for _, v := range values {
		b.Value(v)
	}
	b.End()
	return b.Finish()
}
