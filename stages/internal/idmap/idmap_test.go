package idmap

import (
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol/resource"
)

func TestStrictKeepsTheFirstPairUnlessOneIsOfEqualIDs(t *testing.T) {
	var m Strict
	for _, offer := range [][2]string{{"1", "2"}, {"1", "3"}, {"7", "7"}, {"7", "9"}} {
		m.Learn(offer[0], offer[1])
	}
	first, _ := m.Lookup("1")
	if _, mapped := m.Lookup("7"); first != "2" || mapped || m.Conflicts != 2 {
		t.Errorf("1 is %q, 7 is mapped %v, after %d conflicts", first, mapped, m.Conflicts)
	}
}

func sighting(live, env, object, scope string) Sighting {
	v, _ := jsonview.Parse(object)
	return Sighting{live, env, v, scope}
}

func TestTeach(t *testing.T) {
	ann := sighting("1", "2", `{"kind":"a","name":"Ann"}`, "/teams/1/users")
	for name, c := range map[string]struct {
		next Sighting
		want bool
	}{
		"the same pair":          {ann, true},
		"another partner":        {sighting("1", "3", `{"kind":"a","name":"Bo"}`, "/teams/1/users"), false},
		"another kind":           {sighting("1", "3", `{"kind":"b","name":"Bo"}`, "/teams/1/users"), true},
		"another parent's child": {sighting("1", "3", `{"kind":"a","name":"Bo"}`, "/teams/2/users"), true},
	} {
		m := NewCollections(resource.NewRoutes(&evidence.Manifest{}))
		m.Teach(m.Of("user"), ann)
		if got := m.Teach(m.Of("user"), c.next); got != c.want || (m.Conflicts == 0) != c.want {
			t.Errorf("%s: got %v and %d conflicts", name, got, m.Conflicts)
		}
	}
}

func TestOneEntityUnderTwoNamesMergesThem(t *testing.T) {
	m := NewCollections(resource.NewRoutes(&evidence.Manifest{}))
	m.Teach(m.Of("user"), sighting("1", "2", `{"name":"Ann"}`, ""))
	m.Teach(m.Of("user"), sighting("5", "6", `{"name":"Bo"}`, ""))
	m.Teach(m.Of("assignee"), sighting("1", "2", `{"name":"Ann"}`, ""))
	if env, _ := m.Existing("assignee").Lookup("", "5"); env != "6" {
		t.Errorf("assignee 5 is %q", env)
	}
}
