// Package workload writes the benchmarks' inputs: seeded recordings of the tracker, with the right result for each.
package workload

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"

	"github.com/sourcegraph/conc/pool"

	"github.com/fidelity/fidelity/bench/internal/tracker"
)

// The files of a workload's folder.
const (
	// CaptureFile is the evidence.
	CaptureFile = "capture.har"
	// ProbesDir holds the probes, each recorded after a reset of its own, with faults planted.
	ProbesDir = "probes"
	// TwinsDir holds the probes' calls, recorded after yet other resets, without faults.
	TwinsDir = "twins"

	expectedFile = "expected.json"
)

// A Spec is the size and shape of a workload.
type Spec struct {
	Name string
	// Entities is what the capture lists. Each of the Queues adds five tools.
	Entities, Queues int
	Probes, Steps    int
	Twins            bool
	// Items, if set, makes every recording one answer that lists so many tickets. The probe has them shuffled.
	Items int
	// Shape, if set, names one of the [Shapes], which is recorded at Size in place of the tracker.
	Shape string
	Size  int
}

// Expected is the right result, whether the probes are compared with the capture's environment or with their twins.
type Expected struct {
	Spec Spec `json:"spec"`
	// Steps is the length of a shape's probe, which its Spec does not give.
	Steps int `json:"steps,omitempty"`
	// Faults has an entry for each probe, by file name. All other steps agree.
	Faults map[string][]Fault `json:"faults"`
}

// Load reads the right result of the workload in dir.
func Load(dir string) (Expected, error) {
	var e Expected
	text, err := os.ReadFile(filepath.Join(dir, expectedFile))
	if err != nil {
		return e, err
	}
	return e, json.Unmarshal(text, &e)
}

// Write records the workload in dir. The same Spec always gives the same bytes.
func (s Spec) Write(dir string) error {
	for _, sub := range []string{ProbesDir, TwinsDir} {
		if err := os.MkdirAll(filepath.Join(dir, sub), 0o755); err != nil {
			return err
		}
	}
	if s.Shape != "" {
		return s.writeShape(dir)
	}
	seed := tracker.NewSeed(s.Entities, s.Queues)
	jobs := pool.New().WithErrors().WithFirstError().WithMaxGoroutines(runtime.GOMAXPROCS(0))
	jobs.Go(func() error { return s.record(filepath.Join(dir, CaptureFile), newClient(seed, 0, 0), seed.Queues) })
	expected := Expected{Spec: s, Faults: map[string][]Fault{}}
	planters := make([]faults, s.Probes)
	for i := range s.Probes {
		n := uint64(i + 1)
		jobs.Go(func() error {
			planters[i] = faults{r: rand.New(rand.NewPCG(n, 3)), shuffle: s.Items > 0}
			c := newClient(seed, n, 2*n)
			c.faults = &planters[i]
			return s.record(filepath.Join(dir, ProbesDir, probeName(i)), c, nil)
		})
		if s.Twins {
			jobs.Go(func() error {
				return s.record(filepath.Join(dir, TwinsDir, probeName(i)), newClient(seed, n, 2*n+1), nil)
			})
		}
	}
	if err := jobs.Wait(); err != nil {
		return err
	}
	for i := range planters {
		expected.Faults[probeName(i)] = planters[i].planted
	}
	// This comes last, so that a folder that has it is whole.
	return os.WriteFile(filepath.Join(dir, expectedFile), encode(expected), 0o644)
}

func probeName(i int) string { return fmt.Sprintf("probe-%05d.har", i+1) }

func newClient(seed *tracker.Seed, script, reset uint64) *client {
	const firstNewTitle = 10_000_000 // past any seed's
	return &client{
		app: seed.Reset(reset), r: rand.New(rand.NewPCG(script, 2)), pages: map[string]int{},
		queue: seed.Queues[int(script)%len(seed.Queues)], titles: firstNewTitle + int(script)*5000,
	}
}

// record writes a capture of the given queues, or a probe if there are none.
func (s Spec) record(path string, c *client, queues []string) (err error) {
	if c.har, err = createHAR(path); err != nil {
		return err
	}
	switch {
	case s.Items > 0:
		c.export(s.Items)
	case queues != nil:
		c.explore(queues)
	default:
		c.work(s.Steps)
	}
	return c.har.close()
}
