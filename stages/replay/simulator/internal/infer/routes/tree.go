package routes

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

// collectionDepth is how near the root a plural must be to be taken for the name of a collection. It is a threshold of
// evidence: deeper plurals may be keys.
const collectionDepth = 3

// A tree is the recorded addresses, with what is known of their parts across all levels.
type tree struct {
	app *facts.App
	// collections holds the stems of the plurals near the root.
	collections map[string]bool
	// isName says whether a text is the name of a row: GET /users/ann answers {"login": "ann"}.
	isName map[string]bool
}

// A level is the calls that share the start of an address, split by their next segment.
type level struct {
	*tree
	// depth is the index of that segment.
	depth    int
	branches []*branch
	// above holds the calls whose address ends just before the segment.
	above []*facts.Call
	// param is the parameter that the keys among the segments become.
	param *facts.PathParam
	// echoes and innerEchoes count the branches by their echo and innerEcho.
	echoes, innerEchoes pick.Ballot[string]
	// listedAs is the member in which the answers above had some branch's text.
	listedAs string
	// hasNamedKeys says that some keys are words, with no format. Only besideKeyRules may read it.
	hasNamedKeys bool
}

// A branch is the calls of a level that have one text as their next segment.
type branch struct {
	text  string
	calls []*facts.Call
	// ends holds the successful calls whose address stops here.
	ends  []*facts.Call
	isKey bool
	mentions
}

func newTree(app *facts.App) *tree {
	t := &tree{app: app, collections: map[string]bool{}, isName: map[string]bool{}}
	for _, c := range app.Calls {
		t.noteName(c)
		for _, part := range c.Address.Parts[:min(len(c.Address.Parts), collectionDepth)] {
			if looksPlural(part) {
				t.collections[words.Stem(part)] = true
			}
		}
	}
	return t
}

// noteName finds out, from the first read that ends in a text, whether that is the name of a row.
func (t *tree) noteName(c *facts.Call) {
	const deepestRow = 1 // A threshold of evidence: the row is the answer, or is in one wrapper.
	text := lastPart(c)
	if _, noted := t.isName[text]; noted || len(c.Address.Parts) == 1 {
		return
	}
	if c.Intent != protocol.Read || !c.Succeeded() || c.Body.Kind() != jsonview.Object || hasFormat(text) {
		return
	}
	at, fields := layout.FindEcho(c.Body, text)
	t.isName[text] = len(at) <= deepestRow && len(fields) > 0 && words.SuggestsKey(fields[0])
}

// enter makes the routes of calls whose addresses are these parts, or start with them.
func (t *tree) enter(calls []*facts.Call, parts []facts.Part) {
	ending := pick.Filter(calls, func(c *facts.Call) bool { return len(c.Address.Parts) == len(parts) })
	if len(ending) > 0 {
		addRoutes(t.app, ending, parts)
	}
	if len(ending) < len(calls) {
		longer := pick.Filter(calls, func(c *facts.Call) bool { return len(c.Address.Parts) > len(parts) })
		t.descend(longer, parts, ending)
	}
}

// descend makes the routes of calls whose addresses go on after these parts. above holds the calls that stop there.
func (t *tree) descend(calls []*facts.Call, parts []facts.Part, above []*facts.Call) {
	l := &level{tree: t, depth: len(parts), above: above, param: &facts.PathParam{Collection: facts.Template(parts)}}
	if l.depth > 0 {
		l.param.After = parts[l.depth-1].Literal
	}
	keyed, calls := l.splitKeysWithSlashes(calls)
	l.splitIntoBranches(calls)
	l.markKeys()
	apart := l.keepsKeysApart()
	for _, b := range l.branches {
		takesParam := l.orAsSettled(l.takesParam(b, apart))
		keyed = append(keyed, pick.Filter(b.calls, takesParam)...)
		literal := facts.Part{Literal: b.calls[0].Address.Written[l.depth]}
		t.enter(pick.Filter(b.calls, func(c *facts.Call) bool { return !takesParam(c) }), append(parts, literal))
	}
	if len(keyed) == 0 {
		return
	}
	slices.SortFunc(keyed, func(a, b *facts.Call) int { return a.Time - b.Time })
	addParam(t.app, l.param)
	parts = append(parts, facts.Part{Param: l.param})
	if l.param.Rest {
		addRoutes(t.app, keyed, parts) // The key takes all the rest of the address.
		return
	}
	t.enter(keyed, parts)
}

func (l *level) splitIntoBranches(calls []*facts.Call) {
	byText := map[string]*branch{}
	for _, c := range calls {
		text := c.Address.Parts[l.depth]
		b := byText[text]
		if b == nil {
			b = &branch{text: text}
			byText[text] = b
			l.branches = append(l.branches, b)
		}
		b.calls = append(b.calls, c)
		if l.endsHere(c) && c.Succeeded() {
			b.ends = append(b.ends, c)
		}
	}
}

// takesParam returns the test for the calls of a branch that go under the parameter. The others keep its text as a literal.
func (l *level) takesParam(b *branch, apart bool) func(*facts.Call) bool {
	switch {
	case !b.isKey:
		return func(*facts.Call) bool { return false }
	case l.param.Rest:
		return l.endsHere // The longer addresses that are keys have been taken out already.
	case apart && l.hasRowsBelow(b):
		// Only the calls about the container itself are shared. A submission to it adds one of its rows.
		return func(c *facts.Call) bool { return l.endsHere(c) && c.Intent != protocol.Submit }
	}
	return func(*facts.Call) bool { return true }
}

// orAsSettled returns a test that goes by a call's binding or joints, where those say which parts are keys.
func (l *level) orAsSettled(takesParam func(*facts.Call) bool) func(*facts.Call) bool {
	return func(c *facts.Call) bool {
		if isKey, settled := keyAt(c, l.depth); settled {
			return isKey
		}
		return takesParam(c)
	}
}

// endsHere reports whether the level's segment is the last of a call's address.
func (l *level) endsHere(c *facts.Call) bool { return len(c.Address.Parts) == l.depth+1 }

// subject names the level's segment in decisions, as "path /books/*".
func (l *level) subject() decide.Subject { return decide.Path(l.param.Collection + "/*") }

func lastPart(c *facts.Call) string { return c.Address.Parts[len(c.Address.Parts)-1] }
