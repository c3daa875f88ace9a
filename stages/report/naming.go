package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// What the formats for people call the two sides, and the groups of calls.

func (r *Report) isDiff() bool { return r.Command == "diff" }

// hasTools reports whether the environment offers tools. Other comparisons only derive names, so people see routes.
func (r *Report) hasTools() bool { return r.Command == "" }

// longestSideName is the longest name of a file that is repeated beside each value.
const longestSideName = 24

// sideNames returns what stands before each side's values: the names of a diff's two files, if they are short and differ.
func (r *Report) sideNames() (live, env string) {
	switch live, env = r.LiveName, r.Environment.Name; {
	case r.hasTools():
		return "live", "env"
	case !r.isDiff():
		return "recorded", "server"
	case live == "" || live == env || max(len(live), len(env)) > longestSideName:
		return "live", "other"
	}
	return live, env
}

func (r *Report) otherInProse() string {
	if _, name := r.sideNames(); name == r.Environment.Name {
		return name
	}
	return "the other side"
}

// comparedSides says what was compared with what.
func (r *Report) comparedSides() string {
	probes, env := plural(r.Summary.Probes, "probe"), r.Environment
	switch {
	case r.hasTools() && env.Origin != "":
		return fmt.Sprintf("%s against the environment for %s", probes, env.Origin)
	case r.hasTools():
		return strings.TrimSpace(fmt.Sprintf("%s against the environment %s", probes, env.Name))
	case !r.isDiff():
		return probes + " against a running server"
	}
	live, other := cmp.Or(r.LiveName, plural(r.Summary.Probes, "recording")), env.Name
	if name, _ := r.sideNames(); name != r.LiveName {
		live, other = live+" (live)", other+" (other)"
	}
	if r.LiveName != "" && r.Summary.Probes > 1 {
		other += ", " + plural(r.Summary.Probes, "recording") + " each"
	}
	return live + " against " + other
}

// toolNoun is "tool" or "route".
func (r *Report) toolNoun() string {
	if r.hasTools() {
		return "tool"
	}
	return "route"
}

// toolTitles holds what people see in the place of a tool's name, where that is something else.
type toolTitles map[string]string

func (t toolTitles) of(tool string) string { return cmp.Or(t[tool], tool) }

// toolTitles gives each derived tool its method and route, which has "*" where its calls' paths have ids or differ.
//
//	get_books_by_id is GET /books/*
func (r *Report) toolTitles() toolTitles {
	titles := toolTitles{"*": "many " + r.toolNoun() + "s"}
	if r.hasTools() {
		return titles
	}
	routes := map[string][]string{}
	for i := range r.Probes {
		for j := range r.Probes[i].Results {
			if s := &r.Probes[i].Results[j]; s.Tool != nil {
				routes[*s.Tool] = widen(routes[*s.Tool], strings.Split(s.Method+" "+s.Path, "/"))
			}
		}
	}
	sharers := map[string]int{}
	for _, segments := range routes {
		sharers[strings.Join(segments, "/")]++
	}
	for tool, segments := range routes {
		titles[tool] = strings.Join(segments, "/")
		if sharers[titles[tool]] > 1 {
			titles[tool] += " (" + tool + ")" // Operations share an address, and the name holds theirs.
		}
	}
	return titles
}

// widen returns a route that fits one more path.
func widen(route, path []string) []string {
	for i, segment := range path {
		if i < len(route) && route[i] != segment || scalar.LooksLikeID(segment) {
			path[i] = "*"
		}
	}
	return path
}
