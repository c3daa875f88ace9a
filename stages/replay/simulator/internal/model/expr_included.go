package model

import "strings"

// longestInclude bounds the relationships that one path of an "include" follows.
const longestInclude = 4

// Included is the rows that a JSON:API answer brings beside its own: each that the "include" of the query leads to, once.
// It is absent if the query includes nothing.
//
//	?include=author brings author 3 for {"relationships": {"author": {"data": {"type": "authors", "id": "3"}}}}
type Included struct {
	// Tables holds the tables by the "type" of their rows.
	Tables map[string]*Table
}

// Eval follows each path of relationships from the rows that the call is about.
func (x Included) Eval(e *Env) Value {
	paths := Query("include").Eval(e)
	if !paths.Exists() {
		return Value{}
	}
	own := e.Rows
	if e.Page == nil {
		own = []*Row{e.Row}
	}
	var included []Value
	listed := map[*Row]bool{}
	for _, path := range Names(paths.Text()) {
		rows := own
		for _, name := range strings.SplitN(path, ".", longestInclude) {
			rows = x.related(e.State, rows, name)
			for _, row := range rows {
				if !listed[row] {
					listed[row] = true
					included = append(included, e.State.Render(row.Table.Main, row))
				}
			}
		}
	}
	return ArrayOf(included)
}

// related returns the rows that one relationship of some rows identifies, each once.
func (x Included) related(s *State, rows []*Row, name string) (related []*Row) {
	found := map[*Row]bool{}
	for _, row := range rows {
		for _, identifier := range OneOrMany(row.At(Path{"relationships", name, "data"})) {
			t := x.Tables[identifier.Get("type").Text()]
			if t == nil {
				continue
			}
			if other := s.Row(t, identifier.Get("id").Text()); other != nil && !found[other] {
				related, found[other] = append(related, other), true
			}
		}
	}
	return related
}

func (Included) String() string { return "the included rows" }
func (Included) inner() []Expr  { return nil }
