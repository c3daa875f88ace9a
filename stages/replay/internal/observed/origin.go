package observed

import "errors"

// ErrOtherOrigin is a session's answer to a call that a replay left out of its twin, and leaves the step out as that did.
var ErrOtherOrigin = errors.New("the call is to another origin than the application's")
