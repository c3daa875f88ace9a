package simulator

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/safetext"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// mostFaults is how many of a state's faults are named.
const mostFaults = 20

// CheckState names what is wrong with the session's state: an id that is not the entity's key, a field that its table
// does not have, or a reference to an entity that is not there. What the capture's own state has is no fault, since a
// capture seldom shows every entity.
func (s *Session) CheckState() error {
	initial := model.NewState(s.simulator.model)
	var faults []string
	for _, t := range s.simulator.model.Tables {
		check := newTableCheck(t, s.state, initial)
		if corrections := s.simulator.corrections; corrections != nil {
			check.byRules = corrections.options.Rules.file.Quoted
		}
		for _, row := range s.state.Rows(t) {
			for _, fault := range check.faultsOf(row) {
				faults = append(faults, nameOfRow(row)+": "+fault)
			}
		}
	}
	if len(faults) == 0 {
		return nil
	}
	if len(faults) > mostFaults {
		faults = append(faults[:mostFaults], fmt.Sprintf("and %d more", len(faults)-mostFaults))
	}
	return errors.New(secret.Sentence(strings.Join(faults, "; ")))
}

func nameOfRow(row *model.Row) string {
	if row.Table.Document {
		return "document " + documentPath(row)
	}
	return fmt.Sprintf("entity %s of %s", quoted(row.Key), row.Table.Type)
}

func quoted(text string) string {
	const most = 80
	return fmt.Sprintf("%q", safetext.Clip(text, most))
}

// A tableCheck holds what one table's rows may have.
type tableCheck struct {
	state, initial *model.State
	// fields holds those of the capture, and byRules those that a handler may add.
	fields, byRules map[string]bool
	// unseen holds the references of the capture's own rows that name nothing in it.
	unseen map[reference]bool
}

type reference struct {
	relation *model.Relation
	value    string
}

func newTableCheck(t *model.Table, state, initial *model.State) *tableCheck {
	c := &tableCheck{state: state, initial: initial, fields: map[string]bool{}, unseen: map[reference]bool{}}
	for _, column := range t.Columns {
		c.fields[column.Name] = true
	}
	for _, row := range t.Rows {
		for name := range row.All {
			c.fields[name] = true
		}
		for _, dangling := range danglingIn(initial, row) {
			c.unseen[dangling] = true
		}
	}
	return c
}

func (c *tableCheck) faultsOf(row *model.Row) (faults []string) {
	t := row.Table
	if key := row.Get(t.Key); !c.mayHaveKey(row) {
		if key.Exists() {
			faults = append(faults, fmt.Sprintf("its key, the field %s, is %s", t.Key, quoted(key.Text())))
		} else {
			faults = append(faults, "it lacks its key, the field "+t.Key)
		}
	}
	for name := range row.All {
		// A table that a rules file adds has no fields of its own.
		if len(c.fields) > 0 && !c.fields[name] && !c.byRules[name] && !model.IsHidden(name) {
			faults = append(faults, "there is no field "+quoted(name))
		}
	}
	for _, r := range slices.DeleteFunc(danglingIn(c.state, row), func(r reference) bool { return c.unseen[r] }) {
		faults = append(faults, fmt.Sprintf("%s is %s, which names no entity of %s", r.relation.From, quoted(r.value), r.relation.Parent.Type))
	}
	return faults
}

// mayHaveKey reports whether a row's id is its key field. A key that two parents share has "~" and a number after it.
func (c *tableCheck) mayHaveKey(row *model.Row) bool {
	t := row.Table
	key := row.Get(t.Key).Text()
	if t.Document || t.Key == model.HiddenKey || row.Key == key || strings.HasPrefix(row.Key, key+"~") {
		return true
	}
	recorded := c.initial.Row(t, row.Key)
	return recorded != nil && recorded.Get(t.Key).Text() == key
}

// danglingIn returns a row's references that name nothing. An empty one, or a zero, is no reference.
func danglingIn(state *model.State, row *model.Row) (dangling []reference) {
	for _, r := range row.Table.Parents {
		for _, value := range row.Texts(r.From) {
			if value != "" && value != "0" && state.Find(r.Parent, r.To, value) == nil {
				dangling = append(dangling, reference{r, value})
			}
		}
	}
	return dangling
}
