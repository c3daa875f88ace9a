package tokens

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/proof"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/internal/sent"
	"github.com/fidelity/fidelity/stages/step"
)

// A probe is what the pass keeps for a whole probe.
type probe struct {
	fields []*field
	// proof is the simulator's, or nil.
	proof *proof.Capture
	ended bool
	// hasShort says that some token is short.
	hasShort bool
	// credentials is nil until credentialPlaces is asked.
	credentials map[call][]evidence.TokenPlace
}

// A field holds the evidence on whether the application makes up that field's random runs, or computes them from content.
type field struct {
	probe      *probe
	name, stem string
	// issued says that a write renewed it, or that the capture shows the application making its values.
	issued bool
	// wasEqual says that it has had one value on both sides.
	wasEqual func() bool
	// isDigest says that its name or a value shows it to be computed from content.
	isDigest bool
	// isOutside says that it holds a UUID outside any entity, as an answer's own stamp is.
	isOutside bool
	// isNote says that it is among an answer's notes on itself, under a member such as "meta".
	isNote bool
	// fresh holds the tokens that something beside them explains, as noteNew lists.
	fresh map[*step.Pair]bool
	uses  []sighting
	// latest holds each entity's last token, by its live id.
	latest map[string]owned
	// renamed counts the entities with different ids on which it differed, and steady those on which it was equal.
	renamed, steady int
	// steadyOnSame says that it was equal on an entity that has one id on both sides.
	steadyOnSame bool
	// steadyAfterID says that some text of it differed in an id, and ended in the same digest.
	steadyAfterID bool
}

// A sighting is a token in a field.
type sighting struct {
	*step.Pair
	onRenamed  bool // its entity's ids differ
	written    bool // in a write's answer
	afterWrite bool // some write came before it
}

type owned struct {
	*step.Pair
	writes  int // before it
	call    *evidence.Request
	pointer string
}

const (
	// severalEntities is how many must each have their own token before that is a habit of the field.
	severalEntities = 2
	// minUnlikeData is the shortest run that is unlikely to be a colour or a part number.
	minUnlikeData = 10
	// minReference is the shortest that an error is given to be found by in a log.
	minReference = 8
)

func fieldAt(p *step.Place) *field {
	f := step.FieldState[field](p)
	if f.probe != nil {
		return f
	}
	all := step.State[probe](p.Step().Probe)
	all.fields, all.proof = append(all.fields, f), p.Memory().Proof()
	*f = field{probe: all, name: p.Field(), stem: names.Stem(p.Words()), wasEqual: p.Watch(), latest: map[string]owned{}}
	f.issued, f.isDigest, f.fresh = f.isProvedIssued(), namesDigest(p.Words()), map[*step.Pair]bool{}
	return f
}

func (f *field) isProvedIssued() bool { return f.probe.proof != nil && f.probe.proof.Issued[f.name] }

// owner returns the ids of the entity that a place belongs to: the nearest object's, or else the two paths.
func owner(p *step.Place) (live, env string) {
	for liveParent, envParent := range p.Parents() {
		if liveParent.Kind() != jsonview.Object {
			continue
		}
		if id := entity.OwnID(liveParent); id.Exists() {
			return id.Text(), envParent.Get(id.Key()).Text()
		}
	}
	if call := p.Step().Places; len(call.Match.Args) > 0 {
		return call.Request.Path, call.Translated.Path
	}
	return "", ""
}

// use notes a token in a field, and accepts it for good or on trial.
func use(p *step.Place, token *step.Pair) {
	token.Shown++
	if token.Confirmed {
		return
	}
	f := fieldAt(p)
	seen := f.note(p, token)
	if isProvedFresh(p) && !f.isDigest {
		token.Confirmed = true
	}
	switch f.weigh(seen) {
	case step.Verified:
		token.Confirmed = true
	case step.Unverified:
		p.Doubt()
	default:
		memory := p.Memory()
		p.DeferOn(token, func() step.Verdict { return f.decide(memory, seen) })
	}
}

// noteNew weighs a token where it first shows. It may be fresh if it is:
//
//   - after an id that differs, in one text: "pi_3Mtw_secret_YrKJ…", "/unsubscribe?member=7&key=c525…"
//   - named for a trace: {"meta": {"trace": "45973ab2-…"}}
//   - in an error, other than as its code: "Failed (reference 693c59c3-…)"
//   - brought by a write, and named as a secret; or, between two recordings, not shaped as a digest
//   - the first member of what a write made, which has no id: {"ticket": "9f86d081…", "title": "a"}
func (f *field) noteNew(p *step.Place, token *step.Pair, followsID bool) {
	live, _ := p.Values()
	f.probe.hasShort = f.probe.hasShort || token.Short
	f.isDigest = f.isDigest || p.Is(step.InWrite) && digestsRequest(p, token.Live, live.Text())
	f.isOutside = !p.Is(step.InEntity|step.Element) && scalar.IsUUID(token.Live)
	f.isNote = isUnderMeta(p)
	isTrace := names.Traces.HasAny(p.Words())
	isDrawn := secret.IsName(f.name) || f.probe.proof == nil && !hasDigestShape(token.Live, live.Text())
	if !token.Short && (followsID || isTrace || p.Is(step.InWrite) && isDrawn) || stampsError(p, token) || keysNewEntity(p, token) {
		f.fresh[token] = true
	}
}

func isUnderMeta(p *step.Place) bool {
	for parent := range p.Parents() {
		return parent.Key() == "meta" || parent.Key() == "_meta" || parent.Key() == "debug"
	}
	return false
}

func keysNewEntity(p *step.Place, token *step.Pair) bool {
	live, _ := p.Values()
	if !p.Is(step.InWrite) || p.Is(step.InEntity) || hashWords.HasAny(p.Words()) || p.Memory().Proof() != nil {
		return false
	}
	for parent := range p.Parents() {
		isWhole := live.Text() == token.Live && len(token.Live) >= minUnlikeData
		return isWhole && parent.Kind() == jsonview.Object && parent.Len() > 1 && parent.First().Same(live)
	}
	return false
}

// kindWords name what sort of error it is, which is the same each time.
var kindWords = names.SetOf("code type kind class reason status key")

func stampsError(p *step.Place, token *step.Pair) bool {
	live, env := p.Step().Sides()
	failed := func(side step.Side) bool { return !protocol.Delivered(side.Request, side.Status, side.Body) }
	return len(token.Live) >= minReference && !kindWords.HasAny(p.Words()) && failed(live) && failed(env)
}

func (f *field) note(p *step.Place, token *step.Pair) sighting {
	live, env := owner(p)
	writes := p.Memory().Writes()
	seen := sighting{Pair: token, onRenamed: live != env, written: p.Is(step.InWrite), afterWrite: writes > 0}
	earlier, hadOne := f.latest[live]
	if earlier.Pair == token {
		return seen
	}
	call, pointer := p.Step().Places.Request, ""
	if live == "" {
		pointer = p.Pointer() // Nothing else says whose it is.
	}
	f.uses, f.latest[live] = append(f.uses, seen), owned{token, writes, call, pointer}
	if !hadOne && seen.onRenamed {
		f.renamed++
	}
	isRenewed := hadOne && live != "" && earlier.writes < writes
	// A digest would be the same in two answers to one request, with no write between them.
	isRedrawn := hadOne && earlier.writes == writes && earlier.call != call && sent.Alike(earlier.call, call) && earlier.pointer == pointer
	f.issued = f.issued || (isRenewed || isRedrawn) && !token.Short
	return seen
}

// weigh gives the verdict on one token by the evidence so far.
func (f *field) weigh(token sighting) step.Verdict {
	differsByEntity := token.onRenamed && f.renamed >= severalEntities
	switch {
	case token.Confirmed:
		return step.Verified
	case f.isDigest || f.steadyAfterID:
		return step.Rejected
	case token.Short:
		isHabit := f.issued || f.fresh[token.Pair] || differsByEntity && len(token.Live) >= minUnlikeData
		return step.Unverified.If(f.probe.ended && isHabit && !f.wasEqual())
	case f.issued && f.couldBeFresh(token):
		return step.Verified
	case differsByEntity && f.renamed > f.steady:
		return step.Unverified
	}
	stampsEachAnswer := f.isOutside && (f.isNote || len(f.uses) >= severalEntities) && token.Shown == 1
	return step.Unverified.If((f.fresh[token.Pair] || stampsEachAnswer) && f.probe.ended && !f.wasEqual())
}

// couldBeFresh reports whether each side can have issued a token for itself, in a field that is issued.
func (f *field) couldBeFresh(token sighting) bool {
	if token.onRenamed || token.written || token.afterWrite && f.isProvedIssued() {
		return true
	}
	// The entity has one id on both sides. If the field is equal on others like it, it is a digest of them.
	return f.probe.ended && !f.steadyOnSame
}

// decide ends a token's trial.
func (f *field) decide(memory *step.Memory, token sighting) step.Verdict {
	if pair, _ := memory.Find(token.Live, token.Env); pair != nil && pair.IsEntity() {
		return step.Verified
	}
	if verdict := f.weigh(token); verdict != step.Rejected {
		return verdict
	}
	return step.Unverified.If(token.Unverified > 0) // It has been accepted in another field.
}

// noteEqual reserves the random runs that are equal on both sides, and counts them against their field being issued.
func noteEqual(p *step.Place) {
	value, _ := p.Values()
	if value.Kind() != jsonview.String || p.Is(step.IDName|step.Unrelated) || !scalar.HoldsRandom(value.Text()) {
		return
	}
	f := fieldAt(p)
	if anyNew := reserveRuns(p, value.Text()); !anyNew && f.steady > 0 {
		return
	}
	if live, env := owner(p); live != env {
		f.steady++
	} else {
		f.steadyOnSame = true
	}
}

// noteEqualAfterID notes a digest that is equal in the common end of two texts. It shows that the field's digests do not
// follow from its ids.
//
//	"/charts/7/thumbnail/9f86d081…" and "/charts/9/thumbnail/9f86d081…"
func noteEqualAfterID(p *step.Place) {
	live, env := p.Values()
	text := strings.TrimSuffix(live.Text(), "/")
	start := scalar.RunStart(text, len(text), scalar.LongestWord, scalar.IsAlnum)
	if hasDigestShape(text[start:], "") && strings.HasSuffix(env.Text(), live.Text()[start:]) {
		fieldAt(p).steadyAfterID = true
	}
}

func reserveRuns(p *step.Place, text string) (anyNew bool) {
	for start := 0; start < len(text); {
		end := scalar.RunEnd(text, start, scalar.IsAlnum)
		if uuidEnd := start + scalar.UUIDLength; uuidEnd <= len(text) && scalar.IsUUID(text[start:uuidEnd]) {
			end = uuidEnd
		}
		run := text[start:end]
		start = end + 1
		if !scalar.LooksRandom(run, scalar.MinToken) {
			continue
		}
		if same, clash := p.Memory().Find(run, run); same == nil && clash == nil {
			p.Remember(&step.Pair{Live: run, Env: run})
			anyNew = true
		}
	}
	return anyNew
}

// settle shares the evidence at the end of a probe. If a request sent a token back, every field of that name counts as
// issued. A token that one field accepts is then accepted wherever else it shows.
func settle(of *step.Probe) {
	all := step.State[probe](of)
	all.ended = true
	confirmCredentials(of)
	issued := names.Set{}
	for _, f := range all.fields {
		anySentBack := slices.ContainsFunc(f.uses, func(token sighting) bool { return token.SentBack })
		if f.name != "" && (f.issued || anySentBack) {
			issued[f.stem] = true
		}
	}
	// The second round lets a token that a later field confirmed count as such in an earlier one.
	for range 2 {
		for _, f := range all.fields {
			f.issued = f.issued || issued[f.stem]
			f.speakForTokens()
		}
	}
}

func (f *field) speakForTokens() {
	for _, token := range f.uses {
		switch f.weigh(token) {
		case step.Verified:
			token.Confirmed = true
		case step.Unverified:
			token.Unverified = max(token.Unverified, 1)
		}
	}
}
