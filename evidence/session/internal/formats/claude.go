package formats

import (
	"cmp"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

func isClaudeRecord(r record) bool {
	return r.Get("parentUuid").Exists() && r.Get("sessionId").Exists()
}

// isClaudeStream recognises what Claude Code prints as stream-json, which is not read, and looks like docker-agent's items.
func isClaudeStream(r record) bool { return r.Get("parent_tool_use_id").Exists() }

// A chain is the records of one agent, in the order of the file.
type chain struct {
	file    *file
	records []record
	agent   string
	claimed bool
}

// A claudeCall is a call with what is needed to find the sub-agent that it may have started.
type claudeCall struct {
	call
	id       string
	turn     *session.Message
	input    record
	answered record // the record that holds its result
}

func readClaude(r *reading, records []record) *session.Session {
	main, sidechains := splitChains(r.root, records)
	agents := findAgents(r, main, sidechains)
	s := agents.readChain(main)
	agents.addUnclaimed(s)
	return s
}

func isConversation(r record) bool {
	kind := r.field("type")
	return kind == "assistant" || kind == "user"
}

// splitChains sorts a file's records into the main agent's and those of each inline sub-agent.
// A file that is all sidechain is a sub-agent's own, and is one chain.
func splitChains(f *file, records []record) (main *chain, sidechains []*chain) {
	main = &chain{file: f}
	var side []record
	parents := map[string]string{}
	hasMain := false
	for _, r := range records {
		if !isTrue(r.Get("isSidechain")) {
			main.records, hasMain = append(main.records, r), hasMain || isConversation(r)
			continue
		}
		side = append(side, r)
		parents[r.field("uuid")] = cmp.Or(r.field("parentUuid"), r.field("logicalParentUuid"))
	}
	if !hasMain {
		return &chain{file: f, records: records}, nil
	}
	chains := map[string]*chain{}
	for _, r := range side {
		if !isConversation(r) {
			continue
		}
		start := chainStart(parents, r.field("uuid"))
		if chains[start] == nil {
			chains[start] = &chain{file: f}
			sidechains = append(sidechains, chains[start])
		}
		chains[start].records = append(chains[start].records, r)
	}
	return main, sidechains
}

// chainStart follows parents to the first record of a chain, and shortens the way for the next search.
// Each link is cut as it is followed, so a cycle ends where it closes.
func chainStart(parents map[string]string, id string) string {
	var passed []string
	for {
		parent := parents[id]
		if _, known := parents[parent]; parent == "" || !known {
			break
		}
		parents[id] = ""
		passed, id = append(passed, id), parent
	}
	for _, link := range passed {
		if link != id {
			parents[link] = id
		}
	}
	return id
}

// readChain reads one agent's turns, each followed by those of the sub-agents that it started.
func (a *claudeAgents) readChain(c *chain) *session.Session {
	c.claimed = true
	t := claudeTurns{
		conversation: newConversation(a.reading, c.file, "claude-code"), agent: c.agent,
		byMessage: map[string]*session.Message{}, byCall: map[string]*claudeCall{},
	}
	for _, r := range c.records {
		t.addRecord(r)
	}
	t.session.WorkDir = firstField(c.records, "cwd")
	after := map[*session.Message][]*session.Session{}
	for _, call := range t.made {
		for _, sub := range a.claim(c.file, call) {
			if !sub.claimed {
				after[call.turn] = append(after[call.turn], a.readChain(sub))
			}
		}
	}
	addSubSessions(t.session, after)
	return t.session
}

// claudeTurns groups a chain's lines into turns by message id, since the lines of one response need not be adjacent.
type claudeTurns struct {
	*conversation
	agent     string
	byMessage map[string]*session.Message
	byCall    map[string]*claudeCall
	made      []*claudeCall
}

func (t *claudeTurns) addRecord(r record) {
	switch r.field("type") {
	case "assistant":
		if text(r.At("/message/model")) != "<synthetic>" && !isTrue(r.Get("isApiErrorMessage")) {
			t.addAssistant(r)
		}
	case "user":
		t.addUser(r)
	case "api-request-shape":
		t.tellSettings(record{r.Get("shape"), r.line})
	case "system":
		if r.field("subtype") == "compact_boundary" && t.last == nil {
			t.gap(t.file, r, "the transcript starts after a compaction, so the turns before it were not compared")
		}
	case "attachment", "progress": // context for the model, and what a sub-agent's own file repeats
		t.account(r.Value)
	}
}

func (t *claudeTurns) addAssistant(r record) {
	m := record{r.Get("message"), r.line}
	if m.Kind() != jsonview.Object {
		t.file.fail(r, "message: expected an object, found %s", m.Kind())
	}
	t.account(m.Get("usage"))
	id := cmp.Or(m.field("id"), r.field("uuid"))
	turn := t.byMessage[id]
	if turn == nil || id == "" {
		t.open, t.model = nil, m.field("model")
		turn = t.turn(r, t.agent)
		t.byMessage[id] = turn
	}
	if more := prose(m.Get("content")); !strings.HasSuffix(turn.Content, more) {
		say(turn, more)
	}
	for _, block := range blocksOf(m) {
		if isCall(block) {
			t.addToolUse(turn, record{block, r.line})
		} else if isResult(block) {
			t.addToolResult(r, block)
		} else {
			t.passOver(record{block, r.line})
		}
	}
}

// addToolUse adds a call, unless the line repeats one.
func (t *claudeTurns) addToolUse(turn *session.Message, block record) {
	made, id := t.takeCall(block.Value), block.field("id")
	if earlier := t.byCall[id]; earlier != nil && id != "" && earlier.fingerprint() == made.fingerprint() {
		return
	}
	t.addCall(turn, made)
	t.byCall[id] = &claudeCall{call: made, id: id, turn: turn, input: record{block.Get("input"), block.line}}
	t.made = append(t.made, t.byCall[id])
}

func (t *claudeTurns) addUser(r record) {
	m := record{r.Get("message"), r.line}
	t.account(r.Get("toolUseResult"))
	for _, block := range blocksOf(m) {
		if isResult(block) {
			t.addToolResult(r, block)
		}
	}
	kind := session.UserMessage
	if isTrue(r.Get("isMeta")) || isTrue(r.Get("isCompactSummary")) {
		kind = session.SystemPrompt
	}
	t.tell(kind, r, m.Get("content"))
}

func (t *claudeTurns) addToolResult(r record, block jsonview.Value) {
	t.account(block)
	id, result := readResult(block)
	switch made := t.byCall[id]; {
	case made == nil:
		t.strays = append(t.strays, stray{placed{t.file, r}, id, nil})
	case made.Result == nil:
		made.Result, made.answered = result, r
	}
}
