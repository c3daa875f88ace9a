package serve

import (
	"strings"
	"unicode"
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
	out.Grow(len(text) + len(text)/16)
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
	if after == "" {
		return false
	}
	next := rune(after[0])
	return next <= unicode.MaxASCII && (unicode.IsLetter(next) || unicode.IsDigit(next))
}
