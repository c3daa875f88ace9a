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
