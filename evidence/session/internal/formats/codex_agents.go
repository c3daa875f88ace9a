package formats

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/session"
)

// A spawn is a call that may have started sub-agents.
type spawn struct {
	placed
	call    call
	turn    *session.Message
	started []string // the ids of the threads, where Codex gave them
}

// spawnInScript finds where a script of Codex's code mode starts an agent: tools.multi_agent_v1__spawn_agent({…}).
var spawnInScript = regexp.MustCompile(`tools\W{1,2}[\w.]*spawn_agent|spawn_agent\w*\(\s*\{`)

func (c *rollout) noteSpawn(item record, made call) {
	isScript := item.field("type") == "custom_tool_call" && made.Name != "apply_patch"
	if strings.Contains(made.Name, "spawn_agent") || isScript && spawnInScript.MatchString(made.Arguments) {
		c.spawns = append(c.spawns, &spawn{placed: placed{c.file, item}, call: made, turn: c.last})
	}
}

// noteStartedThreads gives the threads that an event says were started to the call that started them.
func (c *rollout) noteStartedThreads(event record) {
	item := record{either(event.Get("item"), event.Value), event.line}
	started := item.field("new_thread_id")
	switch {
	case item.field("kind") == "started":
		started = item.field("agent_thread_id")
	case item.field("tool") == "spawn_agent":
		started = text(item.At("/receiver_thread_ids/0"))
	}
	if started == "" {
		return
	}
	id := cmp.Or(item.field("call_id"), item.field("id"))
	for _, s := range slices.Backward(c.spawns) {
		if s.turn != c.last {
			break
		}
		if slices.Contains(s.call.ids, id) {
			s.started = append(s.started, started)
			return
		}
	}
	if last := len(c.spawns) - 1; last >= 0 && c.spawns[last].turn == c.last {
		c.spawns[last].started = append(c.spawns[last].started, started)
		return
	}
	byEvent := &spawn{placed: placed{c.file, event}, call: call{ToolCall: new(session.ToolCall)}, turn: c.last}
	byEvent.started = []string{started}
	c.spawns = append(c.spawns, byEvent)
}

// refusal is how the answer reads when no agent was started.
var refusal = regexp.MustCompile(`(?i)^[^{]*\b(?:error|failed|limit|unsupported|invalid|unknown)\b`)

// addSubAgents puts each sub-agent's turns after the turn that started it.
func (c *rollout) addSubAgents() {
	if len(c.spawns) == 0 {
		return
	}
	named := map[string]bool{}
	for _, s := range c.spawns {
		s.started = append(s.started, c.namedInAnswer(s)...)
		for _, id := range s.started {
			named[id] = true
		}
	}
	free := slices.DeleteFunc(c.children(), func(t *thread) bool { return named[t.id] })
	after := map[*session.Message][]*session.Session{}
	for _, s := range c.spawns {
		if len(s.started) == 0 && refusal.MatchString(answerText(s.call)) {
			continue
		}
		if len(s.started) == 0 && len(free) > 0 {
			s.started, free = []string{free[0].id}, free[1:]
		}
		s.call.Delegated = true
		after[s.turn] = append(after[s.turn], c.readSpawned(s)...)
	}
	addSubSessions(c.session, after)
	for _, t := range free {
		if t.parent != c.own {
			continue // The thread that a fork left may have started it since.
		}
		if f := c.threads.open(t); f != nil {
			c.warn(f, record{}, "no call claims this sub-agent, so its turns were put at the end")
			addSubSession(c.session, c.threads.read(f, f.records(), c))
		}
	}
}

func (c *rollout) readSpawned(s *spawn) []*session.Session {
	if len(s.started) == 0 {
		c.gap(s.file, s.record, "spawn_agent started a sub-agent whose rollout is missing, so its turns were not compared")
	}
	var subs []*session.Session
	for _, id := range s.started {
		if c.threads.isRead(id) {
			continue
		}
		f := c.threads.open(c.threads.byID(id))
		if f == nil {
			c.gap(s.file, s.record, "the rollout of the sub-agent %.60q is missing, so its turns were not compared", id)
			continue
		}
		subs = append(subs, c.threads.read(f, f.records(), c))
	}
	return subs
}

var agentID = regexp.MustCompile(`"agent_id":\s*"([^"]+)"`)

// namedInAnswer returns the threads that a spawn's answer names, by id or by a path such as "/root/tidy".
func (c *rollout) namedInAnswer(s *spawn) []string {
	answer := answerText(s.call)
	var ids []string
	for _, match := range agentID.FindAllStringSubmatch(answer, -1) {
		ids = append(ids, match[1])
	}
	for _, t := range c.children() {
		if t.agentPath != "" && strings.Contains(answer, `"`+t.agentPath+`"`) {
			ids = append(ids, t.id)
		}
	}
	return ids
}

func answerText(c call) string {
	if c.Result == nil {
		return ""
	}
	answer := asValue(c.Result.JSON)
	return cmp.Or(prose(answer), answer.Raw())
}

// children returns the threads that this one started, and those that the threads of its history did.
func (c *rollout) children() []*thread {
	return slices.DeleteFunc(slices.Clone(c.threads.list()), func(t *thread) bool {
		return t.parent == "" || !slices.Contains(c.lineage, t.parent)
	})
}
