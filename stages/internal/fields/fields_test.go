package fields

import (
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/protocol/resource"
)

func TestWhatANameRefersTo(t *testing.T) {
	routes := resource.NewRoutes(&evidence.Manifest{Tools: []evidence.Tool{{Template: "/shelves"}, {Template: "/votes"}}})
	c := NewCatalog(routes, idmap.NewCollections(routes))
	for name, want := range map[string]string{
		"shelf": "shelf", "topShelfId": "shelf", "userid": "user", "parent": "vote#parent",
		"vote": "", "shelves": "", "shelf_count": "", "stars": "", "created": "",
	} {
		f, got := c.object("vote").Field(name, nil), ""
		if c.MayRefer(f, false) {
			got = f.Target.Name
		}
		if got != want {
			t.Errorf("%s refers to %q, want %q", name, got, want)
		}
	}
}
