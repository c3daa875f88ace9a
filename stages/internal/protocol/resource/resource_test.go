package resource

import (
	"testing"

	"github.com/fidelity/fidelity/evidence"
)

func TestWhatACallIsAbout(t *testing.T) {
	manifest := &evidence.Manifest{Tools: []evidence.Tool{
		{Method: "PATCH", Template: "/shelves/{int}/books/{int}", Params: []evidence.Param{{Index: 1}, {Index: 3}}},
		{Method: "POST", Template: "/issues/delete"},
		{Method: "GET", Template: "/issues/assigned"},
	}}
	for i, want := range []string{"book /shelves/3/books ", "issue /issues/delete /issues", "issue /issues/assigned "} {
		tool := &manifest.Tools[i]
		match := evidence.Match{Tool: tool, Index: i, Args: []string{"3", "7"}}
		got := NewRoutes(manifest).Noun(match) + " " + Collection(match) + " " + BulkCollection(&evidence.Request{Method: tool.Method}, match)
		if got != want {
			t.Errorf("%s: got %q, want %q", tool.Template, got, want)
		}
	}
}
