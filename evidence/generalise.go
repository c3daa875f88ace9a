package evidence

import (
	"slices"
	"strings"
)

// maxVariedSegments is the longest path that the variance rules look at.
const maxVariedSegments = 32

// generalise applies the opt-in template rules in their order, and merges the groups that they make equal.
func generalise(groups []*group) []*group {
	longest := 0
	for _, g := range groups {
		g.markTokens()
		longest = max(longest, min(len(g.segments), maxVariedSegments))
	}
	groups = mergeEqual(groups)
	for index := 2; index < longest; index++ {
		if varySiblings(reaching(groups, index), index) {
			groups = mergeEqual(groups)
		}
	}
	for index := range longest {
		if varyByPrefix(reaching(groups, index), index) {
			groups = mergeEqual(groups)
		}
	}
	return groups
}

func reaching(groups []*group, index int) []*group {
	return slices.DeleteFunc(slices.Clone(groups), func(g *group) bool {
		return len(g.segments) <= index || len(g.segments) > maxVariedSegments
	})
}

func mergeEqual(groups []*group) []*group {
	first := make(map[routeKey]*group, len(groups))
	return slices.DeleteFunc(groups, func(g *group) bool {
		key := routeKey{method: g.method, operation: g.operation, path: string(appendKey(nil, g.segments, true))}
		earlier := first[key]
		if earlier == nil {
			first[key] = g
			return false
		}
		earlier.records = append(earlier.records, g.records...)
		return true
	})
}

// mayVary reports whether a segment is a literal that a rule may make a parameter.
func (s segment) mayVary() bool {
	switch s.literal {
	case "", "search", "settings", "errors", "list", "members", "versions", "health", "merged", "usage", "checks", "dto", "markdown":
		return false
	}
	return true
}

func isVersion(literal string) bool {
	return len(literal) > 1 && literal[0] == 'v' && literal[1]-'0' <= 9
}

// markTokens applies after-uid-literal and opaque-token.
func (g *group) markTokens() {
	token := classesOf("a0")
	for i, s := range g.segments {
		switch {
		case i > 0 && g.segments[i-1].literal == "uid" && s.mayVary():
			g.segments[i] = segment{rule: "after-uid-literal", name: "uid"}
		case len(s.literal) >= 12 && classesOf(s.literal) == token && !isVersion(s.literal):
			g.segments[i] = segment{rule: "opaque-token", name: "uid"}
		}
	}
}

// varySiblings applies sibling-variance at one index, and reports whether it changed anything.
func varySiblings(groups []*group, index int) (changed bool) {
	families := map[routeKey][]*group{}
	for _, g := range groups {
		others := appendKey(appendKey(nil, g.segments[:index], false), g.segments[index+1:], false)
		key := routeKey{method: g.method, operation: g.operation, path: string(others)}
		families[key] = append(families[key], g)
	}
	for _, siblings := range families { // no family touches another, so their order does not matter
		varying := slices.DeleteFunc(slices.Clone(siblings), func(g *group) bool { return !g.segments[index].mayVary() })
		if i := slices.IndexFunc(siblings, func(g *group) bool { return g.segments[index].isOptIn() }); i >= 0 {
			for _, g := range varying {
				g.segments, changed = slices.Clone(siblings[i].segments), true
			}
			continue
		}
		varying = idLike(varying, index)
		if len(varying) >= 2 {
			shared := varying[0].segments
			shared[index] = segment{rule: "sibling-variance", name: idName(shared[index-1].literal)}
			for _, g := range varying[1:] {
				g.segments, changed = slices.Clone(shared), true
			}
		}
	}
	return changed
}

func idLike(siblings []*group, index int) []*group {
	hyphenated := 0
	for _, g := range siblings {
		if strings.Contains(g.segments[index].literal, "-") {
			hyphenated++
		}
	}
	return slices.DeleteFunc(siblings, func(g *group) bool {
		literal := g.segments[index].literal
		isSlug := hyphenated >= 3 && strings.Contains(literal, "-") && strings.HasSuffix(g.segments[index-1].literal, "s")
		return !isSlug && !strings.ContainsAny(literal, "0123456789:")
	})
}

// idName names a parameter after the singular of the literal before it.
func idName(collection string) string {
	if stem, ok := strings.CutSuffix(collection, "ies"); ok && stem != "" {
		collection = stem + "y"
	} else if !strings.HasSuffix(collection, "ss") {
		collection = strings.TrimSuffix(collection, "s")
	}
	return strings.TrimPrefix(slug(collection, '_')+"_id", "_")
}

// varyByPrefix applies prefix-variance at one index, and reports whether it changed anything.
func varyByPrefix(groups []*group, index int) (changed bool) {
	prefixOf := func(g *group) string { return string(appendKey(nil, g.segments[:index], true)) }
	known := map[string]*spellings{}
	for _, g := range groups {
		if g.segments[index].isOptIn() {
			prefix := prefixOf(g)
			if known[prefix] == nil {
				known[prefix] = &spellings{values: map[string]string{}, shapes: map[shape]string{}}
			}
			known[prefix].add(g, index)
		}
	}
	if len(known) == 0 {
		return false
	}
	for _, g := range groups {
		if s := g.segments[index]; s.mayVary() && !isVersion(s.literal) {
			if name := known[prefixOf(g)].parameterLike(s.literal); name != "" {
				g.segments[index], changed = segment{rule: "prefix-variance", name: name}, true
			}
		}
	}
	return changed
}

// classes is a set of bytes, in which 0, a and A stand for all digits, lower-case letters and capitals.
type classes [4]uint64

func classesOf(text string) (set classes) {
	for _, c := range []byte(text) {
		switch {
		case c-'0' <= 9:
			c = '0'
		case c-'a' < 26:
			c = 'a'
		case c-'A' < 26:
			c = 'A'
		}
		set[c/64] |= 1 << (c % 64)
	}
	return set
}

func (a classes) union(b classes) classes {
	return classes{a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]}
}

type shape struct {
	length  int
	classes classes
}

// spellings holds what was seen of the opt-in parameters after one prefix. Each entry gives the earliest one's name.
type spellings struct {
	values map[string]string
	shapes map[shape]string
	// fixed lists the parameters whose values all have one length, of 8 or more.
	fixed []fixedShape
}

type fixedShape struct {
	shape
	name string
}

func (s *spellings) add(g *group, index int) {
	name := g.segments[index].name
	var all shape
	for i, r := range g.records {
		value := strings.Split(strings.TrimPrefix(r.Request.Path, "/"), "/")[index]
		own := shape{len(value), classesOf(value)}
		if s.values[value] == "" {
			s.values[value] = name
		}
		if s.shapes[own] == "" {
			s.shapes[own] = name
		}
		if i > 0 && all.length != own.length {
			own.length = 0
		}
		all = shape{own.length, all.classes.union(own.classes)}
	}
	if fixed := (fixedShape{all, name}); all.length >= 8 && !slices.Contains(s.fixed, fixed) {
		s.fixed = append(s.fixed, fixed)
	}
}

// parameterLike names a parameter that has had this value, or values spelt like it, or is "".
func (s *spellings) parameterLike(literal string) string {
	if s == nil {
		return ""
	}
	if name := s.values[literal]; name != "" {
		return name
	}
	own := shape{len(literal), classesOf(literal)}
	if name := s.shapes[own]; name != "" && strings.ContainsAny(literal, "0123456789") {
		return name
	}
	for _, f := range s.fixed {
		if f.length == own.length && f.classes.union(own.classes) == f.classes {
			return f.name
		}
	}
	return ""
}
