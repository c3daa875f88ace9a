package check

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// A link is one entry of a Link header.
type link struct{ target, relation string }

func (l link) pointer() string {
	return strings.TrimSuffix("/link/"+jsonview.EscapeToken(l.relation), "/")
}

var (
	linkEntry    = regexp.MustCompile(`<([^>]*)>((?:[^<"]|"[^"]*")*)`)
	linkRelation = regexp.MustCompile(`(?i);\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]+))`)
)

// linksOf reads a Link header. A value that holds no link is one target.
//
//	</books?page=3>; rel="next", </books?page=1>; rel=prev
func linksOf(header string) (links []link) {
	for _, entry := range linkEntry.FindAllStringSubmatch(header, -1) {
		l := link{target: entry[1]}
		if relation := linkRelation.FindStringSubmatch(entry[2]); relation != nil {
			l.relation = strings.ToLower(relation[1] + relation[2])
		}
		links = append(links, l)
	}
	if links == nil {
		return []link{{target: header}}
	}
	return links
}

// plainURL spells a URL without its own side's origin, and with its query in one order and one escaping.
//
//	"https://app.test/books?q=a%20b&page=2" is "/books?page=2&q=a+b"
func plainURL(target, origin string) string {
	target = strings.TrimSpace(target)
	if origin != "" && scalar.HasOrigin(target, 0, origin) {
		target = "/" + strings.TrimPrefix(target[len(origin):], "/")
	}
	address, query, hasQuery := strings.Cut(target, "?")
	if !hasQuery || strings.Contains(query, "#") {
		return target
	}
	pairs := evidence.ParseQuery(query)
	slices.SortStableFunc(pairs, func(a, b evidence.QueryPair) int { return cmp.Compare(a.Name, b.Name) })
	spelled := make([]string, len(pairs))
	for i, pair := range pairs {
		spelled[i] = url.QueryEscape(pair.Name) + "=" + url.QueryEscape(pair.Value)
	}
	return address + "?" + strings.Join(spelled, "&")
}

// lastKey returns the last segment of a URL's path, and the one before it.
func lastKey(target string) (kind, key string) {
	address, _, _ := strings.Cut(target, "?")
	parent, key := path.Split(strings.TrimSuffix(address, "/"))
	return path.Base(parent), evidence.DecodeSegment(key)
}

func areNewIDs(live, env string) bool {
	isID := func(text string) bool { return scalar.LooksLikeID(text) && !scalar.IsBlankID(text) }
	return isID(live) && isID(env) && scalar.OneKindOfID(live, env) || scalar.AreGlobalIDs(live, env)
}

// entityIn returns an answer if it has an id, or else the object with an id that it wraps, or an absent value.
func entityIn(answer jsonview.Value) jsonview.Value {
	if entity.OwnID(answer).Exists() {
		return answer
	}
	for _, member := range answer.Members() {
		if entity.OwnID(member).Exists() {
			return member
		}
	}
	return jsonview.Value{}
}
