package formats

import (
	"cmp"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

const dockerAgent = "docker-agent"

func isDockerItem(r record) bool {
	if r.Get("role").Exists() || isClaudeStream(r) {
		return false
	}
	m := r.Get("message")
	return m.Get("role").Exists() || m.Get("message").Kind() == jsonview.Object || r.Get("sub_session").Kind() == jsonview.Object
}

func isDockerSession(r record) bool {
	for _, item := range r.Get("messages").Elements() {
		if isDockerItem(record{Value: item}) {
			return true
		}
	}
	// A session in which nothing was said yet.
	messages := r.Get("messages")
	return r.Get("id").Exists() && r.Get("created_at").Exists() && messages.Exists() && !isEntry(record{Value: messages.First()})
}

func dockerRun(f *file, r record) Run {
	run := newRun(f, r.field("id"), []record{r}, func(in *reading) *session.Session { return readDockerSession(in, f, r) })
	run.Title, run.Started = r.field("title"), ParseTime(r.field("created_at"))
	return run
}

func readDockerSession(in *reading, f *file, r record) *session.Session {
	in.account(r.Get("evals"), r.Get("eval_result")) // what an eval expects
	s := readDockerItems(in, f, f.objects(r, r.Get("messages")))
	s.ID, s.WorkDir = r.field("id"), r.field("working_dir")
	return s
}

func readDockerItems(in *reading, f *file, items []record) *session.Session {
	c := newConversation(in, f, dockerAgent)
	for _, item := range items {
		if m := item.Get("message"); m.Kind() == jsonview.Object {
			holder := item // the oldest files have one level less
			if !m.Get("role").Exists() {
				holder, m = record{Value: m}, m.Get("message")
			}
			c.add(f.within(item, m), roleOf(record{Value: m}), cmp.Or(holder.field("agent_name"), holder.field("agentName")))
		} else if !isNothing(m) {
			f.fail(item, "message: expected an object, found %s", m.Kind())
		}
		if sub := item.Get("sub_session"); !isNothing(sub) {
			c.delegate(readDockerSession(in, f, f.within(item, sub)))
		}
	}
	return c.withTransfersChecked()
}

// withTransfersChecked returns the session, and notes each task that was transferred to no sub-session.
func (c *conversation) withTransfersChecked() *session.Session {
	for _, item := range c.session.Items {
		if item.Message == nil {
			continue
		}
		for _, call := range item.Message.ToolCalls {
			succeeded := call.Result != nil && !call.Result.IsError
			if call.Name == "transfer_task" && succeeded && !call.Delegated {
				c.gap(c.file, record{line: item.Message.Line},
					"the sub-session that transfer_task started is missing, so its turns were not compared")
			}
		}
	}
	return c.session
}

// delegate adds a sub-session, which answers the first transfer of the latest turn that still waits.
func (c *conversation) delegate(sub *session.Session) {
	addSubSession(c.session, sub)
	if c.last == nil {
		return
	}
	for _, call := range c.last.ToolCalls {
		if call.Name == "transfer_task" && call.Result == nil && !call.Delegated {
			call.Delegated = true
			return
		}
	}
}
