package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// planSaving returns the file for each probe's label, or nil if nothing is saved. No twin may replace an input or another twin.
func planSaving(f *replayFlags, probes []string) (func(label string) string, error) {
	if f.save == "" {
		return nil, nil
	}
	fileOf := func(label string) string {
		if !strings.HasSuffix(strings.TrimSuffix(label, ".gz"), ".har") {
			label = stem(label, []string{".gz", ".zip", ".txt", ".json", ".har"}) + ".har"
		}
		return filepath.Join(f.save, label)
	}
	twins, err := f.in.list(f.noise)
	if err != nil {
		return nil, err
	}
	var inputs []os.FileInfo
	for _, path := range slices.Concat(probes, twins) {
		if info, err := os.Stat(path); err == nil {
			inputs = append(inputs, info)
		}
	}
	taken := map[string]bool{}
	for _, probe := range probes {
		file := fileOf(f.in.label(probe))
		if taken[file] {
			return nil, usagef("--save: two probes would be saved as %s", file)
		}
		taken[file] = true
		old, err := os.Stat(file)
		if err == nil && slices.ContainsFunc(inputs, func(input os.FileInfo) bool { return os.SameFile(old, input) }) {
			return nil, usagef("--save: %s is an input of this run; name another folder", file)
		}
	}
	return fileOf, nil
}
