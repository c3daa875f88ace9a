package routes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

// A routeFinder walks the tree of recorded paths, and decides at each level which segments are values of a parameter.
type routeFinder struct {
	*facts.App
	// literals holds the stems of the plurals near the root, which are likely to name collections.
	literals map[string]bool
	// known holds the texts that some path ends in and its answer has for a name.
	known map[string]bool
}

// noteName finds out, from the first read that ends in a text, whether that is a known name.
func (f *routeFinder) noteName(c *facts.Call) {
	last := c.Address.Parts[len(c.Address.Parts)-1]
	if _, asked := f.known[last]; !asked && len(c.Address.Parts) > 1 && c.Intent == protocol.Read && c.Succeeded() && c.Body.Kind() == jsonview.Object && evidence.FormatRule(last) == "" {
		at, fields := layout.FindEcho(c.Body, last)
		f.known[last] = len(at) < 2 && len(fields) > 0 && words.KeyRank(fields[0]) < words.OtherRank
	}
}

// A branch is the calls that have one text as their next segment.
type branch struct {
	text  string
	calls []*facts.Call
	// ends holds the successful calls whose path stops here.
	ends  []*facts.Call
	isKey bool
}

// descend makes the routes of calls that share parts. above holds the calls whose path is just those parts.
func (f *routeFinder) descend(calls []*facts.Call, parts []facts.Part, above []*facts.Call) {
	depth := len(parts)
	s := &facts.PathParam{Collection: facts.Template(parts)}
	if depth > 0 {
		s.After = parts[depth-1].Literal
	}
	var keyed []*facts.Call
	if s.Field, s.Rest = restField(calls, depth); s.Rest {
		keyed = pick.Filter(calls, func(c *facts.Call) bool { return isRestKey(c, depth, s.Field) })
		calls = pick.Filter(calls, func(c *facts.Call) bool { return !isRestKey(c, depth, s.Field) })
	}
	branches := branchesOf(calls, depth)
	f.markKeys(branches, depth, above, s)
	apart := s.Format == "" && len(s.Values) > 0 && !words.LooksRandom(s.Values[0]) && holdOtherThings(branches, depth)
	for _, b := range branches {
		own := apart && pick.Some(b.calls, func(c *facts.Call) bool {
			return len(c.Address.Parts) > depth+1 && c.Succeeded() && (c.Intent != protocol.Read || showsRow(c))
		})
		joins := func(c *facts.Call) bool {
			if s.Rest || own {
				return b.isKey && len(c.Address.Parts) == depth+1 && (s.Rest || c.Intent != protocol.Submit)
			}
			return b.isKey
		}
		keyed = append(keyed, pick.Filter(b.calls, joins)...)
		f.enter(pick.Filter(b.calls, func(c *facts.Call) bool { return !joins(c) }), append(parts, facts.Part{Literal: b.calls[0].Address.Written[depth]}))
	}
	if len(keyed) == 0 {
		return
	}
	slices.SortFunc(keyed, func(a, b *facts.Call) int { return a.Time - b.Time })
	if s.Rest {
		s.Format = ""
	}
	chooseName(s)
	f.Params, f.ParamAfter[s.Collection] = append(f.Params, s), s
	if parts = append(parts, facts.Part{Param: s}); s.Rest {
		addRoutes(f.App, keyed, parts)
	} else {
		f.enter(keyed, parts)
	}
}

func (f *routeFinder) enter(calls []*facts.Call, parts []facts.Part) {
	ending := pick.Filter(calls, func(c *facts.Call) bool { return len(c.Address.Parts) == len(parts) })
	if len(ending) > 0 {
		addRoutes(f.App, ending, parts)
	}
	if len(ending) < len(calls) {
		f.descend(pick.Filter(calls, func(c *facts.Call) bool { return len(c.Address.Parts) > len(parts) }), parts, ending)
	}
}

func branchesOf(calls []*facts.Call, depth int) (branches []*branch) {
	byText := map[string]*branch{}
	for _, c := range calls {
		b := byText[c.Address.Parts[depth]]
		if b == nil {
			b = &branch{text: c.Address.Parts[depth]}
			byText[b.text], branches = b, append(branches, b)
		}
		if b.calls = append(b.calls, c); len(c.Address.Parts) == depth+1 && c.Succeeded() {
			b.ends = append(b.ends, c)
		}
	}
	return branches
}

// markKeys decides which branches are keys, and tells the slot their field and format.
func (f *routeFinder) markKeys(branches []*branch, depth int, above []*facts.Call, s *facts.PathParam) {
	var echoes, inner, formats pick.Ballot[string]
	echoed, inside := map[*branch]string{}, map[*branch]string{}
	undecided := map[string]*branch{}
	for _, b := range branches {
		token := depth > 0 && len(b.text) > 11 && words.LooksRandom(b.text) && strings.ContainsAny(b.text, "0123456789")
		if b.isKey = evidence.FormatRule(b.text) != "" || token || s.After == "uid" || wasDeleted(b, depth); !b.isKey {
			undecided[b.text] = b
		}
		if field := b.echo(); field != "" {
			echoed[b] = field
			echoes.Add(field)
		} else if field, owner := b.innerEcho(); field != "" {
			inside[b], b.isKey = field, owner && depth > 0
			inner.Add(field)
		}
	}
	for b, field := range echoed {
		b.isKey = b.isKey || echoes.Votes[field] > 1 || words.IDs.Has(field) || isKeyName(s, field) && depth > 0
	}
	for b, field := range inside {
		b.isKey = b.isKey || inner.Votes[field] > 1 || echoes.Votes[field] > 0 || (f.literals[words.Stem(field)] || f.known[b.text]) && depth > 1
	}
	allKnown := len(branches) > 1 && pick.Every(branches, func(b *branch) bool { return f.known[b.text] })
	for _, b := range branches {
		b.isKey = b.isKey || depth > 1 && (allKnown || f.known[b.text] && len(inner.Choices) > 0)
	}
	besideKeys := pick.Some(branches, func(b *branch) bool { return b.isKey && f.known[b.text] })
	for b := range inside {
		b.isKey = b.isKey || besideKeys
	}
	echo, _ := echoes.Winner()
	if s.Field = cmp.Or(s.Field, echo, markListed(s, undecided, above)); s.Field == "" {
		s.Within, _ = inner.Winner()
		s.Field = s.Within
	}
	if pick.Some(branches, func(b *branch) bool { return b.isKey }) || s.Rest {
		markLikeKeys(branches, depth)
	}
	for _, b := range pick.Filter(branches, func(b *branch) bool { return b.isKey }) {
		if formats.Add(evidence.FormatRule(b.text)); pick.Some(b.calls, (*facts.Call).Succeeded) {
			s.Values = append(s.Values, b.text)
		}
	}
	if s.Values = pick.Sample(s.Values, 64); len(formats.Choices) == 1 {
		s.Format = formats.Choices[0]
	}
}

// isKeyName reports whether a member's name suggests that it has the parameter's value.
func isKeyName(s *facts.PathParam, name string) bool {
	return words.KeyRank(name) < words.OtherRank || s.After != "" && strings.HasPrefix(words.Stem(name), words.Stem(s.After)) && (words.Stem(name) == words.Stem(s.After) || words.EndsLikeKey(name))
}

// echo returns the member of an answer that repeats the branch's text.
func (b *branch) echo() string {
	for _, c := range b.ends[:min(len(b.ends), 4)] {
		if at, fields := layout.FindEcho(c.Body, b.text); len(fields) > 0 && (!slices.Contains(at, "0") || words.KeyRank(fields[0]) < words.OtherRank) {
			return fields[0]
		}
	}
	return ""
}

var ownerNames = words.Of("login username slug name key")

// innerEcho returns the member that repeats the branch's text in the rows that a longer path, or a list, answers with.
// owner says that the member is an object of that name.
func (b *branch) innerEcho() (field string, owner bool) {
	if b.isKey || b.text == "" {
		return "", false
	}
	repeats := func(v jsonview.Value) bool { return v.Kind() == jsonview.String && v.Text() == b.text }
	for _, c := range pick.Sample(pick.Filter(b.calls, func(c *facts.Call) bool { return c.Succeeded() && c.Body.First().Exists() }), 4) {
		for name, v := range firstObject(c.Body).Members() {
			owner = layout.IDOf(v) != "" && !words.Metadata.Has(name) && words.Stem(name) != words.Stem(b.text) && pick.Some(ownerNames, func(inner string) bool { return repeats(v.Get(inner)) })
			if (repeats(v) || owner) && !words.Types.Has(name) {
				return name, owner
			}
		}
	}
	return "", false
}

// firstObject returns an answer's entity, or the first in its list.
func firstObject(body jsonview.Value) jsonview.Value {
	if _, list := layout.FindList(body, ""); list.First().Exists() {
		return list.First()
	}
	_, object := layout.Unwrap(body)
	return object
}

// showsRow reports whether the answer is anything but an empty list.
func showsRow(c *facts.Call) bool {
	_, list := layout.FindList(c.Body, c.Address.Parts[len(c.Address.Parts)-1])
	return list.First().Exists() || !list.Exists() && c.Body.Exists()
}

// wasDeleted reports whether a path was deleted and then not found, which only happens to a key.
func wasDeleted(b *branch, depth int) bool {
	deleted := pick.First(b.ends, func(c *facts.Call) bool {
		return c.Intent == protocol.Remove && (c.Request.Query == "" || !strings.HasSuffix(b.text, "s"))
	})
	return deleted != nil && pick.Some(b.calls, func(c *facts.Call) bool {
		return c.Time > deleted.Time && c.Status == 404 && len(c.Address.Parts) == depth+1
	})
}

// markListed marks the branches whose text the path above them listed or made, and returns the field that had it.
func markListed(s *facts.PathParam, undecided map[string]*branch, above []*facts.Call) (field string) {
	mark := func(name string, v jsonview.Value) {
		if b := undecided[v.Text()]; b != nil && v.Kind() == jsonview.String && (name == "" || isKeyName(s, name)) {
			b.isKey, field = true, name
		}
	}
	for _, c := range pick.Sample(above, 64) {
		if len(undecided) == 0 || !c.Succeeded() {
			continue
		}
		_, list := layout.FindList(c.Body, "")
		if !list.Exists() {
			_, list = layout.Unwrap(c.Body)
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
	named := pick.Some(branches, func(b *branch) bool { return b.isKey && evidence.FormatRule(b.text) == "" })
	for _, b := range branches {
		unknown := pick.Every(b.calls, func(c *facts.Call) bool {
			return c.Status >= 400 && c.Status != 401 && c.Status != 405 && c.Intent != protocol.Submit
		})
		put := named && len(b.ends) > 0 && b.ends[0].Intent == protocol.Replace && b.ends[0].Status == 201
		b.isKey = b.text != "" && (b.isKey || unknown || put || named && depth > 0 && words.LooksRandom(b.text))
	}
}
