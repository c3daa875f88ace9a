package serve_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/fidelity/fidelity/stages/replay/serve"
)

// A stateful fake of an application, from one HAR.
func Example() {
	app, err := serve.Load("../../../testdata/samples/capture.har")
	if err != nil {
		log.Fatal(err)
	}
	fake := httptest.NewServer(app)
	defer fake.Close()

	show := func(response *http.Response, err error) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(response.Status)
		_ = response.Body.Close()
	}
	show(http.Post(fake.URL+"/api/notes", "application/json", strings.NewReader(`{"title":"Tides","body":"at six"}`)))
	show(http.Get(fake.URL + "/api/notes/3"))
	app.Reset("")
	show(http.Get(fake.URL + "/api/notes/3"))
	// Output:
	// 201 Created
	// 200 OK
	// 404 Not Found
}
