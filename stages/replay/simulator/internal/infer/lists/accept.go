package lists

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// accept puts each of a list's choices to package decide, with the calls that need it, and drops those that it refuses.
func (f *listFit) accept() {
	good := pick.Filter(f.calls, f.explains)
	for _, name := range f.names {
		f.acceptCases(name, having(good, name))
		f.acceptMeaning(name, having(good, name))
	}
	f.acceptDefault(good)
	f.acceptOrder(good)
	f.acceptCollation(good)
	f.acceptWindow(good)
	f.acceptIdleParts(good)
	f.pin(good)
}

// needing returns some of the explained calls that are not explained once a choice is dropped. The list is left as it was.
func (f *listFit) needing(good []*facts.ListCall, drop func()) (support []*facts.Call) {
	const maxTried, maxCited = 6, 3 // Caps on work. The highest grade needs two calls.
	kept := *f.list
	f.list.Params = maps.Clone(kept.Params)
	drop()
	for _, c := range pick.Sample(good, maxTried) {
		if len(support) < maxCited && !f.explains(c) {
			support = append(support, c.Call)
		}
	}
	*f.list = kept
	return support
}

// keepOrDrop decides on a choice that inspect does not list, and drops it if it does not stand.
func (f *listFit) keepOrDrop(d decide.Decision, good []*facts.ListCall, drop func()) {
	d.About = decide.Route(f.route)
	d.Support = f.needing(good, drop)
	if !decide.Structure(f.app, d) {
		drop()
	}
}

func (f *listFit) acceptCases(name string, good []*facts.ListCall) {
	if len(f.list.Params[name].Cases) == 0 {
		return
	}
	d := decide.Decision{
		Question: "query/" + name + "/values", By: *f.casesBy[name],
		Text: "some values of " + name + " have a meaning of their own",
	}
	f.keepOrDrop(d, good, func() {
		plain := *f.list.Params[name]
		plain.Cases = nil
		f.list.Params[name] = &plain
	})
}

func (f *listFit) acceptMeaning(name string, good []*facts.ListCall) {
	p := f.list.Params[name]
	drop := func() { delete(f.list.Params, name) }
	support := f.needing(good, drop)
	if p.Role == model.InertRole || p.Role.IsProjection() {
		// Such a name leaves the rows as they are, which each of its calls bears out.
		for _, c := range good {
			support = append(support, c.Call)
		}
	}
	accepted := decide.Accept(f.app, decide.Decision{
		About: decide.Route(f.route), Question: "query/" + name, By: *f.meaningBy[name], Hypothesis: "query",
		Text:    name + " " + p.String(),
		Support: support,
		Settle:  "list with another value of " + name + ", one that changes the answer",
	})
	if !accepted {
		drop()
	}
}

func (f *listFit) acceptDefault(good []*facts.ListCall) {
	if f.list.Defaults == nil {
		return
	}
	drop := func() { f.list.Defaults = nil }
	accepted := decide.Accept(f.app, decide.Decision{
		About: decide.Route(f.route), Question: "default filter", By: *f.defaultBy, Hypothesis: "default",
		Text:    "lists only rows where " + f.list.Defaults[0].String(),
		Support: f.needing(good, drop),
		Settle:  "list again after changing that field",
	})
	if !accepted {
		drop()
	}
}

func (f *listFit) acceptOrder(good []*facts.ListCall) {
	order := f.list.Order
	drop := func() { f.list.Order = nil }
	d := decide.Decision{About: decide.Route(f.route), Question: "order", By: *f.orderBy, Text: "lists the oldest first"}
	if order != nil {
		d.Text = "lists by " + order[0].String()
	}
	if order == nil || (!order[0].Descending && slices.Equal(order[0].Path, model.Path{f.table.Key})) {
		f.keepOrDrop(d, good, drop) // These are what a list does unless it is told otherwise, so they need no grade.
		return
	}
	d.Hypothesis = "default"
	d.Support = f.needing(good, drop)
	d.Settle = "create a row that would not come last, then list"
	if !decide.Accept(f.app, d) {
		drop()
	}
}

func (f *listFit) acceptCollation(good []*facts.ListCall) {
	var habits []string
	if f.list.Collation.Cased {
		habits = append(habits, "capitals first")
	}
	if f.list.Collation.NullsLow {
		habits = append(habits, "nulls first")
	}
	if habits == nil {
		return
	}
	d := decide.Decision{Question: "collation", By: *f.collationBy, Text: "sorts " + strings.Join(habits, " and ")}
	f.keepOrDrop(d, good, func() { f.list.Collation = model.SortKey{} })
}

func (f *listFit) acceptWindow(good []*facts.ListCall) {
	numbers := []struct {
		question string
		choice   *int
		usual    int
		by       *decide.Rule
	}{
		{"first page", &f.list.FirstPage, 1, &fittedWindow},
		{"page size", &f.list.Limit, 0, f.pageSizeBy},
		{"size of a numbered page", &f.list.PagedLimit, 0, &fittedWindow},
		{"largest page size", &f.list.MaxLimit, 0, &fittedWindow},
	}
	for _, n := range numbers {
		if *n.choice != n.usual {
			d := decide.Decision{Question: n.question, By: *n.by, Text: "the " + n.question + " is " + strconv.Itoa(*n.choice)}
			f.keepOrDrop(d, good, func() { *n.choice = n.usual })
		}
	}
}

var idlePart = decide.Rule{
	Name:    "idle-part",
	Doc:     "a part of a filter or an order that is not understood is served only if a call shows that it can be passed over",
	Example: `GET /books?sort=relevance => the books in their usual order`,
}

func (f *listFit) acceptIdleParts(good []*facts.ListCall) {
	for _, c := range good {
		for _, part := range c.State.Page(f.list, c.Sent, c.Found).Unread {
			if decide.Structure(f.app, decide.Decision{
				About: decide.Route(f.route), Question: "idle part", By: idlePart,
				Text: part + " can be passed over", Support: []*facts.Call{c.Call},
			}) {
				f.list.Idle = append(f.list.Idle, part)
			}
		}
	}
}

var pinnedRows = decide.Rule{
	Name:    "pinned-rows",
	Doc:     "a call that no rule explains lists the rows that it was recorded with, as they now are",
	Example: `GET /books?mood=sunny => books 3 and 1, which have nothing in common`,
}

// pin keeps the rows of the unexplained calls. Only the first capture's state is served, so only its calls count.
func (f *listFit) pin(good []*facts.ListCall) {
	unexplained := pick.Filter(f.calls, func(c *facts.ListCall) bool { return c.Capture == 0 && !slices.Contains(good, c) })
	if len(unexplained) == 0 {
		return
	}
	d := decide.Decision{
		About: decide.Route(f.route), Question: "unexplained calls", By: pinnedRows,
		Text: "a call that no rule explains lists its recorded rows",
	}
	for _, c := range unexplained {
		d.Support = append(d.Support, c.Call)
	}
	if !decide.Structure(f.app, d) {
		return
	}
	for _, c := range unexplained {
		var keys []string
		for _, row := range c.Rows {
			keys = append(keys, row.Key)
		}
		f.route.Handler.Pin(c.Recording, keys)
	}
}
