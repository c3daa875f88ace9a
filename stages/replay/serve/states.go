package serve

import (
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/step"
)

const maxStateName = 256

var (
	errNoRoom    = errors.New("no room")
	errStateName = fmt.Errorf("the name in %s is over %d bytes long", StateHeader, maxStateName)
)

// A state is one copy of the application. Its calls take turns.
type state struct {
	mu      sync.Mutex
	session *simulator.Session
	// edition is 0 in the initial state, and after each change a number that no state has had.
	edition atomic.Uint64
}

// states holds the shared state, whose name is "", and the isolated ones.
type states struct {
	simulator *simulator.Simulator
	limit     int
	editions  atomic.Uint64

	mu     sync.RWMutex
	byName map[string]*state
}

func newStates(learned *simulator.Simulator, limit int) *states {
	return &states{simulator: learned, limit: limit, byName: map[string]*state{"": {session: learned.NewSession()}}}
}

func (s *states) find(name string) *state {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.byName[name]
}

// of returns the state that a request names, and makes it if need be. No state is ever evicted: a rollout whose
// writes vanished would go wrong in silence.
func (s *states) of(header http.Header) (*state, error) {
	name := header.Get(StateHeader)
	if found := s.find(name); found != nil {
		return found, nil
	}
	if len(name) > maxStateName {
		return nil, errStateName
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byName[name] == nil {
		if len(s.byName) > s.limit {
			return nil, fmt.Errorf("%w: the limit of %d isolated states is reached; free one with data/drop", errNoRoom, s.limit)
		}
		s.byName[name] = &state{session: s.simulator.NewSession()}
	}
	return s.byName[name], nil
}

func (s *states) reset(name string) {
	if found := s.find(name); found != nil {
		found.replace(s.simulator.NewSession(), 0)
	}
}

func (s *states) drop(name string) {
	if name == "" {
		s.reset(name)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.byName, name)
}

func (s *state) replace(session *simulator.Session, edition uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.session = session
	s.edition.Store(edition)
}

// call makes a call on a state, which the caller has locked. Stand-ins take the place of credentials on both sides.
func (s *Server) call(st *state, call *step.Call) (step.Answer, simulator.Facts, error) {
	request, tool := &call.Request, &s.simulator.Tools()[call.Index]
	// A delete is let through: it is how a client makes room, and the entities that it can remove are finite.
	if limit := s.options.MaxStateSize; tool.Served() && !tool.Reads && request.Method != http.MethodDelete &&
		st.session.Size()+len(request.Body.Text) > limit {
		return step.Answer{}, simulator.Facts{}, fmt.Errorf("%w: the state's size would pass the limit of %d bytes; reset it", errNoRoom, limit)
	}
	if s.reveal != nil {
		request.Path, request.Query, request.Body = s.reveal.Text(request.Path), s.reveal.Text(request.Query), s.reveal.Body(request.Body)
		for i, arg := range call.Args {
			call.Args[i] = s.reveal.Text(arg)
		}
	}
	before := st.session.Size()
	answer, facts := st.session.Call(call)
	if !tool.Reads && answer.Outcome == step.Answered || st.session.Size() != before {
		st.edition.Store(s.states.editions.Add(1))
	}
	answer.Body, answer.Reason = s.conceal.Body(answer.Body), s.conceal.Text(answer.Reason)
	return answer, facts, nil
}
