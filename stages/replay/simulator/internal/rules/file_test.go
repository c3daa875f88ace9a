package rules

import (
	"strings"
	"testing"
)

var faults = map[string]string{
	`drop("x")`:                                             "r.star:1: a rules file starts with version(1)",
	`x = 1`:                                                 "r.star:1: a rules file starts with version(1)",
	`version(2)`:                                            "r.star:1: this fidelity reads rules of version 1, not 2",
	"version(1)\ndef f(:":                                   "r.star:2: got ':'",
	"version(1)\nopen('/a')":                                "r.star:2: undefined: open",
	"version(1)\nload('a', 'b')":                            "r.star:2: cannot load a: rules are one file",
	"version(1)\nwhile True: pass":                          "r.star:2: this Starlark dialect does not support while",
	"version(1)\ntable('notes')":                            "r.star:2: table is for a handler",
	"version(1)\nkey('notes')":                              "r.star:2: key: missing argument for member",
	"version(1)\nwrap('a', 7)":                              "r.star:2: wrap: for parameter handler: got int",
	"version(1)\nwrap('a', lambda: 1)":                      "r.star:2: wrap: the handler lambda must take the call",
	"version(1)\nwrap('a', lambda c: 1, grade='sure')":      `r.star:2: wrap: "sure" is not a grade`,
	"version(1)\nadd('/books', lambda c: 1)":                `r.star:2: add: "/books" is not a route`,
	"version(1)\ntool('a', name='two words')":               `r.star:2: tool: the name "two words" is not`,
	"version(1)\ndef f(): f()\nf()":                         "r.star:2: function f called recursively",
	"version(1)\nfor i in range(4000000): x = i":            "r.star:2: Starlark computation cancelled: over the limit of 2000000 steps",
	"version(1)\ns = 'a'\nfor i in range(60): s += s":       "r.star:3: a value is over the limit",
	"version(1)\ns = [1]\nfor i in range(60): s.extend(s)":  "r.star:3: a value is over the limit",
	"version(1)\ns = [1] * 900000000":                       "r.star:2: a value is over the limit",
	"version(1)\ns = list(range(1 << 40))":                  "r.star:2: a value is over the limit",
	"version(1)\nn = 3\nfor i in range(60): n *= n":         "r.star:3: an integer is over the limit",
	"version(1)\nl = []\nl.append(l)\ntool('a', example=l)": "r.star:4: a value is nested over 100 deep",
	strings.Repeat("#", MaxFileBytes+1):                     "r.star: a rules file may have at most",
}

func TestAFaultGivesItsLine(t *testing.T) {
	for source, want := range faults {
		if _, err := Parse("r.star", []byte(source)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %s", source, err, want)
		}
	}
}

func TestSizeChecksChangeNoMeaning(t *testing.T) {
	f, err := Parse("r.star", []byte(`version(1)
def spread(a, *rest, **named): return [a, rest, named]
one = [1]
same = one
one += [2]
n = 3
n *= 2.5
tool("a", example = [same, n, 2 * "ab", [0] * 2, "%d%%" % 7, 7 % 4, spread(1 + 1, b = 2, *[3], **{"c": 4}), 1 << 70])`))
	const want = `[[1,2],7.5,"abab",[0,0],"7%",3,[2,[3],{"b":2,"c":4}],1180591620717411303424]`
	if err != nil || f.Tools[0].Example.Raw() != want {
		t.Errorf("got %v, %v, want %s", f, err, want)
	}
}

// No text makes the reader panic, and an error always names the file.
func FuzzParse(f *testing.F) {
	f.Add("version(1)\nwrap('a*', lambda call: answer(200, {'n': 2 * 3}))\ntool('a', example = {'b': [1.5, None]})")
	f.Add("version(1)\nx = " + strings.Repeat("(", 5000))
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := Parse("r.star", []byte(source)); err != nil && !strings.HasPrefix(err.Error(), "r.star") {
			t.Error(err)
		}
	})
}
