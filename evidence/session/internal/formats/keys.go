package formats

// What the members of a call are for, as every producer spells them.

import (
	"regexp"
	"strings"
)

// A purpose is what a member of a call is for.
type purpose int

const (
	unknown purpose = iota // kept, and so compared
	joinsResult
	namesKind
	namesTool
	namesNamespace
	holdsArguments
	holdsCall
	// holdsNotes is where a library puts what its own shape has no place for: more ids, but also a server's name.
	holdsNotes
	holdsAnswer
	holdsFailure
	bookkeeping
	// label is bookkeeping beside a name or arguments. In a call with neither, an "index" may be what it acts on.
	label
	// decoration is bookkeeping only in a plain kind of call. In any other, a "state" may be the one that it sets.
	decoration
)

// argumentKeys are in order of preference, for a call that has two of them.
const argumentKeys = "arguments args input server_tool_call action"

var purposes = byKey(map[purpose]string{
	joinsResult:    "id call_id callId tool_call_id toolCallId tool_use_id toolUseId",
	namesKind:      "type",
	namesTool:      "name toolName tool_name function_name toolType",
	namesNamespace: "namespace server_label serverLabel server_name serverName toolset_name",
	holdsArguments: argumentKeys,
	holdsCall: `function custom function_call functionCall tool_call toolCall toolUse toolInvocation
		executableCode executable_code`,
	holdsNotes: `providerData provider_data providerMetadata providerOptions callProviderMetadata
		extras extra_content provider_specific_fields internal`,
	holdsAnswer:  "output outputs result results",
	holdsFailure: "error errorText",
	bookkeeping: `status caller created_by createdBy container_id containerId approval_request_id approvalRequestId
		fingerprint cache_control cacheControl thoughtSignature thought_signature reasoning_signature
		resultProviderMetadata providerExecuted internal_chat_message_metadata_passthrough`,
	label:      "index signature",
	decoration: "state step title dynamic preliminary approval toolMetadata view requestor role parsed_arguments",
})

// bookkeepingInNotes matches the further keys that are bookkeeping among a library's notes, such as "itemId".
var bookkeepingInNotes = regexp.MustCompile(`(?:Id|_id|[sS]ignatures?)$|^(?:model$|reasoning|encrypted)`)

// innerIDs are the ids, new on every run, inside members that are otherwise kept.
var innerIDs = map[string]string{"environment": "container_id", "pending_safety_checks": "id", "pendingSafetyChecks": "id"}

// plainKinds say no more of a call than that it is one.
var plainKinds = strings.Fields(`function custom function_call custom_tool_call tool_call tool_call_chunk tool-call
	tool_use dynamic-tool tool-invocation hosted_tool_call server_tool_use server_tool_call mcp_tool_use mcp-tool-use mcp_call`)

func byKey(keys map[purpose]string) map[string]purpose {
	table := map[string]purpose{}
	for p, list := range keys {
		for key := range strings.FieldsSeq(list) {
			table[key] = p
		}
	}
	return table
}
