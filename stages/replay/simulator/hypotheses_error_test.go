package simulator_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/replay/simulator"
)

// shopCapture has two tables, one of which refers to the other, and no error.
const shopCapture = `
	GET /brands => 200 [{"id":11,"name":"Acme","email":"acme@example.com"},{"id":12,"name":"Birch","email":"birch@example.com"},{"id":13,"name":"Cove","email":"cove@example.com"}]
	GET /products => 200 [{"id":1,"title":"Kettle","sku":"K-1","stock":4,"status":"live","brand_id":11},{"id":2,"title":"Teapot","sku":"T-1","stock":7,"status":"draft","brand_id":12}]
	POST /brands {"name":"Dune","email":"dune@example.com"} => 201 {"id":14,"name":"Dune","email":"dune@example.com"}
	GET /brands/14 => 200 {"id":14,"name":"Dune","email":"dune@example.com"}
	DELETE /brands/14 => 204
	POST /products {"title":"Mug","sku":"M-1","stock":2,"status":"live","brand_id":11} => 201 {"id":3,"title":"Mug","sku":"M-1","stock":2,"status":"live","brand_id":11}
	PATCH /products/3 {"stock":3} => 200 {"id":3,"title":"Mug","sku":"M-1","stock":3,"status":"live","brand_id":11}
	GET /products/3 => 200 {"id":3,"title":"Mug","sku":"M-1","stock":3,"status":"live","brand_id":11}
`

func TestMissingThings(t *testing.T) {
	const named = shopCapture + `GET /brands/99 => 404 {"error":"Brand 99 not found","path":"/brands/99"}`
	teach(t, []lesson{
		{name: "the key and path are filled in", capture: named, calls: `
			GET /brands/77 => 404 {"error":"Brand 77 not found","path":"/brands/77"}
			DELETE /brands/13 => 204
			DELETE /brands/13 => 404 {"error":"Brand 13 not found","path":"/brands/13"}`},
		{name: "another table borrows the answer", capture: named, calls: `
			PATCH /products/77 {"stock":1} => 404 {"error":"Product 77 not found","path":"/products/77"}`},
		{name: "borrowing is assumed", capture: named, trust: simulator.Seen, calls: `
			GET /products/77 => refused missing`},
		{name: "any status", capture: shopCapture + `GET /brands/14 => 403 {"error":"forbidden"}`, calls: `
			GET /brands/77 => 403 {"error":"forbidden"}`},
		{name: "null", capture: shopCapture + `GET /brands/14 => 200 null`, calls: `
			GET /brands/77 => 200 null`},
		{name: "a parent", capture: named + `
			GET /brands/12/products => 200 [{"id":2,"title":"Teapot","sku":"T-1","stock":7,"status":"draft","brand_id":12}]`, calls: `
			GET /brands/77/products => 404 {"error":"Brand 77 not found","path":"/brands/77/products"}`},
		{name: "never shown", capture: shopCapture, calls: `
			GET /brands/77 => refused missing`},
	})
}

func TestGuards(t *testing.T) {
	teach(t, []lesson{
		{name: "required", capture: shopCapture + `POST /brands {"email":"x@example.com"} => 422 {"errors":["Name cannot be blank"]}`, calls: `
			POST /brands {"email":"y@example.com"} => 422 {"errors":["Name cannot be blank"]}
			POST /products {"sku":"J-1"} => 422 {"errors":["Title cannot be blank"]}
			PATCH /products/1 {"title":""} => 422 {"errors":["Title cannot be blank"]}
			POST /products {"title":"Jug","sku":"J-1"} => 201 «.*»
			PATCH /products/1 {"stock":9} => 200 «.*»`},
		{name: "moving a guard is assumed", trust: simulator.Seen,
			capture: shopCapture + `POST /brands {"email":"x@example.com"} => 422 {"errors":["Name cannot be blank"]}`, calls: `
			POST /brands {"email":"y@example.com"} => 422 {"errors":["Name cannot be blank"]}
			POST /products {"sku":"J-1"} => refused graded assumed`},
		{name: "with no error to go by, a row with no name is refused", capture: notesCapture, calls: `
			POST /notes {"pinned":true} => refused title
			PATCH /notes/1 {"title":7} => refused title`},
		{name: "taken", capture: shopCapture + `
			POST /brands {"name":"Acme","email":"x@example.com"} => 409 {"error":"a brand with name Acme already exists","id":11}`, calls: `
			POST /brands {"name":"Cove","email":"y@example.com"} => 409 {"error":"a brand with name Cove already exists","id":13}
			PATCH /products/1 {"sku":"T-1"} => 409 {"error":"a product with sku T-1 already exists","id":2}
			PATCH /products/1 {"sku":"K-1"} => 200 «.*»
			PATCH /products/1 {"title":"Teapot"} => 200 «.*»`},
		{name: "several fields at once", capture: shopCapture + `
			POST /products {"sku":"K-1","stock":1,"status":"live","brand_id":11} => 400 {"title":["This field is required."],"sku":["Already taken."]}`, calls: `
			POST /brands {"name":"Acme","email":"y@example.com"} => 400 {"name":["Already taken."]}
			POST /products {"stock":1,"status":"live","brand_id":11} => 400 {"title":["This field is required."],"sku":["This field is required."]}`},
		{name: "a bound", capture: shopCapture + `PATCH /products/1 {"stock":900} => 400 {"error":"stock must be at most 50"}`, calls: `
			PATCH /products/2 {"stock":51} => 400 {"error":"stock must be at most 50"}
			POST /products {"title":"Jug","stock":60} => 400 {"error":"stock must be at most 50"}
			PATCH /products/2 {"stock":50} => 200 «.*»`},
		{name: "a length", capture: shopCapture + `PATCH /products/1 {"title":"A very long title"} => 400 {"error":"title is too long (at most 8 characters)"}`, calls: `
			PATCH /products/2 {"title":"Samovar set"} => 400 {"error":"title is too long (at most 8 characters)"}
			PATCH /products/2 {"title":"Samovar"} => 200 «.*»`},
		{name: "choices", capture: shopCapture + `PATCH /products/1 {"status":"odd"} => 400 {"error":"odd is not one of live, draft, sold-out"}`, calls: `
			PATCH /products/2 {"status":"lost"} => 400 {"error":"lost is not one of live, draft, sold-out"}
			PATCH /products/2 {"status":"sold-out"} => 200 «.*»`},
		{name: "a type", capture: shopCapture + `PATCH /products/1 {"stock":"many"} => 400 {"error":"stock must be a number"}`, calls: `
			PATCH /products/2 {"stock":[1]} => 400 {"error":"stock must be a number"}
			PATCH /products/2 {"stock":1} => 200 «.*»`},
		{name: "a format", capture: shopCapture + `POST /brands {"name":"Elm","email":"elm"} => 400 {"error":"invalid email"}`, calls: `
			POST /brands {"name":"Fir","email":"fir at home"} => 400 {"error":"invalid email"}
			POST /brands {"name":"Fir","email":"fir@example.com"} => 201 «.*»`},
		{name: "an unknown reference", capture: shopCapture + `PATCH /products/1 {"brand_id":99} => 400 {"error":"brand 99 does not exist"}`, calls: `
			POST /products {"title":"Jug","brand_id":77} => 400 {"error":"brand 77 does not exist"}
			PATCH /products/2 {"brand_id":13} => 200 «.*»`},
		{name: "in use", capture: shopCapture + `DELETE /brands/11 => 409 {"error":"still has products"}`, calls: `
			DELETE /brands/12 => 409 {"error":"still has products"}
			DELETE /brands/13 => 204`},
		{name: "a broken body", capture: shopCapture + `POST /brands {"name": => 400 {"error":"bad JSON"}`, calls: `
			PATCH /products/1 {stock} => 400 {"error":"bad JSON"}`},
		{name: "a query's bound", capture: shopCapture + `
			GET /brands?limit=1 => 200 [{"id":11,"name":"Acme","email":"acme@example.com"}]
			GET /brands?limit=900 => 400 {"error":"limit must be between 1 and 100"}`, calls: `
			GET /brands?limit=0 => 400 {"error":"limit must be between 1 and 100"}
			GET /brands?limit=100 => 200 «.*»`},
		{name: "a list's sort and pages", capture: shopCapture + `
			GET /brands?sort=-name&page=1&limit=1 => 200 [{"id":13,"name":"Cove","email":"cove@example.com"}]
			GET /brands?sort=name&page=2&limit=1 => 200 [{"id":12,"name":"Birch","email":"birch@example.com"}]
			GET /products?sort=-title&page=1&limit=1 => 200 [{"id":2,"title":"Teapot","sku":"T-1","stock":7,"status":"draft","brand_id":12}]
			GET /brands?sort=colour => 400 {"error":"unknown field colour"}
			GET /brands?page=9&limit=1 => 404 {"error":"no page 9"}`, calls: `
			GET /products?sort=weight => 400 {"error":"unknown field weight"}
			GET /products?page=3&limit=1 => 404 {"error":"no page 3"}
			GET /products?sort=stock&page=2&limit=1 => 200 «.*»`},
		{name: "an unexplained error stays with its request", capture: shopCapture + `PATCH /products/1 {"stock":5} => 500 {"error":"oops"}`, calls: `
			PATCH /products/1 {"stock":6} => 200 «.*»
			PATCH /products/2 {"stock":5} => 200 «.*»`},
		{name: "an error that names no field blames none that was left out", capture: shopCapture + `
			PATCH /products/1 {"title":"Pot"} => 422 {"title":"Invalid request","status":422}`, calls: `
			PATCH /products/2 {"status":"live"} => 200 «.*»
			PATCH /products/2 {"title":"Pan"} => 200 «.*»`},
		{name: "a problem document keeps its own names", capture: shopCapture + `
			POST /products {"sku":"J-1","stock":1,"status":"live","brand_id":11} => 422 {"title":"Bad request","status":422,"detail":"title is required"}`, calls: `
			POST /brands {"email":"y@example.com"} => 422 {"title":"Bad request","status":422,"detail":"name is required"}`},
		{name: "a further capture adds errors", capture: shopCapture, further: `
			POST /brands {"name":"Acme","email":"x@example.com"} => 409 {"error":"name already exists"}
			PATCH /products/41 {"stock":-2} => 422 {"error":"stock must not be negative"}
			GET /products/999 => 404 {"error":"not found"}`, calls: `
			POST /brands {"name":"Cove","email":"y@example.com"} => 409 {"error":"name already exists"}
			PATCH /products/2 {"stock":-1} => 422 {"error":"stock must not be negative"}
			PATCH /products/77 {"stock":1} => 404 {"error":"not found"}`},
	})
}

func TestErrorStyles(t *testing.T) {
	const nameless = shopCapture + `POST /brands {"email":"x@example.com"} => 422 `
	teach(t, []lesson{
		{name: "a place and the input", capture: nameless + `{"detail":[{"type":"missing","loc":["body","name"],"input":{"email":"x@example.com"}}]}`, calls: `
			POST /products {"sku":"J-1"} => 422 {"detail":[{"type":"missing","loc":["body","title"],"input":{"sku":"J-1"}}]}`},
		{name: "a summary and a map", capture: nameless + `{"message":"The name field is required.","errors":{"name":["The name field is required."]}}`, calls: `
			POST /products {"sku":"J-1"} => 422 {"message":"The title field is required.","errors":{"title":["The title field is required."]}}`},
		{name: "a pointer", capture: nameless + `{"errors":[{"title":"can't be blank","source":{"pointer":"/data/attributes/name"}}]}`, calls: `
			POST /products {"sku":"J-1"} => 422 {"errors":[{"title":"can't be blank","source":{"pointer":"/data/attributes/title"}}]}`},
		{name: "a time and a path", capture: nameless + `{"timestamp":"2026-03-01T12:00:08Z","status":422,"path":"/brands"}`, calls: `
			POST /products {"sku":"J-1"} => 422 {"timestamp":"2026-03-01T12:00:09Z","status":422,"path":"/products"}`},
		{name: "plain text", capture: nameless + `name: must not be blank`, calls: `
			POST /products {"sku":"J-1"} => 422 title: must not be blank`},
		{name: "no body", capture: nameless, calls: `
			POST /brands {"email":"y@example.com"} => 422
			POST /brands {"name":"Elm"} => 201 «.*»`},
		{name: "a list of messages", capture: shopCapture + `
			POST /brands {"name":"Acme","email":"acme"} => 422 {"errors":["Name has already been taken","Email is invalid"]}`, calls: `
			POST /brands {"name":"Elm","email":"elm"} => 422 {"errors":["Email is invalid"]}
			POST /brands {"name":"Cove","email":"elm@example.com"} => 422 {"errors":["Name has already been taken"]}
			POST /brands {"name":"Cove","email":"elm"} => 422 {"errors":["Name has already been taken","Email is invalid"]}`},
		{name: "the row's state", capture: `
			GET /orders => 200 [{"id":1,"status":"open"},{"id":2,"status":"paid"},{"id":3,"status":"paid"},{"id":4,"status":"open"}]
			DELETE /orders/1 => 204
			DELETE /orders/2 => 409 {"error":"a paid order cannot be deleted"}`, calls: `
			DELETE /orders/3 => 409 {"error":"a paid order cannot be deleted"}
			DELETE /orders/4 => 204`},
	})
}
