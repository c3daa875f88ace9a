package judge

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// EveryCall derives a manifest in which each of a recording's calls has a tool, pages and assets too. A segment is a
// parameter if it has an id's format, looks random, or is a machine-made id that one of the answers shows.
func EveryCall(capture *evidence.Capture) *evidence.Manifest {
	type key struct {
		method, template string
		evidence.Operation
	}
	m, tools := &evidence.Manifest{Origin: capture.Origin()}, map[key]int{}
	ids := shownIDs{capture: capture}
	for i := range capture.Records {
		record := &capture.Records[i]
		if record.Unusable != "" {
			continue
		}
		tool := evidence.Tool{Method: record.Request.Method, Operation: record.Request.Operation()}
		tool.Template, tool.Params = templateOf(record.Request.Path, &ids)
		k := key{tool.Method, tool.Template, tool.Operation}
		if _, known := tools[k]; !known {
			tools[k], m.Tools = len(m.Tools), append(m.Tools, tool)
		}
		known := &m.Tools[tools[k]]
		for _, pair := range evidence.ParseQuery(record.Request.Query) {
			if at, found := slices.BinarySearch(known.Query, pair.Name); !found {
				known.Query = slices.Insert(known.Query, at, pair.Name)
			}
		}
	}
	m.NameTools()
	return m
}

func templateOf(path string, ids *shownIDs) (string, []evidence.Param) {
	segments := strings.Split(strings.TrimPrefix(path, "/"), "/")
	var params []evidence.Param
	for i, segment := range segments {
		param := evidence.Param{Index: i, Name: "id"}
		value := evidence.DecodeSegment(segment)
		if base, extension, ok := strings.Cut(segment, "."); ok && every(extension, isLower) && LooksLikeID(base) {
			value, param.Suffix = base, "."+extension
		}
		if param.Rule = evidence.FormatRule(value); param.Rule == "" {
			if !LooksLikeID(value) && !ids.has(value) {
				continue
			}
			param.Rule = "opaque-token"
		}
		if len(params) > 0 {
			param.Name += "_" + strconv.Itoa(len(params)+1)
		}
		segments[i], params = "{"+param.Rule+"}"+param.Suffix, append(params, param)
	}
	return "/" + strings.Join(segments, "/"), params
}

// shownIDs is the entities' ids, and other random words, in a recording's answers. They are collected only if a path might hold one.
type shownIDs struct {
	capture *evidence.Capture
	ids     map[string]bool
}

func (s *shownIDs) has(segment string) bool {
	all, _ := classes(segment)
	if isShortHex := len(segment) >= 4 && every(segment, isHex); !isShortHex && (len(segment) < 5 || all&(digitClass|upperClass) == 0) {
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
		} else if key, text := child.Key(), child.Text(); len(key) <= 4 && ownIDNames[key] || every(text, isAlnum) && looksRandom(text, minShortToken) {
			s.ids[text] = true
		}
	}
}
