package httpserver

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/step"
)

// credentials holds the cookies and tokens that the servers issued in headers. The judge never sees those headers, so
// it could not know their values when a body repeats one. Any goroutine may use it.
type credentials struct {
	mu sync.Mutex
	// lines has each as "Name: value".
	lines map[string]bool
}

func (c *credentials) note(header http.Header) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lines == nil {
		c.lines = map[string]bool{}
	}
	for _, h := range sorted(header) {
		if !evidence.IsCredentialHeader(h.Name) {
			continue
		}
		value, _, _ := strings.Cut(strings.ReplaceAll(h.Value, `"`, ""), ";") // A cookie's attributes are no secret.
		if !strings.EqualFold(h.Name, "Set-Cookie") || mayOpenSession(value) {
			c.lines[h.Name+": "+value] = true
		}
	}
}

// mayOpenSession leaves out a cookie that holds a setting, such as region=eu-west-1.
func mayOpenSession(cookie string) bool {
	name, value, _ := strings.Cut(cookie, "=")
	return secret.IsCredentialCookie(name) || scalar.HoldsRandom(value)
}

var _ step.Recorded = (*environment)(nil)

// Captures gives the servers' credentials to be masked in the report, each as the text of an answer that names it.
func (e *environment) Captures() []*evidence.Capture {
	e.credentials.mu.Lock()
	defer e.credentials.mu.Unlock()
	capture := new(evidence.Capture)
	for _, line := range slices.Sorted(maps.Keys(e.credentials.lines)) {
		capture.Records = append(capture.Records, evidence.Record{Response: evidence.NewBody("text/plain", line)})
	}
	return []*evidence.Capture{capture}
}
