package routes

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

// callsSearchedForSlashes is how many of a level's calls are searched for a key with slashes. It is a cap on work.
const callsSearchedForSlashes = 128

// keyWithSlashes goes before the lists of key rules, since it takes whole calls out of a level.
var keyWithSlashes = decide.Rule{
	Name:    "key-with-slashes",
	Doc:     "all the rest of an address is one key, if a member of the answer repeats it",
	Example: `GET /files/docs/a.txt => {"path": "docs/a.txt"}`,
}

// splitKeysWithSlashes decides whether the level's parameter takes all the rest of an address. It returns the calls
// that have such a key, and the others.
func (l *level) splitKeysWithSlashes(calls []*facts.Call) (keyed, others []*facts.Call) {
	member := l.memberWithSlashes(calls)
	if member == "" {
		return nil, calls
	}
	for _, c := range calls {
		if l.hasKeyWithSlashes(c, member) {
			keyed = append(keyed, c)
		} else {
			others = append(others, c)
		}
	}
	stands := decide.Structure(l.app, decide.Decision{
		About: l.subject(), Question: keyWithSlashes.Name, By: keyWithSlashes,
		Text: "starts a key with slashes, which " + member + " repeats", Support: keyed,
	})
	if !stands {
		return nil, calls
	}
	l.param.Rest = true
	l.param.Field = member
	return keyed, others
}

// memberWithSlashes returns the member that repeats all the rest of an address, or "".
//
// Where that is always as many segments, and the last has a member of its own, each segment is a key instead:
//
//	GET /repos/ann/tides => {"full_name": "ann/tides", "name": "tides"}
func (l *level) memberWithSlashes(calls []*facts.Call) string {
	if l.depth == 0 || pick.Some(calls, func(c *facts.Call) bool { return c.Joints != nil }) {
		return ""
	}
	member := ""
	lengths := map[int]bool{}
	lastHasMember := true
	for _, c := range pick.Sample(calls, callsSearchedForSlashes) {
		if !c.Succeeded() || l.endsHere(c) {
			continue
		}
		members := l.membersRepeatingRest(c)
		if len(members) == 0 || words.Links.Inside(members[0]) {
			continue // A link repeats any address.
		}
		member = members[0]
		lengths[len(c.Address.Parts)] = true
		if _, own := layout.FindEcho(c.Body, lastPart(c)); len(own) == 0 {
			lastHasMember = false
		}
	}
	if member == "" || !lastHasMember || len(lengths) > 1 {
		return member
	}
	hasOneSegment := func(c *facts.Call) bool { return l.endsHere(c) && slices.Contains(l.membersRepeatingRest(c), member) }
	if pick.Some(calls, hasOneSegment) {
		return member // The lengths differ after all.
	}
	return ""
}

func (l *level) membersRepeatingRest(c *facts.Call) []string {
	_, members := layout.FindEcho(c.Body, strings.Join(c.Address.Parts[l.depth:], "/"))
	return members
}

// hasKeyWithSlashes reports whether all the rest of a call's address is a key, given the member that repeats such keys.
func (l *level) hasKeyWithSlashes(c *facts.Call, member string) bool {
	if slices.Contains(l.membersRepeatingRest(c), member) {
		return true
	}
	if l.endsHere(c) {
		return false // The other rules decide on one segment.
	}
	// A read or a submission that succeeds without repeating the key may be about something below it.
	mayBeBelow := c.Succeeded() && (c.Intent == protocol.Read || c.Intent == protocol.Submit)
	return !mayBeBelow
}
