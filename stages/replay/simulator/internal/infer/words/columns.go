package words

import (
	"strings"
)

// Some rows have no member for their key: it ends their own URL, or is inside their metadata. Such a key is lifted
// into a hidden member, so that every later stage finds it where it finds any other.
const LiftedPrefix = "@."

func IsLifted(name string) bool { return strings.HasPrefix(name, LiftedPrefix) }

// Label returns the name that a column is shown under.
func Label(column string) string {
	if at := strings.LastIndexByte(column, '#'); at > 0 {
		return column[:at]
	}
	return column
}
