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

func TestReferences(t *testing.T) {
	check(t, compare.Options{}, []judgeCase{
		{"each collection has its own map", writers + books + `GET /loans => [{"book":«2|4»,"writer_id":«2|3»,"writers":[«1,3|2,4»]}]`, ""},
		{"a bound field never falls back", writers + books + `GET /loans => [{"book":«2|3»}]`, "2 value /0/book"},
		{"equal values differ if the map says so", writers + `GET /pick => {"writer_id":2}`, "1 value /writer_id"},
		{"a field of any name binds to the collection that explains it", writers + `GET /picks => [{"n":"a","hero":«1|2»},{"n":"b","hero":«3|4»}]`, ""},
		{"a field that is equal elsewhere does not", writers + `GET /picks => [{"n":"a","stars":«1|2»},{"n":"b","stars":3}]`, "1 value /0/stars"},
		{"counts never bind", writers + books + `GET /stats => {"writer_count":«1|2»,"books":«1|3»}`, "2 value /writer_count, 2 value /books"},
		{"a count is no id though its collection is listed", `GET /shelf => {"books":1}` + "\n" + books, ""},
		{"a reference before its target holds", `GET /pick => {"writer":«2|3»}` + "\n" + writers, ""},
		{"and its target can contradict it", `GET /pick => {"writer":«2|4»}` + "\n" + writers, "1 value /1/id"},
		{"a target that never shows still demands one-to-one", books + `GET /a => [{"n":"a","owner":«5|9»},{"n":"b","owner":«5|8»}]`, "1 value /1/owner"},
		{"a changed number is no reference", books + `GET /settings => {"loanDays":«21|14»}`, "1 value /loanDays"},
		{"nor is one that changed everywhere", books + `GET /a => [{"n":"a","size":«10|20»},{"n":"b","size":«11|21»},{"n":"c","size":«10|20»}]`,
			"1 value /0/size, 1 value /1/size, 1 value /2/size"},
		{"where no id moved, a plain reference may not", `GET /posts => [{"id":1,"n":"a","category":«3|4»}]`, "0 value /0/category"},
		{"ids may be strings", writers + `GET /pick => {"writer":"«2|3»"}`, ""},
		{"but may not change type", writers + `GET /pick => {"writer_id":«2|"3"»}`, "1 value /writer_id"},
		{"ids may be keys", writers + `GET /scores => {"writers":{"«1|2»":7,"«2|3»":9}}`, ""},
		{"whose values still count", writers + `GET /scores => {"writers":{"«1|2»":7,"«2|3»":«9|7»}}`, "1 value /writers/2"},
		{"keyed entities teach their ids", `GET /writers => {"«1|2»":{"name":"Ann"},"«2|3»":{"name":"Bo"}}` + "\n" + `GET /pick => {"writer":«2|2»,"writer_id":«1|3»}`, "1 value /writer_id"},
		{"a renamed field is no key", `GET /a => {"«left|right»":{"make":"Oak"}}`, "0 missing-field /left, 0 extra-field /right"},
		{"a list of references is compared in order", writers + `GET /a => {"writer_ids":[«1,2|3,2»]}`, "1 order /writer_ids"},
		{"one entity under two names has one id", writers + `GET /a => {"id":"x","editor":{"id":«3|2»,"name":"Ann"}}`, "1 value /editor/id"},
		{"swapped ids show", writers + `GET /writers => [{"id":«2|2»,"name":"Ann"},{"id":«1|3»,"name":"Bo"},{"id":«3|4»,"name":"Cy"}]`, "1 value /0/id, 1 value /1/id"},
		{"each parent may number its own children", `GET /beds/1/sensors => [{"id":«61|11»,"kind":"light"}]` + "\n" + `GET /beds/2/sensors => [{"id":«61|21»,"kind":"wind"}]`, ""},
		{"a sibling may name the collection", writers + books + `GET /log => [{"collection":"books","item":"«1|3»"},{"collection":"writers","item":"«1|2»"}]`, ""},
		{"a random id maps in any field", `GET /a => {"x":"` + uuids1 + `"}` + "\n" + `GET /b => {"id":"` + uuids1 + `"}`, ""},
		{"elements pair by nested leaves", `GET /a => [«{"id":1,"t":{"s":"x"}},{"id":2,"t":{"s":"y"}}|{"id":8,"t":{"s":"y"}},{"id":9,"t":{"s":"x"}}»]`, "0 order"},
	})
}

func TestEmbeddedIDs(t *testing.T) {
	check(t, compare.Options{}, []judgeCase{
		{"the word before names the collection", writers + books + `GET /a => {"u":"/writers/«1|2»/books/«1|3»?writer_id=«2|3»"}`, ""},
		{"another collection's pair does not do", writers + books + `GET /a => {"u":"/books/«1|2»"}`, "2 value /u"},
		{"the entity's own id needs no word", `GET /a => {"link":"/p#c-«7|12»","id":«7|12»}`, ""},
		{"the request's id may be in an error", books + `GET /books/«2|4» => 404 {"error":"no row «2|4»"}`, ""},
		{"other digits are text", writers + `GET /a => {"note":"«1|2» left"}`, "1 value /note"},
		{"the text between is literal", books + `GET /a => {"u":"/books/«1|3»/«a|b»"}`, "1 value /u"},
		{"a part of a number is no id", books + `GET /a => {"u":"/books/«11|13»"}`, "1 value /u"},
		{"a random id stands anywhere", `GET /a => {"id":"` + uuids1 + `","f":"x-` + uuids1 + `.png"}`, ""},
	})
}

func TestTokens(t *testing.T) {
	const doc = `GET /docs/a => {"_id":"a","rev":"1-` + hashes1 + `"}` + "\n"
	check(t, compare.Options{}, []judgeCase{
		{"shape alone excuses nothing", doc + `GET /b => {"key":"` + uuids1 + `"}`, "0 value /rev, 1 value /key"},
		{"a token that is sent back is issued", doc + `PUT /docs/a?rev=1-` + hashes1 + ` => {"ok":true}`, ""},
		{"so is one that a write renews", doc + `PUT /docs/a => {"_id":"a","rev":"2-` + hashes2 + `"}`, ""},
		{"the text around it is literal", doc + `PUT /docs/a?rev=1-` + hashes1 + ` => {"_id":"a","rev":"«2|3»-` + hashes2 + `"}`, "1 value /rev"},
		{"it pairs one-to-one for the whole probe", doc + `PUT /docs/a?rev=1-` + hashes1 + ` => {}` + "\n" +
			`GET /docs/a => {"_id":"a","rev":"1-«9f86d081884c7d659a2feaa0c55ad015|fcde2b2edba56bf408601fb721fe9b5c»"}`, "2 value /rev"},
		{"two entities with new ids may have new tokens", `GET /a => [{"id":«1|5»,"n":"a","t":"` + hashes1 + `"},{"id":«2|6»,"n":"b","t":"` + hashes2 + `"}]`, ""},
		{"two with the same ids may not", `GET /a => [{"id":1,"n":"a","t":"` + hashes1 + `"},{"id":2,"n":"b","t":"` + hashes2 + `"}]`, "0 value /0/t, 0 value /1/t"},
		{"a cursor is opaque, and one-to-one", `GET /a => {"next":"/a?cursor=«cD0yMDI2LTEy%3D|cD0yMDI3LTAxLTA1»&n=1","next_cursor":"«cD0yMDI2LTEy=|cD0yMDI3LTAxLTA1»"}` + "\n" +
			`GET /b => {"next_cursor":"«cD0yMDI2LTEy=|cD0xOTk5LTAx»"}`, "1 value /next_cursor"},
		{"an issued field that is steady on named entities must stay so", doc + `PUT /docs/a?rev=1-` + hashes1 + ` => {}` + "\n" +
			`GET /docs => [{"_id":"b","rev":"1-` + hashes2 + `"},{"_id":"c","rev":"1-7d793037a0760186574b0282f2f435e7"}]`, "2 value /0/rev"},
		{"one changed checksum shows", `GET /a => [{"id":«1|5»,"n":"a","t":"` + hashes1 + `"},{"id":«2|6»,"n":"b","t":"2c26b46b68ffc68ff99b453c1d304134"}]`, "0 value /0/t"},
	})
}

func TestDates(t *testing.T) {
	check(t, compare.Options{}, []judgeCase{
		{"trimmed zeros", `GET /a => {"t":"2026-01-05T06:30:«43.07|14.575»Z"}`, ""},
		{"a padded fraction is not trimmed", `GET /a => {"t":"2026-01-05T06:30:«43.07|14.570»Z"}`, "0 clock-format /t"},
		{"a fraction that appears is a new format", `GET /a => {"t":"2026-01-05T06:30:«43|14.575»Z"}`, "0 clock-format /t"},
		{"unless the field shows trimming", `GET /a => ["2026-01-05T06:30:«43|14.575»Z","2026-01-05T06:30:«43.125|14.25»Z"]`, ""},
		{"the zone counts", `GET /a => {"t":"2026-01-05T06:30:«43.07Z|14.575+00:00»"}`, "0 clock-format /t"},
		{"times inside text", `GET /a => {"t":"by x; «Fri, 25 Dec 2026 11:27:42|Sat, 2 Jan 2027 09:00:01» +0000 at 2026-01-0«5|6»T06:30:00Z."}`, ""},
		{"with the same zone", `GET /a => {"t":"«Fri, 25 Dec 2026 11:27:42 +0000|Sat, 2 Jan 2027 09:00:01 GMT»"}`, "0 value /t"},
		{"an epoch string needs a time's name", `GET /a => {"start_time":"17981984«18066|36844»","phone":"17981984«18|36»"}`, "0 value /phone"},
		{"a date alone is data", `GET /a => {"due":"2026-05-0«1|2»"}`, "0 value /due"},
	})
}

func TestUnordered(t *testing.T) {
	const list = ` => [«{"id":"1a7f3c9e","n":"x"},{"id":"8b2d4e6f","n":"y"}|{"id":"3c5e7a9b","n":"y"},{"id":"9d1f2b4c","n":"x"}»]`
	check(t, compare.Options{}, []judgeCase{
		{"each side in the order of its random ids", `GET /a` + list, ""},
		{"not when the request sorts on another field", `GET /a?sort=n` + list, "0 order"},
		{"not by counters", `GET /a => [«{"id":1,"n":"x"},{"id":2,"n":"y"}|{"id":5,"n":"y"},{"id":6,"n":"x"}»]`, "0 order"},
		{"members must still pair", `GET /a => [«{"id":"1a7f3c9e","n":"x"},{"id":"8b2d4e6f","n":"y"}|{"id":"3c5e7a9b","n":"y"},{"id":"9d1f2b4c","n":"z"}»]`, "0 length"},
		{"rows that nothing tells apart teach nothing", `GET /a/ids => [«{"id":"1a7f3c9e"},{"id":"8b2d4e6f"}|{"id":"3c5e7a9b"},{"id":"9d1f2b4c"}»]` + "\nGET /a" + list, ""},
	})
}

func TestOrigin(t *testing.T) {
	check(t, compare.Options{}, []judgeCase{
		{"each side's own", books + `GET /a => {"u":"see «https://live.test|http://other.test:8080»/books/«1|3»"}`, ""},
		{"no other", `GET /a => {"u":"«https://live.test|http://third.test»/x"}`, "0 value /u"},
		{"no longer host", `GET /a => {"u":"«https://live.test|http://other.test:8080».evil/x"}`, "0 value /u"},
	})
}

func TestEachPassCanBeTurnedOff(t *testing.T) {
	needs := map[string]string{
		"references":   writers + `GET /pick => {"writer":«2|3»}`,
		"embedded-ids": books + `GET /a => {"u":"/books/«1|3»"}`,
		"tokens":       `GET /a => [{"id":«1|5»,"n":"a","t":"` + hashes1 + `"},{"id":«2|6»,"n":"b","t":"` + hashes2 + `"}]`,
		"dates":        `GET /a => {"t":"2026-01-05T06:30:«43.07|14.575»Z"}`,
		"unordered":    `GET /a => [«{"id":"1a7f3c9e","n":"x"},{"id":"8b2d4e6f","n":"y"}|{"id":"3c5e7a9b","n":"y"},{"id":"9d1f2b4c","n":"x"}»]`,
		"origin":       `GET /a => {"u":"«https://live.test|http://other.test:8080»/x"}`,
	}
	for _, pass := range compare.OptionalPasses() {
		calls := needs[pass.Name]
		if differences(diffOf(t, calls, compare.Options{Without: []string{pass.Name}})) == "" {
			t.Errorf("agrees without %s", pass.Name)
		}
		alone := diffOf(t, calls, compare.Options{Strict: true, With: append(compare.OptionalPasses()[:0], pass)})
		if last := alone.Excused[len(alone.Excused)-1]; differences(alone) != "" || last.By != pass.Name || last.Count == 0 {
			t.Errorf("%s alone leaves %q, and excused %v", pass.Name, differences(alone), alone.Excused)
		}
	}
}

func TestUnverifiedReferencesAreCounted(t *testing.T) {
	for calls, want := range map[string]int{
		`GET /a => {"writer_id":«2|3»,"owner":«7|9»}` + "\n" + books:   2,
		`GET /a => {"writer_id":«2|3»,"owner":«7|9»}` + "\n" + writers: 1,
	} {
		if r := diffOf(t, calls, compare.Options{}); r.Summary.Unverified != want || differences(r) != "" {
			t.Errorf("%d unverified and %q, want %d, in\n%s", r.Summary.Unverified, differences(r), want, calls)
		}
	}
}
