package show

import (
	"encoding/base64"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/report"
)

func TestAValueIsCutAroundItsChange(t *testing.T) {
	value := func(text string) jsonview.Value {
		v, _ := jsonview.Parse(string(jsonview.AppendQuoted(nil, text)))
		return v
	}
	for _, style := range []Style{{}, {Secrets: true}} {
		for _, unit := range []string{"a", "é", "😀", "\n", `\`, "\x01"} {
			for _, n := range []int{0, 30, 79, 80, 119, 121, 649, 651, 1200, 5000} {
				start, end := strings.Repeat(unit, n), strings.Repeat(unit, 2000)
				d := report.Difference{Category: report.Value}
				d.Live, d.Env = style.Sides(d.Category, value(start+"YES"+end), value(start+"NO"+end), 0, false)
				style.Shorten(&d, nil)
				again := d
				style.Shorten(&again, nil)
				shown, _, hasChange := strings.Cut(strings.TrimLeft(d.Live, `"…`), "YES")
				_, err := jsonview.Parse(`"` + shown + `"`)
				if !hasChange || !strings.Contains(d.Env, "NO") || err != nil || utf8.RuneCountInString(d.Live) > 121 || again != d {
					t.Errorf("%+v, %d times %q: got %v, and then %v", style, n, unit, d, again)
				}
			}
		}
	}
}

func TestAChangeInACredentialShowsAsItsMask(t *testing.T) {
	filler := strings.Repeat("and so on ", 300)
	d := report.Difference{Category: "requests"}
	d.Live, d.Env = Style{}.Texts(filler+"?token=one&"+filler, filler+"?token=another&"+filler)
	Style{}.Shorten(&d, nil)
	if !strings.Contains(d.Live, "?token=***&") || d.Live != d.Env {
		t.Errorf("got %v", d)
	}
}

func TestABinaryBodyIsCutAroundItsChangeAndMasked(t *testing.T) {
	const token = "k3J9x7Qm2ZpL"
	var known secret.Values
	known.Add(token)
	body := func(end string) evidence.Body {
		return evidence.Body{Kind: evidence.BinaryBody, Text: strings.Repeat("\x00\xff", 2000) + token + end}
	}
	d := report.Difference{Category: report.Value}
	d.Live, d.Env = Style{}.Bodies(body("\x01"), body("\x02"))
	Style{}.Shorten(&d, known.Masker())
	encoded, _, _ := strings.Cut(strings.TrimPrefix(d.Env, binaryHead+ellipsis), `"`)
	if data, err := base64.StdEncoding.DecodeString(encoded); err != nil || !strings.HasSuffix(string(data), "\xff***\x02") {
		t.Errorf("got %s, which is %q: %v", d.Env, data, err)
	}
}
