package serve

import (
	"encoding/json"
	"net/http"
	"slices"
	"sync"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// A loggedCall is one call of an episode, as the client made it. It does not change.
type loggedCall struct {
	// Tool is "" if none fits.
	Tool   string `json:"tool"`
	Method string `json:"method"`
	Path   string `json:"path"`
	Query  string `json:"query,omitempty"`
	// Outcome is "answered", or else the kind of refusal, and Reason then says why.
	Outcome      string       `json:"outcome"`
	Reason       string       `json:"reason,omitempty"`
	Status       int          `json:"status,omitempty"`
	Grade        report.Grade `json:"grade,omitempty"`
	GradeReasons []string     `json:"grade_reasons,omitempty"`
}

const answered = "answered"

// logged notes a request, before stand-ins are swapped for credentials. Its outcome is still to be set.
func logged(tool string, request *evidence.Request) *loggedCall {
	return &loggedCall{Tool: tool, Method: request.Method, Path: request.Path, Query: request.Query, Outcome: "no-tool"}
}

func (c *loggedCall) setOutcome(answer *step.Answer, err error) {
	switch {
	case err != nil:
		c.Outcome, c.Reason = "failed", err.Error()
	case answer.Outcome == step.NotServed:
		c.Outcome, c.Reason = "not-served", answer.Reason
	case answer.Outcome == step.Refused:
		c.Outcome, c.Reason = "refused", answer.Reason
	default:
		c.Outcome, c.Status, c.Grade, c.GradeReasons = answered, answer.Status, answer.Grade, answer.Doubts
	}
}

// maxLogBytes bounds the calls that one state keeps: about ten thousand. Later ones are only counted.
const maxLogBytes = 2 << 20

// A callLog holds the calls of an episode. It has its own lock, since a read from the cache does not take its state's.
type callLog struct {
	mu    sync.Mutex
	calls episodeCalls
	bytes int
}

// episodeCalls is the result of data/calls. All but Calls also covers those that were omitted.
type episodeCalls struct {
	// Grade is the weakest of any answer, and Unanswered counts the calls that got none.
	Grade      report.Grade  `json:"grade,omitempty"`
	Unanswered int           `json:"unanswered"`
	Omitted    int           `json:"omitted"`
	Calls      []*loggedCall `json:"calls"`
}

// strongestFirst orders the grades. No grade comes before them all, so that any other takes its place.
var strongestFirst = []report.Grade{"", report.Confirmed, report.Seen, report.Assumed}

func (l *callLog) add(call *loggedCall) {
	const perCall = 160
	l.mu.Lock()
	defer l.mu.Unlock()
	if slices.Index(strongestFirst, call.Grade) > slices.Index(strongestFirst, l.calls.Grade) {
		l.calls.Grade = call.Grade
	}
	if call.Outcome != answered {
		l.calls.Unanswered++
	}
	if l.bytes > maxLogBytes {
		l.calls.Omitted++
		return
	}
	l.bytes += perCall + len(call.Path) + len(call.Query) + len(call.Reason)
	l.calls.Calls = append(l.calls.Calls, call)
}

func (l *callLog) clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.calls, l.bytes = episodeCalls{}, 0
}

func (l *callLog) read() episodeCalls {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.calls
}

// getCalls returns the calls of a state's episode.
func (s *Server) getCalls(header http.Header) (string, error) {
	st, err := s.states.of(header)
	if err != nil {
		return "", err
	}
	result := st.log.read()
	kept := result.Calls
	result.Calls = make([]*loggedCall, len(kept))
	for i, call := range kept {
		masked := *call
		masked.Path, masked.Query, masked.Reason = secret.Text(call.Path), secret.Text(call.Query), secret.Sentence(call.Reason)
		masked.GradeReasons = nil
		for _, reason := range call.GradeReasons {
			masked.GradeReasons = append(masked.GradeReasons, secret.Sentence(s.conceal.Text(reason)))
		}
		result.Calls[i] = &masked
	}
	s.conceal.Masker().All(result.Calls)
	text, err := json.Marshal(result)
	return string(text), err
}

// A change is one item of the result of data/changes.
type change struct {
	// Change is "created", "updated" or "deleted".
	Change string          `json:"change"`
	Type   string          `json:"type,omitempty"`
	ID     string          `json:"id,omitempty"`
	Path   string          `json:"path,omitempty"`
	Fields []string        `json:"fields,omitempty"`
	Before json.RawMessage `json:"before,omitempty"`
	After  json.RawMessage `json:"after,omitempty"`
}

// getChanges returns how a state differs from the start of its episode.
func (s *Server) getChanges(header http.Header) (string, error) {
	st, err := s.states.of(header)
	if err != nil {
		return "", err
	}
	st.mu.Lock()
	defer st.mu.Unlock()
	session, changes := st.session.(simulated), []change{}
	for _, c := range session.ChangesSince(session.origin) {
		changes = append(changes, change{
			Change: kindOf(&c), Type: c.Type, ID: s.conceal.Text(c.ID), Path: s.conceal.Text(c.Path), Fields: c.Fields,
			Before: json.RawMessage(s.conceal.JSON(c.Before).Raw()), After: json.RawMessage(s.conceal.JSON(c.After).Raw()),
		})
	}
	text, err := json.Marshal(changes)
	return `{"changes":` + string(text) + "}", err
}

func kindOf(c *simulator.Change) string {
	switch {
	case !c.Before.Exists():
		return "created"
	case !c.After.Exists():
		return "deleted"
	}
	return "updated"
}
