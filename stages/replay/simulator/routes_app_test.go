package simulator_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/step"
)

// A convention is one way to put notes behind HTTP. Its texts are templates, in which KEY, TITLE and BODY stand for
// a note's values, FIELDS for what a write sends, ROW for a rendered note, ROWS for all of them and COUNT for how many.
// A field that is left out is as in plainConvention.
type convention struct {
	// list, read, create, update and remove are request lines.
	list, read, create, update, remove string
	row, page, item, sent, created     string
	// updated is the answer to an update, and location the header of a create. "-" is no body.
	updated, location string
	// missing is the status and answer for a note that is not there.
	missing string
	key     func(n int, title string) string
	seeds   int
	// besides holds recorded calls that the notes have no part in.
	besides []string
}

var plainConvention = convention{
	list: "GET /api/notes", read: "GET /api/notes/KEY", row: `{"id":KEY,"title":"TITLE","body":"BODY"}`,
	page: "[ROWS]", item: "ROW", sent: "{FIELDS}", key: func(n int, _ string) string { return fmt.Sprint(n) }, seeds: 4,
}

func (c convention) filled() convention {
	p := plainConvention
	c.list, c.read, c.row = cmp.Or(c.list, p.list), cmp.Or(c.read, p.read), cmp.Or(c.row, p.row)
	c.page, c.item, c.sent = cmp.Or(c.page, p.page), cmp.Or(c.item, p.item), cmp.Or(c.sent, p.sent)
	c.created, c.updated, c.seeds = cmp.Or(c.created, c.item), cmp.Or(c.updated, c.item), max(cmp.Or(c.seeds, p.seeds), 0)
	c.create = cmp.Or(c.create, strings.Replace(c.list, "GET", "POST", 1))
	c.update = cmp.Or(c.update, strings.Replace(c.read, "GET", "PATCH", 1))
	c.remove = cmp.Or(c.remove, strings.Replace(c.read, "GET", "DELETE", 1))
	if c.key == nil {
		c.key = p.key
	}
	return c
}

func keyByTitle(_ int, title string) string { return title }

// randomKey makes keys of some length that look random.
func randomKey(length int) func(int, string) string {
	return func(n int, title string) string {
		key := make([]byte, length)
		for i := range key {
			hash := fnv.New32a()
			_, _ = fmt.Fprint(hash, i, n, title, i)
			key[i] = "abcdefghijklmnopqrstuvwxyz0123456789"[hash.Sum32()>>8%36]
		}
		return string(key)
	}
}

// A notebook is an application that follows a convention. It gives each call, with its answer, to serve, which
// returns the answer that the client got.
type notebook struct {
	convention
	notes []map[string]string
	made  int
	serve func(evidence.Record) step.Answer
}

func openNotebook(c convention, serve func(evidence.Record) step.Answer) *notebook {
	n := &notebook{convention: c.filled(), serve: serve}
	for i := range n.seeds {
		title := []string{"apples", "bricks", "candle", "dunes"}[i%4] + strings.Repeat(fmt.Sprint("-", i), min(i/4, 1))
		n.add(title, "All about "+title)
	}
	return n
}

func (n *notebook) add(title, body string) map[string]string {
	n.made++
	n.notes = append(n.notes, map[string]string{"KEY": n.key(n.made, title), "TITLE": title, "BODY": body})
	return n.notes[len(n.notes)-1]
}

func (n *notebook) expand(text string, note map[string]string) string {
	if strings.Contains(text, "ROWS") {
		var rows []string
		for _, note := range n.notes {
			rows = append(rows, n.expand("ROW", note))
		}
		return strings.NewReplacer("ROWS", strings.Join(rows, ","), "COUNT", fmt.Sprint(len(rows))).Replace(text)
	}
	text = strings.ReplaceAll(text, "ROW", n.row)
	for _, name := range slices.Sorted(maps.Keys(note)) {
		text = strings.ReplaceAll(text, name, note[name])
	}
	return text
}

func (n *notebook) record(line, fields string, status int, answer string, note map[string]string) evidence.Record {
	if fields != "" {
		line += " " + strings.Replace(n.sent, "FIELDS", fields, 1)
	}
	return recordOfLine(fmt.Sprint(n.expand(line, note), " => ", status, " ", n.expand(strings.TrimPrefix(answer, "-"), note)))
}

func (n *notebook) doList() { n.serve(n.record(n.list, "", 200, n.page, nil)) }

func (n *notebook) doRead(note map[string]string) {
	if slices.ContainsFunc(n.notes, func(held map[string]string) bool { return held["KEY"] == note["KEY"] }) {
		n.serve(n.record(n.read, "", 200, n.item, note))
	} else {
		n.serve(recordOfLine(n.expand(n.read, note) + " => " + cmp.Or(n.missing, `404 {"message":"Not found"}`)))
	}
}

// doCreate lets whoever serves the call choose a random key.
func (n *notebook) doCreate(title, body string) map[string]string {
	note := n.add(title, body)
	record := n.record(n.create, `"title":"TITLE","body":"BODY"`, 201, n.created, note)
	if n.location != "" {
		record.Headers = []evidence.Header{{Name: "Location", Value: n.expand(n.location, note)}}
	}
	got := n.serve(record)
	want, have := fmt.Sprint(record.Response.Text, record.Headers), fmt.Sprint(got.Body.Text, got.Headers)
	if at, key := strings.Index(want, note["KEY"]), note["KEY"]; at >= 0 && len(key) > 8 && len(have) == len(want) {
		note["KEY"] = have[at : at+len(key)]
	}
	return note
}

func (n *notebook) doUpdate(note map[string]string, body string) {
	note["BODY"] = body
	fields := `"body":"BODY"`
	if !strings.HasPrefix(n.update, "PATCH") {
		fields = `"title":"TITLE",` + fields
	}
	n.serve(n.record(n.update, fields, 200, n.updated, note))
}

func (n *notebook) doDelete(note map[string]string) {
	n.notes = slices.DeleteFunc(n.notes, func(held map[string]string) bool { return held["KEY"] == note["KEY"] })
	n.serve(n.record(n.remove, "", 204, "", note))
}

// recordOfLine reads `METHOD PATH [BODY] => STATUS [BODY]`.
func recordOfLine(line string) evidence.Record {
	request, answer, _ := strings.Cut(line, " => ")
	words := append(strings.SplitN(request, " ", 3), "")
	record := evidence.Record{Origin: "http://notes.test", Request: evidence.Request{Method: words[0]}}
	record.Request.Path, record.Request.Query, _ = strings.Cut(words[1], "?")
	status, body, _ := strings.Cut(answer, " ")
	_ = json.Unmarshal([]byte(status), &record.Status)
	record.Request.Body, record.Response = evidence.NewBody("application/json", words[2]), evidence.NewBody("application/json", body)
	return record
}

func captureOfRecords(records []evidence.Record, lines ...string) *evidence.Capture {
	for _, line := range lines {
		records = append(records, recordOfLine(line))
	}
	for i := range records {
		records[i].Ordinal, records[i].Start = i, time.Date(2030, 5, 6, 7, 8, i, 0, time.UTC)
	}
	return &evidence.Capture{ID: "made-up", Records: records}
}

// checkRecord makes a recorded call, and fails the test unless the answer is the recorded one. If anyKey is set, only
// the answer's length counts.
func checkRecord(t *testing.T, env *simulator.Simulator, session *simulator.Session, want evidence.Record, anyKey bool) step.Answer {
	t.Helper()
	got, _ := session.Call(&step.Call{Request: want.Request, Match: env.Describe().Router.Route(&want.Request)})
	same := got.Body.Text == want.Response.Text || got.Body.JSON.Exists() && jsonview.Equal(got.Body.JSON, want.Response.JSON)
	if got.Status != want.Status || !same && (!anyKey || len(got.Body.Text) != len(want.Response.Text)) {
		t.Fatalf("%s %s %s:\n got %d %.600s %s\nwant %d %.600s", want.Request.Method, want.Request.Path, want.Request.Body.Text,
			got.Status, got.Body.Text, got.Reason, want.Status, want.Response.Text)
	}
	return got
}

func checkLines(t *testing.T, env *simulator.Simulator, lines ...string) {
	t.Helper()
	session := env.NewSession()
	for _, line := range lines {
		checkRecord(t, env, session, recordOfLine(line), false)
	}
}

// checkConvention learns from one tour of a notebook, and then takes another through the simulator.
func checkConvention(t *testing.T, c convention) {
	var records []evidence.Record
	n := openNotebook(c, func(r evidence.Record) step.Answer {
		records = append(records, r)
		return step.Answer{Body: r.Response, Headers: r.Headers}
	})
	n.doList()
	for _, note := range n.notes[:min(len(n.notes), 2)] {
		n.doRead(note)
	}
	for _, title := range []string{"embers", "fog"} {
		note := n.doCreate(title, "Something on "+title[1:])
		n.doRead(note)
		n.doUpdate(note, "Written again "+title[2:])
		n.doRead(note)
		n.doList()
	}
	for _, note := range slices.Clone(n.notes[n.seeds:]) {
		n.doDelete(note)
		n.doRead(note)
	}
	n.doList()

	env := learnFrom(t, []*evidence.Capture{captureOfRecords(records, c.besides...)}, simulator.Options{})
	session := env.NewSession()
	n = openNotebook(c, func(r evidence.Record) step.Answer {
		return checkRecord(t, env, session, r, r.Status == 201 && len(n.key(1, "")) > 8)
	})
	n.doCreate("glaciers", "Slow rivers")
	n.doCreate("harbours", "Where boats sleep")
	for _, note := range slices.Clone(n.notes[max(len(n.notes)-3, 0):]) {
		n.doRead(note)
		n.doUpdate(note, "Second thoughts")
		n.doList()
		n.doDelete(note)
		n.doRead(note)
	}
	n.doList()
}
