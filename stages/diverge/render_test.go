package diverge_test

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/fidelity/fidelity/evidence/session"
	"github.com/fidelity/fidelity/stages/diverge"
	"github.com/fidelity/fidelity/stages/internal/browsertest"
)

// render compares the runs and writes every format.
func render(t *testing.T, c *diverge.Comparer, runs ...*session.Session) map[string]string {
	t.Helper()
	var names []string
	for i := range runs {
		names = append(names, strconv.Itoa(i))
	}
	report, err := c.Runs(t.Context(), func(_ context.Context, name string) (*session.Session, error) {
		i, err := strconv.Atoi(name)
		return runs[i], err
	}, 1, names)
	if err != nil {
		t.Fatal(err)
	}
	return allFormats(t, report)
}

func allFormats(t *testing.T, report *diverge.Report) map[string]string {
	t.Helper()
	var text, asJSON, html, junit, markdown strings.Builder
	err := errors.Join(report.WriteText(&text, false), report.WriteJSON(&asJSON), report.WriteHTML(&html),
		report.WriteJUnit(&junit), report.WriteMarkdown(&markdown))
	if err != nil {
		t.Fatal(err)
	}
	checkSchema(t, asJSON.String())
	if err := xml.Unmarshal([]byte(junit.String()), new(struct{})); err != nil {
		t.Errorf("not XML: %v", err)
	}
	return map[string]string{"text": text.String(), "json": asJSON.String(), "html": html.String(), "junit": junit.String(), "markdown": markdown.String()}
}

// checkSchema holds a report against the published schema, made strict so that no member goes undocumented.
func checkSchema(t *testing.T, report string) {
	t.Helper()
	text, err := os.ReadFile("../../docs/schema/sessions.schema.json")
	strict := strings.ReplaceAll(string(text), `"properties":`, `"additionalProperties": false, "properties":`)
	var schema jsonschema.Schema
	var instance any
	if err := errors.Join(err, json.Unmarshal([]byte(strict), &schema), json.Unmarshal([]byte(report), &instance)); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := resolved.Validate(instance); err != nil {
		t.Error(err)
	}
}

func checkInert(t *testing.T, out string) {
	t.Helper()
	if at := strings.IndexAny(out, "\x00\x07\x1b\r\x7f\u009b\u202e"); at >= 0 {
		t.Errorf("a control character in %q", out[max(0, at-40):at+1])
	}
}

// everyKind renders two runs, a tree and two folders.
func everyKind(t *testing.T, c *diverge.Comparer, a, b *session.Session) []map[string]string {
	t.Helper()
	folders, err := c.Folders(t.Context(), func(_ context.Context, name string) (*session.Session, error) {
		return map[string]*session.Session{"a/run": a, "b/run": b}[name], nil
	}, 1, []string{"a/run"}, []string{"b/run"})
	if err != nil {
		t.Fatal(err)
	}
	return []map[string]string{render(t, c, a, b), render(t, c, a, b, a), allFormats(t, folders)}
}

func TestRecordedTextStaysText(t *testing.T) {
	const nasty = "</script><img/src=x>]]>|```\x1b[2J\x00\r\x7f\u009b\u202e"
	run := func(end string) *session.Session {
		key, _ := json.Marshal(nasty)
		s := script(nasty+" "+nasty+" => "+nasty+end, nasty+" {"+string(key)+`:"`+end+`"}`)
		for _, item := range s.Items {
			item.Message.Agent, item.Message.Content, item.Message.File = nasty, nasty, nasty
		}
		s.Warnings = []string{nasty}
		return s
	}
	for i, outs := range everyKind(t, new(diverge.Comparer), run("a"), run("b")) {
		for _, out := range outs {
			checkInert(t, out)
		}
		if !strings.Contains(outs["markdown"], "\n````text\n") {
			t.Errorf("the fence can be closed:\n%s", outs["markdown"])
		}
		t.Run("page"+strconv.Itoa(i), func(t *testing.T) {
			page := browsertest.Open(t, outs["html"])
			if got := page.Eval(`document.images.length + " " + document.body.innerText.includes("</script><img/src=x>]]>")`); got != "0 true" {
				t.Error(got)
			}
		})
	}
}

func TestSecretsAreComparedButMasked(t *testing.T) {
	run := func(n string) *session.Session {
		s := script(
			`login {"user":"ada","password":"hunter0"} => {"access_token":"hunter`+n+`"}`,
			`http {"api_key":"hunter`+n+`","headers":[{"name":"Authorization","value":"hunter`+n+`"}],"url":"/x?token=hunter`+n+`"} & sh API_KEY=hunter`+n+` make`)
		s.Items[1].Message.Content = "I will send password=hunter" + n
		return s
	}
	for _, outs := range everyKind(t, new(diverge.Comparer), run("1"), run("2")) {
		for format, out := range outs {
			if at := strings.Index(out, "hunter"); at >= 0 {
				t.Errorf("%s shows a secret: %s", format, out[max(0, at-60):at+7])
			}
		}
		if !strings.Contains(outs["json"], `"pointer": "/api_key"`) {
			t.Errorf("the secret was not compared: %s", outs["json"])
		}
	}
	var printed strings.Builder
	if diverge.PrintResult(&printed, diverge.CompareSessions(run("1"), run("2")), "a", "b"); strings.Contains(printed.String(), "hunter") {
		t.Error(&printed)
	}
	if out := render(t, comparer(t, diverge.Options{ShowSecrets: true}), run("1"), run("2")); !strings.Contains(out["text"], `B  "hunter2"`) {
		t.Error(out["text"])
	}
}

func TestASecretDeepInALongTextIsMasked(t *testing.T) {
	long := strings.Repeat("a line\n", 30000)
	run := func(end string) *session.Session { return script("sh " + long + "curl /x?token=hunter2 " + end + long) }
	text := render(t, new(diverge.Comparer), run("-v"), run("-s"))["text"]
	if strings.Contains(text, "hunter") || !strings.Contains(text, "token=*** -s") {
		t.Error(text)
	}
}

func TestALongRunsPageIsBoundedAndSaysSo(t *testing.T) {
	same := strings.Repeat("f "+strings.Repeat("x", 3000)+" | ", 500)
	html := render(t, new(diverge.Comparer), turns(same+"a | "+same), turns(same+"b | "+same))["html"]
	if len(html) > 2<<20 {
		t.Errorf("%d bytes", len(html))
	}
	page := browsertest.Open(t, html)
	for expression, want := range map[string]string{
		`document.querySelector("#parted .about").innerText`:                      "A turn 500",
		`[...document.querySelectorAll(".gap")].map(p => p.innerText).join("; ")`: "300 earlier turns matched, and are left out of this page; 471 later turns left out of this page",
	} {
		if got := page.Eval(expression); got != want {
			t.Errorf("%s is %q, want %q", expression, got, want)
		}
	}
}
