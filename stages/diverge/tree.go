package diverge

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/session"
)

// A Tree groups many runs by the turns that they share.
type Tree struct {
	Root *Branch `json:"root"`
	// Behaviours counts the groups of runs that behaved alike to the end.
	Behaviours int `json:"behaviours"`
	// Excused adds up what was excused between each run and the first run of the last branch that it shares.
	Excused []Excused `json:"excused,omitempty"`
	// WouldMove lists the passes that were off and would have moved a branching.
	WouldMove []string `json:"would_move,omitempty"`
	Warnings  []string `json:"warnings,omitempty"`
	// Gaps are the places where a run did something that could not be compared. Warnings starts with them.
	Gaps []session.Gap `json:"gaps,omitempty"`
}

// A Branch is a stretch of turns that some runs share.
type Branch struct {
	// Runs are places in Report.Runs.
	Runs []int `json:"runs"`
	// TurnIndex is where the stretch starts, in the first of the runs.
	TurnIndex int `json:"turn_index"`
	// Turns is the length of the stretch. It is 0 for runs that end where others go on, and for a root whose runs
	// part at once.
	Turns int `json:"turns"`
	// Tools has, for each of those turns, the names of its calls.
	Tools [][]string `json:"tools"`
	// First is the first of those turns.
	First *Turn `json:"first,omitempty"`
	// Against compares the first run of the largest sibling, as A, with the first of these runs, as B.
	// It is nil for that sibling, and for the root.
	Against *Divergence `json:"against,omitempty"`
	// Branches are the ways in which the runs go on, largest first. There are none if the runs end alike.
	Branches []*Branch `json:"branches,omitempty"`

	lastTurn int
}

// A grower builds a Tree. Passes map ids and paths between two runs, so it compares runs in pairs, each with the first
// run of its group.
type grower struct {
	*Comparer
	sides  []*side
	shared map[[2]int]int // the steps that two runs share, or identical
	counts map[int]tally  // by run, against the run that it stayed with longest
	moves  map[string]bool
	gaps   []session.Gap // those that only a walk finds
	tree   Tree
	// byHash says that only equal steps match, so that runs whose steps hash apart need no walk.
	byHash bool
}

// identical stands for the number of shared steps if two runs match to the end.
const identical = math.MaxInt

func (c *Comparer) tree(runs []*run) *Tree {
	g := grower{Comparer: c, shared: map[[2]int]int{}, counts: map[int]tally{}, moves: map[string]bool{}}
	all := make([]int, len(runs))
	for i, r := range runs {
		all[i], g.sides = i, append(g.sides, c.side(r))
	}
	g.byHash = c.isExact() && !slices.ContainsFunc(g.sides, (*side).hidesArguments)
	g.tree.Root = g.grow(all, 0)
	total := tally{}
	for _, counts := range g.counts {
		for id, n := range counts {
			total[id] += n
		}
	}
	for _, pass := range passes {
		if g.moves[pass.Name] {
			g.tree.WouldMove = append(g.tree.WouldMove, pass.Name)
		}
	}
	g.tree.Excused = c.excused(total)
	g.tree.Gaps, g.tree.Warnings = c.caveats(append(c.gapsOf(g.sides...), g.gaps...), g.sides...)
	return &g.tree
}

func (g *grower) sharedSteps(a, b int) int {
	n, known := g.shared[[2]int{a, b}]
	if !known {
		w := g.walk(g.sides[a], g.sides[b])
		n = w.matched
		if w.matchedAll() {
			n = identical
		}
		g.gaps = append(g.gaps, w.encryptedGaps()...)
		g.shared[[2]int{a, b}], g.counts[b] = n, w.counts
	}
	return n
}

// grow makes the branch of runs that are known to share their steps before from.
func (g *grower) grow(runs []int, from int) *Branch {
	first, end := g.sides[runs[0]], identical
	for _, other := range runs[1:] {
		end = min(end, g.sharedSteps(runs[0], other))
	}
	b := &Branch{Runs: runs, TurnIndex: first.turnAt(from), Tools: [][]string{}}
	from = min(from, len(first.steps))
	for _, s := range first.steps[from:max(from, min(end, len(first.steps)))] {
		b.Turns++
		if b.First == nil {
			b.First = s.detached()
		}
		names := []string{}
		for _, c := range s.calls {
			names = append(names, strings.Clone(c.name()))
		}
		b.Tools, b.lastTurn = append(b.Tools, names), s.at
	}
	if end == identical {
		g.tree.Behaviours++
		return b
	}
	for _, group := range g.split(runs, end) {
		b.Branches = append(b.Branches, g.grow(group, max(from, end)))
	}
	for _, other := range b.Branches[1:] {
		g.explain(b.Branches[0], other)
	}
	return b
}

// split groups runs that part at a step, largest group first.
func (g *grower) split(runs []int, at int) [][]int {
	var groups [][]int
	candidates := map[uint64][]int{} // places in groups, by the hash of the step
	for _, r := range runs {
		hash := g.hashOfStep(g.sides[r], at)
		places := candidates[hash]
		if i := slices.IndexFunc(places, func(place int) bool { return g.sharedSteps(groups[place][0], r) > at }); i >= 0 {
			groups[places[i]] = append(groups[places[i]], r)
		} else {
			candidates[hash], groups = append(places, len(groups)), append(groups, []int{r})
		}
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	return groups
}

// hashOfStep returns a number that is the same for all the steps which match.
func (g *grower) hashOfStep(s *side, at int) uint64 {
	if !g.byHash || at >= len(s.steps) {
		return 0
	}
	hash := fnv.New64()
	for _, c := range s.steps[at].calls {
		arguments, _ := asValue(c.arguments())
		_, _ = fmt.Fprintln(hash, c.name(), arguments.Hash()) // a hash takes any write
	}
	return hash.Sum64()
}

// hidesArguments reports whether a run's calls may match calls that are written otherwise, with no pass.
func (s *side) hidesArguments() bool {
	return s.namesOnly || slices.ContainsFunc(s.steps, func(t step) bool {
		return slices.ContainsFunc(t.calls, func(c call) bool { return c.record().Encrypted != "" })
	})
}

// explain sets how a branch differs from its largest sibling, and notes the passes that would move that.
func (g *grower) explain(largest, other *Branch) {
	w := g.walk(g.sides[largest.Runs[0]], g.sides[other.Runs[0]])
	if w.matchedAll() { // a run with no recorded arguments matches runs that differ from each other
		return
	}
	for _, alternative := range g.wouldMove(w) {
		for _, name := range alternative.Passes {
			g.moves[name] = true
		}
	}
	other.Against = w.divergence()
}
