package source

import (
	"slices"
	"strings"
)

// IsLitter reports whether a file's name shows it to be hidden, or left by an editor or the system.
func IsLitter(name string) bool {
	return strings.IndexAny(name, ".#~") == 0 || HasSuffix(name, "~", ".bak", ".orig", ".swp", ":zone.identifier")
}

// HasSuffix reports whether a name ends, in either case, in one of the suffixes, which are in lower case.
func HasSuffix(name string, suffixes ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}
