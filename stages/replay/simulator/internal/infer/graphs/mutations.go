package graphs

import (
	"net/url"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// findMutation decides which rows a mutation writes, and gives it a route.
func (a *api) findMutation(r *root) {
	r.Mutation = &graph.Mutation{Inputs: map[string]bool{}}
	if r.target != nil && !r.findRows() {
		r.giveUp()
	}
	k, own := r.target, model.AddressPart{Literal: url.PathEscape(strings.Join(names.Split(r.name), "-"))}
	switch {
	case k == nil:
		r.binding = a.binding(r.name, protocol.Submit, nil, false)
	case r.Mutation.Creates:
		r.binding = a.binding(r.name, protocol.Submit, k, false)
	case r.verb == protocol.Removing && r.isOnlyAboutTarget(), a.leavesRowsGone(r):
		r.binding = a.binding(r.name, protocol.Remove, k, true)
	case r.verb == protocol.Updating && r.sendsColumns():
		r.binding = a.binding(r.name, protocol.Amend, k, true)
	default:
		r.binding = a.binding(r.name, protocol.Submit, k, true)
	}
	if k == nil || r.binding.Intent == protocol.Submit && !r.Mutation.Creates {
		r.binding.Address = append(r.binding.Address, own)
	} else if twin := pick.First(a.roots, func(other *root) bool { return other != r && other.sharesRoute(r) }); twin != nil {
		r.binding = twin.binding // createBook and createBooks teach each other.
	}
	r.Mutation.Binding = r.binding
	if k == nil {
		return
	}
	for _, c := range r.calls {
		for _, in := range r.Mutation.Read(k.Type, c.Field().Arguments) {
			for _, member := range in.Sent {
				r.Mutation.Inputs[member.Column] = true
			}
		}
	}
}

// leavesRowsGone reports whether a mutation with no known verb removes the rows that it is sent the keys of: none is
// shown again, and a lookup of one finds nothing.
//
//	mutation { shred(id: 7) { id } }, and then { book(id: 7) { id } } is null
func (a *api) leavesRowsGone(r *root) bool {
	if r.verb != protocol.NoVerb && r.verb != protocol.Acting || len(r.Mutation.Keys) != 1 {
		return false
	}
	k, missed := r.target, false
	for _, c := range pick.Sample(pick.Filter(r.calls, func(c *call) bool { return !c.Failed }), usesSearched) {
		key := ""
		eachMember(c.Field().Arguments, func(v model.Value) {
			if v.Key() == r.Mutation.Keys[0] {
				key = v.Text()
			}
		})
		isLater := func(other *call) bool { return other.time > c.time && other.carrier.Capture == c.carrier.Capture }
		if pick.Some(k.class.objects, func(o *object) bool { return o.key.Text() == key && isLater(o.in.call) }) {
			return false
		}
		next := pick.First(a.calls, func(other *call) bool {
			return isLater(other) && other.root.target == k && (other.Mutates || graph.KeyAsked(k.Type, other.Field().Arguments) == key)
		})
		missed = missed || next != nil && !next.Mutates && len(next.entities) == 0
	}
	return missed
}

func (r *root) sharesRoute(other *root) bool {
	if r.binding == nil || !r.mutates || r.target != other.target || len(r.binding.Address) != len(other.binding.Address) {
		return false
	}
	return r.binding.Intent == other.binding.Intent && r.isOnlyAboutTarget() && other.isOnlyAboutTarget()
}

// isOnlyAboutTarget reports whether a root's name says no more than a verb and its kind: addBook, but not addBookTag.
func (r *root) isOnlyAboutTarget() bool {
	return pick.Some([]string{names.Stem(r.noun), names.Stem(withoutItem(r.noun))}, func(stem string) bool {
		readsByStem := func(m *member) bool { return !m.mutates && names.Stem(m.noun) == stem }
		return stem == names.StemOf(r.target.Noun) || pick.Some(r.target.class.via, readsByStem)
	})
}

// sendsColumns reports whether some call sends a value for one of the target's fields.
func (r *root) sendsColumns() bool {
	return r.isOnlyAboutTarget() || pick.Some(r.calls, func(c *call) bool {
		return pick.Some(r.Mutation.Read(r.Target, c.Field().Arguments), func(in graph.Input) bool {
			return pick.Some(in.Sent, func(member model.Cell) bool { return r.Target.Find(member.Column) != nil })
		})
	})
}

// findRows decides whether a mutation makes rows, or else how it names them. It reports false if it does neither.
func (r *root) findRows() bool {
	m, k := r.Mutation, r.target
	if r.verb == protocol.Creating && r.isOnlyAboutTarget() || r.showsOnlyNewRows() {
		m.Creates = true
		return true
	}
	hasFilter := false
	for _, c := range r.calls {
		for _, in := range m.Read(k.Type, c.Field().Arguments) {
			hasFilter = hasFilter || in.Filter.First().Exists()
			for _, member := range in.Sent {
				if !in.Filter.First().Exists() && r.namesRowBy(member.Column) {
					m.Keys = pick.AppendNew(m.Keys, member.Column)
				}
			}
		}
	}
	if len(m.Keys) == 0 && !hasFilter {
		return r.verb == protocol.Updating && r.findFixed()
	}
	// One that is sent a filter and answers with a number or a list may write any number of rows.
	showsRow := pick.Some(r.uses, func(u *use) bool {
		rows, _ := u.rows(k)
		return len(rows) > 0
	})
	answersFlag := pick.Every(r.uses, func(u *use) bool { return u.value.Kind() == jsonview.Bool })
	r.Finds = !r.List.Many && (len(m.Keys) > 0 || showsRow || answersFlag)
	return true
}

// namesRowBy reports whether a member of what a mutation is sent names its row.
func (r *root) namesRowBy(name string) bool {
	k := r.target
	f := k.Find(name)
	_, by, _ := strings.Cut(strings.Join(names.Split(r.name), " "), " by ")
	switch {
	case k.Joins:
		return f != nil && slices.Contains(k.Joined, f.Column)
	case f != nil && (f.Column == k.Key || f.Template != nil), k.KeyNamed(name) != nil:
		return true
	case f == nil:
		return false
	case by != "" && strings.Contains(model.Fold(by), model.Fold(name)):
		return true // updateBookByTitle(title: …)
	}
	return r.verb == protocol.Removing && r.isOnlyAboutTarget() // A delete has nothing to store.
}

// showsOnlyNewRows reports whether each call's answer has a row that no earlier answer had, and that it was not sent.
func (r *root) showsOnlyNewRows() bool {
	if r.verb == protocol.Removing || r.verb == protocol.Updating || len(r.uses) == 0 {
		return false
	}
	return pick.Every(pick.Sample(r.uses, usesSearched), func(u *use) bool {
		rows, _ := u.rows(r.target)
		if len(rows) == 0 || !layout.IsKey(rows[0].key) {
			return false
		}
		key, wasSent, sendsColumn := rows[0].key.Text(), false, false
		eachMember(u.field.Arguments, func(v model.Value) {
			wasSent = wasSent || v.Text() == key && r.namesRowBy(v.Key())
			sendsColumn = sendsColumn || r.Target.Find(v.Key()) != nil
		})
		// A login shows a user who is not new, though no answer had them yet.
		isSession := sessionWords.HasAny(names.Split(r.name))
		return !wasSent && sendsColumn && !isSession && !pick.Some(r.target.class.objects, func(o *object) bool {
			return o.in.call.time < u.call.time && o.key.Text() == key
		})
	})
}

var sessionWords = names.SetOf("login log signin in authenticate auth token")
