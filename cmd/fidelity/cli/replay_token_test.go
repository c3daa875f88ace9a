package cli_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/cmd/fidelity/cli"
)

func TestATokenIsSentBackInTheFieldThatHeldIt(t *testing.T) {
	issuing := func(resets int) *notebook {
		n := startNotebook(t, resets)
		token := n.token("csrf") + "+/="
		n.before = func(w http.ResponseWriter, r *http.Request) bool {
			var body struct{ CSRF string }
			if r.Header.Get("Content-Type") == "application/json" {
				_ = json.NewDecoder(r.Body).Decode(&body)
			}
			if r.Method == "GET" {
				w.Header().Set("X-Csrf-Token", token)
			} else if r.FormValue("_csrf") != token && body.CSRF != token {
				w.WriteHeader(http.StatusForbidden)
			}
			return true
		}
		return n
	}
	probe := recordOn(t, issuing(0), func(c *client) {
		header, _ := c.call("GET", "/form", "")
		token := header.Get("X-Csrf-Token")
		c.call("POST", "/query?_csrf="+url.QueryEscape(token), "")
		c.call("POST", "/json", fmt.Sprintf(`{"csrf": %q}`, token))
		c.header.Set("Content-Type", "application/x-www-form-urlencoded")
		c.call("POST", "/form", "title=Reefs&_csrf="+url.QueryEscape(token))
		c.header.Set("Content-Type", "multipart/form-data; boundary=b")
		c.call("POST", "/upload", "--b\r\nContent-Disposition: form-data; name=\"_csrf\"\r\n\r\n"+token+"\r\n--b--\r\n")
	})
	server, twins := issuing(1), t.TempDir()
	shown := fidelity(t, 0, replay(probe, server.URL, "--save", twins, "--details", "-o", "-", "-o", twins+"/a.json"), "5 of 5")
	if all := shown + read(t, twins+"/probe.har") + read(t, twins+"/a.json"); strings.Contains(all, server.token("csrf")) {
		t.Errorf("the server's token was written:\n%s", all)
	}
	fidelity(t, 0, replay(twins+"/probe.har", issuing(2).URL), "5 of 5")
}

func TestAReplayThatIsStoppedSavesNoTwin(t *testing.T) {
	probe, server, twins := recordOn(t, startNotebook(t, 0), workflow), startNotebook(t, 1), t.TempDir()
	ctx, stop := context.WithCancel(t.Context())
	server.before = func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method == "DELETE" {
			stop()
		}
		return false
	}
	cli.Run(ctx, cli.Extensions{}, replay(probe, server.URL, "--save", twins), strings.NewReader(""), io.Discard, io.Discard)
	if saved, _ := os.ReadDir(twins); len(saved) > 0 {
		t.Errorf("it saved %v", saved)
	}
}

func TestTheServersTokenIsInNoReportThoughOnlyARequestNamesIt(t *testing.T) {
	paged := func(n *notebook) *notebook {
		n.before = func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == "GET" {
				_, _ = fmt.Fprintf(w, `{"form": %q}`, n.token("csrf"))
			}
			return true
		}
		return n
	}
	app, server := paged(startNotebook(t, 0)), paged(startNotebook(t, 1))
	probe := recordOn(t, app, func(c *client) {
		c.call("GET", "/form", "")
		c.call("POST", "/notes?csrf_token="+app.token("csrf"), "")
	})
	if shown := fidelity(t, 0, replay(probe, server.URL, "--details", "-f", "json")); strings.Contains(shown, server.token("csrf")) {
		t.Errorf("the server's token was written:\n%s", shown)
	}
}
