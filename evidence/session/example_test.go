package session_test

import (
	"fmt"

	"github.com/fidelity/fidelity/evidence/session"
	"github.com/fidelity/fidelity/stages/diverge"
)

// A harness can build a Session itself, with no transcript.
func Example() {
	searcher := &session.Session{Items: []session.Item{
		{Message: &session.Message{Agent: "searcher", Content: "It is in cart.py."}},
	}}
	run := &session.Session{Items: []session.Item{
		{Message: &session.Message{Agent: "root", ToolCalls: []*session.ToolCall{{Name: "delegate", Arguments: "{}"}}}},
		{SubSession: searcher},
	}}
	for _, turn := range diverge.TurnsOf(run) {
		fmt.Println(turn.Index, turn.Agent, turn.ToolCalls)
	}
	// Output:
	// 0 root [{delegate {}}]
	// 1 searcher []
}
