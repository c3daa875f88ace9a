package step

import (
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/proof"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// A Memory is the id map of a probe: which live id or token stands for which of the environment's.
// Only the stages from translate to normalise, and passes and checks, may use it. Only Add changes it.
type Memory judge.Handle[judge.Memory]

// Lookup returns the environment's id for a live one. The collection is a name such as "books" or "blog_post", in
// either number. It matters only for small numbers, and only while ids are mapped by collection. With no
// collection, a number of three digits or more is found if the entities that have it agree.
func (m *Memory) Lookup(collection, live string) (env string, ok bool) {
	memory := judge.MemoryOf(m)
	if env, ok := memory.Strict.LookupIn(collection, live); ok {
		return env, true
	}
	if memory.ByCollection && scalar.IsCounter(live) {
		if collection == "" {
			return memory.Collections.LookupDistinctive(live)
		}
		noun, _ := memory.Collections.NounOf(names.Split(collection))
		return memory.Collections.LookupNamed(noun, "", live)
	}
	return memory.Collections.Texts.Lookup("", live)
}

// Add takes two values for one id of a collection, and reports whether the map allows that: a pair must be
// one-to-one. Later answers are held to it, and later requests are translated with it.
func (m *Memory) Add(collection, live, env string) bool {
	memory := judge.MemoryOf(m)
	if live == "" || env == "" {
		return false
	}
	if memory.ByCollection {
		ids := memory.CollectionFor(names.StemOf(collection), live)
		return memory.Collections.Teach(ids, idmap.Sighting{Live: live, Env: env, Entity: idmap.SomeEntity})
	}
	memory.Strict.Learn(live, env)
	mapped, ok := memory.Strict.Lookup(live)
	return ok && mapped == env
}

// KnowsLive reports whether a value is on the live side of any map.
func (m *Memory) KnowsLive(id string) bool {
	memory := judge.MemoryOf(m)
	has := func(c *idmap.Collection) bool { return c.ByLive(id) != nil }
	return memory.Strict.ByLive(id) != nil || has(memory.Collections.Texts) || slices.ContainsFunc(memory.Collections.Recent(), has)
}

// KnowsEnv reports whether a value is on the environment's side of any map.
func (m *Memory) KnowsEnv(id string) bool {
	memory := judge.MemoryOf(m)
	has := func(c *idmap.Collection) bool { return c.ByEnv(id) != nil }
	return memory.Strict.HasEnv(id) || has(memory.Collections.Texts) || slices.ContainsFunc(memory.Collections.Recent(), has)
}

// KnowsPair reports whether some map has just these two values as one id or token.
func (m *Memory) KnowsPair(live, env string) bool {
	memory := judge.MemoryOf(m)
	if known, ok := memory.Strict.Lookup(live); ok {
		return known == env
	}
	has := func(c *idmap.Collection) bool {
		same, _ := c.Find(live, env)
		return same != nil
	}
	return has(memory.Collections.Texts) || slices.ContainsFunc(memory.Collections.Oldest(), has)
}

// Probe returns the probe that the map belongs to, so that [Pass.Rewrite] can reach its [State].
func (m *Memory) Probe() *Probe { return judge.MemoryOf(m).Probe.(*Probe) }

// ByCollection reports whether some pass has [Pass.ByCollection].
func (m *Memory) ByCollection() bool { return judge.MemoryOf(m).ByCollection }

// Origins returns the application's origin on each side. Either may be "".
func (m *Memory) Origins() (live, env string) {
	memory := judge.MemoryOf(m)
	return memory.LiveOrigin, memory.EnvOrigin
}

// Proof returns the environment's [Description.Proof].
func (m *Memory) Proof() *proof.Capture { return judge.MemoryOf(m).Proof }

// Writes counts the writes whose answers have been compared, that of the step in flight too.
func (m *Memory) Writes() int { return judge.MemoryOf(m).Writes }

// Asked reports whether two calls that both succeeded had these values in one place of their paths.
// It is known only while ids are mapped by collection.
func (m *Memory) Asked(live, env string) bool {
	_, asked := judge.MemoryOf(m).Asked[[2]string{live, env}]
	return asked
}

// Rewrite returns the longest of the passes' translations of the text at an offset, as [Pass.Rewrite] has it.
func (m *Memory) Rewrite(text string, start int) (n int, env string) {
	return judge.MemoryOf(m).Rewrite(text, start)
}

// Sending returns the live request that is being translated, so that a Rewrite can tell what a text is about. It is nil
// before the first.
func (m *Memory) Sending() *evidence.Request { return judge.MemoryOf(m).Sending }

// A Pair is a token, or an id that is no small number, on the two sides. Its fields are:
//
//	Live, Env   string  the values, which must not change once the map has the pair
//	Confirmed   bool    the application issued it: a pass found so, or a request sent it back
//	SentBack    bool    a later request held it
//	Short       bool    it may be there by chance, so until it is confirmed only a path is translated with it
//	Shown       int32   the places that have shown it as a token
//	Unverified  int32   the places that were accepted on it alone; they are doubts unless an entity shows it
type Pair idmap.Pair

// IsEntity reports whether an entity has shown the pair as its own id.
func (p *Pair) IsEntity() bool { return (*idmap.Pair)(p).IsEntity() }

// Find returns the Pair of just these two values. If there is none, clash is one that has either, the live one first.
func (m *Memory) Find(live, env string) (same, clash *Pair) {
	found, other := judge.MemoryOf(m).Collections.Texts.Find(live, env)
	return (*Pair)(found), (*Pair)(other)
}

// IsTaken reports whether either value has another partner, or is an id by the strict rules.
func (m *Memory) IsTaken(live, env string) bool {
	memory := judge.MemoryOf(m)
	return memory.Strict.HasLive(live) || memory.Strict.HasEnv(env) || memory.Collections.Texts.Contradicts(live, env)
}

// PairAt returns the longest token whose live value is a whole word at an offset, or nil. withIDs admits entities'
// ids too. It leaves out what is too short to be known inside a text.
func (m *Memory) PairAt(text string, start int, withIDs bool) *Pair {
	last := scalar.RunEnd(text[:min(len(text), start+scalar.LongestWord)], start, scalar.IsWordByte)
	for end := last; end >= start+scalar.MinShortToken; end-- {
		if !scalar.EndsWord(text, end) {
			continue
		}
		pair := judge.MemoryOf(m).TextPair(text[start:end])
		if pair != nil && !pair.IsDoubtful() && (withIDs || !pair.IsEntity()) {
			return (*Pair)(pair)
		}
	}
	return nil
}
