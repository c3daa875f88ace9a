package graphs_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/infertest"
	"github.com/fidelity/fidelity/stages/step"
)

func post(query string) string {
	quoted, _ := json.Marshal(query)
	return fmt.Sprintf(`POST /graphql {"query":%s}`, quoted)
}

// check learns from a capture and then makes some calls. Each line of both is "QUERY -> DATA". A call's DATA may
// instead be a part of the reason for which it is refused.
func check(t *testing.T, capture, calls string) {
	t.Helper()
	var recorded strings.Builder
	for line := range strings.Lines(strings.TrimSpace(capture)) {
		query, data, _ := strings.Cut(strings.TrimSpace(line), " -> ")
		fmt.Fprintf(&recorded, "%s => 200 {\"data\":%s}\n", post(query), data)
	}
	learned, err := simulator.New(t.Context(), []*evidence.Capture{infertest.Capture(t, recorded.String())}, simulator.Options{})
	if err != nil {
		t.Fatal(err)
	}
	session := learned.NewSession()
	for line := range strings.Lines(strings.TrimSpace(calls)) {
		query, want, _ := strings.Cut(strings.TrimSpace(line), " -> ")
		call := &step.Call{Request: infertest.Request(post(query))}
		call.Match = learned.Describe().Router.Route(&call.Request)
		answer, _ := session.Call(call)
		if got := answer.Body.JSON.Get("data").Raw(); got != want && !strings.Contains(answer.Reason, want) {
			t.Errorf("%s\n got %s%s\nwant %s", query, got, answer.Reason, want)
		}
	}
}

const shelf = `
	{ books { id title copies author { id name } } } -> {"books":[{"id":1,"title":"Tides of May","copies":3,"author":{"id":1,"name":"Ann Roe"}},{"id":2,"title":"Winter winds","copies":5,"author":{"id":1,"name":"Ann Roe"}},{"id":3,"title":"Rain may fall","copies":1,"author":{"id":2,"name":"Bo Lind"}}]}
	{ authors(where: {name: {_eq: "Ann Roe"}}) { id books { id } } } -> {"authors":[{"id":1,"books":[{"id":1},{"id":2}]}]}
	{ authors { id name } } -> {"authors":[{"id":1,"name":"Ann Roe"},{"id":2,"name":"Bo Lind"}]}
	mutation { updateBook(id: 3, data: {copies: 2, author: {connect: {id: 2}}}) { id copies author { id } } } -> {"updateBook":{"id":3,"copies":2,"author":{"id":2}}}`

func TestAnOperatorMeansTheSameHoweverItIsSpelled(t *testing.T) {
	check(t, shelf, `
		{ authors(where: {books: {every: {copies: {gt: 2}}}}) { id } } -> {"authors":[{"id":1}]}
		{ authors(where: {books: {_every: {copies: {_gt: 2}}}}) { id } } -> {"authors":[{"id":1}]}
		mutation { updateBook(id: 1, data: {copies: {decrement: 1}}) { copies } } -> {"updateBook":{"copies":2}}
		mutation { updateBook(id: 1, data: {copies: {_set: 7}}) { copies } } -> {"updateBook":{"copies":7}}
		mutation { updateBook(id: 1, data: {copies: {_decrement: 1}}) { copies } } -> {"updateBook":{"copies":6}}`)
}

func TestDisconnectFalseKeepsALink(t *testing.T) {
	check(t, shelf, `
		mutation { updateBook(id: 1, data: {copies: 4, author: {disconnect: false}}) { author { id } } } -> {"updateBook":{"author":{"id":1}}}
		mutation { updateBook(id: 1, data: {author: {disconnect: true}}) { author { id } } } -> {"updateBook":{"author":null}}`)
}

func TestFilters(t *testing.T) {
	check(t, shelf, `
		{ books(where: {title: {_like: "%May%"}}) { id } } -> {"books":[{"id":1}]}
		{ books(where: {title: {_ilike: "%May%"}}) { id } } -> {"books":[{"id":1},{"id":3}]}
		{ authors(where: {books: {in: [3]}}) { id } } -> {"authors":[{"id":2}]}`)
}

func TestAWriteThatCannotBeReadIsRefused(t *testing.T) {
	check(t, shelf, `
		mutation { updateBook(id: 1, data: {colour: "red"}) { id } } -> what the argument colour does
		mutation { updateBook(id: 1, data: {title: {increment: 1}}) { id } } -> the number in title
		mutation { updateBook(id: 1, data: {author: {create: {name: "Cy"}}}) { id } } -> inside another's write`)
}

func TestAGroupIsNullWhenAllInItIs(t *testing.T) {
	check(t, `
		{ shops { id address { city zip } } } -> {"shops":[{"id":1,"address":{"city":"Oslo","zip":"0150"}},{"id":2,"address":null}]}
		{ shop(id: 1) { id } } -> {"shop":{"id":1}}`, `
		{ shop(id: 1) { address { city } } } -> {"shop":{"address":{"city":"Oslo"}}}
		{ shop(id: 2) { address { city } } } -> {"shop":{"address":null}}`)
}

func TestANewRowIsFoundInALaterAnswer(t *testing.T) {
	check(t, `
		{ notes { id text } } -> {"notes":[{"id":1,"text":"Sweep the yard"}]}
		mutation { createNote(text: "Paint the door") } -> {"createNote":true}
		{ notes { id text } } -> {"notes":[{"id":1,"text":"Sweep the yard"},{"id":2,"text":"Paint the door"}]}`, `
		mutation { createNote(text: "Mend the gate") } -> {"createNote":true}
		{ notes { id text } } -> {"notes":[{"id":1,"text":"Sweep the yard"},{"id":2,"text":"Mend the gate"}]}`)
}

func TestCursorsThatCountPlaces(t *testing.T) {
	check(t, `
		{ notes(first: 5) { edges { cursor node { id } } } } -> {"notes":{"edges":[{"cursor":"at:0","node":{"id":7}},{"cursor":"at:1","node":{"id":8}},{"cursor":"at:2","node":{"id":9}}]}}`, `
		{ notes(first: 1, after: "at:0") { edges { cursor node { id } } } } -> {"notes":{"edges":[{"cursor":"at:1","node":{"id":8}}]}}
		{ notes(first: 1, after: "at:9") { edges { cursor } } } -> the cursor names no row`)
}
