package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/browsertest"
)

func jsonBody(text string) Body { return Body{Kind: "json", Text: text, Bytes: len(text)} }

func TestHTMLInABrowser(t *testing.T) {
	quoted := string(jsonview.AppendQuoted(nil, hostile))
	r := reportOf(probeOf("first.har", "++-"), probeOf("second.har", "+-++"), probeOf(hostile, "-"))
	r.Probes[1].IDMap = []IDPair{{"notes", "7", "42"}}
	r.Probes[1].Unobserved = []Unobserved{{9, "other-origin"}}
	r.Probes[1].Results[1].Details = &Details{
		Request: Request{Path: "/notes/7", Body: Body{Kind: "none"}}, Translated: Request{Path: "/notes/42", Body: Body{Kind: "none"}},
		Live: jsonBody(`[{"id":1},{"id":7,"title":"old","big":9007199254740993,"note":` + quoted + `}]`),
		Env:  jsonBody(`[{"title":"new","id":42,"big":9007199254740993,"note":` + quoted + `},{"id":1}]`),
		Marks: []Mark{
			{Live: "/1/id", Env: "/0/id", Category: Value, ExcusedBy: "references"},
			{Live: "/1/title", Env: "/0/title", Category: Value},
		},
	}
	page := browsertest.Open(t, rendered(t, r.WriteHTML))
	want := func(selector, text string) {
		t.Helper()
		got := page.Eval(fmt.Sprintf(`[...document.querySelectorAll(%q)].map((node) => node.textContent).join(" | ")`, selector))
		if got != text {
			t.Errorf("%s has %q, want %q", selector, got, text)
		}
	}
	want("h1", "62.5% agreement: 5 of 8 steps")
	want("#matching", "3 of 8 differ")
	want("#ids td", "notes | 7 | 42")
	want("#records td", "second.har #9 | other-origin")

	page.Press("/", "s", "e", "c")
	want("#matching", "4 of 8 match")

	page.Press("Tab", "Tab", "Tab", "Tab", "ArrowRight", "Enter")
	want("dialog[open] h2", "GET /notes/1")
	want("dialog td.changed", `"title": "old"value | "title": "new"value`)
	want("dialog td.excused", `GET /notes/7translated | GET /notes/42translated | "id": 7references | "id": 42references`)
	if text := page.Eval(`document.querySelector("dialog").textContent`); !strings.Contains(text, "9007199254740993") || !strings.Contains(text, quoted) {
		t.Errorf("a number or a text is not as it was recorded: %s", text)
	}
	page.Press("ArrowRight")
	want("dialog[open] h2", "GET /notes/2")
	page.Press("Escape")
	want("dialog[open] h2", "")

	page.Eval(`document.querySelector("#tools [title=tool_2]").click()`)
	want("#list tbody button", "first.har #2 | second.har #2")
	page.Eval(`document.querySelector("#causes [data-row='0'] button").click()`)
	want("#list tbody button", "first.har #2")
	page.Eval(`document.querySelector("#causes [data-row='2'] .example button").click()`)
	want("dialog[open] h2", "GET /notes/0")
	if n := page.Eval(`document.images.length + document.scripts.length`); n != "2" {
		t.Errorf("recorded markup made elements: there are %s images and scripts", n)
	}
}

func TestHTMLBoundsItsBodiesAndSaysSo(t *testing.T) {
	r := largeReport(6, strings.Repeat("+", 9)+"-")
	if out := rendered(t, r.WriteHTML); !strings.Contains(out, "saved without --details") {
		t.Error("a page without bodies does not say why")
	}
	for i := range r.Probes {
		for j := range r.Probes[i].Results {
			r.Probes[i].Results[j].Details = &Details{Live: jsonBody(fmt.Sprintf(`"%d.%d %s"`, i, j, strings.Repeat("x", pageBodyBytes)))}
		}
	}
	out := rendered(t, r.WriteHTML)
	if len(out) > pageDetailBytes+2*pageBodyBytes {
		t.Errorf("the page has %d bytes", len(out))
	}
	for _, want := range []string{"the bodies of 24 of 60 steps", "only the first 256 KiB", `5.9 xxx`} {
		if !strings.Contains(out, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestHTMLShowsAChecksNotes(t *testing.T) {
	r := reportOf(probeOf("first.har", "++-"))
	p, note := &r.Probes[0], Difference{Category: "slow", Live: "1s", Env: "9s", Message: "<img src=x> slower"}
	p.Results[1].Notes, p.Checks = []Difference{note}, []Checked{{Check: "slow", Steps: 1, Notes: 1}}
	p.Notes = []Cause{{Tool: "tool_1", Category: "slow", Steps: 1, Example: Example{Probe: p.Label, Ordinal: 1, Difference: note}}}
	r.Judge.Checks = []string{"slow"}
	r.Total()

	page := browsertest.Open(t, rendered(t, r.WriteHTML))
	page.Eval(`document.querySelector("#notes button").click()`)
	got := page.Eval(`[...document.querySelectorAll("#checks p, #category option, dialog[open] td")].map((n) => n.textContent).join("|")`)
	if want := "slow 1 note, in 1 step|Every category|slow|value|slow|<img src=x> slower|1s|9s"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHTMLKeepsItsStateInTheAddress(t *testing.T) {
	r := reportOf(probeOf("first.har", "++-"), probeOf("second.har", "+-++"))
	r.Probes[1].Results[1].Query = "q=caf%C3%A9"
	page := browsertest.Open(t, rendered(t, r.WriteHTML))
	want := func(when, state string) {
		t.Helper()
		got := page.Eval(`new Promise((done) => setTimeout(done, 50)).then(() =>
			[byId("text").value, byId("matching").textContent, dialog.open && byId("step-title").textContent].join("|"))`)
		if got != state {
			t.Errorf("%s: got %q, want %q", when, got, state)
		}
	}
	const all, found, opened = "|2 of 7 differ|false", "q=café|1 of 7 match|false", "q=café|1 of 7 match|GET /notes/1?q=caf%C3%A9"
	page.Eval(`for (const typed of ["q", "q=café"]) { byId("text").value = typed; byId("text").oninput(); }`)
	want("filtered", found)
	page.Eval(`document.querySelector("#list button").click()`)
	want("opened", opened)
	page.Travel(-1)
	want("back", found)
	if got := page.Eval(`document.activeElement.textContent`); got != "second.har #1" {
		t.Errorf("the focus is on %q", got)
	}
	page.Travel(-1)
	want("back again", all)
	page.Travel(2)
	want("forward", opened)
	page.Refresh()
	want("reloaded", opened)
}

func TestHTMLExplainsWhatWasExcused(t *testing.T) {
	r := reportOf(probeOf("first.har", "+++"))
	p := &r.Probes[0]
	p.IDMap, p.Excused, p.Unverified = []IDPair{{"notes", "7", "42"}}, []Excused{{"ids", 1}}, 1
	p.Results[2].Details = &Details{
		Live: jsonBody(`{"id":7}`), Env: jsonBody(`{"id":42}`),
		Marks: []Mark{{Live: "/id", Env: "/id", Category: Value, ExcusedBy: "ids", Unverified: true}},
	}
	r.Judge.Passes, r.Judge.PassDocs = []string{"ids"}, []string{"two names of one thing"}
	r.Total()
	page := browsertest.Open(t, rendered(t, r.WriteHTML))
	for _, count := range []string{"[data-excused]", "#unverified"} {
		page.Eval(fmt.Sprintf(`document.querySelector(%q).click()`, count))
		if got := page.Eval(`byId("list").querySelectorAll("tbody tr").length + document.activeElement.textContent`); got != "1first.har #2" {
			t.Errorf("%s lists %q", count, got)
		}
	}
	page.Press("Enter")
	if got := page.Eval(`document.querySelector(".excuses li").textContent`); got != "ids two names of one thing" {
		t.Errorf("the excuse reads %q", got)
	}
	page.Eval(`document.querySelector(".excuses + p button").click()`)
	if got := page.Eval(`dialog.open + " " + document.activeElement.ariaLabel`); got != "false Probe" {
		t.Errorf("after the link to the id map: %s", got)
	}
}
