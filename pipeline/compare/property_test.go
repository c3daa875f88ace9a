package compare_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/pipeline/compare"
)

// A story is a random sequence of calls on three related collections. Its text has ⟦collection n⟧ for each id, and
// ⟪pointer value⟫ for each leaf that is data.
type story struct {
	random *rand.Rand
	strings.Builder
}

var collections = []string{"shelves", "books", "loans"}

func (s *story) entity(pointer string, kind, n int) string {
	text := fmt.Sprintf(`{"id":⟦%d %d⟧,"name":⟪%s/name "thing %d of %d"⟫,"url":"/%s/⟦%[1]d %[2]d⟧"`, kind, n, pointer, n, kind, collections[kind])
	text += fmt.Sprintf(`,"facts":{"pages":⟪%s/facts/pages %d⟫,"lent":⟪%[1]s/facts/lent %[3]v⟫}`, pointer, 50+n*7, n%2 == 0)
	if kind > 0 {
		text += fmt.Sprintf(`,"%s":⟦%d %d⟧`, []string{"shelf_id", "book"}[kind-1], kind-1, n%3)
	}
	return text + "}"
}

func newStory(seed uint64) string {
	s := story{random: rand.New(rand.NewPCG(seed, 0))}
	for _, kind := range s.random.Perm(3) {
		_, _ = fmt.Fprintf(&s, "GET /%s => [", collections[kind])
		for i, n := range s.random.Perm(5) {
			s.WriteString(strings.Repeat(",", min(i, 1)) + s.entity(fmt.Sprint("/", i), kind, n))
		}
		s.WriteString("]\n")
	}
	for range 6 {
		kind, n := s.random.IntN(3), s.random.IntN(5)
		_, _ = fmt.Fprintf(&s, "GET /%s/⟦%d %d⟧ => {\"data\":%s}\n", collections[kind], kind, n, s.entity("/data", kind, n))
	}
	return s.String()
}

// fill replaces each marked part of a story.
func fill(text, open, close string, with func(string) string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, open)
		if out.WriteString(before); !found {
			return out.String()
		}
		var inside string
		inside, text, _ = strings.Cut(rest, close)
		out.WriteString(with(inside))
	}
}

// named gives each side its ids: a random one-to-one choice from a range that all collections share.
func named(text string, liveSeed, otherSeed uint64) string {
	return fill(text, "⟦", "⟧", func(id string) string {
		pick := func(seed uint64) int { return 1 + rand.New(rand.NewPCG(seed, uint64(id[0]))).Perm(7)[id[2]-'0'] }
		return fmt.Sprintf("«%d|%d»", pick(liveSeed), pick(otherSeed))
	})
}

// changed alters one leaf on the other side, or none if target is negative, and returns where that is.
func changed(text string, target int) (calls, where string) {
	var lines []string
	for ordinal, line := range strings.Split(text, "\n") {
		lines = append(lines, fill(line, "⟪", "⟫", func(leaf string) string {
			pointer, value, _ := strings.Cut(leaf, " ")
			if target--; target != -1 {
				return value
			}
			where = fmt.Sprintf("%d value %s", ordinal, pointer)
			return "«" + value + "|" + map[byte]string{'"': `"other"`, 't': "false", 'f': "true", '5': "9", '6': "9", '7': "9"}[value[0]] + "»"
		}))
	}
	return strings.Join(lines, "\n"), where
}

func TestARecordingEqualsItself(t *testing.T) {
	for seed := range uint64(30) {
		calls, _ := changed(named(newStory(seed), seed, seed), -1)
		for _, strict := range []bool{true, false} {
			if got := differences(diffOf(t, calls, compare.Options{Strict: strict})); got != "" {
				t.Errorf("seed %d, strict %v: %s", seed, strict, got)
			}
		}
	}
}

func TestRenamingIDsChangesNoVerdictAndAChangedLeafIsReportedAtItsPointer(t *testing.T) {
	for seed := range uint64(150) {
		target := int(seed%70) - 7
		for _, otherSeed := range []uint64{seed, seed + 1000} {
			calls, want := changed(named(newStory(seed), seed, otherSeed), max(target, -1))
			if got := differences(diffOf(t, calls, compare.Options{})); got != want {
				t.Errorf("seeds %d and %d: got %q, want %q", seed, otherSeed, got, want)
			}
		}
	}
}

func TestAnyJobsGiveTheSameBytes(t *testing.T) {
	calls, _ := changed(named(newStory(1), 1, 2), 20)
	_, other := sides(calls)
	var probes []compare.Probe
	for seed := range uint64(24) {
		calls, _ := changed(named(newStory(seed%3), seed, 0), -1)
		live, _ := sides(calls)
		probes = append(probes, compare.Loaded(live))
	}
	first := ""
	for _, jobs := range []int{1, 2, 7} {
		result, err := compare.Run(t.Context(), recorded(other), probes, compare.Options{Jobs: jobs, Details: true})
		if err != nil {
			t.Fatal(err)
		}
		text, err := json.Marshal(result)
		if err != nil {
			t.Fatal(err)
		}
		if jobs == 1 {
			first = string(text)
		} else if string(text) != first {
			t.Errorf("%d jobs give another report than one", jobs)
		}
	}
}

// FuzzJudge holds the judge to two things on any pair of bodies: it does not fail, and each equals itself.
func FuzzJudge(f *testing.F) {
	f.Add(`[{"id":1,"n":"a","u":"/books/1","ids":[1,2],"t":"2026-01-05T06:30:43.07Z"}]`, `[{"id":2,"n":"a","u":"/books/2","ids":[2],"t":"2026-01-05T06:30:43.5Z"}]`)
	f.Add(`{"1":{"n":"a"},"2":{"n":"b","book":7}}`, `{"2":{"n":"a"},"3":{"n":"b","book":"7"}}`)
	f.Add(`{"rev":"1-9f86d081884c7d659a2feaa0c55ad015","next":"https://live.test/a?cursor=cD0yMDI2LTEy%3D"}`, `"Fri, 25 Dec 2026 11:27:42 7c90e2b5-1f3d-4a86-b0c7-d5e48a6f1392"`)
	for _, pair := range [][2]string{
		{`{"data":[{"type":"books","id":"1","links":{"self":"books/1"}}],"included":[{"type":"a","id":"1"}]}`, `{"data":[{"type":"books","id":"2","links":{"self":"books/2"}}],"included":[]}`},
		{`{"u":"/f?Expires=1798198418&sig=ab%2Bc1d2e3%3D","k":"PRJ-9","c":"aB3dE9"}`, `{"u":"/f?Expires=1798199999&sig=Zx9y8w7v6u5","k":"PRJ-10","c":"Qx7Lm2"}`},
		{`{"t":"` + signed(`{"sub":"9","exp":1798198418}`) + `"}`, `{"t":"` + signed(`{"sub":"10","exp":1798199999}`) + `"}`},
		{`[{"id":"1a7f3c9e","m":{"1":{"id":1}}},{"id":"8b2d4e6f","book":[1,"2",null]}]`, `[{"id":"3c5e7a9b","book":[2]},{"id":"9d1f2b4c","m":{"2":{"id":2}}}]`},
		{`{"id":552,"n":{"552":1,"553":2},"item":3,"item_type":"book","s":"1://abcdefgh"}`, `{"id":210,"n":{"210":1,"211":2},"item":4,"item_type":"book","s":"2://abcdefgh"}`},
	} {
		f.Add(pair[0], pair[1])
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		if strings.ContainsAny(a+b, "«»|\n") || strings.Contains(a+b, " => ") {
			return
		}
		for _, strict := range []bool{true, false} {
			options := compare.Options{Strict: strict, Details: true}
			diffOf(t, "GET /books => «"+a+"|"+b+"»\nPUT /books/1?id=1 «"+a+"|"+b+"» => «"+b+"|"+a+"»", options)
			if got := differences(diffOf(t, "GET /books => "+a+"\nPUT /books/1 "+a+" => "+b+"\nGET /books => "+b, options)); got != "" {
				t.Errorf("strict %v: differs from itself: %s", strict, got)
			}
		}
	})
}
