package facts

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Aside is what package traffic keeps from the other phases, until there are handlers to give it to.
type Aside struct {
	// Challenges holds the 401s from before the login. Login is the call that ended them, if no header shows that.
	Challenges []*model.Recording
	Login      *model.Recording
	// Alternatives holds the answers in a second media type.
	Alternatives []*model.Recording
	// Busted holds the requests that had a cache buster, as they were sent.
	Busted []*evidence.Request
}
