package evidence

import (
	"strings"
	"time"
)

// FormatRule returns the first of "numeric", "uuid", "hex" and "iso-date" that a path segment meets, or "".
func FormatRule(segment string) string {
	digits, hyphens := 0, 0
	for i := range len(segment) {
		switch c := segment[i]; {
		case c-'0' <= 9:
			digits++
		case c|0x20-'a' <= 5:
			continue
		case c == '-':
			hyphens++
		default:
			return ""
		}
	}
	switch n := len(segment); {
	case n > 0 && digits == n:
		return "numeric"
	case n == 36 && hyphens == 4 && strings.Trim(string([]byte{segment[8], segment[13], segment[18], segment[23]}), "-") == "":
		return "uuid"
	case n >= 32 && hyphens == 0:
		return "hex"
	case n == 10 && digits == 8:
		if _, err := time.Parse(time.DateOnly, segment); err == nil {
			return "iso-date"
		}
	}
	return ""
}

// formatNames gives the name of a parameter that meets each rule.
var formatNames = map[string]string{"numeric": "id", "uuid": "uuid", "hex": "hash", "iso-date": "date"}

func isFormatRule(rule string) bool { return formatNames[rule] != "" }
