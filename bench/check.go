package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/bench/internal/workload"
)

// A probe is what the check needs of one probe in a JSON report.
type probe struct {
	Label      string
	Normalised struct {
		LargeBodies      int `json:"large_bodies"`
		UnobservedBodies int `json:"unobserved_bodies"`
	}
	Results []struct {
		Ordinal    int
		Equal      bool
		Categories []string
	}
}

// checkReport demands that every step was compared whole, and that the planted faults, and only they, were found.
func checkReport(path string, expected workload.Expected) (string, error) {
	seen, steps := map[string]bool{}, cmp.Or(expected.Steps, expected.Spec.Steps)
	agreement, err := readReport(path, func(p probe) error {
		planted, known := expected.Faults[p.Label]
		if !known || seen[p.Label] || len(p.Results) != steps {
			return fmt.Errorf("%s is unknown, repeated, or has not %d steps", p.Label, steps)
		}
		seen[p.Label] = true
		if p.Normalised.LargeBodies+p.Normalised.UnobservedBodies > 0 {
			return fmt.Errorf("%s has steps that were judged by status alone", p.Label)
		}
		var found []workload.Fault
		for _, step := range p.Results {
			if !step.Equal {
				found = append(found, workload.Fault{Ordinal: step.Ordinal, Category: strings.Join(step.Categories, "+")})
			}
		}
		if !slices.Equal(found, planted) {
			return fmt.Errorf("%s differs at %v, want %v", p.Label, found[:min(len(found), 5)], planted[:min(len(planted), 5)])
		}
		return nil
	})
	if err == nil && len(seen) != expected.Spec.Probes {
		err = fmt.Errorf("%d probes, want %d", len(seen), expected.Spec.Probes)
	}
	return agreement, err
}

// readReport describes a report's agreement, and returns the first error of visit. It holds one probe at a time,
// to keep this process smaller than those that it measures.
func readReport(path string, visit func(probe) error) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	decoder := json.NewDecoder(file)
	if err := seekProbes(decoder); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	var steps, equal int
	var wrong error
	for decoder.More() {
		var p probe
		if err := decoder.Decode(&p); err != nil {
			return "", fmt.Errorf("%s: %w", path, err)
		}
		wrong = cmp.Or(wrong, visit(p))
		for _, step := range p.Results {
			steps++
			if step.Equal {
				equal++
			}
		}
	}
	if steps == 0 {
		wrong = errors.New("no step was compared")
	}
	return fmt.Sprintf("%d of %d steps agree", equal, steps), wrong
}

// seekProbes reads up to the first element of the report's probes.
func seekProbes(decoder *json.Decoder) error {
	_, err := decoder.Token()
	for err == nil {
		var key json.Token
		if key, err = decoder.Token(); key == "probes" {
			_, err = decoder.Token()
			break
		}
		err = cmp.Or(err, decoder.Decode(new(json.RawMessage)))
	}
	return err
}

// sameReports demands that the jobs wrote the same bytes.
func sameReports(jobs ...*job) error {
	digests := map[string]bool{}
	for _, j := range jobs {
		file, err := os.Open(j.report)
		if err != nil {
			return err
		}
		hash := sha256.New()
		_, err = io.Copy(hash, file)
		if err = errors.Join(err, file.Close()); err != nil {
			return err
		}
		digests[string(hash.Sum(nil))] = true
		if len(digests) > 1 {
			return fmt.Errorf("%s and %s wrote different reports", jobs[0].name, j.name)
		}
	}
	return nil
}
