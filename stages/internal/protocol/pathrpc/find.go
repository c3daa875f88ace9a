package pathrpc

import (
	"maps"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

// Thresholds of evidence that the paths below an endpoint are operations.
const (
	// fewestVerbs is how many of them must have a verb.
	fewestVerbs = 3
	// verbPercent is the share of them that must have one.
	verbPercent = 60
	// longestName is how many segments an operation's name may have: a noun and a verb.
	longestName = 2
)

// Find returns a carrier for each endpoint whose paths are operations: most end in a verb, some of which read while
// others write, and none holds a key.
func Find(records []*evidence.Record) (carriers []protocol.Carrier) {
	var paths []string
	for _, record := range records {
		paths = append(paths, record.Request.Path)
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	candidates := map[string]bool{}
	for _, path := range paths {
		if verbOf(path) != protocol.NoVerb {
			candidates[parent(path)], candidates[parent(parent(path))] = true, true
		}
	}
	taken := map[string]bool{}
	for _, endpoint := range slices.Sorted(maps.Keys(candidates)) { // An endpoint comes before those below it.
		if taken[parent(endpoint)] || isCollection(paths, endpoint) {
			continue
		}
		if c := carrierAt(endpoint, below(paths, endpoint)); c != nil {
			taken[endpoint] = true
			carriers = append(carriers, c)
		}
	}
	return carriers
}

// isCollection reports whether a path is that of a REST collection: it is called itself, or a key follows it.
func isCollection(paths []string, path string) bool {
	_, isCalled := slices.BinarySearch(paths, path)
	return isCalled || slices.ContainsFunc(below(paths, path), func(rest string) bool { return evidence.FormatRule(rest) != "" })
}

func parent(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 0)] }

// below returns what follows an endpoint in each of some sorted paths that starts with it.
func below(paths []string, endpoint string) (rests []string) {
	from, _ := slices.BinarySearch(paths, endpoint+"/")
	for _, path := range paths[from:] {
		rest, isBelow := strings.CutPrefix(path, endpoint+"/")
		if !isBelow {
			break
		}
		rests = append(rests, rest)
	}
	return rests
}

// carrierAt returns the carrier of an endpoint, given the paths below it, or nil if they are not operations.
func carrierAt(endpoint string, rests []string) *carrier {
	resources := resourcesAmong(rests)
	c := &carrier{endpoint: endpoint, names: map[string]bool{}}
	heads := map[string]bool{}
	reading, writing := 0, 0
	for _, name := range rests {
		head, _, _ := strings.Cut(name, "/")
		if resources[head] {
			continue
		}
		c.names[name] = true
		switch verbOf(name) {
		case protocol.NoVerb:
			continue
		case protocol.Reading:
			reading++
		default:
			writing++
		}
		heads[head] = true
	}
	verbs := reading + writing
	if reading == 0 || writing == 0 {
		return nil // REST has some verbs too, such as /books/search, but seldom of both kinds.
	}
	if verbs < fewestVerbs || 100*verbs < verbPercent*len(rests) {
		return nil // Too few of the paths have a verb.
	}
	if len(heads) == 1 {
		return nil // All are below one segment, such as "api", which is then part of the endpoint.
	}
	return c
}

// resourcesAmong returns the first segments of the paths that are addressed as REST does it: they are long, hold a key,
// or go on below another path.
//
//	books/7 and books/new/draft make "books" a resource, as does books/search beside books
func resourcesAmong(rests []string) map[string]bool {
	resources := map[string]bool{}
	for _, rest := range rests {
		segments := strings.Split(rest, "/")
		hasKey := slices.ContainsFunc(segments, func(segment string) bool { return segment == "" || evidence.FormatRule(segment) != "" })
		_, headIsCalled := slices.BinarySearch(rests, segments[0])
		if hasKey || len(segments) > longestName || len(segments) > 1 && headIsCalled {
			resources[segments[0]] = true
		}
	}
	return resources
}
