package formats

import (
	"regexp"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

// addedContext starts the messages that a harness writes in the user's name. Their dates and folders would hide the
// first difference in the user's own words.
var addedContext = regexp.MustCompile(`^\s*(?:<(?:environment_context|user_instructions|system-reminder|subagent_notification|` +
	`task-notification|session_context)>|# AGENTS\.md instructions)`)

// addInput adds something that the model was told to a list, unless it is empty.
func (l *ledger) addInput(told []session.Input, kind session.InputKind, at placed, content jsonview.Value) []session.Input {
	var said string
	switch {
	case kind != session.ToolList:
		said = prose(either(content.Get("parts"), content.Get("text"), content))
	case !isNothing(content):
		l.account(content)
		said = content.Text()
	}
	if said == "" {
		return told
	}
	if kind == session.UserMessage && addedContext.MatchString(said) {
		kind = session.SystemPrompt
	}
	return append(told, session.Input{Kind: kind, Text: said, File: at.file.path, Line: at.file.within(at.record, content).line})
}

// tellSettings reads the instructions, tools and model that stand beside the messages of a request or a response.
func (c *conversation) tellSettings(holder record) {
	for _, settings := range []jsonview.Value{holder.Value, holder.Get("config")} {
		system := firstOf(settings, "system", "instructions", "systemInstruction", "system_instruction", "system_prompt")
		c.tell(session.SystemPrompt, holder, system)
		c.tell(session.ToolList, holder, either(firstOf(settings, "tools", "functions"), settings.At("/toolConfig/tools")))
	}
	if model := modelOf(holder); model != "" {
		c.model = model
	}
}

func modelOf(holder record) string {
	for _, v := range []jsonview.Value{holder.Value, holder.Get("response_metadata"), holder.Get("model")} {
		if model := text(firstOf(v, "model", "model_name", "modelId", "modelVersion")); model != "" {
			return model
		}
	}
	return ""
}
