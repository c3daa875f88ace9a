package cli

import (
	"fmt"
	"strings"
)

// helpEntry starts a line with a name, and wraps its description beside it.
func helpEntry(name, doc string) string {
	const nameWidth, lineWidth = 15, 100
	entry, line := "", fmt.Sprintf("\n  %-*s", nameWidth, name)
	for word := range strings.FieldsSeq(doc) {
		if len(line)+len(word) > lineWidth {
			entry, line = entry+line, fmt.Sprintf("\n  %*s", nameWidth, "")
		}
		line += " " + word
	}
	return entry + line
}
