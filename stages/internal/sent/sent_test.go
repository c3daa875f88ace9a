package sent

import (
	"fmt"
	"slices"
	"testing"

	"github.com/fidelity/fidelity/evidence"
)

func TestEachPairsValuesByTheirPlaces(t *testing.T) {
	live := &evidence.Request{Path: "/books/7", Query: "a=1&a=2&b=x", Body: evidence.NewBody("application/json", `{"n":1.0,"tags":[1],"x":true}`)}
	env := &evidence.Request{Path: "/books/9", Query: "c=3&a=1&a=4", Body: evidence.NewBody("text/json", `{"tags":[2,3],"n":1,"y":"z"}`)}
	var got []string
	Each(live, env, func(v *Value) {
		if v.Live != v.Env {
			got = append(got, fmt.Sprintf("%s %s %s %s %t", v.Pointer(), v.Name, v.Live, v.Env, v.Unlike))
		}
	})
	want := []string{
		"/path/2 books 7 9 false", "/query/a a 2 4 false", "/query/b b x  true", "/query/c c  3 true",
		"/body/tags/0 tags 1 2 false", "/body/tags/1 tags  3 true", "/body/x x true  true", `/body/y y  "z" true`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
