package judge

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
)

var (
	// operatorWords stand beside a field's name in a filter.
	operatorWords = setOf(`filter filters where selector eq neq ne in nin not exact is and or gt gte lt lte any all
		exclude include add remove set connect disconnect variables params input data value values`)
	// ownWords name, in a request, the ids of the call's own collection.
	ownWords = setOf("key keys since after before starting ending max min")
)

// Knows reports whether the map has anything to translate.
func (m *Memory) Knows() bool {
	return len(m.spec.links)+len(m.spec.collections)+len(m.texts.links)+len(m.order) > 0 || m.rules.Origin && m.liveOrigin != m.envOrigin
}

// KnowsEnv reports whether id is on the environment's side of some map.
func (m *Memory) KnowsEnv(id string) bool {
	return m.spec.byEnv[id] != nil || m.spec.ownEnv[id] || m.texts.byEnv[id] != nil ||
		slices.ContainsFunc(m.recentSpaces(), func(s *space) bool { return s.byEnv[id] != nil })
}

// Param translates the decoded value of a path parameter, through the collection that it names.
func (m *Memory) Param(match evidence.Match, param int, live string) (string, bool) {
	scope := Collection(match, param)
	if !m.rules.References {
		if env, ok := m.spec.lookupIn(scope, live); ok {
			return env, true
		}
	}
	if !m.rules.References || !isCounter(live) {
		if l := m.texts.byLive[live]; l != nil {
			l.vouched = true
		}
		return m.text(live)
	}
	noun := m.routes.tools[match.Index].params[param]
	if key := match.Tool.Params[param].Field; key != "" && !ownIDNames[key] && !IsIdentifierField(key) {
		return m.existingSpace(noun+"#"+key).lookup(scope, live)
	}
	return m.inCollection(noun, scope, live)
}

// inCollection looks a number up in a collection. If that does not know it, the id may have been seen under another
// name: as a reference, in a URL, or on an entity of the same kind.
func (m *Memory) inCollection(noun, scope, live string) (string, bool) {
	named := m.existingSpace(noun)
	for _, s := range []*space{named, m.existingSpace(urlPrefix + noun)} {
		if env, ok := s.lookup(scope, live); ok {
			return env, true
		}
	}
	found := ""
	for _, s := range m.recentSpaces() {
		l := s.byLive[live]
		if l == nil || s.merged != nil || named != nil && named.byEnv[l.env] != nil {
			continue
		}
		alike := !m.routes.nouns[s.name] && len(s.targets) == 0 && !strings.HasPrefix(s.name, urlPrefix)
		if named != nil && named.hasEntities() && l.entity.Exists() {
			r := resemble(named.sample, l.entity)
			alike = r.sameKind() && r.sharedKeys >= 4 && (alike || r.sharedKeys == max(r.keysA, r.keysB))
		}
		if alike && found != "" && found != l.env {
			return "", false
		} else if alike {
			found = l.env
		}
	}
	return found, found != ""
}

// Segment translates a decoded segment of a path that fits no tool. previous is the segment before it.
func (m *Memory) Segment(previous, live string) (string, bool) {
	if m.rules.References && isCounter(live) {
		return m.existingSpace(stem(words(previous))).lookup("", live)
	}
	return m.Value(evidence.Match{}, nil, live)
}

// Bulk translates an id that a write to many names, by the strict rules.
func (m *Memory) Bulk(collection, live string) (string, bool) {
	return m.spec.lookupIn(collection, live)
}

// Value translates a value in a query or a body. names are the names that lead to it, outermost first.
func (m *Memory) Value(match evidence.Match, names []string, live string) (string, bool) {
	if !m.rules.References {
		if env, ok := m.spec.Lookup(live); ok {
			return env, true
		}
	}
	if !m.rules.References || !isCounter(live) {
		return m.text(live)
	}
	noun := m.routes.Noun(match)
	var name []string
	isID := false
	for i := len(names) - 1; i >= 0 && len(name) == 0; i-- {
		if f := m.seenField(noun, names[i]); f != nil && !f.ownID && (f.named || f.proved) && !f.literal {
			if env, ok := f.space.lookup("", live); ok {
				return env, true
			}
		}
		all := words(names[i])
		isID = isID || anyIn(idWords, all) || len(all) == 1 && (ownWords[all[0]] || all[0] == "include" || all[0] == "exclude")
		name = slices.DeleteFunc(all, func(w string) bool { return operatorWords[w] || idWords[w] || ownWords[w] || every(w, isDigit) })
	}
	return m.byName(match, name, isID || len(names) == 0, live)
}

func (m *Memory) seenField(noun, name string) *field {
	if s := m.shapes[noun]; s != nil {
		return s.fields[name]
	}
	return nil
}

func (m *Memory) byName(match evidence.Match, name []string, isID bool, live string) (string, bool) {
	own := m.routes.Noun(match)
	if len(name) == 0 {
		if !isID {
			return "", false
		}
		return m.inCollection(own, Collection(match, -1), live)
	}
	if !isID && anyIn(measureWords, name) {
		return "", false
	}
	for _, spelling := range []string{strings.Join(name, "_"), stem(name) + "_id", stem(name) + "Id", stem(name)} {
		if f := m.seenField(own, spelling); f != nil && f.literal && !isID && singular(spelling) == spelling {
			return "", false
		} else if f != nil && (f.named || f.proved) {
			if env, ok := f.space.lookup("", live); ok {
				return env, true
			}
		}
	}
	noun, known := m.namedCollection(name)
	last := singular(name[len(name)-1])
	switch env, ok := m.existingSpace(noun).lookup("", live); {
	case ok:
		return env, true
	case last == "parent" || last == "child":
		return m.inCollection(own, "", live)
	case known:
		return m.inCollection(noun, "", live)
	case personWords[last] || name[0] == "user":
		return m.inCollection("user", "", live)
	}
	return "", false
}

// text translates a string: the whole of it, or the origin, ids and tokens inside it.
func (m *Memory) text(live string) (string, bool) {
	if l := m.texts.byLive[live]; l != nil && !l.isDoubtful() {
		l.sent, l.vouched = true, true
		return l.env, true
	}
	if !m.rules.Embedded && !m.rules.Tokens && !m.rules.Origin || len(live) < 8 {
		return "", false
	}
	var out []byte
	done := 0
	for i := 0; i < len(live); i++ {
		if !isWordByte(live[i]) || i > 0 && isAlnum(live[i-1]) {
			continue
		}
		if n, env := m.wordAt(live, i); n > 0 {
			out, done = append(append(out, live[done:i]...), env...), i+n
			i = done - 1
		}
	}
	return string(out) + live[done:], done > 0
}

// wordAt returns the length and the translation of the origin, id or token that starts at an offset.
func (m *Memory) wordAt(s string, start int) (n int, env string) {
	if m.rules.Origin && m.envOrigin != "" && m.liveOrigin != "" && hasOrigin(s, start, m.liveOrigin) {
		return len(m.liveOrigin), m.envOrigin
	}
	for end := runEnd(s[:min(len(s), start+longestWord)], start, isWordByte); end > start; end-- {
		if end < len(s) && isAlnum(s[end]) {
			continue
		}
		word := s[start:end]
		if start > 0 && isCounter(word) && m.rules.Embedded && isURL(s) && (s[start-1] == '/' || s[start-1] == '=') {
			noun, _ := m.namedCollection(wordsBefore(s[:start]))
			for _, name := range []string{noun, urlPrefix + noun} {
				if env, ok := m.existingSpace(name).lookup("", word); ok {
					return len(word), env
				}
			}
		}
		if l := m.textLink(word); l != nil && len(word) >= minShortToken && !l.isDoubtful() && (m.rules.Embedded || !l.entity.Exists()) {
			l.sent, l.vouched = true, true
			return len(word), l.env
		}
	}
	return 0, ""
}
