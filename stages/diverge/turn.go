package diverge

import (
	"cmp"
	"fmt"

	"github.com/fidelity/fidelity/evidence/session"
)

// A ToolCall is the part of a call that is compared.
type ToolCall struct {
	// Name starts with the tool's namespace or server and a dot, if it has one.
	Name string `json:"name"`
	// Arguments is compared as JSON if it is JSON, and else as text.
	Arguments string `json:"arguments"`
}

// A Turn is one response of the model: what it said, and what it called.
type Turn struct {
	// Index counts from 0, through the whole run and its sub-agents.
	Index int `json:"index"`
	// Agent names who took the turn, if the transcript says. It is not compared.
	Agent string `json:"agent,omitempty"`
	// Content is the model's prose. It is shown, and never compared.
	Content   string     `json:"content,omitempty"`
	ToolCalls []ToolCall `json:"tool_calls,omitempty"`
	// File and Line say where the turn is written. Line is 0 in a store.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Depth is 0 for the main agent, 1 for its sub-agents, and so on.
	Depth int `json:"depth,omitempty"`

	message *session.Message // with inputs and results; nil in a Turn that was built by hand
	workDir string
	owner   *session.Session
}

// TurnsOf returns a session's turns in order, with each sub-agent's in the place where it was delegated to, at any
// depth. A nil session has none.
func TurnsOf(sess *session.Session) []Turn {
	var turns []Turn
	open := map[*session.Session]bool{} // a session built by hand may contain itself
	var walk func(s *session.Session, workDir string, depth int)
	walk = func(s *session.Session, workDir string, depth int) {
		if s == nil || open[s] {
			return
		}
		open[s], workDir = true, cmp.Or(workDir, s.WorkDir)
		for _, item := range s.Items {
			if m := item.Message; m != nil {
				turn := Turn{Index: len(turns), Agent: m.Agent, Content: m.Content, File: m.File, Line: m.Line, Depth: depth}
				turn.message, turn.workDir, turn.owner = m, workDir, s
				for _, call := range m.ToolCalls {
					turn.ToolCalls = append(turn.ToolCalls, ToolCall{fullName(call), call.Arguments})
				}
				turns = append(turns, turn)
			}
			walk(item.SubSession, workDir, depth+1)
		}
		delete(open, s)
	}
	walk(sess, "", 0)
	return turns
}

func fullName(call *session.ToolCall) string {
	if call.Namespace == "" {
		return call.Name
	}
	return call.Namespace + "." + call.Name
}

// record returns what the transcript holds about the turn's ith call.
func (t *Turn) record(i int) session.ToolCall {
	if t.message == nil || len(t.message.ToolCalls) != len(t.ToolCalls) {
		return session.ToolCall{}
	}
	return *t.message.ToolCalls[i]
}

// where writes a place as FILE:LINE.
func (p Place) where() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// countCalls counts a run's calls, and those of them whose arguments were not recorded.
func countCalls(turns []Turn) (calls, unrecorded int) {
	for t := range turns {
		for i := range turns[t].ToolCalls {
			calls++
			if turns[t].record(i).Unrecorded {
				unrecorded++
			}
		}
	}
	return calls, unrecorded
}
