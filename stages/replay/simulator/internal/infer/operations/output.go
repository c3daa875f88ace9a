package operations

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var (
	argumentListsMembers = decide.Rule{
		Name:    "argument-lists-members",
		Doc:     "an argument chooses the members to show if the rows have all that it lists",
		Example: `listBooks {"output": ["id", "title"]} => [{"id": 7, "title": "Tides"}]`,
	}
	argumentAddsMember = decide.Rule{
		Name:    "argument-adds-member",
		Doc:     "an argument adds a member if it is named for it, and the rows have that only when it is sent",
		Example: `listBooks {"withTags": true} => [{"id": 7, "tags": ["sea"]}]`,
	}
	argumentFilters = decide.Rule{
		Name:    "argument-filters",
		Doc:     "an argument is a filter if it names members of the rows, and the rows that were listed equal or contain its values",
		Example: `listBooks {"search": {"title": "ide"}} => [{"id": 7, "title": "Tides"}]`,
	}
)

// findReadArguments finds the arguments that choose what reads show. What one read does with an argument, the others
// of its API are taken to do too.
func (a *api) findReadArguments() {
	reads := pick.Filter(a.operations, func(o *operation) bool { return !o.writes && o.shows != nil })
	var fields string
	var filters []model.Filter
	for _, o := range reads {
		o.findFields()
		o.findSwitches()
		o.findFilters()
		// A position means something else in each operation.
		if o.Output.Fields != "" && !model.IsPositionName(o.Output.Fields) {
			fields = o.Output.Fields
		}
		filters = append(filters, o.Filters...)
	}
	for _, o := range reads {
		if o.Output.Fields == "" && slices.Contains(o.argumentNames(), fields) {
			o.Output.Fields = fields
		}
		o.findWholes()
		for _, filter := range filters {
			if o.lists && !pick.Some(o.Filters, func(own model.Filter) bool { return own.Argument == filter.Argument }) {
				o.Filters = append(o.Filters, filter)
			}
		}
	}
}

// argumentNames returns the names that the examples have.
func (o *operation) argumentNames() (sent []string) {
	for _, e := range o.examples() {
		for name := range e.named.Members() {
			sent = pick.AppendNew(sent, name)
		}
	}
	return sent
}

// showing returns the examples that have rows.
func (o *operation) showing() []example {
	return pick.Filter(o.examples(), func(e example) bool { return len(e.rows) > 0 })
}

func (o *operation) findFields() {
	for _, name := range o.argumentNames() {
		listing := pick.Filter(o.showing(), func(e example) bool { return e.named.Get(name).Kind() == jsonview.Array })
		cuts := len(listing) > 0 && pick.Every(listing, func(e example) bool { return isCutTo(e.rows[0], e.named.Get(name)) })
		if cuts && o.decides("argument/"+name, argumentListsMembers, name+" lists the members to show") {
			o.Output.Fields = name
			return
		}
	}
}

// isCutTo reports whether a row has all the members that a list names, and no other scalar but one, which is its key.
func isCutTo(row, list model.Value) bool {
	asked := keysIn(list)
	unasked := 0
	for name, v := range row.Members() {
		if v.IsScalar() && !slices.Contains(asked, name) {
			unasked++
		}
	}
	return len(asked) > 0 && unasked <= 1 && pick.Every(asked, func(name string) bool { return row.Get(name).Exists() })
}

func (o *operation) findSwitches() {
	examples := o.showing()
	for _, name := range o.argumentNames() {
		parts := names.Split(name)
		noun := names.Stem(parts[min(1, len(parts)):]) // "withTags" is named for "tags".
		member := pick.First(o.members(), func(member string) bool {
			isNamed := member != name && names.StemOf(member) == noun
			return isNamed && pick.Every(examples, func(e example) bool {
				v := e.rows[0].Get(member)
				return !v.IsScalar() && v.Exists() != model.IsBlank(e.named.Get(name))
			})
		})
		if member == "" || !o.decides("argument/"+name, argumentAddsMember, name+" adds "+member) {
			continue
		}
		s := model.Switch{Argument: name, Member: member}
		for _, e := range examples {
			if v := e.named.Get(name); v.IsScalar() && !model.IsBlank(v) {
				s.Wholes = pick.AppendNew(s.Wholes, v.Raw())
			}
		}
		o.Output.Switches = append(o.Output.Switches, s)
	}
}

// findWholes notes which members are shown when none are listed.
func (o *operation) findWholes() {
	out := &o.Output
	if out.Fields == "" && out.Switches == nil {
		return
	}
	out.Wholes = map[string][]string{}
	for _, c := range o.successes {
		sent := c.arguments[0].Get(out.Fields)
		if sent.Kind() == jsonview.Array {
			continue
		}
		for _, row := range pick.Sample(c.rows, callsSearched) {
			for name := range row.Members() {
				if !pick.Some(out.Switches, func(s model.Switch) bool { return s.Member == name }) {
					out.Wholes[sent.Raw()] = pick.AppendNew(out.Wholes[sent.Raw()], name)
				}
			}
		}
	}
}

func (o *operation) findFilters() {
	if !o.lists {
		return
	}
	for _, name := range o.argumentNames() {
		operator, isFilter := o.operatorOf(name)
		if isFilter && o.decides("argument/"+name, argumentFilters, name+" is a filter") {
			o.Filters = append(o.Filters, model.Filter{Argument: name, Operator: operator})
		}
	}
}

// filterWords name an argument that is a filter, if it is an object.
var filterWords = names.SetOf("filter filters where")

// operatorOf returns the test that an argument's members stand for, and whether it is a filter at all.
func (o *operation) operatorOf(name string) (operator string, isFilter bool) {
	for _, e := range o.examples() {
		sent := e.named.Get(name)
		if sent.Kind() == jsonview.Array && model.IsClause(sent.First()) || sent.Kind() == jsonview.Object && filterWords[name] {
			return "", true
		}
		for member, operand := range sent.Members() {
			if !slices.Contains(o.shows.members, member) {
				return "", false
			}
			equal, contain := compareRows(e.rows, member, operand)
			if !contain {
				return "", false
			}
			if !equal {
				operator = "contains"
			}
			isFilter = isFilter || len(e.rows) > 0
		}
	}
	return operator, isFilter
}

// compareRows reports whether all the rows that show a member equal one of an operand's values, and whether they contain one.
func compareRows(rows []model.Value, member string, operand model.Value) (equal, contain bool) {
	wanted := append(model.Elements(operand), operand)
	all := func(test func(held, wanted string) bool) bool {
		return pick.Every(rows, func(row model.Value) bool {
			held := row.Get(member)
			return !held.Exists() || pick.Some(wanted, func(v model.Value) bool { return test(held.Text(), v.Text()) })
		})
	}
	equal = all(func(held, wanted string) bool { return held == wanted })
	contain = all(func(held, wanted string) bool {
		return strings.Contains(strings.ToLower(held), strings.ToLower(wanted))
	})
	return equal, contain
}
