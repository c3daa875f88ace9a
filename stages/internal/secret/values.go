package secret

import "github.com/fidelity/fidelity/evidence/jsonview"

// MinValueLength is the shortest credential that is looked for away from its name. Shorter ones may be plain words.
const MinValueLength = 10

// Values is the credentials that a probe has shown.
type Values map[string]bool

// AddString keeps a value that was met under a credential's name, if it is a long enough string.
func (s Values) AddString(v jsonview.Value) {
	if v.Kind() == jsonview.String && len(v.Text()) >= MinValueLength {
		s[v.Text()] = true
	}
}
