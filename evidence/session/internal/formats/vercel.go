package formats

// What the AI SDK writes in places of its own.

import (
	"cmp"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

// isHosted recognises a call that the model's provider ran, and not the application.
func isHosted(call jsonview.Value) bool { return isTrue(call.Get("providerExecuted")) }

// completeHosted makes a hosted call say what was asked. The AI SDK writes some of that only in the result, and puts
// an id that is new on every run among the arguments.
//
//	file_search({}) with the result {"queries": ["q"], "results": […]}  is  file_search({"queries":["q"]})
func completeHosted(c *session.ToolCall) {
	arguments := asValue(c.Arguments)
	if arguments.Get("containerId").Exists() {
		c.Arguments = withoutKey(arguments, "containerId").Raw()
	}
	if c.Result == nil {
		return
	}
	answer := asValue(c.Result.JSON)
	c.Namespace = cmp.Or(c.Namespace, text(answer.Get("serverLabel")))
	if arguments.Kind() != jsonview.Object || arguments.Len() > 0 {
		return
	}
	if action := answer.Get("action"); action.Kind() == jsonview.Object {
		c.Arguments = action.Raw()
	} else if queries := answer.Get("queries"); queries.Exists() {
		c.Arguments = objectOf([]member{{"queries", queries}}).Raw()
	}
}

// tellRequest reads what a step's model was told from the request that the step keeps, in its provider's own shape.
func (c *conversation) tellRequest(step record) {
	body := c.file.within(step, step.At("/request/body"))
	if !body.Exists() {
		return
	}
	c.tellSettings(body)
	if c.last != nil {
		return // Later steps only add results.
	}
	for _, element := range messageList(body).Elements() {
		m := c.file.within(body, element)
		if role := roleOf(m); role == "system" || role == "user" {
			c.tell(session.InputKind(role), m, contentOf(m))
		}
	}
}
