package judge

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
)

var (
	// resourceMembers are all that a JSON:API resource may have.
	resourceMembers = setOf("type id lid attributes relationships links meta")
	// kindNames may say what kind of thing an object is. They may also be mere data.
	kindNames = []string{"type", "kind", "object", "model", "_type", "resource_type", "resourceType", "entity_type", "entityType"}
)

// DeclaredType returns the collection that an object says it is of, as GraphQL and JSON:API have it, or "".
func DeclaredType(object jsonview.Value) string {
	name, isResource := "", true
	member := object.First()
	for n := 0; n < widestEntity && member.Exists(); n, member = n+1, member.Next() {
		key, isString := member.Key(), member.Kind() == jsonview.String
		switch {
		case key == "__typename" && isString:
			return member.Text()
		case key == "type" && isString:
			name = member.Text()
		case key == "id":
			isResource = isResource && isString
		default:
			isResource = isResource && resourceMembers[key]
		}
	}
	if !isResource {
		return ""
	}
	return name
}

// kindOf returns "#" and the kind that an entity may say it is, or "".
func kindOf(entity jsonview.Value) string {
	for _, name := range kindNames {
		if kind := entity.Get(name); kind.Kind() == jsonview.String {
			return "#" + kind.Text()
		}
	}
	return ""
}

// otherKind returns an entity's kind if those that hold either of its ids are of others, as in a list of search
// results, where each kind has its own numbers. Otherwise it returns "".
func (s *space) otherKind(live, env string, entity jsonview.Value) string {
	kind := kindOf(entity)
	for _, holder := range []*link{s.byLive[live], s.byEnv[env]} {
		if holder == nil {
			continue
		}
		if held := kindOf(holder.entity); held == "" || held == kind {
			return ""
		}
	}
	return kind
}

// apartFor returns the map that has been set apart for an entity's kind or its parent, or nil.
func (s *space) apartFor(scope string, entity jsonview.Value) *space {
	if s.apart == nil {
		return nil
	}
	if apart := s.apart[scope+kindOf(entity)]; apart != nil {
		return apart
	}
	return s.apart[scope]
}
