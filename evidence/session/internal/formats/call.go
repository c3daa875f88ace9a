package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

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
	p.settleArguments()
	if !isUIToolPart(v) {
		p.keepWhatMayMatter()
	}
	p.settleName()
	c := &session.ToolCall{Name: p.name, Namespace: p.namespace, Arguments: p.allArguments()}
	if slices.Contains(p.kinds, "multi_agent_call") {
		c.Encrypted = encryptedArgument(c.Arguments)
	}
	if p.failure.Exists() || p.answer.Exists() {
		c.Result = resultOf(either(p.failure, p.answer), p.failure.Exists() || isFailure(v))
	}
	if isHosted(v) {
		completeHosted(c)
	}
	return call{c, p.ids}
}

// callParts are the members of a call, sorted by purpose.
type callParts struct {
	skip                        []string
	ids, kinds                  []string
	name, namespace             string
	arguments, answer, failure  jsonview.Value
	candidates                  []member // for the arguments
	others, labels, decorations []member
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
		p.keep(path, key, value)
	}
}

// gatherNotes is gather for a library's notes, which may be nested under a provider's name.
//
//	{"openai": {"itemId": "fc_1", "namespace": "crm"}} gives the namespace, and nothing else
func (p *callParts) gatherNotes(notes jsonview.Value, path string) {
	for key, value := range notes.Members() {
		if isNothing(value) || p.take(notes, key, value, path) || bookkeepingInNotes.MatchString(key) {
			continue
		}
		if value.Kind() == jsonview.Object {
			p.gatherNotes(value, path+key+".")
			continue
		}
		p.keep(path, key, value)
	}
}

// keep adds a member of no known purpose to those that are compared.
func (p *callParts) keep(path, key string, value jsonview.Value) {
	if id, ok := innerIDs[key]; ok {
		value = withoutKey(value, id)
	}
	p.others = append(p.others, member{path + key, value})
}

// take reports whether a member of holder has a known purpose, and is of a shape that fits it. A second name is
// taken only if it repeats the first.
func (p *callParts) take(holder jsonview.Value, key string, value jsonview.Value, path string) bool {
	use := purposes[key]
	if key == "function" && value.Kind() == jsonview.String {
		use = namesTool // as Inspect writes it
	}
	if key == "name" && isHostedKind(holder, value.Text()) {
		use = namesKind
	}
	if key == "providerData" && text(holder.Get("type")) == "hosted_tool_call" {
		use = holdsCall // The Agents SDK keeps the API's whole item there.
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
		p.candidates = append(p.candidates, member{path + key, value})
	case holdsCall:
		if strings.HasPrefix(key, "executable") {
			p.kinds = append(p.kinds, "code_execution")
		}
		if value.Kind() != jsonview.Object {
			return false
		}
		if key != "providerData" || sharesUnknownKey(holder, value) { // Without the path, it equals the API's own item.
			path += key + "."
		}
		p.gather(value, path)
	case holdsNotes:
		p.gatherNotes(value, path+key+".")
		return value.Kind() == jsonview.Object
	case holdsAnswer:
		p.answer = value
	case holdsFailure:
		p.failure = value
	case label:
		p.labels = append(p.labels, member{path + key, value})
	case decoration:
		p.decorations = append(p.decorations, member{path + key, value})
	}
	return use != unknown
}

// isHostedKind recognises the JavaScript Agents SDK's way of writing an item's type where its name would stand:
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

// settleArguments picks the arguments, whatever the order of the keys, and keeps any further set that is no copy.
func (p *callParts) settleArguments() {
	rank := func(m member) int { return strings.Index(argumentKeys, m.value.Key()) }
	slices.SortStableFunc(p.candidates, func(a, b member) int { return rank(a) - rank(b) })
	for i, candidate := range p.candidates {
		if i == 0 {
			p.arguments = candidate.value
		} else if candidate.value.Text() != p.arguments.Text() {
			p.others = append(p.others, candidate)
		}
	}
	// The Responses API writes the pages that a search found among what was asked.
	if sources := p.arguments.Get("sources"); sources.Exists() && slices.Contains(p.kinds, "web_search_call") {
		p.arguments, p.answer = withoutKey(p.arguments, "sources"), either(p.answer, sources)
	}
}

// keepWhatMayMatter keeps the members that are bookkeeping in most calls, if in this one they may not be.
func (p *callParts) keepWhatMayMatter() {
	isBare := p.name == "" && !p.arguments.Exists()
	if isBare {
		p.others = append(p.others, p.labels...)
	}
	if isBare || slices.ContainsFunc(p.kinds, func(kind string) bool { return !isPlainKind(kind) }) {
		p.others = append(p.others, p.decorations...)
	}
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

func sharesUnknownKey(a, b jsonview.Value) bool {
	for key := range a.Members() {
		if purposes[key] == unknown && b.Get(key).Exists() {
			return true
		}
	}
	return false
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
