package cli

import (
	"os"
	"slices"
)

// renewsBaseline reports whether an output is the baseline's own file, under any name.
func (a *app) renewsBaseline(out output, baseline string) bool {
	if baseline == "" || out.path == standardStream {
		return false
	}
	if baseline != standardStream {
		return isSameFile(out.path, baseline)
	}
	stdin, isFile := a.stdin.(*os.File)
	if !isFile {
		return false
	}
	read, err := stdin.Stat()
	written, _ := os.Stat(out.path)
	return err == nil && os.SameFile(read, written)
}

// checkRenewal refuses to replace the baseline with what could not serve as the next one.
func (a *app) checkRenewal(plan reportPlan, isShard bool) error {
	for _, out := range plan.outputs {
		switch {
		case !a.renewsBaseline(out, plan.baseline):
		case out.format != "json":
			return usagef("--output %s would replace the baseline with %s, and a baseline is JSON", out.path, out.format)
		case isShard:
			return usagef("--output %s would replace the baseline with one shard: merge the shards first", out.path)
		}
	}
	return nil
}

// keepBaseline returns the outputs of a run whose gate failed. Had it replaced its baseline, a rerun would pass.
func (a *app) keepBaseline(plan reportPlan) outputs {
	return slices.DeleteFunc(slices.Clone(plan.outputs), func(out output) bool {
		renews := a.renewsBaseline(out, plan.baseline)
		if renews {
			a.say(out.path + " is the baseline, and is kept as it was because a gate failed")
		}
		return renews
	})
}
