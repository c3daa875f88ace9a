package formats

// The search for calls that a reader missed. A reader marks what it has read or knows to be no call. Whatever else in the run's
// files looks like a call, and is no copy of one that was read, is a gap.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unsafe"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

// A ledger is what a reading has accounted for, and what it has yet to.
type ledger struct {
	accounted map[*byte]bool // by where a value starts
	calls     []call
	ids       map[string]bool
	hosted    map[string]bool // the ids of the calls that their results complete
	toSearch  []placed
	// strays are results that found no call when they were read.
	strays []stray
}

// A placed is a value in a file.
type placed struct {
	file *file
	record
}

type stray struct {
	placed
	id string
	// waiting are the calls that had no result then. If one never gets its own, this may be it, under another id.
	waiting []*session.ToolCall
}

// account marks values, with all that is in them, as read or as holding no call of the run.
func (l *ledger) account(values ...jsonview.Value) {
	for _, v := range values {
		if v.Kind() == jsonview.Object || v.Kind() == jsonview.Array {
			l.accounted[unsafe.StringData(v.Raw())] = true
		}
	}
}

// search queues records to be searched for unread calls, once the run is read.
func (l *ledger) search(f *file, records ...record) {
	for _, r := range records {
		l.toSearch = append(l.toSearch, placed{f, r})
	}
}

// addCall adds a call to a turn.
func (l *ledger) addCall(turn *session.Message, c call) {
	turn.ToolCalls = append(turn.ToolCalls, c.ToolCall)
	l.calls = append(l.calls, c)
	for _, id := range c.ids {
		l.ids[id] = true
	}
}

// takeCall reads the call in v, and accounts for it.
func (l *ledger) takeCall(v jsonview.Value, skip ...string) call {
	l.account(v)
	made := readCall(v, skip...)
	if isHosted(v) {
		l.hosted[cmp.Or(made.ids...)] = true
	}
	return made
}

// findUnread turns what is not accounted for into gaps.
func (r *reading) findUnread() {
	var read originals
	for _, p := range r.toSearch {
		r.visitUnread(p.Value, false, func(v jsonview.Value) {
			if read == nil {
				read = originalsOf(r.calls)
			}
			if c := readCall(v); !read.has(c) && !r.hasUniqueID(c) {
				r.gap(p.file, p.file.within(p.record, v), "this looks like a call to %.60q, but stands where no call is read, "+
					"so it was not compared", cmp.Or(c.Name, "a tool"))
			}
		})
	}
	for _, s := range r.strays {
		if !r.ids[s.id] && len(withoutAnswered(s.waiting)) == 0 {
			r.gap(s.file, s.record, "this result answers the call %.60q, which is not in the transcript, "+
				"so it was not compared", s.id)
		}
	}
}

// visitUnread finds what looks like a call in v. inList says that v is an item of a list of calls.
func (l *ledger) visitUnread(v jsonview.Value, inList bool, found func(jsonview.Value)) {
	if v.IsScalar() || !v.First().Exists() || l.accounted[unsafe.StringData(v.Raw())] {
		return
	}
	if l.ids[callID(v)] && isResult(v) {
		return // A copy of a result may describe its call again.
	}
	if v.Kind() == jsonview.Object && (inList || looksLikeCall(v) && !l.isContainer(v)) {
		found(v)
		return
	}
	isList := v.Kind() == jsonview.Array && isListOfCalls(v.Key())
	for child := v.First(); child.Exists(); child = child.Next() {
		l.visitUnread(child, isList, found)
	}
}

// isContainer reports whether v only seems to be a call: a message that wraps one which was read, or a run that has a name
// and an input of its own.
func (l *ledger) isContainer(v jsonview.Value) bool {
	for _, child := range v.Members() {
		if l.accounted[unsafe.StringData(child.Raw())] {
			return true
		}
	}
	return v.Get("messages").Kind() == jsonview.Array && !isCallKind(text(v.Get("type")))
}

func isListOfCalls(key string) bool {
	key = strings.ToLower(strings.ReplaceAll(key, "_", ""))
	return slices.Contains([]string{"toolcalls", "functioncalls", "tooluses", "toolinvocations"}, key)
}

// originals holds the ids under which each call was read, with "" for one that had none.
type originals map[fingerprint]map[string]bool

func originalsOf(calls []call) originals {
	read := originals{}
	for _, c := range calls {
		key := c.fingerprint()
		if read[key] == nil {
			read[key] = map[string]bool{}
		}
		read[key][cmp.Or(c.ids...)] = true
		for _, id := range c.ids {
			read[key][id] = true
		}
	}
	return read
}

// has reports whether c repeats a call that was read, and has no id that tells them apart.
func (o originals) has(c call) bool {
	ids := o[c.fingerprint()]
	if len(c.ids) == 0 || ids[""] {
		return len(ids) > 0
	}
	return slices.ContainsFunc(c.ids, func(id string) bool { return ids[id] })
}

// shortestUniqueID is too long for an id that is a counter, such as "call_0".
const shortestUniqueID = 14

// hasUniqueID reports whether c has the id of a call that was read, and that id is no mere counter. Such a copy may be
// shortened or tidied, or be a hosted call without the arguments that its result adds.
func (l *ledger) hasUniqueID(c call) bool {
	return slices.ContainsFunc(c.ids, func(id string) bool { return len(id) >= shortestUniqueID && l.ids[id] || l.hosted[id] })
}

// callInJSON finds the start of a call in a line that is cut short.
var callInJSON = regexp.MustCompile(`"[\w-]*(?:[_-]calls?|Calls?|tool_use|toolUse)"\s*(?:,|:\s*[\[{]\s*[{"]|$)|"(?:arguments|args)"`)

// callInProse finds a call that a model wrote as markup or as bare JSON, and that no one turned into a call.
var callInProse = regexp.MustCompile(`(?m)^\s*(?:<(?:tool_call|tool_use|function_calls)>|<function=\w|\[TOOL_CALLS\])` +
	`|\A\s*\[?\s*\{(?:.*"type":\s*"(?:tool_use|tool-call|function_call)"|\s*"name":\s*"\w+",\s*"(?:arguments|parameters)":)`)
