package translate

import (
	"net/url"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// isPaging reports whether a query value counts items, and so names none.
func isPaging(name string) bool {
	switch strings.ToLower(name) {
	case "limit", "offset", "page", "per_page", "perpage", "page_size", "pagesize", "size", "maxsize", "max_results",
		"maxresults", "start", "_start", "_end":
		return true
	}
	return false
}

// query translates a query or a form. A pair that does not change keeps its spelling.
func (t translator) query(live string) string {
	pairs, changed := evidence.ParseQuery(live), false
	for i, pair := range pairs {
		if isPaging(pair.Name) {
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

func (t translator) queryValue(name, live string) string {
	names := []string{name}
	if t.Rules().References && live != "" && strings.Contains(`{["`, live[:1]) {
		if v, err := jsonview.Parse(live); err == nil {
			return t.json(v, names, "").Raw()
		}
	}
	if env, ok := t.Value(t.live, names, live); ok || !t.Rules().References {
		return orLive(env, ok, live)
	}
	if list := strings.Split(live, ","); len(list) > 1 {
		for i, item := range list {
			env, ok := t.Value(t.live, names, item)
			list[i] = orLive(env, ok, item)
		}
		return strings.Join(list, ",")
	}
	// PostgREST and its kin write the operator before the value: id=eq.7.
	if operator, value, found := strings.Cut(live, "."); found && (operator == "eq" || operator == "neq") {
		env, ok := t.Value(t.live, names, value)
		return operator + "." + orLive(env, ok, value)
	}
	return live
}

func orLive(env string, ok bool, live string) string {
	if ok {
		return env
	}
	return live
}
