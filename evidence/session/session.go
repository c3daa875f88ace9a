// Package session describes one recorded run of an agent: what the model said and called, what the tools answered,
// and which work was delegated. Package transcript reads a Session from a file; package diverge compares Sessions.
package session

import "fmt"

// A Session is one run of an agent, or the part of a run that a sub-agent took.
type Session struct {
	// ID names the run in its file or store. It may be empty.
	ID string
	// Format is the kind of transcript that the run was read from, such as "claude-code".
	Format string
	// WorkDir is the folder in which the agent started, if the transcript says.
	WorkDir string
	// Items are the model's responses and the delegated runs, in the order in which they are compared.
	Items []Item
	// Warnings say what was odd or could not be read, such as a half-written last line. Every gap is among them.
	Warnings []string
	// Gaps are the places where the run did something that could not be read. A run that has one is identical to none.
	Gaps []Gap
}

// A Gap is something that looks like a call and was not read, or work that a transcript names and does not hold.
type Gap struct {
	File string `json:"file"`
	// Line counts from 1, and is 0 where there are no lines.
	Line   int    `json:"line,omitempty"`
	Reason string `json:"reason"`
}

// String says where, and then what.
func (g Gap) String() string {
	if g.Line == 0 {
		return g.File + ": " + g.Reason
	}
	return fmt.Sprintf("%s: line %d: %s", g.File, g.Line, g.Reason)
}

// An Item is one response of the model, or one delegated run. Exactly one of its fields is set.
type Item struct {
	Message    *Message
	SubSession *Session
}

// A Message is one response of the model. A tool's answer is kept on its call.
type Message struct {
	Agent     string
	Content   string
	ToolCalls []*ToolCall
	// File and Line say where the response starts. Line counts from 1, and is 0 where there are no lines.
	File string
	Line int
	// Told is what the model was told since its last response, as far as the transcript says.
	Told []Input
	// Model names the model that answered. It may be empty.
	Model string
}

// An InputKind says what an Input is.
type InputKind string

const (
	// SystemPrompt is the model's instructions, and the context that its harness adds.
	SystemPrompt InputKind = "system"
	// UserMessage is what the user said.
	UserMessage InputKind = "user"
	// ToolList is the definitions of the tools on offer, as JSON.
	ToolList InputKind = "tools"
)

// An Input is something that the model was told, other than a tool's answer.
type Input struct {
	Kind InputKind
	Text string
	File string
	Line int
}

// A ToolCall is one call that the model asked for.
type ToolCall struct {
	Name string
	// Arguments is JSON, or else text such as a patch. Whatever else the call holds, but for bookkeeping such as its
	// id and status, stands among them under its key with "@" before it.
	Arguments string
	// Unrecorded means that the transcript left the arguments out.
	Unrecorded bool
	// Delegated means that a sub-agent answered the call, so its result is a model's prose.
	Delegated bool
	// Result is nil if the transcript holds none.
	Result *Result
	// Namespace is the server or the group of tools that Name belongs to. It may be empty.
	Namespace string
	// Encrypted is the JSON pointer of an argument that was recorded as ciphertext, or "".
	Encrypted string
}

// A Result is a tool's answer to a call.
type Result struct {
	// JSON is the answer as one JSON value, most often a string or a list of content blocks.
	JSON    string
	IsError bool
}
