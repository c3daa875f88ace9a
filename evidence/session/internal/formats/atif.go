package formats

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/session"
)

func isATIF(r record) bool { return strings.HasPrefix(r.field("schema_version"), "ATIF-") }

func atifRuns(f *file, records []record) []Run {
	var runs []Run
	for _, root := range records {
		if isATIF(root) {
			id := cmp.Or(root.field("session_id"), root.field("trajectory_id"))
			runs = append(runs, newRun(f, id, []record{root}, func(r *reading) *session.Session {
				return readTrajectory(r, f, root, map[string]*trajectory{})
			}))
		}
	}
	return runs
}

// A trajectory is a sub-agent's run that is embedded in another's.
type trajectory struct {
	file *file
	root record
	read bool
}

// readTrajectory reads a trajectory and those in which it goes on. embedded holds those that it may refer to by id.
func readTrajectory(r *reading, f *file, root record, embedded map[string]*trajectory) *session.Session {
	c := newConversation(r, f, "atif")
	for f != nil {
		own := map[string]*trajectory{}
		for _, sub := range f.objects(root, root.Get("subagent_trajectories")) {
			own[sub.field("trajectory_id")] = &trajectory{file: f, root: sub}
		}
		maps.Copy(embedded, own)
		c.file, c.model = f, modelOf(record{Value: root.Get("agent")})
		c.tell(session.ToolList, root, root.At("/agent/tool_definitions"))
		for _, step := range f.objects(root, root.Get("steps")) {
			if isTrue(step.Get("is_copied_context")) {
				r.account(step.Value)
				continue
			}
			readStep(c, step, text(root.At("/agent/name")), embedded)
		}
		for _, id := range slices.Sorted(maps.Keys(own)) {
			if !own[id].read {
				r.account(own[id].root.Value)
				r.gap(f, own[id].root, "no step refers to the embedded trajectory %q, so its turns were not compared", id)
			}
		}
		next := root.Get("continued_trajectory_ref")
		if text(next) == "" {
			break
		}
		f, root = followReference(r, f, f.within(root, next), text(next))
	}
	return c.session
}

func readStep(c *conversation, step record, agent string, embedded map[string]*trajectory) {
	f := c.file
	var calls []*session.ToolCall
	byID := map[string]*session.ToolCall{}
	switch step.field("source") {
	case "system":
		c.tell(session.SystemPrompt, step, step.Get("message"))
	case "user":
		c.tell(session.UserMessage, step, step.Get("message"))
	case "agent":
		c.open, c.model = nil, cmp.Or(modelOf(step), c.model)
		turn := c.turn(step, agent)
		turn.Content = prose(step.Get("message"))
		for _, entry := range f.objects(step, step.Get("tool_calls")) {
			made := c.takeCall(entry.Value, "extra")
			c.addCall(turn, made)
			byID[entry.field("tool_call_id")] = made.ToolCall
		}
		calls = turn.ToolCalls
	}
	for i, result := range f.objects(step, step.At("/observation/results")) {
		c.account(result.Value)
		references := f.objects(result, result.Get("subagent_trajectory_ref"))
		id := result.field("source_call_id")
		call := byID[id]
		if id == "" && i < len(calls) {
			call = calls[i]
		}
		if call != nil && call.Result == nil {
			call.Result, call.Delegated = resultOf(result.Get("content"), false), len(references) > 0
		}
		for _, reference := range references {
			addReferenced(c.reading, f, c.session, reference, embedded)
		}
	}
}

func addReferenced(r *reading, f *file, s *session.Session, reference record, embedded map[string]*trajectory) {
	id, name := reference.field("trajectory_id"), reference.field("trajectory_path")
	switch sub := embedded[id]; {
	case sub != nil && id != "":
		if !sub.read {
			sub.read = true
			addSubSession(s, readTrajectory(r, sub.file, sub.root, embedded))
		}
	case name == "":
		r.gap(f, reference, "the sub-agent's trajectory %q is missing, so its turns were not compared",
			cmp.Or(id, reference.field("session_id")))
	default:
		if next, root := followReference(r, f, reference, name); next != nil {
			addSubSession(s, readTrajectory(r, next, root, map[string]*trajectory{}))
		}
	}
}

// followReference opens the file that f names, or warns and returns nil.
func followReference(r *reading, f *file, at record, reference string) (*file, record) {
	relative := reference
	if filepath.IsAbs(reference) {
		if own, err := filepath.Abs(filepath.Dir(f.path)); err == nil {
			relative, _ = filepath.Rel(own, reference)
		}
	}
	if !filepath.IsLocal(relative) || strings.Contains(reference, "://") {
		r.gap(f, at, "%s is outside this file's folder and was not opened, so its turns were not compared", reference)
		return nil, record{}
	}
	name := path.Join(path.Dir(f.name), filepath.ToSlash(relative))
	if r.opened[name] {
		r.warn(f, at, "%s is already part of the run, and was read once", reference)
		return nil, record{}
	}
	next := r.open(name)
	if next == nil || len(next.values) == 0 {
		r.gap(f, at, "%s is missing, so its turns were not compared", reference)
		return nil, record{}
	}
	if !next.values[0].Get("steps").Exists() {
		next.fail(next.values[0], "%s refers to this file, but it is not an ATIF trajectory", f.path)
	}
	return next, next.values[0]
}
