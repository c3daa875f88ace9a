package formats

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

// claudeAgents are the sub-agents' chains of one run, inline or in files, and the ways in which a call finds its own.
type claudeAgents struct {
	*reading
	chains   []*chain
	byPrompt map[string][]*chain
	byAgent  map[string]*chain
	byCall   map[string]*chain
	// partial is set when the run is itself a sub-agent, whose neighbours are not its own unless it claims them.
	partial bool
}

func findAgents(r *reading, main *chain, inline []*chain) *claudeAgents {
	a := &claudeAgents{reading: r, byPrompt: map[string][]*chain{}, byAgent: map[string]*chain{}, byCall: map[string]*chain{}}
	a.partial = !slices.ContainsFunc(main.records, func(r record) bool { return isConversation(r) && !isTrue(r.Get("isSidechain")) })
	for _, c := range inline {
		prompt := prose(c.records[0].At("/message/content"))
		a.chains, a.byPrompt[prompt] = append(a.chains, c), append(a.byPrompt[prompt], c)
		a.byAgent[firstField(c.records, "agentId")] = c
	}
	if a.partial {
		return a
	}
	// A copied or renamed transcript keeps its sub-agents under the session's id.
	id := firstField(main.records, "sessionId")
	for _, dir := range []string{stem(r.root.name), id} {
		if a.addFiles(path.Join(dir, "subagents"), "") {
			break
		}
	}
	if id != "" {
		a.addFiles(".", id)
	}
	return a
}

// addFiles reads the sub-agents in dir, and reports whether it has any. If sessionID is set, they must name it.
func (a *claudeAgents) addFiles(dir, sessionID string) (found bool) {
	for _, name := range a.root.folder.Names(dir) {
		if strings.HasPrefix(name, "agent-") && strings.HasSuffix(strings.TrimSuffix(name, ".gz"), ".jsonl") {
			found = true
			a.addFile(path.Join(dir, name), sessionID)
		}
	}
	return found
}

func (a *claudeAgents) addFile(name, sessionID string) {
	mention := ""
	if sessionID != "" {
		mention = `"` + sessionID + `"`
	}
	f := a.openIf(name, mention)
	if f == nil {
		return
	}
	c := &chain{file: f, records: f.records()}
	// Beside the session lie other sessions' sub-agents, and perhaps whole runs with a similar name.
	isMain := func(r record) bool { return isConversation(r) && !isTrue(r.Get("isSidechain")) }
	if sessionID != "" && (firstField(c.records, "sessionId") != sessionID || slices.ContainsFunc(c.records, isMain)) {
		a.files = a.files[:len(a.files)-1]
		return
	}
	id := strings.TrimPrefix(stem(name), "agent-")
	if a.byAgent[id] != nil {
		return
	}
	a.chains, a.byAgent[id] = append(a.chains, c), c
	if metaText, err := a.root.folder.Text(path.Join(path.Dir(name), stem(name)+".meta.json")); err == nil {
		meta, _ := jsonview.Parse(metaText) // it only adds hints, so a broken one is as good as none
		c.agent = text(meta.Get("agentType"))
		a.byCall[text(meta.Get("toolUseId"))] = c
	}
}

// claim returns the chain that a call started, unless it started none or an earlier call has claimed it.
func (a *claudeAgents) claim(f *file, call *claudeCall) *chain {
	id := text(call.answered.At("/toolUseResult/agentId"))
	delegates := call.Name == "Task" || call.Name == "Agent"
	failed := call.Result != nil && call.Result.IsError
	var c *chain
	if id != "" {
		if a.partial && a.byAgent[id] == nil {
			a.addFile("agent-"+id+".jsonl", "")
		}
		c = a.byAgent[id]
	}
	if c == nil && call.id != "" {
		c = a.byCall[call.id]
	}
	if c == nil && delegates {
		c = a.inlineChain(call, failed)
	}
	call.Delegated = c != nil || delegates && !failed
	switch {
	case c != nil && !c.claimed:
		c.agent = cmp.Or(call.input.field("subagent_type"), c.agent, call.Name)
		return c
	case c != nil || !call.Delegated:
	case id != "":
		a.warn(f, call.input, "the sub-agent's file agent-%s.jsonl is missing, so its turns were not compared", id)
	default:
		a.warn(f, call.input, "the transcript of the sub-agent that %s started is missing, so its turns were not compared", call.Name)
	}
	return nil
}

// inlineChain takes the first free chain that opens with the call's prompt. A call that failed before that chain
// began was refused, and the chain belongs to a later try.
func (a *claudeAgents) inlineChain(call *claudeCall, failed bool) *chain {
	prompt := call.input.field("prompt")
	free := a.byPrompt[prompt]
	for len(free) > 0 && free[0].claimed {
		free = free[1:]
	}
	a.byPrompt[prompt] = free
	if prompt == "" || len(free) == 0 || failed && call.answered.line < free[0].records[0].line {
		return nil
	}
	return free[0]
}

func (a *claudeAgents) addUnclaimed(s *session.Session) {
	for _, c := range a.chains {
		if c.claimed || len(c.records) == 0 {
			continue
		}
		c.agent = cmp.Or(c.agent, firstField(c.records, "agentId"))
		a.warn(c.file, c.records[0], "no call claims this sub-agent, so its turns were put at the end")
		addSubSession(s, a.readChain(c))
	}
}
