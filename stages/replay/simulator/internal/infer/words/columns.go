package words

import (
	"strings"
)

// LiftedPrefix starts the name of a hidden member that holds a lifted key. Some rows have no member for their key:
// it ends their own URL, or is inside their metadata. Once it is lifted, later phases find it as they find any other.
//
//	{"url": "/reviews/7/"} is read as {"url": "/reviews/7/", "@.id": 7}
const LiftedPrefix = "@."

// IsLifted reports whether a member holds a lifted key.
func IsLifted(name string) bool { return strings.HasPrefix(name, LiftedPrefix) }

// Label returns the name that a column is shown under. Where two routes show different values as "title", the second's
// column is "title#2".
func Label(column string) string {
	if at := strings.LastIndexByte(column, '#'); at > 0 {
		return column[:at]
	}
	return column
}
