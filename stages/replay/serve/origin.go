package serve

import "strings"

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
		if out.WriteString(before); !found {
			return out.String()
		}
		if text = after; continuesAuthority(after) {
			out.WriteString(from)
		} else {
			out.WriteString(to)
		}
	}
}

// continuesAuthority reports whether the text after an origin makes it another: a longer name, or a port.
func continuesAuthority(after string) bool {
	after = strings.TrimLeft(after, ".:-")
	return after != "" && ('0' <= after[0] && after[0] <= '9' || 'a' <= after[0]|0x20 && after[0]|0x20 <= 'z')
}
