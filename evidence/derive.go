package evidence

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// DeriveManifest finds a capture's tools as REA does. Records with one method, template and operation form a group;
// the groups on the application's origin that look like an API are tools; and literals that vary as ids do then become
// parameters, by the rules after-uid-literal, opaque-token, sibling-variance and prefix-variance.
func DeriveManifest(c *Capture) *Manifest {
	m := &Manifest{Origin: c.Origin()}
	_, host, _ := strings.Cut(m.Origin, "://")
	m.Name = slug(host, '-')
	var groups []*group
	for _, g := range groupRecords(c) {
		if reason := g.exclusion(m.Origin); reason != "" {
			m.Excluded = append(m.Excluded, Exclusion{g.method, g.origin, g.template(), reason})
		} else {
			groups = append(groups, g)
		}
	}
	slices.SortFunc(m.Excluded, func(a, b Exclusion) int {
		return cmp.Or(cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.Template, b.Template),
			cmp.Compare(a.Method, b.Method), cmp.Compare(a.Reason, b.Reason))
	})
	m.Excluded = slices.Compact(m.Excluded)
	groups = generalise(groups)
	dropLoneOperations(groups)
	for _, g := range groups {
		m.Tools = append(m.Tools, g.tool())
	}
	m.NameTools()
	return m
}

// A group is the records that will be one tool. Lists of groups are in the order of their first records.
type group struct {
	method, origin string
	operation      Operation
	segments       []segment
	records        []member
}

// A member is a record, and its position in the capture.
type member struct {
	*Record
	position int
}

// A segment is a literal, or else a parameter with its rule and name.
type segment struct{ literal, rule, name string }

func (s segment) isLiteral() bool { return s.rule == "" }

// isOptIn reports whether the segment is a parameter by one of the rules in generalise.go, and not by its format.
func (s segment) isOptIn() bool { return s.rule != "" && !isFormatRule(s.rule) }

// appendKey appends a map key for some segments. A parameter is spelt as its rule or, with byName, an opt-in one as its name.
func appendKey(key []byte, segments []segment, byName bool) []byte {
	for _, s := range segments {
		switch {
		case s.isLiteral():
			key = append(append(key, '/'), s.literal...)
		case byName && s.isOptIn():
			key = append(append(key, "/#"...), s.name...) // no path holds a # or a ?
		default:
			key = append(append(key, "/?"...), s.rule...)
		}
	}
	return key
}

// A routeKey tells groups apart.
type routeKey struct {
	method, origin, path string
	operation            Operation
}

func groupRecords(c *Capture) []*group {
	var groups []*group
	var segments []segment
	var key []byte
	byRoute := map[routeKey]*group{}
	for i := range c.Records {
		r := &c.Records[i]
		if r.Unusable != "" {
			continue
		}
		segments = segments[:0]
		for text := range strings.SplitSeq(strings.TrimPrefix(r.Request.Path, "/"), "/") {
			if rule := FormatRule(text); rule != "" {
				segments = append(segments, segment{rule: rule, name: formatNames[rule]})
			} else {
				segments = append(segments, segment{literal: text})
			}
		}
		key = appendKey(key[:0], segments, false)
		route := routeKey{r.Request.Method, r.Origin, string(key), r.Request.Operation()}
		g := byRoute[route]
		if g == nil {
			g = &group{method: route.method, origin: r.Origin, operation: route.operation, segments: slices.Clone(segments)}
			byRoute[route], groups = g, append(groups, g)
		}
		g.records = append(g.records, member{r, i})
	}
	return groups
}

// exclusion says why a group is not a tool, or "".
func (g *group) exclusion(origin string) string {
	some := func(holds func(member) bool) bool { return slices.ContainsFunc(g.records, holds) }
	first := g.records[0].Request.Path
	switch {
	case g.origin != origin:
		return string(OtherOrigin)
	case strings.HasPrefix(first, "/api/"), strings.HasPrefix(first, "/apis/"),
		some(func(r member) bool { return IsJSONLike(r.Response.MediaType) }):
		return ""
	case (takesBody(g.method) || g.method == "DELETE") && !some(member.hasContent) &&
		some(func(r member) bool { return r.Status/100 == 2 }):
		return ""
	case some(member.isAsset):
		return "ui-page-or-asset"
	}
	return "non-json"
}

func (r member) hasContent() bool {
	return r.Status != 204 && r.Status != 205 && r.Response.Kind != NoBody && !r.statedEmpty
}

func (r member) isAsset() bool {
	return isMarkup(r.Response.MediaType) || isAssetType(r.Response.MediaType) || hasAssetExtension(r.Request.Path)
}

// dropLoneOperations keeps an operation only where it is needed to tell routes apart.
func dropLoneOperations(groups []*group) {
	var posts []*group
	templates := map[string]int{}
	for _, g := range groups {
		if g.method == "POST" {
			posts = append(posts, g)
			templates[g.template()]++
		}
	}
	for _, g := range posts {
		if g.operation != (Operation{}) && templates[g.template()] == 1 && !slices.ContainsFunc(posts, g.overlaps) {
			g.operation = Operation{}
		}
	}
}

func (g *group) overlaps(other *group) bool {
	return g != other && slices.EqualFunc(g.segments, other.segments, func(a, b segment) bool {
		if a == (segment{}) || b == (segment{}) {
			return a == b // No parameter stands for the empty segment after a trailing slash.
		}
		return a == b || a.isOptIn() || b.isOptIn()
	})
}

// params names a second parameter of one name with _2, and so on.
func (g *group) params() []Param {
	var params []Param
	uses := map[string]int{}
	for i, s := range g.segments {
		if s.isLiteral() {
			continue
		}
		name := s.name
		uses[name]++
		if uses[name] > 1 {
			name += "_" + strconv.Itoa(uses[name])
		}
		params = append(params, Param{Index: i, Name: name, Rule: s.rule})
	}
	return params
}

func (g *group) template() string {
	parts := make([]string, len(g.segments))
	for i, s := range g.segments {
		parts[i] = s.literal
	}
	for _, p := range g.params() {
		parts[p.Index] = "{" + p.Name + "}"
		if isFormatRule(p.Rule) {
			parts[p.Index] = "{" + p.Rule + "}"
		}
	}
	return "/" + strings.Join(parts, "/")
}

func (g *group) tool() Tool {
	tool := Tool{Method: g.method, Template: g.template(), Params: g.params(), Operation: g.operation}
	slices.SortFunc(g.records, func(a, b member) int { return a.position - b.position })
	names := map[string]bool{}
	for _, r := range g.records {
		tool.Ordinals = append(tool.Ordinals, r.Ordinal)
		for _, pair := range ParseQuery(r.Request.Query) {
			names[pair.Name] = true
		}
	}
	tool.Query = slices.Sorted(maps.Keys(names))
	return tool
}
