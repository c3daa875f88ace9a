package main

import (
	"path/filepath"

	"github.com/fidelity/fidelity/bench/internal/workload"
)

// shapeGrowth is how many times larger a shape's second input is than its first.
const shapeGrowth = 4

// shapeInputs returns each shape at its two sizes.
func shapeInputs() (inputs []workload.Spec) {
	for _, shape := range workload.Shapes {
		inputs = append(inputs, shape.Spec(1), shape.Spec(shapeGrowth))
	}
	return inputs
}

// growingShapes compares CPU times rather than wall times, so that a second core cannot hide growth.
func (b *bench) growingShapes([]workload.Spec) error {
	for _, shape := range workload.Shapes {
		small, large := b.shapeJob(shape, 1), b.shapeJob(shape, shapeGrowth)
		if err := measure(b.repeats, small, large); err != nil {
			return err
		}
		b.targets = append(b.targets, target{
			what: "four times " + shape.Name + ", times the CPU", bound: 6,
			value: median(large.cpus) / median(small.cpus), wrong: small.wrong || large.wrong,
		})
	}
	return nil
}

func (b *bench) shapeJob(shape workload.Shape, times int) *job {
	spec := shape.Spec(times)
	if !shape.Diff {
		return b.compare(spec)
	}
	j := b.diff(spec)
	if shape.Noise {
		j.argv = append(j.argv, "--noise", filepath.Join(b.dir, spec.Name, workload.TwinsDir))
		j.status = 0 // The noise excuses every difference.
	}
	return j
}
