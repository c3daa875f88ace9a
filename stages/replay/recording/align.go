package recording

import (
	"slices"
	"strings"
	"sync"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/route"
	"github.com/fidelity/fidelity/stages/step"
)

// An alignment pairs the live calls with the other recording's. It is planned from the requests alone, and corrected
// call by call as translation shows which ids are which.
type alignment struct {
	live  []liveCall
	other []otherCall
	// byExact lists the other side's calls, in order, by their exact signature.
	byExact map[uint64][]int
	last    int // the other side's call that was taken last
}

type liveCall struct {
	signature
	path    string
	planned int
	leftOut bool
	// skipped says that a stage left the call out, so that it was not made.
	skipped bool
}

type otherCall struct {
	signature
	path              string
	plannedFor        int
	unanswered, taken bool
}

func align(script step.Script, other *evidence.Capture, records []*evidence.Record) *alignment {
	a := &alignment{
		live: make([]liveCall, len(script.Requests)), other: make([]otherCall, len(records)), byExact: map[uint64][]int{}, last: -1,
	}
	foreign := func(of, own string) string {
		if of == own || of == "ws"+strings.TrimPrefix(own, "http") {
			return ""
		}
		return of
	}
	for i, call := range script.Requests {
		a.live[i] = liveCall{
			signature: sign(foreign(call.Origin, script.Origin), call.Request, script.Router.Route(call.Request)),
			path:      call.Request.Path, planned: -1, leftOut: call.LeftOut,
		}
	}
	origin, ownRouter := other.Origin(), sync.OnceValue(func() *evidence.Router { return route.EveryCall(other) })
	for j, record := range records {
		match := script.Router.Route(&record.Request)
		if match.Tool == nil {
			match = ownRouter().Route(&record.Request) // its ids may have another format
		}
		a.other[j] = otherCall{
			signature: sign(foreign(record.Origin, origin), &record.Request, match), path: record.Request.Path,
			plannedFor: -1, unanswered: record.Status == 0 || record.Aborted && !script.Strict,
		}
		a.byExact[a.other[j].exact] = append(a.byExact[a.other[j].exact], j)
	}
	a.planInOrder()
	a.planRest(func(s signature) uint64 { return s.form })
	a.planRest(func(s signature) uint64 { return s.route })
	a.planByOwnNames(script.Requests, records)
	return a
}

func (a *alignment) plan(i, j int) { a.live[i].planned, a.other[j].plannedFor = j, i }

// planInOrder pairs the longest sequence of calls of one form that both sides made in one order. It searches a band
// about the diagonal, wide enough for the difference in length, and gives up where that would be too large.
func (a *alignment) planInOrder() {
	start, n, m := 0, len(a.live), len(a.other)
	for ; n == m && start < n && a.live[start].form == a.other[start].form; start++ {
		a.plan(start, start)
	}
	const slack, maxCells = 32, 64 << 20
	low, high := min(0, m-n)-slack, max(0, m-n)+slack
	width := high - low + 3
	if start == n || (n+1)*width > maxCells {
		return
	}
	// best[i][j] is the greatest weight of a pairing of the calls from i and from j on. Outside the band it is 0.
	best := make([]int32, (n+1)*width)
	at := func(i, j int) *int32 { return &best[i*width+j-i-low+1] }
	for i := n - 1; i >= start; i-- {
		for j := min(m-1, i+high); j >= max(start, i+low); j-- {
			*at(i, j) = max(*at(i+1, j), *at(i, j+1))
			if w := a.weight(i, j); w > 0 {
				*at(i, j) = max(*at(i, j), w+*at(i+1, j+1))
			}
		}
	}
	for i, j := start, start; i < n && j < m && j-i >= low && j-i <= high; {
		switch w := a.weight(i, j); {
		case w > 0 && *at(i, j) == w+*at(i+1, j+1):
			a.plan(i, j)
			i, j = i+1, j+1
		case *at(i, j) == *at(i+1, j):
			i++
		default:
			j++
		}
	}
}

// weight counts pairs first. Among as many pairs, those of identical calls win, and a call that was aborted does not
// take the place of its retry.
func (a *alignment) weight(i, j int) int32 {
	live, other := &a.live[i], &a.other[j]
	if live.form != other.form {
		return 0
	}
	weight := int32(1024)
	if live.exact == other.exact {
		weight++
	}
	if live.leftOut == other.unanswered {
		weight += 2
	}
	return weight
}

// planRest pairs, in order, the calls that are left and have one key.
func (a *alignment) planRest(key func(signature) uint64) {
	waiting := map[uint64][]int{}
	for j, call := range a.other {
		if call.plannedFor < 0 {
			waiting[key(call.signature)] = append(waiting[key(call.signature)], j)
		}
	}
	for i, call := range a.live {
		if queue := waiting[key(call.signature)]; call.planned < 0 && len(queue) > 0 {
			a.plan(i, queue[0])
			waiting[key(call.signature)] = queue[1:]
		}
	}
}

// reach is how far from its place a call is looked for when the plan's partner is not the translated call.
const reach = 24

// take returns the partner of a live call, or -1, and uses it up.
func (a *alignment) take(i int, translated *evidence.Request) int {
	call := &a.live[i]
	if exact := exactHash(call.route, translated); call.planned < 0 || a.other[call.planned].exact != exact {
		if j := a.exactNear(i, exact); j >= 0 {
			a.replan(i, j)
		} else if call.planned >= 0 && translated.Path != call.path && translated.Path != a.other[call.planned].path {
			a.passOn(i)
		}
	}
	if call.planned >= 0 {
		a.other[call.planned].taken, a.last = true, call.planned
	}
	return call.planned
}

// skip notes that a live call is not made. Its partner is not used up: the plan was made without translation, and a
// later call may prove to be the one that the partner stands for.
func (a *alignment) skip(i int) {
	a.live[i].skipped = true
	if partner := a.live[i].planned; partner >= 0 {
		a.last = partner
	}
}

// alwaysSkipped tells, by exact signature, the calls that were left out every time that the live side made them.
func (a *alignment) alwaysSkipped() map[uint64]bool {
	skipped := map[uint64]bool{}
	for _, call := range a.live {
		if call.skipped {
			skipped[call.exact] = true
		}
	}
	for _, call := range a.live {
		if !call.skipped {
			delete(skipped, call.exact)
		}
	}
	return skipped
}

// exactNear returns a free call of the other side that is just the translated one, or -1.
func (a *alignment) exactNear(i int, exact uint64) int {
	call, queue := a.live[i], a.byExact[exact]
	for len(queue) > 0 && (a.other[queue[0]].taken || queue[0] < a.last-reach) {
		queue = queue[1:]
	}
	a.byExact[exact] = queue
	// An id that was not translated may be the other side's id of something else. It counts only if the two calls
	// have plainly changed places.
	trusted := exact != call.exact || call.planned >= 0 &&
		slices.ContainsFunc(a.later(i), func(l liveCall) bool { return l.exact == a.other[call.planned].exact })
	for _, j := range queue {
		switch owner := a.other[j].plannedFor; {
		case j > max(a.last, call.planned)+reach:
			return -1
		case a.other[j].taken:
		case owner < 0 || trusted && (call.planned >= 0 || a.live[owner].exact != call.exact):
			return j
		}
	}
	return -1
}

func (a *alignment) later(i int) []liveCall { return a.live[i+1 : min(len(a.live), i+1+reach)] }

// replan gives live call i another partner, and its old one to the call that loses by it.
func (a *alignment) replan(i, j int) {
	old, loser := a.live[i].planned, a.other[j].plannedFor
	if old >= 0 {
		a.other[old].plannedFor = -1
	}
	if loser >= 0 {
		a.live[loser].planned = -1
		if old >= 0 {
			a.plan(loser, old)
		}
	}
	a.plan(i, j)
}

// passOn gives up a partner that names another entity, if a later call of the same form has none. Each call of that
// form in between moves up by one.
func (a *alignment) passOn(i int) {
	form := a.live[i].form
	last := slices.IndexFunc(a.later(i), func(l liveCall) bool { return l.form == form && l.planned < 0 })
	if last < 0 {
		return
	}
	partner := a.live[i].planned
	a.live[i].planned = -1
	for k := i + 1; k <= i+1+last; k++ {
		if next := a.live[k].planned; a.live[k].form == form {
			a.plan(k, partner)
			partner = next
		}
	}
}
