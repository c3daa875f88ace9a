// Package session describes one recorded run of an agent: what the model said and called, what the tools answered,
// and which work was delegated. Package transcript reads a Session from a file; package diverge compares Sessions.
package session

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
	// Warnings say what could not be read, such as a half-written last line or a sub-agent's missing file.
	Warnings []string
}

// An Item is one response of the model, or one delegated run. Exactly one of its fields is set.
type Item struct {
	Message    *Message
	SubSession *Session
}

// A Message is one response of the model. What the user typed is not kept, and a tool's answer is kept on its call.
type Message struct {
	Agent     string
	Content   string
	ToolCalls []*ToolCall
	// File and Line say where the response starts. Line counts from 1, and is 0 where there are no lines.
	File string
	Line int
}

// A ToolCall is one call that the model asked for.
type ToolCall struct {
	Name string
	// Arguments is JSON, or else text such as a patch.
	Arguments string
	// Unrecorded means that the transcript left the arguments out.
	Unrecorded bool
	// Delegated means that a sub-agent answered the call, so its result is a model's prose.
	Delegated bool
	// Result is nil if the transcript holds none.
	Result *Result
}

// A Result is a tool's answer to a call.
type Result struct {
	// JSON is the answer as one JSON value, most often a string or a list of content blocks.
	JSON    string
	IsError bool
}
