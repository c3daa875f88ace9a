package diverge

import (
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A trial matches the calls of one turn, and notes what that took.
type trial struct {
	*walk
	used      []passID // once for each thing excused
	temporary pathMap  // the temporary paths that were paired
	byName    callSet  // the calls that matched by name alone
	encrypted callSet  // the calls that matched but for an encrypted argument
}

// A callSet is made on first use, since most trials need none.
type callSet map[call]bool

func (s *callSet) add(c call) {
	if *s == nil {
		*s = callSet{}
	}
	(*s)[c] = true
}

// match reports whether two calls are alike. If not, it leaves the trial as it was.
func (t *trial) match(a, b call) bool {
	if a.name() != b.name() {
		return false
	}
	if !t.a.namesOnly && !t.b.namesOnly {
		used, temporary := len(t.used), len(t.temporary.added)
		if t.sameArguments(a, b) {
			return true
		}
		t.temporary.forgetAfter(temporary)
		t.used = t.used[:used]
		if !t.on[namesOnly] {
			return false
		}
		t.used = append(t.used, namesOnly)
	}
	t.byName.add(a)
	return true
}

func (t *trial) sameArguments(a, b call) bool {
	textA, textB := a.arguments(), b.arguments()
	if textA == textB || t.a.equal[[2]call{a, b}] {
		return true
	}
	x, errA := jsonview.Parse(textA)
	y, errB := jsonview.Parse(textB)
	switch {
	case errA == nil && errB == nil && jsonview.Equal(x, y):
		t.a.equal[[2]call{a, b}] = true
		return true
	case t.on[emptyArguments] && isEmpty(textA, x) && isEmpty(textB, y):
		t.used = append(t.used, emptyArguments)
		return true
	case errA != nil && errB != nil:
		return t.sameText(textA, textB)
	}
	mayExcuse := t.on[mapIDs] || t.on[mapPaths] || len(t.rules) > 0 || a.record().Encrypted != ""
	if errA != nil || errB != nil || !mayExcuse {
		return false
	}
	y, sealed := t.excuseArguments(a, b, x, y)
	if !jsonview.Equal(x, y) {
		return false
	}
	if sealed {
		t.encrypted.add(a)
	}
	return true
}

// excuseArguments is excuse for x and y, the arguments of the calls a and b. It also passes over an argument that
// both have only as ciphertext, and reports whether it had to.
func (t *trial) excuseArguments(a, b call, x, y jsonview.Value) (_ jsonview.Value, sealed bool) {
	r := rewrite{trial: t, rules: t.argumentRules(a)}
	if pointer := a.record().Encrypted; pointer == b.record().Encrypted {
		r.ciphertextAt = pointer
	}
	r.value(x, y, "")
	return r.out.Finish(), r.sealed
}

func isEmpty(text string, v jsonview.Value) bool {
	return strings.TrimSpace(text) == "" || v.Kind() == jsonview.Null || v.Kind() == jsonview.Object && !v.First().Exists()
}

// excuse returns b with a's value in each place that a pass excuses. What then differs is a true difference.
func (t *trial) excuse(a, b jsonview.Value) jsonview.Value {
	r := rewrite{trial: t}
	r.value(a, b, "")
	return r.out.Finish()
}

// A rewrite copies the second of two values, with the first's part wherever a pass or a rule excuses a difference.
type rewrite struct {
	*trial
	rules   []ignoreRule
	pointer []byte
	out     jsonview.Builder
	// ciphertextAt is the pointer of an encrypted argument, and sealed says that it differed.
	ciphertextAt string
	sealed       bool
}

// value writes b, or the parts of a that stand in for it. field is the nearest key above.
func (r *rewrite) value(a, b jsonview.Value, field string) {
	switch {
	case !a.Exists() || a.Raw() == b.Raw():
		r.out.Value(b)
	case a.Kind() == jsonview.Object && b.Kind() == jsonview.Object:
		r.object(a, b)
	case a.Kind() == jsonview.Array && b.Kind() == jsonview.Array:
		r.out.BeginArray()
		for i, x, y := 0, a.First(), b.First(); x.Exists() || y.Exists(); i, x, y = i+1, x.Next(), y.Next() {
			r.child(x, y, strconv.Itoa(i), field, false)
		}
		r.out.End()
	case a.IsScalar() && a.Kind() == b.Kind() && r.sameScalar(a, b, field):
		r.out.Value(a)
	default:
		r.out.Value(b)
	}
}

func (r *rewrite) object(a, b jsonview.Value) {
	rest := map[string]jsonview.Value{}
	for key, y := range b.Members() {
		rest[key] = y
	}
	r.out.BeginObject()
	for key, x := range a.Members() {
		r.child(x, rest[key], key, key, true)
		delete(rest, key)
	}
	for key, y := range b.Members() {
		if rest[key].Exists() {
			r.child(jsonview.Value{}, y, key, key, true)
		}
	}
	r.out.End()
}

// child writes one member or element. Either side may be absent.
func (r *rewrite) child(a, b jsonview.Value, token, field string, isMember bool) {
	above := len(r.pointer)
	r.pointer = append(append(r.pointer, '/'), jsonview.EscapeToken(token)...)
	for _, rule := range r.rules {
		if rule.pointer.Matches(string(r.pointer)) && !jsonview.Equal(a, b) {
			r.used, b = append(r.used, rule.id), a
		}
	}
	if string(r.pointer) == r.ciphertextAt && !jsonview.Equal(a, b) {
		r.sealed, b = true, a
	}
	if b.Exists() {
		if isMember {
			r.out.Key(token)
		}
		r.value(a, b, field)
	}
	r.pointer = r.pointer[:above]
}

// sameScalar reports whether two values that differ are excused as ids or paths.
func (t *trial) sameScalar(a, b jsonview.Value, field string) bool {
	if !t.on[mapIDs] && !t.on[mapPaths] || jsonview.Equal(a, b) {
		return false
	}
	const longestID = 1024
	x, y, isString := a.Text(), b.Text(), a.Kind() == jsonview.String
	if t.on[mapIDs] && len(x) <= longestID && (namesIDs(field) || isString && isDistinctive(x)) && t.sameID(x, y) {
		t.used = append(t.used, mapIDs)
		return true
	}
	return isString && t.sameText(x, y)
}

// sameText reports whether two texts that differ do so only in paths and ids that are mapped.
func (t *trial) sameText(a, b string) bool {
	var used []passID
	temporary := len(t.temporary.added)
	if t.on[mapPaths] {
		var differed bool
		a, b, differed = t.withoutPaths(a, b)
		if differed {
			used = append(used, mapPaths)
		}
	}
	if a != b {
		if !t.on[mapIDs] || !t.sameButForIDs(a, b) {
			t.temporary.forgetAfter(temporary)
			return false
		}
		used = append(used, mapIDs)
	}
	t.used = append(t.used, used...)
	return true
}
