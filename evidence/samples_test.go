package evidence_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"testing"

	"github.com/fidelity/fidelity/evidence"
)

func sample(name string) string { return filepath.Join("..", "testdata", "samples", name) }

// shared returns a path among the public samples, which are kept beside the repository.
func shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join("..", "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the public samples are not here: %v", err)
	}
	return path
}

func load(t testing.TB, path string) *evidence.Capture {
	t.Helper()
	c, err := evidence.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func loadManifest(t testing.TB, path string) *evidence.Manifest {
	t.Helper()
	m, err := evidence.LoadManifest(path)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func contents(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func decodeFile(t *testing.T, path string, into any) {
	t.Helper()
	if err := json.Unmarshal(evidence.DecodeText([]byte(contents(t, path))), into); err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// facts spells all that a comparison reads of each record.
func facts(c *evidence.Capture) (lines []string) {
	for _, r := range c.Records {
		line := fmt.Sprintln(r.Ordinal, r.Unusable, r.Start, r.Origin, r.Request.Method, r.Request.Path, r.Request.Query,
			r.Request.Body.Kind, r.Request.Body.Text, r.Status)
		if r.Status != 0 {
			line += fmt.Sprintln(r.Response.Kind, r.Response.MediaType, r.Response.Text)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestEveryFormOfARecordingReadsAlike(t *testing.T) {
	for form, plain := range map[string]string{
		"capture.evidence.json": "capture.har", "probe.evidence.json": "probe.har", "probe-browser.evidence.json": "probe.har",
	} {
		equal(t, form, facts(load(t, sample(form))), facts(load(t, sample(plain))))
	}
}

func TestDerivingGivesTheSampleManifest(t *testing.T) {
	want := loadManifest(t, sample("manifest.evidence.json"))
	want.ID, want.ParentID, want.ParentSHA256 = "", "", ""
	equal(t, "manifest", evidence.DeriveManifest(load(t, sample("capture.har"))), want)
}

func TestRealManifests(t *testing.T) {
	for name, tools := range map[string]int{"linkding": 23, "shlink": 17, "loc-photos": 11} {
		path := shared(t, "spec/rea-samples/real/"+name+".manifest.json")
		m := loadManifest(t, path)
		equal(t, name+" tools", len(m.Tools), tools)
		var file struct {
			Result struct {
				Records []struct {
					Ordinal, Status int
					Method, Path    string
					Type            string `json:"content_type"`
				}
			} `json:"normalized_result"`
		}
		decodeFile(t, path, &file)
		owner := map[int]string{}
		for i, tool := range m.Tools {
			m.Tools[i].Query = nil // the records do not hold queries
			for _, ordinal := range tool.Ordinals {
				owner[ordinal] = tool.Name
			}
		}
		capture, router := &evidence.Capture{}, evidence.NewRouter(m)
		for _, r := range file.Result.Records {
			request := evidence.Request{Method: r.Method, Path: r.Path}
			capture.Records = append(capture.Records, evidence.Record{
				Ordinal: r.Ordinal, Origin: m.Origin, Request: request, Status: r.Status, Response: evidence.Body{MediaType: r.Type},
			})
			if tool := router.Route(&request).Tool; tool == nil || tool.Name != owner[r.Ordinal] {
				t.Errorf("%s %s went to %v, want %s", r.Method, r.Path, tool, owner[r.Ordinal])
			}
		}
		// These were made before prefix-variance, which makes one literal of shlink's a parameter.
		for i, tool := range m.Tools {
			if tool.Name == "patch_rest_short_urls_rea_scratch" {
				m.Tools[i].Template = "/rest/v3/short-urls/{short_url_id}"
				m.Tools[i].Params = []evidence.Param{{Index: 3, Name: "short_url_id", Rule: "prefix-variance"}}
				m.NameTools()
			}
		}
		derived := evidence.DeriveManifest(capture)
		equal(t, name+" name", derived.Name, m.Name)
		equal(t, name, derived.Tools, m.Tools)
	}
}

func TestEveryExportLoadsWhole(t *testing.T) {
	var exports []struct {
		File              string
		Entries           int
		Methods, Statuses map[string]int
	}
	decodeFile(t, shared(t, "har/expected.json"), &exports)
	for _, want := range exports {
		c := load(t, shared(t, "har/"+want.File))
		methods, statuses := map[string]int{}, map[string]int{}
		for _, r := range c.Records {
			methods[r.Request.Method]++
			statuses[strconv.Itoa(r.Status)]++
			if r.Start.IsZero() {
				t.Errorf("%s: record %d has no start", want.File, r.Ordinal)
			}
		}
		want.Statuses["0"] += want.Statuses["-1"]
		maps.DeleteFunc(want.Statuses, func(status string, n int) bool { return status == "-1" || n == 0 })
		equal(t, want.File, []any{len(c.Records), methods, statuses, c.Warnings()},
			[]any{want.Entries, want.Methods, want.Statuses, []string(nil)})
	}
}
