package main

import (
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/fidelity/fidelity/bench/internal/workload"
)

// A suite is some inputs, and the runs that turn them into figures.
type suite struct {
	name   string
	inputs []workload.Spec
	run    func(*bench, []workload.Spec) error
}

var batch = workload.Spec{Name: "batch", Entities: 5000, Queues: 1, Probes: 600, Steps: 50, Twins: true}

// The targets for peak memory, in times the capture's size. One of writes also keeps each version of a row.
const captureMemory, writesMemory = 2.5, 3

// timesFor100MB is the size at which the capture of writes has about 100 MB.
const timesFor100MB = 6

var suites = []suite{
	{"batch", []workload.Spec{batch}, (*bench).againstPeers},
	{"collector", []workload.Spec{batch}, (*bench).pacedCollector},
	{"probes", []workload.Spec{
		batch,
		{Name: "probes-6000", Entities: 5000, Queues: 1, Probes: 6000, Steps: 50},
	}, (*bench).moreProbes},
	{"capture", []workload.Spec{
		{Name: "capture-15000", Entities: 15_000, Queues: 1, Probes: 20, Steps: 50},
		{Name: "capture-150000", Entities: 150_000, Queues: 1, Probes: 20, Steps: 50},
	}, (*bench).largerCapture},
	{"gigabyte", []workload.Spec{
		{Name: "capture-1400000", Entities: 1_400_000, Queues: 1, Probes: 20, Steps: 50},
	}, (*bench).gigabyte},
	{"writes", []workload.Spec{workload.Writes.Spec(timesFor100MB)}, (*bench).manyWrites},
	{"steps", []workload.Spec{
		{Name: "steps-1000", Entities: 5000, Queues: 1, Probes: 1, Steps: 1000, Twins: true},
		{Name: "steps-10000", Entities: 5000, Queues: 1, Probes: 1, Steps: 10_000, Twins: true},
	}, tenTimes("steps")},
	{"tools", []workload.Spec{
		{Name: "tools-200", Entities: 2500, Queues: 40, Probes: 40, Steps: 25},
		{Name: "tools-2000", Entities: 25_000, Queues: 400, Probes: 400, Steps: 25},
	}, tenTimes("tools")},
	{"items", []workload.Spec{
		{Name: "items-10000", Entities: 10_400, Queues: 1, Probes: 1, Steps: 1, Twins: true, Items: 10_000},
		{Name: "items-100000", Entities: 104_000, Queues: 1, Probes: 1, Steps: 1, Twins: true, Items: 100_000},
	}, tenTimes("items")},
	{"shapes", shapeInputs(), (*bench).growingShapes},
	{"real", nil, (*bench).realApplications},
}

func (b *bench) againstPeers(inputs []workload.Spec) error {
	peer, err := b.build("bench/peers/jsondiff")
	if err != nil {
		return err
	}
	spec := inputs[0]
	compare, diff := b.compare(spec), b.diff(spec)
	two, one := b.compare(spec, "--jobs", "2"), b.compare(spec, "--jobs", "1")
	two.env, one.env = "GOMAXPROCS=2", "GOMAXPROCS=1"
	plain := peerJob("batch: Go peer", spec.Probes*spec.Steps, diff.inputs, peer)
	overFloor := target{what: "compare, in times the Node floor", bound: 0.55}
	if err := b.measureWithFloor(overFloor, spec, compare, diff, plain, two, one); err != nil {
		return err
	}
	b.timeRatio(target{what: "diff, times as fast as the Go peer", bound: 5, atLeast: true}, plain, diff)
	b.timeRatio(target{what: "two cores, times as fast as one", bound: 1.7, atLeast: true}, one, two)
	return sameReports(compare, two, one)
}

// measureWithFloor measures some jobs in turn with the Node floor of the first, and adds that job's time over the floor's.
func (b *bench) measureWithFloor(t target, spec workload.Spec, jobs ...*job) error {
	if _, err := exec.LookPath("node"); err != nil {
		fmt.Println(spec.Name + ": no floor, since node is not on PATH")
		return measure(b.repeats, jobs...)
	}
	floor := peerJob(spec.Name+": Node floor", spec.Probes*spec.Steps, jobs[0].inputs, "node", "bench/peers/floor.mjs")
	if err := measure(b.repeats, append(jobs, floor)...); err != nil {
		return err
	}
	b.timeRatio(t, jobs[0], floor)
	return nil
}

func (b *bench) timeRatio(t target, over, under *job) {
	t.value, t.wrong = over.wall()/under.wall(), over.wrong || under.wrong
	b.targets = append(b.targets, t)
}

// scale measures two jobs, of which the second has ten times as much of something.
func (b *bench) scale(what string, small, large *job) error {
	if err := measure(b.repeats, small, large); err != nil {
		return err
	}
	b.timeRatio(tenfold(what), large, small)
	return nil
}

func tenfold(what string) target {
	return target{what: "ten times the " + what + ", times the time", bound: 12}
}

func tenTimes(what string) func(*bench, []workload.Spec) error {
	return func(b *bench, inputs []workload.Spec) error {
		if err := b.scale(what, b.compare(inputs[0]), b.compare(inputs[1])); err != nil || !inputs[0].Twins {
			return err
		}
		return b.scale(what+" in diff", b.diff(inputs[0]), b.diff(inputs[1]))
	}
}

func (b *bench) moreProbes(inputs []workload.Spec) error {
	small, large := b.compare(inputs[0]), b.compare(inputs[1])
	if err := b.scale("probes", small, large); err != nil {
		return err
	}
	b.targets = append(b.targets, target{
		what: "ten times the probes, memory's growth over the report's", bound: 1, wrong: small.wrong || large.wrong,
		value: (large.peak() - small.peak()) / (size(large.report) - size(small.report)),
	})
	return nil
}

func (b *bench) largerCapture(inputs []workload.Spec) error {
	small, large := b.compare(inputs[0]), b.compare(inputs[1])
	overFloor := target{what: "compare on a large capture, in times the Node floor", bound: 0.6}
	if err := b.measureWithFloor(overFloor, inputs[1], large, small); err != nil {
		return err
	}
	b.timeRatio(tenfold("entities"), large, small)
	b.memoryRatio("capture", captureMemory, small)
	b.memoryRatio("capture", captureMemory, large)
	return nil
}

func (b *bench) gigabyte(inputs []workload.Spec) error {
	j := b.compare(inputs[0])
	if err := measure(1, j); err != nil {
		return err
	}
	b.memoryRatio("capture", captureMemory, j)
	return nil
}

func (b *bench) manyWrites(inputs []workload.Spec) error {
	j := b.compare(inputs[0])
	if err := measure(b.repeats, j); err != nil {
		return err
	}
	b.memoryRatio("writes", writesMemory, j)
	return nil
}

func (b *bench) memoryRatio(what string, bound float64, j *job) {
	capture := size(j.inputs[0])
	b.targets = append(b.targets, target{
		what:  fmt.Sprintf("%s of %.0f MB, peak memory in times the file", what, capture/1e6),
		value: j.peak() / capture, bound: bound, wrong: j.wrong,
	})
}

func (b *bench) realApplications([]workload.Spec) error {
	captures, err := filepath.Glob(filepath.Join(b.corpus, "*", "capture.har.gz"))
	if len(captures) == 0 {
		fmt.Println("real: skipped, since there is no corpus in", b.corpus)
		return err
	}
	slowest := target{what: "slowest real application, seconds", bound: 0.25}
	for _, capture := range captures {
		j := b.compareReal(capture)
		if err := measure(b.repeats, j); err != nil {
			return err
		}
		slowest.value, slowest.wrong = max(slowest.value, j.wall()), slowest.wrong || j.wrong
	}
	b.targets = append(b.targets, slowest)
	return nil
}
