package model

import "github.com/fidelity/fidelity/evidence/jsonview"

// whereRelated takes in a filter that is about the rows of another table. One that tests nothing keeps every row, even
// those that have no such relative.
func (q *query) whereRelated(p *Param, text string) {
	filter, _ := jsonview.Parse(text) // What is not JSON has no members.
	if p.Via == nil {
		q.add(q.jsonTerms(q.list.Table, p.Into, filter)...)
		return
	}
	if terms := q.jsonTerms(p.Via.Parent, "", filter); len(terms) > 0 {
		q.add(q.parentMeets(p.Via, terms))
	}
}
