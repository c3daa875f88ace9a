package compare_test

import (
	"testing"

	"github.com/fidelity/fidelity/pipeline/compare"
)

// Live counts writers and books from 1 and the other side from 2 and 3, so that every range overlaps.
const (
	writers = `GET /writers => [{"id":«1|2»,"name":"Ann"},{"id":«2|3»,"name":"Bo"},{"id":«3|4»,"name":"Cy"}]` + "\n"
	books   = `GET /books => [{"id":«1|3»,"title":"Salt"},{"id":«2|4»,"title":"Rain"}]` + "\n"

	uuids1  = `«0b6f3c1e-52a7-4d09-9c3e-7a1f20d4b851|1d2e9a70-c4b3-4f68-8e15-03b7c9f6a2d4»`
	uuids2  = `«7c90e2b5-1f3d-4a86-b0c7-d5e48a6f1392|e83a5d17-690b-42cf-a7d1-5f2c8b04e96a»`
	hashes1 = `«9f86d081884c7d659a2feaa0c55ad015|60303ae22b998861bce3b28f33eec1be»`
	hashes2 = `«2c26b46b68ffc68ff99b453c1d304134|fcde2b2edba56bf408601fb721fe9b5c»`
)

func TestEachPassCanBeTurnedOff(t *testing.T) {
	needs := map[string]string{
		"references":   writers + `GET /pick => {"writer":«2|3»}`,
		"embedded-ids": books + `GET /a => {"u":"/books/«1|3»"}`,
		"tokens":       `GET /a => [{"id":«1|5»,"n":"a","t":"` + hashes1 + `"},{"id":«2|6»,"n":"b","t":"` + hashes2 + `"}]`,
		"dates":        `GET /a => {"t":"2026-01-05T06:30:«43.07|14.575»Z"}`,
		"unordered":    `GET /a => [«{"id":"1a7f3c9e","n":"x"},{"id":"8b2d4e6f","n":"y"}|{"id":"3c5e7a9b","n":"y"},{"id":"9d1f2b4c","n":"x"}»]`,
		"origin":       `GET /a => {"u":"«https://live.test|http://other.test:8080»/x"}`,
		"times":        `GET /a => {"age":"«now|a second ago»"}`,
		"echoes":       `POST /a {"email":"«ann81|ann27»@a.test"} => {"email":"«ann81|ann27»@a.test"}`,
		"revalidation": "GET /a => {}\nGET /a => «304 |200 »{}",
		"bodies":       "GET /a => «\ufeff|»{}",
	}
	for _, pass := range compare.OptionalPasses() {
		calls, listed := needs[pass.Name]
		if !listed {
			continue // A pass has its own cases beside it. These are for the switches.
		}
		delete(needs, pass.Name)
		if differences(diffOf(t, calls, compare.Options{Without: []string{pass.Name}})) == "" {
			t.Errorf("agrees without %s", pass.Name)
		}
		alone := diffOf(t, calls, compare.Options{Strict: true, With: append(compare.OptionalPasses()[:0], pass)})
		if last := alone.Excused[len(alone.Excused)-1]; differences(alone) != "" || last.By != pass.Name || last.Count == 0 {
			t.Errorf("%s alone leaves %q, and excused %v", pass.Name, differences(alone), alone.Excused)
		}
	}
	if len(needs) > 0 {
		t.Errorf("no pass is named as in %v", needs)
	}
}
