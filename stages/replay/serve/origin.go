package serve

import (
	"strings"

	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// moveOrigin rewrites the URLs of one origin to another, also where JSON has escaped their slashes.
func moveOrigin(text, from, to string) string {
	if _, host, _ := strings.Cut(from, "://"); from == to || host == "" || !strings.Contains(text, host) {
		return text
	}
	text = replaceOrigin(text, from, to)
	if strings.Contains(text, `:\/\/`) {
		text = replaceOrigin(text, strings.ReplaceAll(from, "/", `\/`), strings.ReplaceAll(to, "/", `\/`))
	}
	return text
}

func replaceOrigin(text, from, to string) string {
	var out strings.Builder
	const slack = 16 // The new origin may be longer, so one part in this many is added.
	out.Grow(len(text) + len(text)/slack)
	for {
		before, after, found := strings.Cut(text, from)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		text = after
		if continuesAuthority(after) {
			out.WriteString(from)
		} else {
			out.WriteString(to)
		}
	}
}

// continuesAuthority reports whether the text after an origin makes it another: a longer name, or a port.
func continuesAuthority(after string) bool {
	after = strings.TrimLeft(after, ".:-")
	return after != "" && scalar.IsAlnum(after[0])
}
