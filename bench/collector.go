package main

import "github.com/fidelity/fidelity/bench/internal/workload"

// pacedCollector shows whether the command's pacing of the garbage collector is still worth its code.
// Setting GOGC turns the pacing off.
func (b *bench) pacedCollector(inputs []workload.Spec) error {
	paced, plain := b.diff(inputs[0]), b.diff(inputs[0])
	plain.name, plain.env = plain.name+", GOGC=100", "GOGC=100"
	if err := measure(b.repeats, paced, plain); err != nil {
		return err
	}
	b.timeRatio(target{what: "diff with the collector paced, times as fast as without", bound: 1.03, atLeast: true}, plain, paced)
	return nil
}
