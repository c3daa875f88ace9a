package judge

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/secret"
)

// MinSecretLength is the shortest credential that is looked for away from its name. Shorter ones may be plain words.
const MinSecretLength = 10

// isSecret reports whether s is at or below a member whose name says that it is a credential.
func (c *Comparison) isSecret(s *spot) bool {
	for ; s.parent >= 0; s = &c.frames[s.parent] {
		if parent := &c.frames[s.parent]; !s.isElement() && (secret.IsMember(parent.live, s.live) || secret.IsMember(parent.env, s.env)) {
			return true
		}
	}
	return false
}

func (m *Memory) noteSecrets(values ...jsonview.Value) {
	for _, v := range values {
		if v.Kind() == jsonview.String && len(v.Text()) >= MinSecretLength {
			m.secrets[v.Text()] = true
		}
	}
}

// Secrets returns the values that the walks met under a credential's name.
func (m *Memory) Secrets() map[string]bool { return m.secrets }
