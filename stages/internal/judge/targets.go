package judge

import (
	"slices"
)

// tellingWeight is what pairs must weigh, at their digits less one each, before a collection is believed to explain them.
const tellingWeight = 3

// fitsTargets narrows the collections that a space of references may stand for, by a new pair.
// It reports false if they all contradict it: once bound, a field never falls back on another.
func (m *Memory) fitsTargets(s *space, live, env string) bool {
	if s.hasEntities() || m.routes.nouns[s.name] {
		return true
	}
	narrow := func(keep func(*space) bool) bool {
		if !slices.ContainsFunc(s.targets, keep) {
			return false
		}
		s.targets = slices.DeleteFunc(s.targets, func(t *space) bool { return !keep(t) })
		return true
	}
	if narrow(func(t *space) bool { return t.confirms(live, env) }) {
		s.weight += len(live) + len(env) - 1
		return true
	}
	if narrow(func(t *space) bool { return !t.contradicts(live, env) }) {
		return true
	}
	if s.weight >= tellingWeight {
		return false
	}
	s.targets = nil
	for _, other := range m.recentSpaces() {
		if other.merged == nil && other.confirms(live, env) && other.agreesWith(s.links) {
			s.targets, s.weight = append(s.targets, other), len(live)+len(env)-1
		}
	}
	return true
}

func (s *space) agreesWith(links []*link) bool {
	return !slices.ContainsFunc(links[:min(len(links), 64)], func(l *link) bool { return s.contradicts(l.live, l.env) })
}

// isConfirmed reports whether an entity has shown a link of s, here or in a collection that s stands for.
func (s *space) isConfirmed(l *link) bool {
	return l.entity.Exists() || s.confirms(l.live, l.env) ||
		slices.ContainsFunc(s.resolve().targets, func(t *space) bool { return t.confirms(l.live, l.env) })
}
