package serve

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/go-logr/logr"

	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/step"
)

const maxStateName = 256

var (
	errNoRoom    = errors.New("no room")
	errStateName = fmt.Errorf("the name in %s is over %d bytes long", StateHeader, maxStateName)
)

// A session answers the calls of one state: it is simulated, or a usersSession.
type session interface {
	step.Holder
	call(context.Context, *step.Call) (step.Answer, simulator.Facts, error)
	Close() error
}

type simulated struct {
	*simulator.Session
	// origin is where the episode started.
	origin *simulator.Origin
}

func startingAt(origin *simulator.Origin) func() session {
	return func() session { return simulated{origin.NewSession(), origin} }
}

func (s simulated) call(_ context.Context, call *step.Call) (step.Answer, simulator.Facts, error) {
	answer, facts := s.Call(call)
	return answer, facts, nil
}

// A state is one copy of the application. Its calls take turns.
type state struct {
	mu      sync.Mutex
	session session
	// edition is 0 in the server's first state, and after each change a number that no state has had.
	edition atomic.Uint64
	// seed makes the session after a reset. It is nil for a state that starts as the server's do.
	seed func() session
	log  callLog
	// lastCall is the newest that the session answered, for the cache to note again when it answers the same.
	lastCall *loggedCall
}

// states holds the shared state, whose name is "", and the isolated ones.
type states struct {
	newSession func() session
	log        logr.Logger
	limit      int
	editions   atomic.Uint64

	mu     sync.RWMutex
	byName map[string]*state
}

func newStates(newSession func() session, options *Options) *states {
	return &states{
		newSession: newSession, log: options.Log, limit: options.MaxStates, byName: map[string]*state{"": {session: newSession()}},
	}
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
		s.byName[name] = &state{session: s.newSession()}
	}
	return s.byName[name], nil
}

func (s *states) reset(name string) {
	found := s.find(name)
	if found == nil {
		return
	}
	found.mu.Lock()
	defer found.mu.Unlock()
	if found.seed != nil {
		s.begin(found, found.seed(), s.editions.Add(1))
	} else {
		s.begin(found, s.newSession(), 0)
	}
}

func (s *states) drop(name string) {
	if name == "" {
		shared := s.find(name)
		shared.mu.Lock()
		defer shared.mu.Unlock()
		shared.seed = nil
		s.begin(shared, s.newSession(), 0)
		return
	}
	s.mu.Lock()
	dropped := s.byName[name]
	delete(s.byName, name)
	s.mu.Unlock()
	if dropped != nil {
		s.logClosing(dropped.close())
	}
}

// begin starts a new episode in a state, which the caller has locked.
func (s *states) begin(st *state, next session, edition uint64) {
	st.log.clear()
	s.logClosing(st.session.Close())
	st.session = next
	st.edition.Store(edition)
}

// logClosing tells of a session that did not close. The client's state is fresh or gone all the same.
func (s *states) logClosing(err error) {
	if err != nil {
		s.log.Error(err, "closing a session")
	}
}

func (s *states) close() error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	var errs []error
	for _, st := range s.byName {
		errs = append(errs, st.close())
	}
	return errors.Join(errs...)
}

func (s *state) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.session.Close()
}

// call makes a call on a state, which the caller has locked, and notes it in the episode.
func (s *Server) call(ctx context.Context, st *state, call *step.Call) (step.Answer, simulator.Facts, error) {
	noted := logged(s.conceal.ToolName(call.Tool.Name, call.Index), &call.Request)
	answer, facts, err := s.answer(ctx, st, call)
	noted.setOutcome(&answer, err)
	st.log.add(noted)
	st.lastCall = noted
	return answer, facts, err
}

// answer makes a call. Stand-ins take the place of credentials on both sides.
func (s *Server) answer(ctx context.Context, st *state, call *step.Call) (step.Answer, simulator.Facts, error) {
	if err := s.checkRoom(st, call); err != nil {
		return step.Answer{}, simulator.Facts{}, err
	}
	if request := &call.Request; s.reveal != nil {
		request.Path, request.Query = s.reveal.Text(request.Path), s.reveal.Text(request.Query)
		request.Body = s.reveal.Body(request.Body)
		for i, arg := range call.Args {
			call.Args[i] = s.reveal.Text(arg)
		}
	}
	before := st.size()
	answer, facts, err := st.session.call(ctx, call)
	// Nothing is known of what a user's environment changes, so none of its answers is cached.
	mayHaveWritten := s.simulator == nil || !s.offered[call.Index].Reads && answer.Outcome == step.Answered
	if mayHaveWritten || st.size() != before {
		st.edition.Store(s.states.editions.Add(1))
	}
	answer.Body, answer.Reason = s.conceal.Body(answer.Body), s.conceal.Text(answer.Reason)
	return answer, facts, err
}

// size returns the bytes that a state's changes take, or 0 if that is not known.
func (s *state) size() int {
	if session, ok := s.session.(simulated); ok {
		return session.Size()
	}
	return 0
}

// checkRoom refuses a write to a simulated state that is full.
func (s *Server) checkRoom(st *state, call *step.Call) error {
	// A delete is let through: it is how a client makes room, and the entities that it can remove are finite.
	if s.simulator == nil || call.Request.Method == http.MethodDelete {
		return nil
	}
	tool, limit := &s.offered[call.Index], s.options.MaxStateSize
	if tool.Served() && !tool.Reads && st.size()+len(call.Request.Body.Text) > limit {
		return fmt.Errorf("%w: the state's size would pass the limit of %d bytes; reset it", errNoRoom, limit)
	}
	return nil
}
