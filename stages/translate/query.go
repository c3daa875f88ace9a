package translate

import (
	"net/url"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
)

// query translates a query or a form. A pair that does not change keeps its spelling.
func (t *translator) query(live string) string {
	pairs, changed := evidence.ParseQuery(live), false
	for i, pair := range pairs {
		if names.Paging[strings.ToLower(pair.Name)] {
			continue
		}
		if env := t.queryValue(pair.Name, pair.Value); env != pair.Value {
			name, _, _ := strings.Cut(pair.Raw, "=")
			pairs[i].Raw, changed = name+"="+strings.ReplaceAll(url.QueryEscape(env), "%2C", ","), true
		}
	}
	if !changed {
		return live
	}
	raw := make([]string, len(pairs))
	for i, pair := range pairs {
		raw[i] = pair.Raw
	}
	return strings.Join(raw, "&")
}

// queryValue translates a whole value and, while ids are mapped by collection, those inside one.
//
//	filter={"author":7}, include=7,8 and id=eq.7
func (t *translator) queryValue(name, live string) string {
	path := []string{name}
	if !t.memory.ByCollection {
		return t.valueOrSame(path, live)
	}
	if live != "" && strings.Contains(`{["`, live[:1]) {
		if v, err := jsonview.Parse(live); err == nil {
			return t.json(v, path, "").Raw()
		}
	}
	if env, ok := t.value(path, live); ok {
		return env
	}
	if list := strings.Split(live, ","); len(list) > 1 {
		for i, item := range list {
			list[i] = t.valueOrSame(path, item)
		}
		return strings.Join(list, ",")
	}
	if operator, value, found := strings.Cut(live, "."); found && (operator == "eq" || operator == "neq") {
		return operator + "." + t.valueOrSame(path, value)
	}
	return live
}
