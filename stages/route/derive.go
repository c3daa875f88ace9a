package route

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// EveryCall returns a router in which each of a recording's calls has a tool, pages and assets too. It serves an
// environment that has no routes of its own.
//
// A segment is a parameter if it has an id's format, looks random, or is a machine-made id that one of the answers shows.
func EveryCall(capture *evidence.Capture) *evidence.Router {
	type key struct {
		method, template string
		evidence.Operation
	}
	manifest, indexOf := &evidence.Manifest{Origin: capture.Origin()}, map[key]int{}
	shown := shownIDs{capture: capture}
	for i := range capture.Records {
		request := &capture.Records[i].Request
		if capture.Records[i].Unusable != "" {
			continue
		}
		tool := evidence.Tool{Method: request.Method, Operation: request.Operation()}
		tool.Template, tool.Params = templateOf(request.Path, &shown)
		k := key{tool.Method, tool.Template, tool.Operation}
		if _, known := indexOf[k]; !known {
			indexOf[k], manifest.Tools = len(manifest.Tools), append(manifest.Tools, tool)
		}
		addQueryNames(&manifest.Tools[indexOf[k]], request.Query)
	}
	manifest.NameTools()
	return evidence.NewRouter(manifest)
}

func addQueryNames(tool *evidence.Tool, query string) {
	for _, pair := range evidence.ParseQuery(query) {
		if at, found := slices.BinarySearch(tool.Query, pair.Name); !found {
			tool.Query = slices.Insert(tool.Query, at, pair.Name)
		}
	}
}

func templateOf(path string, shown *shownIDs) (string, []evidence.Param) {
	segments := strings.Split(strings.TrimPrefix(path, "/"), "/")
	var params []evidence.Param
	for i, segment := range segments {
		value, suffix := cutExtension(segment)
		param := evidence.Param{Index: i, Name: "id", Suffix: suffix, Rule: evidence.FormatRule(value)}
		if param.Rule == "" && !scalar.LooksLikeID(value) && !shown.has(value) {
			continue
		}
		param.Rule = cmp.Or(param.Rule, "opaque-token")
		if len(params) > 0 {
			param.Name += "_" + strconv.Itoa(len(params)+1)
		}
		segments[i], params = "{"+param.Rule+"}"+param.Suffix, append(params, param)
	}
	return "/" + strings.Join(segments, "/"), params
}

// cutExtension returns a segment's value: "7" and ".json" for "7.json", and otherwise all of it, decoded.
func cutExtension(segment string) (value, suffix string) {
	base, extension, _ := strings.Cut(segment, ".")
	if scalar.All(extension, scalar.IsLower) && scalar.LooksLikeID(base) {
		return base, "." + extension
	}
	return evidence.DecodeSegment(segment), ""
}

// shownIDs is the entities' ids, and other random words, in a recording's answers. They are collected only if a path
// might hold one.
type shownIDs struct {
	capture *evidence.Capture
	ids     map[string]bool
}

// mayBeMachineMade takes "beef" and "kx3ab", but not "v2" or "inbox".
func mayBeMachineMade(segment string) bool {
	const shortestMixed = 5
	all, _ := scalar.Classes(segment)
	isHex := len(segment) >= scalar.MinHexID && scalar.All(segment, scalar.IsHex)
	return isHex || len(segment) >= shortestMixed && all&(scalar.Digit|scalar.Upper) != 0
}

func (s *shownIDs) has(segment string) bool {
	if !mayBeMachineMade(segment) {
		return false
	}
	if s.ids == nil {
		s.ids = map[string]bool{}
		for i := range s.capture.Records {
			s.collect(s.capture.Records[i].Response.JSON)
		}
	}
	return s.ids[segment]
}

func (s *shownIDs) collect(v jsonview.Value) {
	for child := v.First(); child.Exists(); child = child.Next() {
		if child.Kind() != jsonview.String {
			s.collect(child)
			continue
		}
		text := child.Text()
		if names.IsOwnID(child.Key()) || scalar.All(text, scalar.IsAlnum) && scalar.LooksRandom(text, scalar.MinShortToken) {
			s.ids[text] = true
		}
	}
}
