package tables

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A census knows which values several rows of a source have. Ids that all start at 1 prove nothing, and neither does
// such a value, be it a label of the envelope or the name of the only user. A source is counted when it is first asked for,
// together with those that are then of its group.
type census struct {
	sources []*facts.Source
	counted map[*facts.Source]*sourceCensus
}

type sourceCensus struct {
	// holder gives the key of the first row that had each value, and common holds those that another had too.
	holder      map[memberValue]string
	common      map[memberValue]bool
	severalRows bool
}

// A memberValue is a member's JSON text. With no member, it is the text of a fingerprint.
type memberValue struct{ member, raw string }

func (c census) of(s *facts.Source) *sourceCensus {
	group := groupOf(s)
	if c.counted[group] != nil {
		return c.counted[group]
	}
	counted := &sourceCensus{holder: map[memberValue]string{}, common: map[memberValue]bool{}}
	for _, other := range pick.Filter(c.sources, func(other *facts.Source) bool { return groupOf(other) == group }) {
		for _, seen := range pick.Sample(other.Observations, keysCompared) {
			key := seen.Key()
			counted.severalRows = counted.severalRows || key != s.Observations[0].Key()
			for name, v := range seen.Object.Members() {
				counted.add(memberValue{name, v.Raw()}, key)
			}
			eachFingerprint(seen, func(f fingerprint) { counted.add(memberValue{raw: f.text}, key) })
		}
	}
	c.counted[group] = counted
	return counted
}

func (c *sourceCensus) add(held memberValue, key string) {
	if first, known := c.holder[held]; !known {
		c.holder[held] = key
	} else if first != key {
		c.common[held] = true
	}
}

// isOwnText reports whether at most one row of each source has a fingerprint's text. A key that needs no text passes.
func (c census) isOwnText(text string, a, b *facts.Source) bool {
	return text == "" || !c.of(a).common[memberValue{raw: text}] && !c.of(b).common[memberValue{raw: text}]
}

// singlesOut reports whether what two objects with one key have in common tells that row from the others.
//
//	chart 1 and dataset 1 both have "owner": "Ann" and "public": false, as all charts do, and differ in "url"
func (c census) singlesOut(a, b *facts.Observation) bool {
	if words.LooksRandom(a.Key()) || !words.IDs.Has(a.Source.Key) {
		return true // The key does that itself.
	}
	ours, theirs := c.of(a.Source), c.of(b.Source)
	own, common, different := 0, 0, 0
	for name, v := range a.Object.Members() {
		other := b.Object.Get(name)
		switch {
		case name == a.Source.Key || !other.Exists() || model.IsBlank(v) && model.IsBlank(other):
		case !jsonview.Equal(v, other):
			different++
		case ours.common[memberValue{name, v.Raw()}] || theirs.common[memberValue{name, other.Raw()}]:
			common++
		default:
			own++
		}
	}
	if own+common+different == 0 {
		return ours.severalRows || theirs.severalRows // Only a text inside a member matched, which a lone row may quote.
	}
	return own > 0 && own >= different || different == 0 && jsonview.Equal(a.Object, b.Object)
}
