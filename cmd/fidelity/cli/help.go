package cli

import (
	"fmt"
	"strings"
)

// A helpTerm is a word that help uses in a sense of its own. docs/concepts.md has the whole glossary.
type helpTerm struct{ name, meaning string }

var (
	termRecording = helpTerm{"recording", "a HAR file of HTTP calls and their answers, plain or gzipped"}
	termCapture   = helpTerm{"capture", "a recording that a simulation is learned from"}
	termProbe     = helpTerm{"probe", "a recording of the real application, whose answers are taken as right"}
	termTwin      = helpTerm{"twin", "a second recording of a probe's calls, against the same application"}
	termTool      = helpTerm{"tool", "one kind of call, such as GET /books/{id}"}
	termStep      = helpTerm{"step", "one call with its two answers; it agrees if they have no difference left"}
	termIDMap     = helpTerm{"id map", "the record of which id on one side is which id on the other"}
	termGrade     = helpTerm{"grade", "how far the simulation vouches for an answer: confirmed, seen or assumed"}
	termGate      = helpTerm{"gate", "a condition that decides the exit status: --min-agreement or --baseline"}
	termManifest  = helpTerm{"manifest", "an optional list of tools from REA, another program that compares recordings"}

	termEnvironment = helpTerm{"environment", "whatever answers the calls: the simulation, unless a flag names something else"}
)

// termsHelp explains the terms that the rest of a command's help uses.
func termsHelp(terms ...helpTerm) string {
	help := "\n\nTerms:"
	for _, t := range terms {
		help += helpEntry(t.name, t.meaning)
	}
	return help
}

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
