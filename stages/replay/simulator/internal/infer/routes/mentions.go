package routes

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

// Caps on work.
const (
	// answersPerBranch is how many of a branch's answers are searched for its text.
	answersPerBranch = 4
	// answersAbove is how many answers of the address above a level are searched for its texts.
	answersAbove = 64
)

// ownerNames are the members by which an embedded owner is known.
var ownerNames = words.Of("login username slug name key")

// mentions says where answers repeat the text of a branch.
type mentions struct {
	// echo is the member of the branch's own answer that does.
	//
	//	GET /books/tides => {"slug": "tides"}
	echo string
	// innerEcho, if there is no echo, is the member that does in the rows of a list or of a longer address.
	//
	//	GET /rooms/lobby/messages => [{"id": 1, "room": "lobby"}]
	innerEcho string
	// namesOwner says that the innerEcho holds a row of that name, as "owner": {"id": 3, "login": "ann"} does.
	namesOwner bool
	// listed says that the address above listed or made it.
	//
	//	GET /tags => ["red"]
	listed bool
}

// findMentions looks for each branch's text in the answers.
func (l *level) findMentions() {
	undecided := map[string]*branch{}
	for _, b := range l.branches {
		if !b.isKey {
			undecided[b.text] = b
		}
		b.echo = b.findEcho()
		if b.echo != "" {
			l.echoes.Add(b.echo)
			continue
		}
		if b.isKey || b.text == "" {
			continue
		}
		if member, owner := b.findInnerEcho(); member != "" {
			b.innerEcho, b.namesOwner = member, owner
			l.innerEchoes.Add(member)
		}
	}
	if len(undecided) > 0 {
		l.findListed(undecided)
	}
}

func (b *branch) findEcho() string {
	for _, c := range b.ends[:min(len(b.ends), answersPerBranch)] {
		at, fields := layout.FindEcho(c.Body, b.text)
		if len(fields) == 0 {
			continue
		}
		// The only row of a list may have the text for being filtered by it, so there the member must look like a key.
		inList := slices.Contains(at, "0")
		if !inList || words.SuggestsKey(fields[0]) {
			return fields[0]
		}
	}
	return ""
}

func (b *branch) findInnerEcho() (member string, namesOwner bool) {
	answered := pick.Filter(b.calls, func(c *facts.Call) bool { return c.Succeeded() && c.Body.First().Exists() })
	for _, c := range pick.Sample(answered, answersPerBranch) {
		for name, v := range firstRow(c.Body).Members() {
			owner := b.isOwner(name, v)
			// The "type" of the rows under /users may well be "users".
			if (owner || b.isRepeatedBy(v)) && !words.Types.Has(name) {
				return name, owner
			}
		}
	}
	return "", false
}

func (b *branch) isRepeatedBy(v jsonview.Value) bool {
	return v.Kind() == jsonview.String && v.Text() == b.text
}

// isOwner reports whether a member holds another row, whose name is the branch's text.
func (b *branch) isOwner(member string, v jsonview.Value) bool {
	if layout.IDOf(v) == "" || words.Metadata.Has(member) {
		return false
	}
	if words.Stem(member) == words.Stem(b.text) {
		return false // In GET /admin/posts => [{"admin": {"id": 1, "name": "admin"}}] the segment names the member.
	}
	return pick.Some(ownerNames, func(name string) bool { return b.isRepeatedBy(v.Get(name)) })
}

// findListed notes which branches, given by their texts, the answers of the address above have.
func (l *level) findListed(branches map[string]*branch) {
	note := func(member string, v jsonview.Value) {
		b := branches[v.Text()]
		if b == nil || v.Kind() != jsonview.String {
			return
		}
		if member == "" || l.mayHoldValue(member) { // An element of an array has no name.
			b.listed = true
			l.listedAs = member
		}
	}
	for _, c := range pick.Sample(l.above, answersAbove) {
		if !c.Succeeded() {
			continue
		}
		_, payload := layout.FindList(c.Body, "")
		if !payload.Exists() {
			_, payload = layout.Unwrap(c.Body)
		}
		for child := payload.First(); child.Exists(); child = child.Next() {
			note(child.Key(), child)
			for name, v := range child.Members() {
				note(name, v)
			}
		}
	}
}

// firstRow returns the object that an answer is about, or the first in its list.
func firstRow(body jsonview.Value) jsonview.Value {
	if _, list := layout.FindList(body, ""); list.First().Exists() {
		return list.First()
	}
	_, object := layout.Unwrap(body)
	return object
}
