package times

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// A showing is a live time, and the environment's that stood for it in one place of an answer.
type showing struct {
	live, env string
	step      *step.Learned
	// isLock says that its field is named for the last update, which is what a client sends back. Only then is entity set.
	isLock bool
	entity string
}

// shownTimes holds the times that answers have shown. Few clients send one back, so they are indexed only then.
type shownTimes struct {
	unread []showing
	// latest holds the last showing of each live time.
	latest map[string]showing
	locks  map[lock]string
}

// A lock is an entity's live id, and its live time of the last update.
type lock struct{ entity, time string }

var updateWords = names.SetOf("updated modified changed edited mtime version")

// add notes a pair for rewrite.
func (s *shownTimes) add(p *step.Place, t pair) {
	shown := showing{live: t.live.Text, env: t.env.Text, step: p.Step(), isLock: updateWords.HasAny(p.Words())}
	if shown.isLock {
		shown.entity = entityOf(p)
	}
	s.unread = append(s.unread, shown)
}

// index reads the new showings. Within one answer, a time of the last update outranks others of the same second.
func (s *shownTimes) index() {
	if s.latest == nil {
		s.latest, s.locks = map[string]showing{}, map[lock]string{}
	}
	for _, shown := range s.unread {
		if shown.isLock {
			s.locks[lock{shown.entity, shown.live}] = shown.env
		} else if known := s.latest[shown.live]; known.isLock && known.step == shown.step {
			continue
		}
		s.latest[shown.live] = shown
	}
	s.unread = s.unread[:0]
}

// rewrite translates a time that an answer showed and a request sends back.
//
//	PUT /posts/7 {"updated_at": "2026-03-02T10:00:00Z"}, which fails unless that is the post's own
func rewrite(m *step.Memory, text string, start int) (int, string) {
	t, ok := scalar.InstantAt(text[start:])
	if !ok || t.Precision() == day {
		return 0, "" // A date is as likely to be the client's own choice.
	}
	shown := &step.State[ledger](m.Probe()).shown
	shown.index()
	known, ok := shown.latest[t.Text]
	if !ok {
		return 0, ""
	}
	// Rows that share a second on the live side need not on the other, so the row that the request names comes first.
	for _, id := range idsIn(m.Sending()) {
		if env, ok := shown.locks[lock{id, t.Text}]; ok && id != "" {
			return len(t.Text), env
		}
	}
	return len(t.Text), known.env
}

// idsIn returns what may be the id of the entity that a request is about: its body's own, and then its path's segments
// from the last.
func idsIn(request *evidence.Request) []string {
	if request == nil {
		return nil
	}
	ids := append(strings.Split(strings.TrimSuffix(request.Path, ".json"), "/"), entity.OwnID(request.Body.JSON).Text())
	slices.Reverse(ids)
	return ids
}
