package report

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// How a difference's two values read for people. The JSON keeps REA's forms, which are for programs.

// values shows both sides of a difference, after what a check says of them.
func (r *Report) values(d Difference) string {
	sides := r.sides(d)
	if d.Message != "" && sides != "" {
		return d.Message + ": " + sides
	}
	return d.Message + sides
}

// sides shows both sides of a difference, or says what its category means if it has neither.
func (r *Report) sides(d Difference) string {
	d = d.forPeople()
	liveName, envName := r.sideNames()
	switch {
	case d.Category == Refused:
		return d.Env
	case d.Live != "" && d.Env != "":
		live, env := fromDivergence(d.Live, d.Env)
		return fmt.Sprintf("%s %s, %s %s", liveName, live, envName, env)
	case d.Live != "":
		return fmt.Sprintf("only %s: %s", liveName, d.Live)
	case d.Env != "":
		return fmt.Sprintf("only %s: %s", envName, d.Env)
	}
	return r.meaning(d.Category)
}

// forPeople returns a difference with its values in plain words.
func (d Difference) forPeople() Difference {
	switch {
	case d.Category == Length:
		d.Live, d.Env = plainLength(d.Live), plainLength(d.Env)
	case d.Category == Value && d.Pointer == "":
		d.Live, d.Env = plainBody(d.Live), plainBody(d.Env)
	}
	switch {
	case d.Live == d.Env:
	case strings.TrimSpace(d.Live) == strings.TrimSpace(d.Env):
		d.Live, d.Env = `"`+d.Live+`"`, `"`+d.Env+`"` // A check's values have no quotes to show where they end.
	case norm.NFKC.String(d.Live) == norm.NFKC.String(d.Env) || differOnlyInAlphabet(d.Live, d.Env):
		d.Live, d.Env = inASCII(d.Live), inASCII(d.Env) // They would look alike.
	}
	return d
}

// differOnlyInAlphabet reports whether one text has a Cyrillic or a Greek letter wherever it differs from the other's ASCII.
func differOnlyInAlphabet(a, b string) bool {
	return slices.EqualFunc([]rune(a), []rune(b), func(x, y rune) bool {
		return x == y || min(x, y) <= unicode.MaxASCII && unicode.In(max(x, y), unicode.Cyrillic, unicode.Greek)
	})
}

var lengthForm = regexp.MustCompile(`^(\d+) items(?: \((\d+) paired\))?$`)

// plainLength turns "1 items (1 paired)" into "1 item", and "3 items (2 paired)" into "3 items (2 with a partner)".
func plainLength(text string) string {
	found := lengthForm.FindStringSubmatch(text)
	if found == nil {
		return text
	}
	n, _ := strconv.Atoi(found[1]) // It is digits.
	if found[2] == "" || found[2] == found[1] {
		return plural(n, "item")
	}
	return fmt.Sprintf("%s (%s with a partner)", plural(n, "item"), found[2])
}

// plainBody takes a whole body out of the object that names its kind: {"kind":"text","text":"Gone"} is text "Gone".
func plainBody(text string) string {
	if text == `{"kind":"none"}` {
		return "no body"
	}
	if rest, ok := strings.CutPrefix(text, `{"kind":"json","value":`); ok {
		return "JSON " + strings.TrimSuffix(rest, "}")
	}
	if rest, ok := strings.CutPrefix(text, `{"kind":"text","text":`); ok {
		return "text " + strings.TrimSuffix(rest, "}")
	}
	rest, ok := strings.CutPrefix(text, `{"kind":"base64","encoded":"`)
	if !ok {
		return text
	}
	label := "bytes "
	if later, wasCut := strings.CutPrefix(rest, "…"); wasCut {
		label, rest = "bytes …", later
	}
	encoded, _, isWhole := strings.Cut(strings.TrimSuffix(rest, "…"), `"`)
	const group = 4 // Characters that a cut left over do not decode.
	data, _ := base64.StdEncoding.DecodeString(encoded[:len(encoded)/group*group])
	if !isWhole {
		return fmt.Sprintf("%s%x…", label, data)
	}
	return fmt.Sprintf("%s%x", label, data)
}

func inASCII(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r < utf8.RuneSelf || r == '…' {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}

// fromDivergence drops most of a long start that two values share, so that the eye lands where they part.
func fromDivergence(a, b string) (string, string) {
	const context, worthCutting = 20, 40
	x, y := []rune(a), []rune(b)
	same := 0
	for same < len(x) && same < len(y) && x[same] == y[same] {
		same++
	}
	if same < worthCutting {
		return a, b
	}
	return "…" + string(x[same-context:]), "…" + string(y[same-context:])
}

func (r *Report) meaning(category Category) string {
	switch category {
	case Order:
		return "the same items in another order"
	case NoTool:
		return "the capture has no such call"
	case UnmappedID:
		return "the path names an id that the other side never gave"
	case NotServed:
		if r.isDiff() {
			return r.otherInProse() + " has no such call"
		}
		return "the environment does not serve this tool"
	}
	return ""
}

// describe gives a difference one line.
func (r *Report) describe(d Difference) string {
	return strings.TrimSpace(string(d.Category)+" "+d.Pointer) + ": " + r.values(d)
}
