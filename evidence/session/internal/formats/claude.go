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

// isClaudeStream knows what Claude Code prints as stream-json, which is not read, and looks like docker-agent's items.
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
	*session.ToolCall
	id       string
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
	s := &session.Session{Format: "claude-code", WorkDir: firstField(c.records, "cwd")}
	own, calls := claudeTurns(c)
	for _, item := range own.Items {
		s.Items = append(s.Items, item)
		for _, call := range calls[item.Message] {
			if sub := a.claim(c.file, call); sub != nil {
				addSubSession(s, a.readChain(sub))
			}
		}
	}
	return s
}

// claudeTurns groups a chain's lines into turns by message id, since the lines of one response need not be adjacent.
func claudeTurns(c *chain) (*session.Session, map[*session.Message][]*claudeCall) {
	s := new(session.Session)
	turns := map[string]*session.Message{}
	byID := map[string]*claudeCall{}
	byTurn := map[*session.Message][]*claudeCall{}
	for _, r := range c.records {
		kind, m := r.field("type"), r.Get("message")
		var turn *session.Message
		if kind == "assistant" && text(m.Get("model")) != "<synthetic>" && !isTrue(r.Get("isApiErrorMessage")) {
			if m.Kind() != jsonview.Object {
				c.file.fail(r, "message: expected an object, found %s", m.Kind())
			}
			id := cmp.Or(text(m.Get("id")), r.field("uuid"))
			if turn = turns[id]; turn == nil || id == "" {
				turn = c.file.addMessage(s, r, c.agent)
				turns[id] = turn
			}
			if more := prose(m.Get("content")); !strings.HasSuffix(turn.Content, more) {
				say(turn, more)
			}
		} else if kind != "user" {
			continue
		}
		for _, block := range m.Get("content").Elements() {
			switch blockKind := text(block.Get("type")); {
			case strings.HasSuffix(blockKind, "tool_use") && turn != nil:
				if id := text(block.Get("id")); id == "" || byID[id] == nil {
					input := record{block.Get("input"), r.line}
					byID[id] = &claudeCall{ToolCall: addCall(turn, text(block.Get("name")), input.Value), id: id, input: input}
					byTurn[turn] = append(byTurn[turn], byID[id])
				}
			case strings.HasSuffix(blockKind, "tool_result"):
				if call := byID[text(block.Get("tool_use_id"))]; call != nil && call.Result == nil {
					call.Result, call.answered = resultOf(block.Get("content"), isTrue(block.Get("is_error"))), r
				}
			}
		}
	}
	return s, byTurn
}
