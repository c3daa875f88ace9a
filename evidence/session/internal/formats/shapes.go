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

// isUIToolPart knows a call in the AI SDK's UI messages: {"type": "tool-NAME", "toolCallId": …, "state": …}.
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
	switch key {
	case "function", "custom": // A tool's definition is wrapped in these too.
		return looksLikeCall(inner)
	case "providerData":
		return false
	}
	return inner.Kind() == jsonview.Object
}

var (
	// notCalls are the types of items that are known to be none, though some point to a call or a tool.
	notCalls = strings.Fields(`text output_text thinking reasoning tool-approval-request tool_reference mcp_tool_listing`)
	// doingWords make a call of an item whose type no one has seen.
	doingWords = strings.Fields(`call tool use action command invocation`)
)

// isCall is looksLikeCall for a place where the model's own items stand. There it is enough that an item waits for a
// result, has arguments or a name, or is of a type such as "browser_action".
func isCall(v jsonview.Value) bool {
	kind := text(v.Get("type"))
	switch {
	case slices.Contains(notCalls, kind):
		return false
	case looksLikeCall(v):
		return true
	case isResult(v) || strings.HasPrefix(kind, "data-"): // The AI SDK's data parts are the application's.
		return false
	case kind != "" && text(v.Get("name")) != "":
		return true
	}
	return callID(v) != "" || firstOf(v, "arguments", "args", "input", "action").Exists() || hasAny(kindWords(kind), doingWords)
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

// isResult knows a tool's answer: "function_call_output", "web_search_tool_result", and not "structured_output".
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
