package tokens_test

import (
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

const secrets = "«ozPMiz1gTKdXqr535H2QFw31|5GrYjd32t9WMX41ShWzYxqmK»"

func TestFreshValuesAndDigests(t *testing.T) {
	const md5OfA = "«0cc175b9c0f1b6a831c399e269772661|92eb5ffee6ae2fec3ad71c777531578f»"
	stamped := func(path, uuids string) string { return `GET /` + path + ` => {"meta":{"ref":"` + uuids + `"}}` + "\n" }
	judgetest.Check(t, []judgetest.Case{
		{"a trace", `GET /a => {"trace":"` + judgetest.Hashes1 + `"}`, ""},
		{"a stamp on each answer", stamped("a", judgetest.UUIDs1) + stamped("a?n=2", judgetest.UUIDs2), ""},
		{"one that stays is data", stamped("a", judgetest.UUIDs1) + stamped("a?n=2", judgetest.UUIDs1), "0 value /meta/ref, 1 value /meta/ref"},
		{"a new one for the same request", stamped("a", judgetest.Hashes1) + stamped("a", judgetest.Hashes2), ""},
		{"another for another request may be a digest", stamped("a", judgetest.Hashes1) + stamped("a?n=2", judgetest.Hashes2), "0 value /meta/ref, 1 value /meta/ref"},
		{"after an id", `GET /a => {"id":«7|19»,"link":"/out/«7|19»?key=` + judgetest.Hashes1 + `"}`, ""},
		{"after an origin", `GET /a => {"link":"«https://live.test|http://other.test:8080»/` + judgetest.Hashes1 + `"}`, "0 value /link"},
		{"a key that a write draws", `POST /a {} => {"handle":"` + secrets + `"}`, ""},
		{"a secret that a write draws", `POST /a {} => {"api_key":"` + judgetest.Hashes1 + `"}`, ""},
		{"what may be its digest", `POST /a {} => {"mark":"` + judgetest.Hashes1 + `"}`, "0 value /mark"},
		{"a digest by its name", `GET /a => [{"id":«1|5»,"n":"a","md5":"` + judgetest.Hashes1 + `"},{"id":«2|6»,"n":"b","md5":"` + judgetest.Hashes2 + `"}]`, "0 value /0/md5, 0 value /1/md5"},
		{"a digest by its value", `POST /a {"text":"a"} => {"secret":"` + md5OfA + `"}`, "0 value /secret"},
		{"a short one that both clients send", `GET /a => {"v":"«43ac0845034f|224b5ab553a8»"}` + "\nGET /b?v=«43ac0845034f|224b5ab553a8» => {}", ""},
	})
}

func TestATokenThatAHeaderSendsBack(t *testing.T) {
	live, other := judgetest.Sides(`GET /form => {"x":"` + secrets + `"}` + "\nGET /me => {}")
	if got := judgetest.Differences(judgetest.Run(t, live, other, compare.Options{})); got != "0 value /x" {
		t.Errorf("unsent: got %q", got)
	}
	live.Records[1].Tokens = []evidence.Token{{Header: "X-Form", Place: evidence.TokenPlace{Pointer: "/x"}}}
	if r := judgetest.Run(t, live, other, compare.Options{}); judgetest.Differences(r) != "" || r.Summary.Unverified != 0 {
		t.Errorf("sent: got %q and %d unverified", judgetest.Differences(r), r.Summary.Unverified)
	}
}
