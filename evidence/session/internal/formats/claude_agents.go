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
	// workflows has the folder of each run of a workflow, by its id.
	workflows map[string]string
	// partial is set when the run is itself a sub-agent, whose neighbours are not its own unless it claims them.
	partial bool
}

func findAgents(r *reading, main *chain, inline []*chain) *claudeAgents {
	a := &claudeAgents{
		reading: r, partial: !slices.ContainsFunc(main.records, isMainRecord), workflows: map[string]string{},
		byPrompt: map[string][]*chain{}, byAgent: map[string]*chain{}, byCall: map[string]*chain{},
	}
	for _, c := range inline {
		if isHousekeeping(firstField(c.records, "agentId")) {
			a.accountFor(c)
			continue
		}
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
		if a.addFiles(r.root.folder.filesUnder(path.Join(dir, "subagents"), deepestAgent), "") {
			break
		}
	}
	if id != "" {
		a.addFiles(r.root.folder.Names("."), id)
	}
	return a
}

// deepestAgent bounds the folders under "subagents" that are searched. A workflow's agents lie two down.
const deepestAgent = 8

func isMainRecord(r record) bool { return isConversation(r) && !isTrue(r.Get("isSidechain")) }

// isHousekeeping recognises the agents that Claude Code starts for itself: to guess the next prompt, and to summarise.
func isHousekeeping(agentID string) bool {
	return strings.HasPrefix(agentID, "aprompt_suggestion-") || strings.HasPrefix(agentID, "acompact-")
}

func (a *claudeAgents) accountFor(c *chain) {
	for _, r := range c.records {
		a.account(r.Value)
	}
}

// addFiles reads the sub-agents among the files, and reports whether there are any. If sessionID is set, they must
// name it.
func (a *claudeAgents) addFiles(names []string, sessionID string) (found bool) {
	for _, name := range names {
		if dir := path.Dir(name); isInWorkflow(name) {
			found, a.workflows[path.Base(dir)] = true, dir
		}
		if id, ok := strings.CutPrefix(stem(name), "agent-"); ok && isLog(name) && !isHousekeeping(id) {
			found = true
			a.addFile(name, sessionID)
		}
	}
	return found
}

func (a *claudeAgents) addFile(name, sessionID string) {
	mention := ""
	if sessionID != "" {
		mention = `"` + sessionID + `"`
	}
	f := a.openIn(a.root.folder, name, mention)
	if f == nil {
		return
	}
	c := &chain{file: f, records: f.records()}
	// Beside the session lie other sessions' sub-agents, and perhaps whole runs with a similar name.
	if sessionID != "" && (firstField(c.records, "sessionId") != sessionID || slices.ContainsFunc(c.records, isMainRecord)) {
		a.files = a.files[:len(a.files)-1]
		return
	}
	id := strings.TrimPrefix(stem(name), "agent-")
	if a.byAgent[id] != nil && !isInWorkflow(name) {
		return
	}
	a.chains, a.byAgent[id] = append(a.chains, c), c
	if metaText, err := a.root.folder.Text(path.Join(path.Dir(name), stem(name)+".meta.json")); err == nil {
		meta, _ := jsonview.Parse(metaText) // it only adds hints, so a broken one is as good as none
		c.agent = text(meta.Get("agentType"))
		a.byCall[text(meta.Get("toolUseId"))] = c
	}
}

// claim returns the chains that a call started, less those that an earlier call has claimed.
func (a *claudeAgents) claim(f *file, call *claudeCall) []*chain {
	if call.Name == "Workflow" {
		return a.claimWorkflow(f, call)
	}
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
	call.Delegated = c != nil || id != "" || delegates && !failed
	switch {
	case c != nil && !c.claimed:
		c.agent = cmp.Or(call.input.field("subagent_type"), c.agent, call.Name)
		return []*chain{c}
	case c != nil || !call.Delegated: // It resumed an agent, or started none.
	case id != "":
		a.gap(f, call.input, "the sub-agent's file agent-%s.jsonl is missing, so its turns were not compared", id)
	default:
		a.gap(f, call.input, "the transcript of the sub-agent that %s started is missing, so its turns were not compared", call.Name)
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
