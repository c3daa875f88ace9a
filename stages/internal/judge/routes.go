package judge

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
)

// Routes is what a manifest's paths say about an application's collections. It is immutable.
type Routes struct {
	nouns map[string]bool
	// collections holds the nouns that are plural or have items, and operations those that operations' names give.
	collections, operations map[string]bool
	// keys holds the fields, other than an entity's id, that some path uses.
	keys  map[[2]string]bool
	tools []toolNouns
}

type toolNouns struct {
	answer string   // what the tool's entities are
	params []string // what each parameter names
}

// NewRoutes reads a manifest's templates.
func NewRoutes(m *evidence.Manifest) *Routes {
	r := &Routes{
		nouns: map[string]bool{}, collections: map[string]bool{}, operations: map[string]bool{},
		keys: map[[2]string]bool{}, tools: make([]toolNouns, len(m.Tools)),
	}
	for i := range m.Tools {
		tool, nouns := &m.Tools[i], &r.tools[i]
		afterPlural := false
		for index, segment := range strings.Split(strings.TrimPrefix(tool.Template, "/"), "/") {
			if param := tool.ParamAt(index); param != nil {
				nouns.params, afterPlural = append(nouns.params, nouns.answer), false
				r.collections[nouns.answer] = true
				if param.Field != "" && !ownIDNames[param.Field] {
					r.keys[[2]string{nouns.answer, param.Field}] = true
				}
				continue
			}
			literal, _, _ := strings.Cut(segment, ".")
			parts := words(literal)
			if len(parts) == 0 || literal[0] == '_' || len(parts) == 1 && viewWords[parts[0]] {
				continue
			}
			noun, plural := stem(parts), isPlural(parts)
			r.nouns[noun], r.collections[noun] = true, r.collections[noun] || plural
			// In /issues/assigned the second word picks among the issues.
			if plural || !afterPlural {
				nouns.answer, afterPlural = noun, plural && !wrapperWords[noun]
			}
		}
		if tool.Operation.Name != "" {
			nouns.answer = operationNoun(tool.Operation.Name)
			r.operations[nouns.answer] = true
		}
	}
	return r
}

// operationNoun returns what an operation is about: "book" for ListBooks, createBook and BookById.
func operationNoun(name string) string {
	parts := words(name)
	if by := slices.Index(parts, "by"); by > 0 {
		parts = parts[:by]
	}
	if parts = slices.DeleteFunc(parts, func(w string) bool { return viewWords[w] || verbWords[w] }); len(parts) == 0 {
		return strings.ToLower(name)
	}
	return stem(parts)
}

// Noun returns the name of the collection that a call's entities belong to.
func (r *Routes) Noun(match evidence.Match) string {
	if match.Tool == nil || match.Index >= len(r.tools) {
		return ""
	}
	return r.tools[match.Index].answer
}

// Collection returns the live path up to a parameter, with the parameters before it decoded once.
// With no such parameter, it returns the collection that the call names: its path less a final parameter.
func Collection(match evidence.Match, param int) string {
	if match.Tool == nil {
		return ""
	}
	template := strings.TrimSuffix(match.Tool.Template, "/")
	if params := match.Tool.Params; len(params) == 0 {
		return template
	} else if params[0].Index+1 == strings.Count(template, "/") {
		return template[:strings.LastIndexByte(template, '/')] // the only parameter is the last segment
	}
	segments := strings.Split(template, "/")
	for i, p := range match.Tool.Params {
		if p.Index+1 >= len(segments) {
			break
		}
		if i == param || p.Index+2 == len(segments) {
			segments = segments[:p.Index+1]
			break
		}
		// A decoded slash must not read as the end of a segment.
		segments[p.Index+1] = strings.ReplaceAll(evidence.DecodeSegment(match.Args[i]), "/", "\x00")
	}
	return strings.Join(segments, "/")
}

// siblings reports whether two collections are one kind of child under two parents.
func siblings(a, b string) bool {
	return a != b && strings.Count(a, "/") == strings.Count(b, "/") &&
		a[strings.LastIndexByte(a, '/')+1:] == b[strings.LastIndexByte(b, '/')+1:]
}

// noteAsked keeps the segments in which two paths that both succeeded differ. They are keys, whatever field has them.
func (c *Comparison) noteAsked() {
	m := c.memory
	if !m.rules.References || c.Translated == nil || c.Request.Path == c.Translated.Path || c.LiveStatus/100 != 2 || c.EnvStatus/100 != 2 {
		return
	}
	live, env := strings.Split(c.Request.Path, "/"), strings.Split(c.Translated.Path, "/")
	for i := 1; i < len(live) && len(live) == len(env); i++ {
		if live[i] == env[i] {
			continue
		}
		if m.asked == nil {
			m.asked = map[[2]string]string{}
		}
		m.asked[[2]string{live[i], env[i]}] = stem(words(live[i-1]))
	}
}
