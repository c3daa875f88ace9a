package formats

import (
	"cmp"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// langChainMessage returns the fields of a message as LangChain stores it, and who speaks in it:
//
//	{"lc": 1, "id": ["langchain_core", "messages", "AIMessage"], "kwargs": FIELDS}
//	{"type": "ai", "data": FIELDS}
//	FIELDS, with "type": "ai" among them
func langChainMessage(entry record) (fields jsonview.Value, role string) {
	class := entry.field("type")
	if path := entry.Get("id"); class == "constructor" {
		class = text(path.Index(path.Len() - 1))
	}
	role = langChainRole(class)
	if role == "" || hasRole(entry) {
		return jsonview.Value{}, ""
	}
	fields = either(firstOf(entry.Value, "kwargs", "data", "lc_kwargs"), entry.Value)
	if !firstOf(fields, "content", "content_blocks", "tool_calls").Exists() {
		return jsonview.Value{}, ""
	}
	return fields, cmp.Or(roleOf(record{Value: fields}), role)
}

var langChainRoles = map[string]string{
	"ai": "assistant", "human": "user", "system": "system", "tool": "tool", "function": "tool", "chat": "user", "generic": "user",
}

// langChainRole takes a type such as "ai", or a class such as "AIMessageChunk".
func langChainRole(class string) string {
	return langChainRoles[strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(class, "Chunk"), "Message"))]
}
