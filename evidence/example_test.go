package evidence_test

import (
	"fmt"
	"log"

	"github.com/fidelity/fidelity/evidence"
)

func Example() {
	capture, err := evidence.Load("../testdata/samples/capture.har")
	if err != nil {
		log.Fatal(err)
	}
	manifest := evidence.DeriveManifest(capture)
	fmt.Println(len(capture.Records), "records,", len(manifest.Tools), "tools at", manifest.Origin)

	match := evidence.NewRouter(manifest).Route(&evidence.Request{Method: "GET", Path: "/api/notes/42"})
	fmt.Println(match.Tool.Name, match.Args)
	// Output:
	// 17 records, 7 tools at http://notes.test
	// get_notes_by_id [42]
}
