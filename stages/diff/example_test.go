package diff_test

import (
	"fmt"

	"github.com/fidelity/fidelity/stages/diff"
)

func ExampleParseRule() {
	for _, text := range []string{"GET /api/books/{id}:/**/etag", "etag"} {
		if rule, err := diff.ParseRule(text); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(rule)
		}
	}
	// Output:
	// GET /api/books/{id}:/**/etag
	// ignore rule "etag": write a pointer such as /items/*/rank, or TOOL:POINTER, or METHOD /route:POINTER
}
