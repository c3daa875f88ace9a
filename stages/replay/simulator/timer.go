package simulator

import "time"

// A Timer is told how long each phase of learning took, one call at a time. With further captures, each phase runs
// twice. The phases and their names may differ between versions.
//
// It is an interface, and not a function, so that [Options] can be compared with ==.
type Timer interface {
	PhaseTook(phase string, took time.Duration)
}

// timed returns the timer as inference takes it.
func (o Options) timed() func(string, time.Duration) {
	if o.Timer == nil {
		return nil
	}
	return o.Timer.PhaseTook
}
