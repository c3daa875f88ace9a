package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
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
	holdsAnswer
	holdsFailure
	bookkeeping
	// decoration is bookkeeping beside a name or arguments. In a call with neither, a "title" may be what it does.
	decoration
)

// purposes has the keys of a call as every producer spells them.
var purposes = byKey(map[purpose]string{
	joinsResult:    "id call_id callId tool_call_id toolCallId tool_use_id toolUseId",
	namesKind:      "type",
	namesTool:      "name toolName tool_name function_name toolType",
	namesNamespace: "namespace server_label serverLabel server_name toolset_name",
	holdsArguments: "arguments args input action server_tool_call",
	holdsCall: `function custom providerData function_call functionCall tool_call toolCall toolUse toolInvocation
		executableCode executable_code`,
	holdsAnswer:  "output outputs result results",
	holdsFailure: "error errorText",
	bookkeeping: `status caller created_by container_id approval_request_id fingerprint cache_control thoughtSignature
		thought_signature providerMetadata providerOptions callProviderMetadata resultProviderMetadata providerExecuted
		internal_chat_message_metadata_passthrough`,
	decoration: `index state step title dynamic preliminary approval toolMetadata view parse_error internal requestor role
		extra_content provider_specific_fields extras parsed_arguments`,
})

// innerIDs are the ids, new on every run, inside members that are otherwise kept.
var innerIDs = map[string]string{"environment": "container_id", "pending_safety_checks": "id"}

// plainKinds say no more of a call than that it is one.
var plainKinds = strings.Fields(`function custom function_call custom_tool_call tool_call tool_call_chunk tool-call
	tool_use dynamic-tool tool-invocation hosted_tool_call server_tool_use server_tool_call mcp_tool_use mcp_call`)

func byKey(keys map[purpose]string) map[string]purpose {
	table := map[string]purpose{}
	for p, list := range keys {
		for key := range strings.FieldsSeq(list) {
			table[key] = p
		}
	}
	return table
}

// A call is a tool call of any format, with the ids by which its result may name it.
type call struct {
	*session.ToolCall
	ids []string
}

// readCall keeps all that v holds, less what is known to be bookkeeping, so a kind of call that no one has seen is
// compared whole. skip lists the further keys that are bookkeeping in the caller's format.
//
//	{"type": "mcp_call", "id": "c1", "server_label": "shop", "name": "get", "arguments": "{}"}  shop.get({})
//	{"type": "teleport_call", "call_id": "c2", "status": "done", "to": "Mars"}                  teleport({"to":"Mars"})
//	{"name": "get", "args": {"id": 7}, "region": "eu"}                                          get({"id":7,"@region":"eu"})
func readCall(v jsonview.Value, skip ...string) call {
	p := callParts{skip: skip}
	p.gather(v, "")
	if p.name == "" && !p.arguments.Exists() {
		p.others = append(p.others, p.decorations...)
	}
	p.settleName()
	c := &session.ToolCall{Name: p.name, Namespace: p.namespace, Arguments: p.allArguments()}
	if p.failure.Exists() || p.answer.Exists() {
		c.Result = resultOf(either(p.failure, p.answer), p.failure.Exists() || isFailure(v))
	}
	return call{c, p.ids}
}

// callParts are the members of a call, sorted by purpose.
type callParts struct {
	skip                       []string
	ids, kinds                 []string
	name, namespace            string
	arguments, answer, failure jsonview.Value
	others, decorations        []member
}

type member struct {
	key   string
	value jsonview.Value
}

// gather sorts the members of v, and those of the objects in it that only wrap the call. path leads to v.
func (p *callParts) gather(v jsonview.Value, path string) {
	if v.Kind() != jsonview.Object {
		p.others = append(p.others, member{"call", v})
		return
	}
	for key, value := range v.Members() {
		if isNothing(value) || slices.Contains(p.skip, key) || p.take(v, key, value, path) {
			continue
		}
		if id, ok := innerIDs[key]; ok {
			value = withoutKey(value, id)
		}
		p.others = append(p.others, member{path + key, value})
	}
}

// take reports whether a member of holder has a known purpose, and is of a shape that fits it. A second name or a
// second set of arguments is taken only if it repeats the first.
func (p *callParts) take(holder jsonview.Value, key string, value jsonview.Value, path string) bool {
	use := purposes[key]
	if key == "function" && value.Kind() == jsonview.String {
		use = namesTool // as Inspect writes it
	}
	if key == "name" && isHostedKind(holder, value.Text()) {
		use = namesKind
	}
	switch use {
	case joinsResult:
		if id := text(value); id != "" {
			p.ids = append(p.ids, id)
		}
		return value.IsScalar()
	case namesKind:
		p.kinds = append(p.kinds, kindOfCall(holder, value.Text()))
	case namesTool:
		p.name = cmp.Or(p.name, value.Text())
		return p.name == value.Text()
	case namesNamespace:
		p.namespace = cmp.Or(p.namespace, value.Text())
		return p.namespace == value.Text()
	case holdsArguments:
		if p.arguments.Exists() {
			return p.arguments.Text() == value.Text()
		}
		p.arguments = value
	case holdsCall:
		if strings.HasPrefix(key, "executable") {
			p.kinds = append(p.kinds, "code_execution")
		}
		if value.Kind() != jsonview.Object {
			return false
		}
		p.gather(value, path+key+".")
	case holdsAnswer:
		p.answer = value
	case holdsFailure:
		p.failure = value
	case decoration:
		p.decorations = append(p.decorations, member{path + key, value})
	}
	return use != unknown
}

// isHostedKind knows the JavaScript Agents SDK's way of writing an item's type where its name would stand:
//
//	{"type": "hosted_tool_call", "name": "mcp_call", "providerData": {"name": "get_order"}}
func isHostedKind(holder jsonview.Value, name string) bool {
	return text(holder.Get("type")) == "hosted_tool_call" && (isCallKind(name) || name == text(holder.At("/providerData/type")))
}

// kindOfCall takes the tool's name out of the type "tool-NAME", which the AI SDK's UI messages have.
func kindOfCall(holder jsonview.Value, kind string) string {
	if isUIToolPart(holder) {
		return strings.TrimPrefix(kind, "tool-") + "_call"
	}
	return kind
}

// settleName names a call that has no name after its kind, and keeps any other kind that says something.
func (p *callParts) settleName() {
	telling := slices.Compact(slices.DeleteFunc(slices.Clone(p.kinds), isPlainKind))
	if p.name == "" && len(telling) > 0 {
		p.name, telling = strings.TrimSuffix(telling[0], "_call"), telling[1:]
	}
	if p.name == "" {
		p.name = strings.TrimSuffix(cmp.Or(p.kinds...), "_call")
	}
	if len(telling) > 0 {
		p.others = append(p.others, member{"type", quoted(strings.Join(telling, " "))})
	}
}

// allArguments returns the arguments with the other members among them, where pointers into the arguments still hold.
func (p *callParts) allArguments() string {
	if len(p.others) == 0 {
		return p.arguments.Text()
	}
	if !p.arguments.Exists() {
		return objectOf(p.others).Raw()
	}
	arguments := asValue(p.arguments.Text())
	var all []member
	for key, value := range arguments.Members() {
		all = append(all, member{key, value})
	}
	mayClash := slices.ContainsFunc(all, func(m member) bool { return strings.HasPrefix(m.key, "@") })
	if arguments.Kind() != jsonview.Object || mayClash {
		all = []member{{"arguments", arguments}}
	}
	for _, other := range p.others {
		all = append(all, member{"@" + other.key, other.value})
	}
	return objectOf(all).Raw()
}

func isPlainKind(kind string) bool { return slices.Contains(plainKinds, kind) }

// A fingerprint is equal for two records of one call.
type fingerprint struct {
	namespace, name string
	arguments       uint64
}

func (c call) fingerprint() fingerprint {
	return fingerprint{c.Namespace, c.Name, asValue(cmp.Or(c.Arguments, "{}")).Hash()}
}
