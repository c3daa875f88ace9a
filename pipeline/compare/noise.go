package compare

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/diff"
	"github.com/fidelity/fidelity/stages/replay/recording"
	"github.com/fidelity/fidelity/stages/step"
)

// learnNoise compares each pair of twins with the run's own passes and routes. Only what those leave is noise, so
// that a reference which can be mapped is never merely masked.
func (r *runner) learnNoise(ctx context.Context) error {
	if len(r.Twins) == 0 {
		return nil
	}
	defer r.timeSince(learningNoise, time.Now())
	// Labels are numbered, since one recording may have several twins.
	live, again := make([]Probe, len(r.Twins)), map[string]Probe{}
	for i, twin := range r.Twins {
		live[i] = Probe{twin.Live.Label + " (twin " + strconv.Itoa(i+1) + ")", twin.Live.Load}
		again[live[i].Label] = twin.Again
	}
	twins := *r
	twins.Timed = nil
	twins.env = recording.New("twins", func(ctx context.Context, label string) (*evidence.Capture, error) { return again[label].Load(ctx) })
	twins.about.Proof, twins.Details, twins.KeepGoing, twins.Progress = nil, false, false, nil

	var mutex sync.Mutex
	rules := map[string]diff.Rule{}
	twins.setStages(func(s *step.Judged, d *step.Difference) {
		if rule, ok := diff.NoiseRule(s, d); ok {
			mutex.Lock()
			defer mutex.Unlock()
			rules[rule.String()] = rule
		}
	})
	if _, err := twins.all(ctx, live); err != nil {
		return fmt.Errorf("learning noise: %w", err)
	}
	for _, text := range slices.Sorted(maps.Keys(rules)) {
		r.noise = append(r.noise, rules[text])
	}
	r.Log.Info("learned noise", "twins", len(live), "rules", len(r.noise))
	return nil
}
