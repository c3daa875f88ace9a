package evidence_test

import (
	"fmt"
	"testing"

	"github.com/fidelity/fidelity/evidence"
)

func TestRouting(t *testing.T) {
	type params = []evidence.Param
	tool := func(name, method, template string, p params) evidence.Tool {
		return evidence.Tool{Name: name, Method: method, Template: template, Params: p}
	}
	rpc := func(name, template string) evidence.Tool {
		return evidence.Tool{Name: name, Method: "POST", Template: template, Operation: evidence.Operation{Kind: "graphql", Name: name}}
	}
	router := evidence.NewRouter(&evidence.Manifest{Tools: []evidence.Tool{
		tool("root", "GET", "/", nil),
		tool("number", "GET", "/a/{numeric}", params{{Index: 1, Rule: "numeric"}}),
		tool("hash", "GET", "/h/{hex}", params{{Index: 1, Rule: "hex"}}),
		tool("slug", "GET", "/a/{id}", params{{Index: 1, Rule: "sibling-variance"}}),
		tool("literal", "GET", "/a/x y", nil),
		tool("braces", "GET", "/b/{id}", nil),
		tool("early", "GET", "/c/{id}/z", params{{Index: 1}}),
		tool("late", "GET", "/c/y/{id}", params{{Index: 2}}),
		tool("suffixed", "GET", "/a/{id}.json", params{{Index: 1, Suffix: ".json"}}),
		tool("rest", "GET", "/f/{path}/raw", params{{Index: 1, Rest: true}}),
		rpc("Me", "/graphql"), tool("anonymous", "POST", "/graphql", nil), tool("only", "POST", "/other/graphql", nil),
	}})
	for line, want := range map[string]string{
		"/": "root []", "/a/7": "number [7]", "/a/%37": "number [%37]", "/a/seven": "slug [seven]", "/a/%zz": "slug [%zz]",
		"/a/x%20y": "literal []", "/a/x+y": "slug [x+y]", "/a/x%2520y": "slug [x%2520y]", "/a/b%2Fc": "slug [b%2Fc]",
		"/b/{id}": "braces []", "/c/y/z": "early [y]", "/a/7.json": "suffixed [7]", "/f/x/raw/y/raw": "rest [x/raw/y]",
		"/a/": "", "/a/7/": "", "/a": "", "/b/7": "", "get /a/7": "", "PUT /a/7": "", "/f/raw": "",
		"/h/11111111111111111111111111111111":       "", // numeric is the first rule that fits
		`POST /graphql {"operationName":"Me"}`:      "Me []",
		`POST /graphql {"operationName":"You"}`:     "",
		`POST /graphql {"query":"{me}"}`:            "anonymous []",
		`POST /other/graphql {"operationName":"A"}`: "only []",
	} {
		request, got := requestOf(line), ""
		if match := router.Route(&request); match.Tool != nil {
			got = fmt.Sprint(match.Tool.Name, " ", match.Args)
			equal(t, line+": index", router.Manifest().Tools[match.Index].Name, match.Tool.Name)
		}
		equal(t, line, got, want)
	}
}

func TestQueries(t *testing.T) {
	var got []string
	for _, pair := range evidence.ParseQuery("a=1;b=2&&q=100%&x+y=%C3%A9+%zz=&bare") {
		got = append(got, pair.Name, pair.Value)
	}
	equal(t, "pairs", got, []string{"a", "1;b=2", "q", "100%", "x y", "é %zz=", "bare", ""})
}
