package evidence

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/internal/har"
)

// HeaderValue returns the value of the header of this name, in any case, or "" if there is none.
// The values of a repeated header are joined with commas, as HTTP does.
func HeaderValue(headers []Header, name string) string {
	var values []string
	for _, h := range headers {
		if strings.EqualFold(h.Name, name) {
			values = append(values, h.Value)
		}
	}
	return strings.Join(values, ", ")
}

// IsCredentialHeader reports whether a header of this name may hold a credential, as Set-Cookie and X-Api-Key do.
// A [Loader] puts no such header in a record, even if it is asked to.
func IsCredentialHeader(name string) bool { return har.IsCredential(name) }
