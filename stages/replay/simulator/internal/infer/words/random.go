package words

import (
	"unicode"

	"github.com/fidelity/fidelity/evidence"
)

// LooksRandom reports whether text seems to be made up by a machine.
func LooksRandom(text string) bool {
	const shortest = 7
	if rule := evidence.FormatRule(text); rule == "uuid" || rule == "hex" {
		return true
	}
	changes, digits, last := 0, 0, 0
	for _, r := range text {
		class := last
		switch {
		case r == ' ' || r == '/' || r > unicode.MaxASCII:
			return false
		case unicode.IsDigit(r):
			class, digits = 1, digits+1
		case unicode.IsLower(r):
			class = 2
		case unicode.IsUpper(r):
			class = 3
		}
		if class != last && last != 0 {
			changes++
		}
		last = class
	}
	return len(text) >= shortest && (digits > 0 && changes >= 3 && changes*7 >= len(text) || changes*2 > len(text))
}
