package unordered_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestUnordered(t *testing.T) {
	const list = ` => [«{"id":"1a7f3c9e","n":"x"},{"id":"8b2d4e6f","n":"y"}|{"id":"3c5e7a9b","n":"y"},{"id":"9d1f2b4c","n":"x"}»]`
	judgetest.Check(t, []judgetest.Case{
		{"each side in the order of its random ids", `GET /a` + list, ""},
		{"not when the request sorts on another field", `GET /a?sort=n` + list, "0 order"},
		{"not by counters", `GET /a => [«{"id":1,"n":"x"},{"id":2,"n":"y"}|{"id":5,"n":"y"},{"id":6,"n":"x"}»]`, "0 order"},
		{"members must still pair", `GET /a => [«{"id":"1a7f3c9e","n":"x"},{"id":"8b2d4e6f","n":"y"}|{"id":"3c5e7a9b","n":"y"},{"id":"9d1f2b4c","n":"z"}»]`, "0 length"},
		{"rows that nothing tells apart teach nothing", `GET /a/ids => [«{"id":"1a7f3c9e"},{"id":"8b2d4e6f"}|{"id":"3c5e7a9b"},{"id":"9d1f2b4c"}»]` + "\nGET /a" + list, ""},
	})
}
