package evidence

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const maxToolName = 60

// NameTools sorts the tools by template, method and operation, and gives each a name of its own, such as
// get_bookmarks_assets_by_id. Call it after changing the tools.
func (m *Manifest) NameTools() {
	slices.SortStableFunc(m.Tools, func(a, b Tool) int {
		return cmp.Or(cmp.Compare(a.Template, b.Template), cmp.Compare(a.Method, b.Method),
			cmp.Compare(a.Operation.Kind, b.Operation.Kind), cmp.Compare(a.Operation.Name, b.Operation.Name))
	})
	taken := make(map[string]int, len(m.Tools)) // the last number that was tried after each name
	for i := range m.Tools {
		base := cutName(m.Tools[i].plainName(), maxToolName)
		name := base
		for taken[name] > 0 {
			taken[base]++
			suffix := "_" + strconv.Itoa(taken[base])
			name = cutName(base, maxToolName-len(suffix)) + suffix
		}
		m.Tools[i].Name, taken[name] = name, 1
	}
}

func cutName(name string, length int) string {
	return strings.TrimRight(name[:min(len(name), length)], "_")
}

var (
	acronymEnd = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
	camelStep  = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

func (t *Tool) plainName() string {
	segments := strings.Split(strings.TrimPrefix(t.Template, "/"), "/")
	for _, p := range t.Params {
		if p.Index < 0 || p.Index >= len(segments) {
			continue
		}
		_, verb, _ := strings.Cut(p.Suffix, ":")
		segments[p.Index] = p.Collection() + verb
		if p.Index > 0 && segments[p.Index-1] == "uid" {
			segments[p.Index-1] = ""
		}
	}
	words := []string{t.Method}
	for _, literal := range segments {
		if !isVersion(literal) && !slices.Contains([]string{"api", "apis", "namespaces", "default"}, literal) {
			word, _, _ := strings.Cut(literal, ".")
			words = append(words, word)
		}
	}
	if t.Operation.Name != "" {
		words = append(words, camelStep.ReplaceAllString(acronymEnd.ReplaceAllString(t.Operation.Name, "$1 $2"), "$1 $2"))
	}
	if len(t.Params) > 0 {
		words = append(words, "by")
	}
	for _, p := range t.Params {
		words = append(words, p.Name)
	}
	return cmp.Or(slug(strings.Join(words, " "), '_'), "tool")
}

// slug puts text in lower case, with one separator between its runs of ASCII letters and digits.
func slug(text string, separator byte) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	return strings.Join(words, string(separator))
}
