package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A routeFinder walks the tree of recorded paths, and decides at each level which segments are values of a parameter.
type routeFinder struct {
	*learner
	// literals holds the stems of the plurals near the root, which are likely to name collections.
	literals map[string]bool
	// known holds the texts that some path ends in and its answer has for a name.
	known map[string]bool
}

// noteName finds out, from the first read that ends in a text, whether that is a known name.
func (f *routeFinder) noteName(c *call) {
	last := c.segments[len(c.segments)-1]
	if _, asked := f.known[last]; !asked && len(c.segments) > 1 && c.Request.Method == "GET" && c.succeeded() && c.body.Kind() == jsonview.Object && evidence.FormatRule(last) == "" {
		at, fields := findEcho(c.body, last)
		f.known[last] = len(at) < 2 && len(fields) > 0 && keyRank(fields[0]) < otherRank
	}
}

// A branch is the calls that have one text as their next segment.
type branch struct {
	text  string
	calls []*call
	// ends holds the successful calls whose path stops here.
	ends  []*call
	isKey bool
}

// descend makes the routes of calls that share parts. above holds the calls whose path is just those parts.
func (f *routeFinder) descend(calls []*call, parts []part, above []*call) {
	depth := len(parts)
	s := &slot{collection: template(parts)}
	if depth > 0 {
		s.after = parts[depth-1].literal
	}
	var keyed []*call
	if s.field, s.rest = restField(calls, depth); s.rest {
		keyed = filter(calls, func(c *call) bool { return isRestKey(c, depth, s.field) })
		calls = filter(calls, func(c *call) bool { return !isRestKey(c, depth, s.field) })
	}
	branches := branchesOf(calls, depth)
	f.markKeys(branches, depth, above, s)
	apart := s.format == "" && len(s.values) > 0 && !looksRandom(s.values[0]) && holdOtherThings(branches, depth)
	for _, b := range branches {
		own := apart && some(b.calls, func(c *call) bool {
			return len(c.segments) > depth+1 && c.succeeded() && (c.Request.Method != "GET" || c.showsRow())
		})
		joins := func(c *call) bool {
			if s.rest || own {
				return b.isKey && len(c.segments) == depth+1 && (s.rest || c.Request.Method != "POST")
			}
			return b.isKey
		}
		keyed = append(keyed, filter(b.calls, joins)...)
		f.enter(filter(b.calls, func(c *call) bool { return !joins(c) }), append(parts, part{literal: b.calls[0].written[depth]}))
	}
	if len(keyed) == 0 {
		return
	}
	slices.SortFunc(keyed, func(a, b *call) int { return a.time - b.time })
	if s.rest {
		s.format = ""
	}
	s.chooseName()
	f.slots, f.slotAt[s.collection] = append(f.slots, s), s
	if parts = append(parts, part{slot: s}); s.rest {
		f.addRoutes(keyed, parts)
	} else {
		f.enter(keyed, parts)
	}
}

func (f *routeFinder) enter(calls []*call, parts []part) {
	ending := filter(calls, func(c *call) bool { return len(c.segments) == len(parts) })
	if len(ending) > 0 {
		f.addRoutes(ending, parts)
	}
	if len(ending) < len(calls) {
		f.descend(filter(calls, func(c *call) bool { return len(c.segments) > len(parts) }), parts, ending)
	}
}

func branchesOf(calls []*call, depth int) (branches []*branch) {
	byText := map[string]*branch{}
	for _, c := range calls {
		b := byText[c.segments[depth]]
		if b == nil {
			b = &branch{text: c.segments[depth]}
			byText[b.text], branches = b, append(branches, b)
		}
		if b.calls = append(b.calls, c); len(c.segments) == depth+1 && c.succeeded() {
			b.ends = append(b.ends, c)
		}
	}
	return branches
}

// markKeys decides which branches are keys, and tells the slot their field and format.
func (f *routeFinder) markKeys(branches []*branch, depth int, above []*call, s *slot) {
	var echoes, inner, formats ballot[string]
	echoed, inside := map[*branch]string{}, map[*branch]string{}
	undecided := map[string]*branch{}
	for _, b := range branches {
		token := depth > 0 && len(b.text) > 11 && looksRandom(b.text) && strings.ContainsAny(b.text, "0123456789")
		if b.isKey = evidence.FormatRule(b.text) != "" || token || s.after == "uid" || wasDeleted(b, depth); !b.isKey {
			undecided[b.text] = b
		}
		if field := b.echo(); field != "" {
			echoed[b] = field
			echoes.add(field)
		} else if field, owner := b.innerEcho(); field != "" {
			inside[b], b.isKey = field, owner && depth > 0
			inner.add(field)
		}
	}
	for b, field := range echoed {
		b.isKey = b.isKey || echoes.votes[field] > 1 || idWords.has(field) || s.isKeyName(field) && depth > 0
	}
	for b, field := range inside {
		b.isKey = b.isKey || inner.votes[field] > 1 || echoes.votes[field] > 0 || (f.literals[stem(field)] || f.known[b.text]) && depth > 1
	}
	allKnown := len(branches) > 1 && every(branches, func(b *branch) bool { return f.known[b.text] })
	for _, b := range branches {
		b.isKey = b.isKey || depth > 1 && (allKnown || f.known[b.text] && len(inner.choices) > 0)
	}
	besideKeys := some(branches, func(b *branch) bool { return b.isKey && f.known[b.text] })
	for b := range inside {
		b.isKey = b.isKey || besideKeys
	}
	echo, _ := echoes.winner()
	if s.field = cmp.Or(s.field, echo, s.markListed(undecided, above)); s.field == "" {
		s.within, _ = inner.winner()
		s.field = s.within
	}
	if some(branches, func(b *branch) bool { return b.isKey }) || s.rest {
		markLikeKeys(branches, depth)
	}
	for _, b := range filter(branches, func(b *branch) bool { return b.isKey }) {
		if formats.add(evidence.FormatRule(b.text)); some(b.calls, (*call).succeeded) {
			s.values = append(s.values, b.text)
		}
	}
	if s.values = sample(s.values, 64); len(formats.choices) == 1 {
		s.format = formats.choices[0]
	}
}

// isKeyName reports whether a member's name suggests that it has the parameter's value.
func (s *slot) isKeyName(name string) bool {
	return keyRank(name) < otherRank || s.after != "" && strings.HasPrefix(stem(name), stem(s.after)) && (stem(name) == stem(s.after) || endsLikeKey(name))
}

// echo returns the member of an answer that repeats the branch's text.
func (b *branch) echo() string {
	for _, c := range b.ends[:min(len(b.ends), 4)] {
		if at, fields := findEcho(c.body, b.text); len(fields) > 0 && (!slices.Contains(at, "0") || keyRank(fields[0]) < otherRank) {
			return fields[0]
		}
	}
	return ""
}

var ownerNames = words("login username slug name key")

// innerEcho returns the member that repeats the branch's text in the rows that a longer path, or a list, answers with.
// owner says that the member is an object of that name.
func (b *branch) innerEcho() (field string, owner bool) {
	if b.isKey || b.text == "" {
		return "", false
	}
	repeats := func(v value) bool { return v.Kind() == jsonview.String && v.Text() == b.text }
	for _, c := range sample(filter(b.calls, func(c *call) bool { return c.succeeded() && c.body.First().Exists() }), 4) {
		for name, v := range firstObject(c.body).Members() {
			owner = idOf(v) != "" && !metadataWords.has(name) && stem(name) != stem(b.text) && some(ownerNames, func(inner string) bool { return repeats(v.Get(inner)) })
			if (repeats(v) || owner) && !typeWords.has(name) {
				return name, owner
			}
		}
	}
	return "", false
}

// firstObject returns an answer's entity, or the first in its list.
func firstObject(body value) value {
	if _, list := findList(body, ""); list.First().Exists() {
		return list.First()
	}
	_, object := unwrap(body)
	return object
}

// showsRow reports whether the answer is anything but an empty list.
func (c *call) showsRow() bool {
	_, list := findList(c.body, c.segments[len(c.segments)-1])
	return list.First().Exists() || !list.Exists() && c.body.Exists()
}

// wasDeleted reports whether a path was deleted and then not found, which only happens to a key.
func wasDeleted(b *branch, depth int) bool {
	deleted := first(b.ends, func(c *call) bool {
		return c.Request.Method == "DELETE" && (c.Request.Query == "" || !strings.HasSuffix(b.text, "s"))
	})
	return deleted != nil && some(b.calls, func(c *call) bool { return c.time > deleted.time && c.Status == 404 && len(c.segments) == depth+1 })
}

// markListed marks the branches whose text the path above them listed or made, and returns the field that had it.
func (s *slot) markListed(undecided map[string]*branch, above []*call) (field string) {
	mark := func(name string, v value) {
		if b := undecided[v.Text()]; b != nil && v.Kind() == jsonview.String && (name == "" || s.isKeyName(name)) {
			b.isKey, field = true, name
		}
	}
	for _, c := range sample(above, 64) {
		if len(undecided) == 0 || !c.succeeded() {
			continue
		}
		_, list := findList(c.body, "")
		if !list.Exists() {
			_, list = unwrap(c.body)
		}
		for element := list.First(); element.Exists(); element = element.Next() {
			mark(element.Key(), element)
			for name, v := range element.Members() {
				mark(name, v)
			}
		}
	}
	return field
}

// markLikeKeys marks, beside known keys, the texts that were never found and those that look made up.
func markLikeKeys(branches []*branch, depth int) {
	named := some(branches, func(b *branch) bool { return b.isKey && evidence.FormatRule(b.text) == "" })
	for _, b := range branches {
		unknown := every(b.calls, func(c *call) bool {
			return c.Status >= 400 && c.Status != 401 && c.Status != 405 && c.Request.Method != "POST"
		})
		put := named && len(b.ends) > 0 && b.ends[0].Request.Method == "PUT" && b.ends[0].Status == 201
		b.isKey = b.text != "" && (b.isKey || unknown || put || named && depth > 0 && looksRandom(b.text))
	}
}
