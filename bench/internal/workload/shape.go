package workload

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Shape is a kind of traffic that the tracker lacks, and in which one thing can grow until it is all the work.
type Shape struct {
	Name string
	// Size is the smaller of the two sizes that are measured.
	Size int
	// Diff says that the probe is compared with its twin rather than with the capture, and Noise that the pair also
	// teaches what varies.
	Diff, Noise bool
	record      func(size int) traffic
}

// traffic is a shape's recordings. The probe agrees with the other side in all steps but the faults.
type traffic struct {
	probe, other []exchange
	faults       []Fault
}

// Spec returns the workload of a shape at some times its size.
func (s Shape) Spec(times int) Spec {
	return Spec{Name: fmt.Sprintf("%s-%d", s.Name, times*s.Size), Shape: s.Name, Size: times * s.Size, Probes: 1, Twins: s.Diff}
}

func (s Spec) writeShape(dir string) error {
	at := slices.IndexFunc(Shapes, func(shape Shape) bool { return shape.Name == s.Shape })
	if at < 0 {
		return fmt.Errorf("no shape %q", s.Shape)
	}
	t, other := Shapes[at].record(s.Size), CaptureFile
	if s.Twins {
		other = filepath.Join(TwinsDir, probeName(0))
	}
	err := errors.Join(writeHAR(filepath.Join(dir, other), t.other), writeHAR(filepath.Join(dir, ProbesDir, probeName(0)), t.probe))
	if err != nil {
		return err
	}
	expected := Expected{Spec: s, Steps: len(t.probe), Faults: map[string][]Fault{probeName(0): t.faults}}
	return os.WriteFile(filepath.Join(dir, expectedFile), encode(expected), 0o644)
}

// writeHAR writes calls that start a second apart.
func writeHAR(path string, calls []exchange) error {
	har, err := createHAR(path)
	if err != nil {
		return err
	}
	for i, x := range calls {
		x.target = strings.TrimPrefix(x.target, "/") // The root ends in one.
		x.start, x.took = time.Date(2026, time.March, 2, 9, 0, i, 0, time.UTC), time.Millisecond
		har.add(x)
	}
	return har.close()
}

type object = map[string]any

func get(target string, answer any) exchange {
	return exchange{method: http.MethodGet, target: target, status: http.StatusOK, answer: encode(answer)}
}

func send(method, target string, sent, answer any) exchange {
	return exchange{method: method, target: target, status: http.StatusOK, sent: encode(sent), answer: encode(answer)}
}

func getText(target, mime, text string) exchange {
	return exchange{method: http.MethodGet, target: target, status: http.StatusOK, mime: mime, answer: []byte(text)}
}

// word returns a made-up word of its own for each number.
func word(n int) string {
	const consonants, vowels = "bcdfghjklmnprstvwxyz", "aeiou"
	var letters []byte
	for n += len(consonants) * len(consonants); n > 0; n /= len(consonants) {
		letters = append(letters, consonants[n%len(consonants)], vowels[n%len(vowels)])
	}
	return string(letters)
}
