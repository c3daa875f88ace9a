package formats

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

func isInspectSample(r record) bool { return r.Get("epoch").Exists() && r.Get("messages").Exists() }

// inspectID names a sample as its file in a .eval is named, and by its id alone in the first epoch.
func inspectID(name string) string { return strings.TrimSuffix(name, "_epoch_1") }

var stringOrConstant = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

// withConstantsQuoted makes JSON of a log of Inspect, which writes a score that is no number as a bare NaN.
func withConstantsQuoted(text string) string {
	return stringOrConstant.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return `"` + match + `"`
	})
}

func inspectRun(f *file, sample record) Run {
	id := inspectID(sample.field("id") + "_epoch_" + sample.field("epoch"))
	return newRun(f, id, []record{sample}, func(r *reading) *session.Session { return readSample(r, sample) })
}

// EvalRun offers a member of the .eval file of the given name as a run, if it is a sample. text unpacks it.
func EvalRun(folder *Folder, name, member string, text func() (string, error)) (Run, bool) {
	if !strings.HasPrefix(member, "samples/") || !strings.HasSuffix(member, ".json") {
		return Run{}, false
	}
	id := inspectID(strings.TrimSuffix(strings.TrimPrefix(member, "samples/"), ".json"))
	return Run{ID: id, Read: func() (*session.Session, error) {
		content, err := text()
		if err != nil {
			return nil, err
		}
		f, err := folder.parse(name+"/"+member, content)
		if err != nil {
			return nil, err
		}
		sample := f.values[0]
		if len(f.values) > 1 || !sample.Get("messages").Exists() {
			f.fail(sample, "not a sample of Inspect: expected one object with messages")
		}
		return newRun(f, id, f.values, func(r *reading) *session.Session { return readSample(r, sample) }).Read()
	}}, true
}

func readSample(r *reading, sample record) *session.Session {
	c := readMessages(r, sample, r.root.objects(sample, sample.Get("messages")))
	c.session.Format = inspect
	// The task's input, its target and the scorers' notes may quote calls. The agent made none of those.
	for _, key := range []string{"events", "events_data", "input", "target", "metadata", "scores"} {
		c.account(sample.Get(key))
	}
	e := eventReader{main: c, attachments: map[string]jsonview.Value{}, scoring: map[string]bool{}}
	for hash, content := range sample.Get("attachments").Members() {
		e.attachments["attachment://"+hash] = quoted(content.Text())
	}
	e.index()
	e.read(sample, either(sample.Get("events"), sample.At("/transcript/events")))
	addSubSessions(c.session, e.after)
	return c.session
}

// An eventReader finds the calls that only a sample's events hold: those of an agent that was used as a tool, and
// those that compaction took out of the messages. They are placed after the last turn that the messages do hold.
type eventReader struct {
	main        *conversation
	attachments map[string]jsonview.Value
	scoring     map[string]bool // the spans of scorers, whose calls are not the agent's
	turns       map[callKey]*session.Message
	anchor      *session.Message
	sub         *conversation // for the calls since anchor, or nil
	after       map[*session.Message][]*session.Session
	toldTools   bool
}

// A callKey finds an event's call among those read. Some models count their ids, so two agents may use the same one.
type callKey struct {
	id string
	fingerprint
}

func keyOf(c call) callKey {
	id := cmp.Or(c.ids...)
	if len(id) >= shortestUniqueID {
		return callKey{id: id}
	}
	return callKey{id, c.fingerprint()}
}

// index notes the turn of each call in the messages.
func (e *eventReader) index() {
	e.turns, e.after = map[callKey]*session.Message{}, map[*session.Message][]*session.Session{}
	turnOf := map[*session.ToolCall]*session.Message{}
	for _, item := range e.main.session.Items {
		for _, c := range item.Message.ToolCalls {
			turnOf[c] = item.Message
		}
	}
	for _, c := range e.main.calls {
		e.turns[keyOf(c)] = turnOf[c.ToolCall]
	}
}

func (e *eventReader) read(holder record, events jsonview.Value) {
	for _, event := range e.main.file.objects(holder, events) {
		kind := event.field("event")
		if kind == "span_begin" {
			e.scoring[event.field("id")] = strings.HasPrefix(event.field("type"), "scorer") || e.scoring[event.field("parent_id")]
		}
		switch {
		case kind == "step" && event.field("type") == "scorer":
			return // Before there were spans, all that followed was scoring.
		case e.scoring[event.field("span_id")]:
			continue
		case kind == "model":
			e.readModelEvent(event)
		case kind == "tool":
			e.readToolEvent(event)
		}
		e.read(event, event.Get("events"))
	}
}

func (e *eventReader) readModelEvent(event record) {
	if items := e.main.session.Items; !e.toldTools && len(items) > 0 {
		first, at := items[0].Message, placed{e.main.file, event}
		first.Told, e.toldTools = e.main.addInput(first.Told, session.ToolList, at, e.resolved(event.Get("tools"))), true
	}
	m := record{event.At("/output/choices/0/message"), event.line}
	calls := slices.DeleteFunc(blocksOf(m), func(block jsonview.Value) bool { return !isCall(block) })
	first := either(append(calls, m.At("/tool_calls/0"))...)
	if !first.Exists() {
		return
	}
	if turn := e.turns[keyOf(readCall(e.resolved(first)))]; turn != nil {
		e.anchor, e.sub = turn, nil
		return
	}
	e.delegated().add(record{e.resolved(m.Value), m.line}, "assistant", "")
}

func (e *eventReader) readToolEvent(event record) {
	id := event.field("id")
	if !e.main.ids[id] {
		members := []member{{"id", quoted(id)}, {"name", event.Get("function")}, {"arguments", e.resolved(event.Get("arguments"))}}
		sub := e.delegated()
		sub.open = nil
		sub.ask(sub.turn(event, ""), readCall(objectOf(members)))
	}
	if e.sub != nil && len(e.sub.byID[id]) > 0 {
		e.sub.byID[id][0].Result = resultOf(e.resolved(event.Get("result")), isFailure(event.Value))
	}
}

func (e *eventReader) delegated() *conversation {
	if e.sub == nil {
		e.sub = newConversation(e.main.reading, e.main.file, inspect)
		e.after[e.anchor] = append(e.after[e.anchor], e.sub.session)
	}
	return e.sub
}

// resolved puts back the long texts that Inspect moves out of its events.
func (e *eventReader) resolved(v jsonview.Value) jsonview.Value {
	return rewritten(v, func(inner jsonview.Value) jsonview.Value { return either(e.attachments[text(inner)], inner) })
}
