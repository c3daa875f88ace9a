package formats

// How calls and results are known by their shape, whoever wrote them.

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

// kindWords cuts a type such as "mcp_tool_use" or "tool-call" into its words.
func kindWords(kind string) []string {
	return strings.FieldsFunc(strings.ToLower(kind), func(r rune) bool { return r == '_' || r == '-' || r == '.' })
}

// callEndings end the types of calls, once "-" is spelled "_".
var callEndings = []string{"_call", "_tool_use", "_call_chunk", "_toolcall", "_tooluse", "_functioncall", "_mcp_approval_request"}

func isCallKind(kind string) bool {
	kind = "_" + strings.ToLower(strings.ReplaceAll(kind, "-", "_"))
	return slices.ContainsFunc(callEndings, func(ending string) bool { return strings.HasSuffix(kind, ending) })
}

// isUIToolPart recognises a call in the AI SDK's UI messages: {"type": "tool-NAME", "toolCallId": …, "state": …}.
func isUIToolPart(v jsonview.Value) bool {
	return strings.HasPrefix(text(v.Get("type")), "tool-") && !v.Get("toolName").Exists() && firstOf(v, "state", "input").Exists()
}

// looksLikeCall reports whether v is a call by its type, by having a name and arguments, or by wrapping such a thing.
func looksLikeCall(v jsonview.Value) bool {
	var kind string
	var named, hasArguments bool
	for key, value := range v.Members() {
		switch purposes[key] {
		case namesKind:
			kind = text(value)
		case namesTool:
			named = named || value.Kind() == jsonview.String
		case holdsArguments:
			hasArguments = hasArguments || !isNothing(value)
		case holdsCall:
			if isWrappedCall(key, value) {
				return true
			}
			named = named || value.Kind() == jsonview.String && key == "function"
		}
	}
	if kind == "" {
		return named && hasArguments
	}
	return isCallKind(kind) || isUIToolPart(v) || named && hasArguments && !isResult(v)
}

func isWrappedCall(key string, inner jsonview.Value) bool {
	if key == "function" || key == "custom" { // A tool's definition is wrapped in these too.
		return looksLikeCall(inner)
	}
	return inner.Kind() == jsonview.Object
}

var (
	// notCalls are the types of items that are known to be none, though some point to a call or a tool.
	notCalls = strings.Fields(`text input_text output_text summary_text text-plain refusal message agent_message user_input
		model_output thinking redacted_thinking reasoning reasoning_content thought image image_url input_image audio
		input_audio output_audio video file input_file document data source source-url source-document citation blob uri
		search_result container_upload step-start compaction compaction_summary compaction_trigger context_compaction
		fallback ghost_snapshot item_reference tool-approval-request tool_reference tool_addition tool_removal
		mcp_tool_listing mcp_list_tools configuration_update current_time_reminder reasoning_deadline`)
	// doingWords make a call of an item whose type no one has seen.
	doingWords = strings.Fields(`call tool use action command invocation`)
)

// isCall is looksLikeCall for a place where the model's own items stand. There it is enough that an item waits for a
// result, has arguments, a name or a status, or is of a type such as "browser_action".
func isCall(v jsonview.Value) bool {
	kind := text(v.Get("type"))
	switch {
	case isKnownNotCall(kind):
		return false
	case looksLikeCall(v):
		return true
	case isResult(v):
		return false
	case kind != "" && text(firstOf(v, "name", "tool", "status")) != "":
		return true
	}
	arguments := firstOf(v, "arguments", "args", "input", "action", "params", "parameters")
	return callID(v) != "" || arguments.Exists() || hasAny(kindWords(kind), doingWords)
}

func isKnownNotCall(kind string) bool {
	return slices.Contains(notCalls, kind) || strings.HasPrefix(kind, "data-") // The AI SDK's data parts are the application's.
}

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

func callID(v jsonview.Value) string {
	return text(firstOf(v, "call_id", "callId", "tool_call_id", "toolCallId", "tool_use_id", "toolUseId"))
}

// wrappedResult returns the result in a part of the Gemini or the Converse API, or the absent value.
func wrappedResult(v jsonview.Value) jsonview.Value {
	return firstOf(v, "functionResponse", "function_response", "toolResult", "toolResponse", "tool_response",
		"codeExecutionResult", "code_execution_result")
}

var (
	resultWords = []string{"output", "result", "response", "error"}
	toolWords   = []string{"call", "tool", "function", "approval"}
)

// isResult recognises a tool's answer: "function_call_output", "web_search_tool_result", and not "structured_output".
func isResult(v jsonview.Value) bool {
	words := kindWords(text(v.Get("type")))
	if len(words) == 0 || !slices.Contains(resultWords, words[len(words)-1]) {
		return wrappedResult(v).Exists()
	}
	if isUIToolPart(v) {
		return false
	}
	return callID(v) != "" || hasAny(words, toolWords)
}

// readResult returns the answer in a result or in a tool's message, and the id of the call that it answers.
func readResult(v jsonview.Value) (id string, result *session.Result) {
	v = either(wrappedResult(v), v)
	id = callID(v)
	if id == "" {
		id = text(either(v.Get("tool_call_ids").Index(0), v.Get("approval_request_id"), v.Get("id")))
	}
	content := firstOf(v, "output", "content", "result", "response", "server_tool_call_response", "tools", "approve", "error")
	if message := v.At("/error/message"); message.Exists() {
		content = message
	}
	failed := isFailure(v) || strings.HasPrefix(text(content.Get("type")), "error")
	return id, resultOf(unwrapAnswer(content), failed)
}

// unwrapAnswer takes off what adds nothing to an answer: {"type": "text", "value": …}, or Gemini's {"output": …}.
func unwrapAnswer(content jsonview.Value) jsonview.Value {
	switch {
	case content.Key() == "response" && content.Len() == 1:
		return either(content.Get("output"), content)
	case content.Get("type").Exists() && content.Len() == 2:
		return either(firstOf(content, "value", "text"), content)
	}
	return content
}

func isFailure(v jsonview.Value) bool {
	flag, status := firstOf(v, "is_error", "isError", "error"), text(v.Get("status"))
	return flag.Exists() && flag.Raw() != "false" || status == "error" || status == "failed"
}
