package operations

import (
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
	"github.com/fidelity/fidelity/stages/step"
)

var digestOfList = decide.Rule{
	Name:    "digest-of-list",
	Doc:     "a read gives the number or the keys of the rows that a list would show, if that explains each of its answers",
	Example: `listBooks {"year": 1990} => [{"id": 7}, {"id": 8}], and countBooks {"year": 1990} => 2`,
}

// findDigest proposes a digest for a read. [CheckDigests] tests it once the lists are learned.
func (o *operation) findDigest() {
	if o.writes || len(o.successes) == 0 {
		return
	}
	if o.lists {
		o.Digest = o.countByArgument()
		return
	}
	if o.shows != nil || o.about == nil || !o.title.isOnlyAbout(o.about) || o.keyOf(o.about) != nil {
		return
	}
	like := o.successes[0]
	at, v := model.Path{}, like.payload()
	for v.Kind() == jsonview.Object && v.Len() == 1 {
		v = v.First()
		at = at.Then(v.Key())
	}
	if !isCount(v) && (v.Kind() != jsonview.Array || !layout.IsKey(v.First())) {
		return
	}
	list := pick.First(o.about.operations, func(other *operation) bool {
		taken := other.argumentNames()
		takesAll := pick.Every(o.argumentNames(), func(name string) bool { return slices.Contains(taken, name) })
		return other.lists && !other.writes && takesAll
	})
	if list != nil {
		o.Digest = &model.Digest{Of: list.Binding, At: at, Like: like.Carried}
	}
}

// countByArgument returns the digest of a list that gives a number just when it is sent an argument named for that.
func (o *operation) countByArgument() *model.Digest {
	examples := o.examples()
	counted := pick.First(examples, func(e example) bool { return isCount(e.payload()) })
	for name := range counted.named.Members() {
		explains := pick.Every(examples, func(e example) bool { return isCount(e.payload()) != model.IsBlank(e.named.Get(name)) })
		if explains && slices.Contains(names.Split(name), "count") {
			return &model.Digest{Of: o.Binding, When: name, Like: counted.Carried}
		}
	}
	return nil
}

func isCount(v model.Value) bool {
	_, err := strconv.ParseUint(v.Text(), 10, 64)
	return v.IsScalar() && err == nil
}

// CheckDigests keeps the digests that give every recorded answer. The calls of the others are only replayed.
// It needs the published bindings.
func CheckDigests(app *facts.App) {
	var bindings []*model.Binding
	calls := map[*model.Binding][]*facts.DigestCall{}
	for _, c := range app.Digests {
		bindings, calls[c.Binding] = pick.AppendNew(bindings, c.Binding), append(calls[c.Binding], c)
	}
	for _, b := range bindings {
		d := decide.Decision{
			About: decide.RouteNamed(b.Name), Question: "digest", By: digestOfList, Hypothesis: "digest",
			Text: "gives the number or the keys of what " + b.Digest.Of.Name + " lists", Settle: "make the call with other arguments",
		}
		tried := pick.Sample(calls[b], callsSearched)
		for _, c := range tried {
			d.Support = append(d.Support, c.Carrier)
		}
		if pick.Every(tried, func(c *facts.DigestCall) bool { return isExplained(app, c) }) && decide.Accept(app, d) {
			continue
		}
		b.Digest = nil
		for _, c := range calls[b] {
			b.Odd = append(b.Odd, c.Carried)
		}
	}
}

func isExplained(app *facts.App, c *facts.DigestCall) bool {
	state := model.NewState(app.Model)
	if c.After != nil && c.After.Capture == c.Carrier.Capture {
		state = app.StateAt(c.After)
	}
	result, reply := state.Digest(c.Binding.Digest, c.Binding.Signature.Read(c.Arguments.Value)[0])
	return result.Outcome == step.Answered && jsonview.Equal(reply.Payload.JSON, c.Answer.Payload.JSON)
}
