package strictids_test

import (
	"testing"

	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestStrictRules(t *testing.T) {
	const plants = `GET /plants => [{"id":«701|1»,"name":"Yarrow"},{"id":«702|2»,"name":"Basil"}]` + "\n"
	for _, c := range []judgetest.Case{
		{"shuffled scalars", `GET /a => [«1,2,3,4|3,2,4,1»]`, "0 order"},
		{"other repeats are no shuffle", `GET /a => [«1,1,2|1,2,2»]`, "0 value /1"},
		{"a shorter list", `GET /a => [«1,2|2»]`, "0 length, 0 value /0"},
		{"an unpaired object adds nothing", `GET /a => [{"n":"a"},{"n":"«b|c»"}]`, "0 length"},
		{"objects with no natural key pair by position", `GET /a => [«{"n":1},{"n":2}|{"n":2},{"n":1}»]`, "0 value /0/n, 0 value /1/n"},
		{"absent is not null", `GET /a => {«"a":null|»}`, "0 missing-field /a"},
		{"numbers are exact", `GET /a => {"a":«1|1.0»,"b":900719925474099«3|2»,"c":1e999}`, "0 value /b"},
		{"large ids map exactly", `GET /a => {"a_id":«9007199254740993|1»,"b_id":«9007199254740992|1»}`, "0 value /b_id"},
		{"an id list maps", plants + `GET /a => {"ids":[«701,702|1,2»]}`, ""},
		{"in order", plants + `GET /a => {"ids":[«702,701|1,2»]}`, "1 order /ids"},
		{"and in number", plants + `GET /a => {"ids":[«702,701,9|2,8»]}`, "1 length /ids, 1 value /ids/1"},
		{"an id list matches as many as it can", `GET /a => {"a_id":«1|2»}` + "\n" + `GET /b => {"ids":[«1,2|2,1»]}`, "1 order /ids"},
		{"a URL is literal", plants + `GET /a => {"u":"/plants/«701|1»"}`, "1 value /u"},
		{"an impossible date is no clock", `GET /a => {"t":"2026-02-«30|28»T06:30:00Z"}`, "0 value /t"},
		{"offsets are one format", `GET /a => {"t":"2026-02-01T06:30:00«+00:00|-0500»"}`, ""},
		{"only time names hold epochs", `GET /a => {"lastModified":176759460«0|1»,"format":176759460«0|1»}`, "0 value /format"},
		{"odd keys", `GET /a => {"":«1|2»,"a/b":«1|2»,"~":«1|2»}`, "0 value /, 0 value /a~1b, 0 value /~0"},
	} {
		name, calls, want := c[0], c[1], c[2]
		if got := judgetest.Differences(judgetest.Diff(t, calls, compare.Options{Strict: true})); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
