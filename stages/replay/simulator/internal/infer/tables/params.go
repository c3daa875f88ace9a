package tables

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

// tablesSearched is how many tables are tried for a parameter that nothing ties to one. It is a cap on work.
const tablesSearched = 64

var (
	paramSelectsRows = decide.Rule{
		Name:    "param-selects-rows",
		Doc:     "a parameter that ends the address of a list, whose rows repeat it in a member that is no key, selects those rows",
		Example: `GET /messages/1 => [{"id": 7, "channel": 1}, {"id": 8, "channel": 1}]`,
	}
	paramNamesRow = decide.Rule{
		Name:    "param-names-row",
		Doc:     "a parameter names a row of the likeliest table that has its values",
		Example: `GET /books => [{"id": 7, "slug": "tides"}], and DELETE /books/tides`,
	}
)

// bindParam finds the table that a path parameter names a row of, and the members that have its values.
func bindParam(app *facts.App, param *facts.PathParam) {
	decideIfSelects(app, param)
	own, others := candidateTables(app, param)
	for i, t := range slices.Concat(own, others) {
		members := membersNaming(t, param, i < len(own))
		if members == nil {
			continue
		}
		stands := decide.Structure(app, decide.Decision{
			About: decide.Path(templateOf(param)), Question: "row of " + t.Type, By: paramNamesRow,
			Text: "names a row by " + strings.Join(members, " or "), Support: callsShowing(t.Sources[0]),
		})
		if stands {
			param.Table = t
			param.By = members[0]
			param.Also = append(param.Also, members[1:]...)
			return
		}
	}
}

// templateOf returns the template that a parameter ends.
func templateOf(param *facts.PathParam) string { return param.Collection + param.Segment() }

func decideIfSelects(app *facts.App, param *facts.PathParam) {
	read := app.Sibling(templateOf(param), protocol.Read)
	if read == nil || !read.Lists || param.Field == "" || words.SuggestsKey(param.Field) {
		return
	}
	stands := decide.Structure(app, decide.Decision{
		About: decide.Path(templateOf(param)), Question: "selects", By: paramSelectsRows,
		Text: "selects rows by " + param.Field, Support: read.Successes,
	})
	if stands {
		param.Within = param.Field
	}
}

// candidateTables returns the tables that a parameter may name a row of, the likeliest first: those that its own item
// and collection show, and then others.
func candidateTables(app *facts.App, param *facts.PathParam) (own, others []*facts.Table) {
	items := pick.Filter(app.ByPath[templateOf(param)], func(r *facts.Route) bool { return !r.Lists })
	items = pick.Preferring(items, func(r *facts.Route) bool { return r.Intent == protocol.Read })
	for _, r := range slices.Concat(items, app.ByPath[param.Collection]) {
		if r.Table != nil && !r.Table.Document {
			own = pick.AppendNew(own, r.Table)
		}
	}
	others = slices.Concat(app.TablesNamed[words.Stem(param.Field)], app.TablesNamed[words.Stem(param.After)])
	if param.Within != "" {
		// The rows that repeat the value are below it, and it names none of them.
		all := slices.Concat(others, own, pick.Sample(app.Tables, tablesSearched))
		return nil, pick.Filter(all, func(t *facts.Table) bool { return !t.Shows(param.Within) })
	}
	if len(own) == 0 && len(param.Values) > 0 && words.LooksRandom(param.Values[0]) {
		others = append(others, pick.Sample(app.Tables, tablesSearched)...) // No table has a random key by chance.
	}
	return own, others
}

// membersNaming returns the members by which a parameter names a table's rows, the main one first, or nil if it does not.
// own says that the parameter's own routes show the table, so that less evidence is needed.
func membersNaming(t *facts.Table, param *facts.PathParam, own bool) (members []string) {
	if t.Document {
		return nil
	}
	unmatched := param.Values
	for _, member := range candidateMembers(t, param, own) {
		if member == "" {
			continue
		}
		rest := pick.Filter(unmatched, func(value string) bool { return len(t.Having(member, value)) == 0 })
		if len(rest) == len(unmatched) {
			continue
		}
		members = append(members, member)
		unmatched = rest
		if param.Format != "" {
			break // Values of one format are of one member. Only a mix, such as ids and slugs, needs more.
		}
	}
	if !own && !isMost(len(param.Values)-len(unmatched), len(param.Values)) {
		return nil
	}
	if members == nil && (len(param.Values) == 0 || len(t.Entities) == 0) {
		return []string{t.Key} // There is nothing to match, so the table's own key is taken on trust.
	}
	return members
}

// candidateMembers returns the members that may have a parameter's values, the likeliest first.
func candidateMembers(t *facts.Table, param *facts.PathParam, own bool) []string {
	members := []string{param.Field, t.Key}
	for _, name := range t.Sources[0].Names {
		if words.SuggestsKey(name) || own && param.Format == "" && words.EndsLikeKey(name) {
			members = append(members, name)
		}
	}
	return members
}
