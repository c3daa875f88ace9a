package tables

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on work.
const (
	// listsSearched is how many of a route's lists are searched for the values of a parameter below it.
	listsSearched = 4
	// routesCompared is how many routes are searched for an item that is like a list's rows.
	routesCompared = 256
)

// likeItemPercent is the share of a row's members that an item must have, to be of its kind. It is a threshold of
// evidence: a list may add a few members, such as a rank.
const likeItemPercent = 80

var listOfKeyedRows = rowRule{
	Rule: decide.Rule{
		Name:    "list-of-keyed-rows",
		Doc:     "an array of objects is a list of rows if an id or a name tells them apart",
		Example: `GET /books => {"items": [{"id": 7}, {"id": 8}]}`,
	},
	find: func(a *answers) (rowShape, bool) {
		key := a.lists().key
		return rowShape{key: key, list: true}, key != ""
	},
}

var listLikeItem = rowRule{
	Rule: decide.Rule{
		Name:    "list-like-item",
		Doc:     "rows with no evident key have that of an item with nearly the same members",
		Example: `GET /books/7 => {"isbn": 7, "year": 1990}, and GET /bestsellers => [{"isbn": 7, "year": 1990}]`,
	},
	find: func(a *answers) (rowShape, bool) {
		if !a.lists().lacksKey() || !a.route.Handler.Reads {
			return rowShape{}, false
		}
		c := pick.First(a.examples, hasPayload)
		if c == nil {
			return rowShape{}, false
		}
		key := keyOfLikeItem(a.app, c.Payload.First())
		return rowShape{key: key, list: true}, key != ""
	},
}

// keyOfLikeItem returns the key of the first route whose item is like a row, or "".
func keyOfLikeItem(app *facts.App, row jsonview.Value) string {
	for _, r := range pick.Sample(app.Routes, routesCompared) {
		if len(r.Sources) == 0 {
			continue
		}
		item := r.Sources[0]
		if !item.IsItem() || !hasRows(item) || !row.Get(item.Key).Exists() {
			continue
		}
		if 100*layout.SharedNames(row, item.Observations[0].Object) >= likeItemPercent*row.Len() {
			return item.Key
		}
	}
	return ""
}

var listWithoutKeys = rowRule{
	Rule: decide.Rule{
		Name:    "list-without-keys",
		Doc:     "a read of a bare array lists rows even if they have no key, each known by all that it holds",
		Example: `GET /readings => [{"at": 1, "degrees": 20}]`,
	},
	find: func(a *answers) (rowShape, bool) {
		if !a.lists().lacksKey() || a.route.Intent != protocol.Read {
			return rowShape{}, false
		}
		bare := pick.Every(a.examples, func(c *facts.Call) bool { return c.At == nil })
		listsObjects := func(c *facts.Call) bool { return c.Payload.First().Kind() == jsonview.Object }
		return rowShape{key: model.HiddenKey, list: true}, bare && pick.Some(a.examples, listsObjects)
	},
}

var listAlwaysEmpty = rowRule{
	Rule: decide.Rule{
		Name:    "list-always-empty",
		Doc:     "an array that was always empty is a list, whose rows other routes may show",
		Example: `GET /books => []`,
	},
	find: func(a *answers) (rowShape, bool) {
		return rowShape{list: true}, a.lists().lacksKey() && !pick.Some(a.examples, hasPayload)
	},
}

// A listSearch is what came of looking for arrays of rows in a route's answers.
type listSearch struct {
	// found says that there are such arrays, and key is the member that tells their rows apart, or "".
	found bool
	key   string
	// preferredKey is the member by which the addresses below the route name rows, or "".
	preferredKey string
}

func (s *listSearch) lacksKey() bool { return s.found && s.key == "" }

// lists returns the result of searchLists, which is run once.
func (a *answers) lists() *listSearch {
	if a.searched == nil {
		a.searched = a.searchLists()
	}
	return a.searched
}

// searchLists looks for the place where the answers have an array of rows, and puts the payloads there.
func (a *answers) searchLists() *listSearch {
	r := a.route
	var places pick.Ballot[string]
	paths := map[string]model.Path{}
	for _, c := range a.examples {
		// An empty array in the answer to a write, such as "errors": [], is no list of rows.
		if at, list := layout.FindList(c.Body, r.Noun()); list.Exists() && (r.Handler.Reads || list.First().Exists()) {
			paths[at.Pointer()] = at
			places.Add(at.Pointer())
		}
	}
	place, votes := places.Winner()
	if r.Handler.Reads && votes > 0 {
		return a.placeLists(paths[place], a.keyBelow(r.Path)) // A list's own parameter is no key of its rows.
	}
	if isMost(votes, len(a.examples)) {
		return a.placeLists(paths[place], a.keyBelow(r.Collection))
	}
	return &listSearch{preferredKey: a.keyBelow(r.Collection)}
}

// placeLists puts each payload at the usual place of the list, or else at the answer's own.
func (a *answers) placeLists(usual model.Path, preferredKey string) *listSearch {
	for _, c := range a.all {
		missing := a.route.Handler.Reads && !usual.In(c.Body).Exists()
		wrapped := usual == nil && c.Body.Kind() == jsonview.Object
		a.setPayloadOrList(c, usual, missing || wrapped)
	}
	return &listSearch{found: true, key: a.keyOfPayloads(preferredKey), preferredKey: preferredKey}
}

// setPayloadOrList puts a call's payload at the usual place. If the answer is unusual and has a list, it goes there.
func (a *answers) setPayloadOrList(c *facts.Call, usual model.Path, unusual bool) {
	if unusual {
		if at, list := layout.FindList(c.Body, a.route.Noun()); list.Exists() {
			setPayload(c, at)
			return
		}
	}
	setPayload(c, usual)
}

// keyOfPayloads returns the member that tells apart the rows of most payloads, or "".
func (a *answers) keyOfPayloads(preferred string) string {
	return a.voteOnKey(func(rows []jsonview.Value) string { return layout.KeyOf(rows, a.route.Noun(), preferred) })
}

// keyBelow returns the member that has the value of the parameters which directly follow a template, or "".
// Of several, as in /repos/{owner}/{name}, the last that answers repeat wins.
func (a *answers) keyBelow(template string) (member string) {
	for param := a.app.ParamAfter[template]; param != nil; param = a.app.ParamAfter[param.Collection+param.Segment()] {
		if param.Field != "" {
			member = param.Field
		} else if member == "" {
			member = a.memberHolding(param)
		}
	}
	return member
}

// memberHolding returns the member in which the listed rows most often have a parameter's values, or "".
func (a *answers) memberHolding(param *facts.PathParam) string {
	var members pick.Ballot[string]
	for _, c := range pick.Sample(a.examples, listsSearched) {
		_, list := layout.FindList(c.Body, a.route.Noun())
		for _, row := range pick.Sample(model.Elements(list), rowsSearched) {
			for name, v := range row.Members() {
				if !layout.IsKey(v) || !slices.Contains(param.Values, v.Text()) {
					continue
				}
				// A number may be in any member by chance, so for a value with a format the name must agree.
				if param.Format == "" || words.EndsLikeKey(name) {
					members.Add(name)
				}
			}
		}
	}
	member, _ := members.Winner()
	return member
}
