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

// A partner is the environment's time that stood for a live one.
type partner struct {
	env  string
	step *step.Learned
	// isLock says that its field is named for the last update, which is what a client sends back.
	isLock bool
}

// A lock is an entity's live id, and its live time of the last update.
type lock struct{ entity, time string }

var updateWords = names.SetOf("updated modified changed edited mtime version")

// remember notes a pair for rewrite. Within one answer, a time of the last update outranks others of the same second.
func (l *ledger) remember(p *step.Place, t pair) {
	isLock := updateWords.HasAny(p.Words())
	if known := l.partners[t.live.Text]; known.step == p.Step() && known.isLock && !isLock {
		return
	}
	if l.partners == nil {
		l.partners, l.locks = map[string]partner{}, map[lock]string{}
	}
	l.partners[t.live.Text] = partner{env: t.env.Text, step: p.Step(), isLock: isLock}
	if isLock {
		l.locks[lock{entityOf(p), t.live.Text}] = t.env.Text
	}
}

// rewrite translates a time that an answer showed and a request sends back.
//
//	PUT /posts/7 {"updated_at": "2026-03-02T10:00:00Z"}, which fails unless that is the post's own
func rewrite(m *step.Memory, text string, start int) (int, string) {
	t, ok := scalar.InstantAt(text[start:])
	if !ok || t.Precision() == day {
		return 0, "" // A date is as likely to be the client's own choice.
	}
	l := step.State[ledger](m.Probe())
	known, ok := l.partners[t.Text]
	if !ok {
		return 0, ""
	}
	// Rows that share a second on the live side need not on the other, so the row that the request names comes first.
	for _, id := range idsIn(m.Sending()) {
		if env, ok := l.locks[lock{id, t.Text}]; ok && id != "" {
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
