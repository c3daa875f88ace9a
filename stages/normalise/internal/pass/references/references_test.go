package references_test

import (
	"testing"

	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestReferences(t *testing.T) {
	judgetest.Check(t, []judgetest.Case{
		{"each collection has its own map", judgetest.Writers + judgetest.Books + `GET /loans => [{"book":«2|4»,"writer_id":«2|3»,"writers":[«1,3|2,4»]}]`, ""},
		{"a bound field never falls back", judgetest.Writers + judgetest.Books + `GET /loans => [{"book":«2|3»}]`, "2 value /0/book"},
		{"equal values differ if the map says so", judgetest.Writers + `GET /pick => {"writer_id":2}`, "1 value /writer_id"},
		{"a field of any name binds to the collection that explains it", judgetest.Books + `GET /picks => [{"n":"a","hero":«1|3»},{"n":"b","hero":«2|4»}]`, ""},
		{"but not for being off by one", judgetest.Writers + `GET /picks => [{"n":"a","floor":«1|2»},{"n":"b","floor":«3|4»}]`, "1 value /0/floor, 1 value /1/floor"},
		{"unless the clients sent it so", judgetest.Writers + `POST /picks {"who":«1|2»} => {"hero":«1|2»}`, ""},
		{"a field that is equal elsewhere does not", judgetest.Writers + `GET /picks => [{"n":"a","stars":«1|2»},{"n":"b","stars":3}]`, "1 value /0/stars"},
		{"counts never bind", judgetest.Writers + judgetest.Books + `GET /stats => {"writer_count":«1|2»,"books":«1|3»}`, "2 value /writer_count, 2 value /books"},
		{"a count is no id though its collection is listed", `GET /shelf => {"books":1}` + "\n" + judgetest.Books, ""},
		{"a reference before its target holds", `GET /pick => {"writer":«2|3»}` + "\n" + judgetest.Writers, ""},
		{"and its target can contradict it", `GET /pick => {"writer":«2|4»}` + "\n" + judgetest.Writers, "1 value /1/id"},
		{"a target that never shows still demands one-to-one", judgetest.Books + `GET /a => [{"n":"a","owner":«5|9»},{"n":"b","owner":«5|8»}]`, "1 value /1/owner"},
		{"a changed number is no reference", judgetest.Books + `GET /settings => {"loanDays":«21|14»}`, "1 value /loanDays"},
		{"nor is one that changed everywhere", judgetest.Books + `GET /a => [{"n":"a","size":«10|20»},{"n":"b","size":«11|21»},{"n":"c","size":«10|20»}]`,
			"1 value /0/size, 1 value /1/size, 1 value /2/size"},
		{"where no id moved, a plain reference may not", `GET /posts => [{"id":1,"n":"a","category":«3|4»}]`, "0 value /0/category"},
		{"ids may be strings", judgetest.Writers + `GET /pick => {"writer":"«2|3»"}`, ""},
		{"but may not change type", judgetest.Writers + `GET /pick => {"writer_id":«2|"3"»}`, "1 value /writer_id"},
		{"ids may be keys", judgetest.Writers + `GET /scores => {"writers":{"«1|2»":7,"«2|3»":9}}`, ""},
		{"whose values still count", judgetest.Writers + `GET /scores => {"writers":{"«1|2»":7,"«2|3»":«9|7»}}`, "1 value /writers/2"},
		{"keyed entities teach their ids", `GET /writers => {"«1|2»":{"name":"Ann"},"«2|3»":{"name":"Bo"}}` + "\n" + `GET /pick => {"writer":«2|2»,"writer_id":«1|3»}`, "1 value /writer_id"},
		{"a renamed field is no key", `GET /a => {"«left|right»":{"make":"Oak"}}`, "0 missing-field /left, 0 extra-field /right"},
		{"a list of references is compared in order", judgetest.Writers + `GET /a => {"writer_ids":[«1,2|3,2»]}`, "1 order /writer_ids"},
		{"one entity under two names has one id", judgetest.Writers + `GET /a => {"id":"x","editor":{"id":«3|2»,"name":"Ann"}}`, "1 value /editor/id"},
		{"swapped ids show", judgetest.Writers + `GET /writers => [{"id":«2|2»,"name":"Ann"},{"id":«1|3»,"name":"Bo"},{"id":«3|4»,"name":"Cy"}]`, "1 value /0/id, 1 value /1/id"},
		{"each parent may number its own children", `GET /beds/1/sensors => [{"id":«61|11»,"kind":"light"}]` + "\n" + `GET /beds/2/sensors => [{"id":«61|21»,"kind":"wind"}]`, ""},
		{"a sibling may name the collection", judgetest.Writers + judgetest.Books + `GET /log => [{"collection":"books","item":"«1|3»"},{"collection":"writers","item":"«1|2»"}]`, ""},
		{"a random id maps in any field", `GET /a => {"x":"` + judgetest.UUIDs1 + `"}` + "\n" + `GET /b => {"id":"` + judgetest.UUIDs1 + `"}`, ""},
		{"elements pair by nested leaves", `GET /a => [«{"id":1,"t":{"s":"x"}},{"id":2,"t":{"s":"y"}}|{"id":8,"t":{"s":"y"}},{"id":9,"t":{"s":"x"}}»]`, "0 order"},
	})
}

func TestUnverifiedReferencesAreCounted(t *testing.T) {
	for calls, want := range map[string]int{
		`GET /a => {"writer_id":«2|3»,"owner":«7|9»}` + "\n" + judgetest.Books:   2,
		`GET /a => {"writer_id":«2|3»,"owner":«7|9»}` + "\n" + judgetest.Writers: 1,
	} {
		if r := judgetest.Diff(t, calls, compare.Options{}); r.Summary.Unverified != want || judgetest.Differences(r) != "" {
			t.Errorf("%d unverified and %q, want %d, in\n%s", r.Summary.Unverified, judgetest.Differences(r), want, calls)
		}
	}
}
