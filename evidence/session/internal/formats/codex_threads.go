package formats

// Codex keeps each thread in a rollout of its own. A sub-agent's names its parent, and a fork's either repeats the
// history that it goes on from, or names it.

import (
	"path"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

// threads are the rollouts near a run's own. They are listed only once one is needed.
type threads struct {
	*reading
	folder *Folder
	all    []*thread
}

// A thread is what the first line of a rollout says of it.
type thread struct {
	name, id, parent, agentPath, agent string
	taken                              bool
}

// read reads a thread with its sub-agents. parent is nil for the run's own.
func (t *threads) read(f *file, lines []record, parent *rollout) *session.Session {
	c := &rollout{conversation: newConversation(t.reading, f, "codex"), threads: t}
	c.merges = true
	if len(lines) > 0 {
		about := threadOf(f.name, lines[0].Value)
		c.own, c.agent = about.id, about.agent
	}
	before := len(c.calls)
	c.addLines(f, c.withoutInherited(lines, parent))
	for _, made := range c.calls[before:] {
		if made.Result != nil {
			made.Result.JSON = withoutTimings(made.Result.JSON)
		}
	}
	c.addSubAgents()
	return c.session
}

// withoutInherited drops the part of its parent's history that a sub-agent's rollout starts with.
func (c *rollout) withoutInherited(lines []record, parent *rollout) []record {
	if len(lines) < 2 {
		return lines
	}
	meta, own := lines[0].Get("payload"), 1
	start, numbered := meta.Get("subagent_history_start_ordinal").Int()
	isFork := parent != nil && (text(meta.Get("forked_from_id")) != "" || lines[1].field("type") == "session_meta")
	parents := map[uint64]bool{}
	if isFork && !numbered {
		for _, item := range parent.items {
			parents[item.Hash()] = true
		}
	}
	for ; own < len(lines); own++ {
		line := lines[own]
		inherited := isFork && (line.field("type") != "response_item" || parents[line.Get("payload").Hash()])
		if numbered {
			inherited = ordinalOf(lines, own) < start
		}
		if !inherited {
			break
		}
		c.account(line.Value)
	}
	return slices.Concat(lines[:1], lines[own:])
}

// ordinalOf returns a line's number in its thread, from 0.
func ordinalOf(lines []record, i int) int64 {
	if ordinal, ok := lines[i].Get("ordinal").Int(); ok {
		return ordinal
	}
	return int64(i)
}

// addHistory reads the part of another rollout that a fork names as its past, and does not repeat.
func (c *rollout) addHistory(f *file, lines []record) {
	meta := lines[0].Get("payload")
	base := meta.Get("history_base")
	id, parent := text(base.Get("thread_id")), threadOf(f.name, lines[0].Value).parent
	if id == "" {
		repeats := len(lines) > 1 && lines[1].field("type") == "session_meta"
		if from := text(meta.Get("forked_from_id")); from != "" && !repeats && parent == "" {
			c.gap(f, lines[0], "this fork does not repeat the history of thread %.60q, "+
				"so the turns before it were not compared", from)
		}
		return
	}
	if id == parent && c.threads.isRead(id) {
		return // A sub-agent goes on from its parent, whose turns are counted.
	}
	earlier := c.threads.open(c.threads.byID(id))
	if earlier == nil {
		c.gap(f, lines[0], "this fork goes on from thread %.60q, whose rollout is missing, "+
			"so the turns before it were not compared", id)
		return
	}
	past, whole := historyIn(earlier, base)
	if !whole {
		c.gap(f, lines[0], "%s ends before this fork begins, so the turns between were not compared", earlier.path)
	}
	for _, later := range earlier.records()[len(past):] {
		c.account(later.Value)
	}
	c.addLines(earlier, past)
}

// historyIn returns the lines of f before the place where a fork left it, and whether f reaches that place.
func historyIn(f *file, base jsonview.Value) (past []record, whole bool) {
	lines := f.records()
	end, numbered := base.Get("end_ordinal_exclusive").Int()
	offset, measured := base.Get("end_byte_offset").Int()
	for i, line := range lines {
		isLater := measured && int64(f.offsetOf(line.Value)) >= offset
		if numbered {
			isLater = ordinalOf(lines, i) >= end
		}
		if isLater {
			return lines[:i], true
		}
	}
	return lines, len(lines) > 0 && (!numbered || ordinalOf(lines, len(lines)-1) == end-1)
}

func threadOf(name string, firstLine jsonview.Value) *thread {
	meta := firstLine.Get("payload")
	spawned := either(meta.At("/source/subagent/thread_spawn"), meta)
	t := &thread{name: name, id: text(meta.Get("id")), agentPath: text(spawned.Get("agent_path"))}
	t.agent = text(firstOf(spawned, "agent_role", "agent_path", "agent_nickname"))
	if !meta.At("/source/subagent/other").Exists() { // Codex's own reviewers are no part of the run.
		t.parent = text(spawned.Get("parent_thread_id"))
	}
	return t
}

// list reads the first line of every rollout in the run's folder, or in all of Codex's tree of days if it lies there.
func (t *threads) list() []*thread {
	if t.folder != nil {
		return t.all
	}
	var own string
	t.folder, own = t.root.folder.withOtherDays()
	for _, name := range t.folder.filesUnder(".", strings.Count(own, "/")) {
		if !isLog(name) {
			continue
		}
		firstLine, _ := jsonview.Parse(t.folder.FirstLine(name))
		if text(firstLine.Get("type")) == "session_meta" {
			found := threadOf(name, firstLine)
			found.taken = name == path.Clean(own+t.root.name)
			t.all = append(t.all, found)
		}
	}
	return t.all
}

// byID finds a thread that is not yet read. One that goes on in several files has the file's own id in its name.
func (t *threads) byID(id string) *thread {
	var found *thread
	for _, candidate := range t.list() {
		if !candidate.taken && strings.HasSuffix(stem(candidate.name), id) {
			return candidate
		}
		if !candidate.taken && candidate.id == id && found == nil {
			found = candidate
		}
	}
	return found
}

func (t *threads) isRead(id string) bool {
	return slices.ContainsFunc(t.list(), func(candidate *thread) bool { return candidate.taken && candidate.id == id })
}

// open returns nil for a thread that is nil, already read, or gone.
func (t *threads) open(found *thread) *file {
	if found == nil || found.taken {
		return nil
	}
	found.taken = true
	return t.openIn(t.folder, found.name, "")
}
