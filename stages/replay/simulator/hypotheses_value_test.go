package simulator_test

import "testing"

func TestAWriteMayAnswerInTwoShapes(t *testing.T) {
	teach(t, []lesson{{name: "null, and then the row", capture: `
		PATCH /tasks/5 {"done":false} => 200 null
		GET /tasks/5 => 200 {"id":5,"title":"Sweep","done":false}
		PATCH /tasks/6 {"done":true} => 200 {"id":6,"title":"Dust","done":true}`, calls: `
		PATCH /tasks/5 {"done":true} => 200 {"id":5,"title":"Sweep","done":true}`}})
}
