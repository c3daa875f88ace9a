package har

import (
	"bytes"
	"strings"

	"github.com/fidelity/fidelity/evidence/internal/scan"
)

// A Sender is what a request's headers tell of the client. It holds no credential.
type Sender struct {
	// Accept and Destination are the values of Accept and Sec-Fetch-Dest.
	Accept, Destination string
	// Known says that some header was recorded.
	Known bool
	// Program says that the User-Agent is no browser's.
	Program bool
	// Preflight and Scripted say that there is an Access-Control-Request-Method, and an X-Requested-With.
	Preflight, Scripted bool
	// Authorized says that some header is one that [Authorizes].
	Authorized bool
}

func (s *Sender) read(name []byte, header scan.Raw) {
	s.Known = true
	switch {
	case equalFold(name, "accept"):
		s.Accept = headerValue(header)
	case equalFold(name, "sec-fetch-dest"):
		s.Destination = headerValue(header)
	case equalFold(name, "user-agent"):
		s.Program = !bytes.HasPrefix(header.Get("value").Bytes(), []byte("Mozilla/"))
	case equalFold(name, "access-control-request-method"):
		s.Preflight = true
	case equalFold(name, "x-requested-with"):
		s.Scripted = true
	case equalFold(name, "authorization"):
		s.Authorized = true
	case !s.Authorized && !IsOrdinary(name):
		s.Authorized = Authorizes(string(name))
	}
}

// Authorizes reports whether a request header of this name shows that the client has logged in. Cookies and tokens
// against forgery do not: a client has those before it does.
func Authorizes(name string) bool {
	lower := strings.ToLower(name)
	return IsCredential(lower) && lower != "cookie" && !strings.Contains(lower, "srf")
}
