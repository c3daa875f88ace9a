package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
)

func TestATokenThatDoesNotLookRandomMayDifferAndNothingBesideIt(t *testing.T) {
	serve := func(token, role string) *notebook {
		n := startNotebook(t, 0)
		n.before = func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == "POST" {
				_, _ = fmt.Fprintf(w, `{"token": %q, "role": %q}`, token, role)
			} else if r.Header.Get("Authorization") != "Bearer "+token {
				w.WriteHeader(http.StatusUnauthorized)
			}
			return true
		}
		return n
	}
	probe := recordOn(t, serve("t9", "admin"), func(c *client) {
		var login struct{ Token string }
		_, body := c.call("POST", "/login", "{}")
		_ = json.Unmarshal(body, &login)
		c.header.Set("Authorization", "Bearer "+login.Token)
		c.call("GET", "/me", "")
	})
	twins := t.TempDir()
	fidelity(t, 0, replay(probe, serve("t10", "admin").URL, "--save", twins), "2 of 2")
	fidelity(t, 0, []string{"diff", probe, twins + "/probe.har"})
	fidelity(t, 1, replay(probe, serve("t10", "guest").URL), "guest")
	fidelity(t, 1, replay(probe, serve("", "admin").URL), "/token")
}

func TestATokenThatOnlyALeftOutWriteSendsBackMayDiffer(t *testing.T) {
	serve := func(n *notebook) *notebook {
		n.before = func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header().Set("Content-Type", "text/html")
			_, _ = fmt.Fprintf(w, `<meta name="csrf-token" content=%q>`, n.token("csrf"))
			return true
		}
		return n
	}
	app := serve(startNotebook(t, 0))
	probe := recordOn(t, app, func(c *client) {
		c.call("GET", "/", "")
		c.header.Set("X-Csrf-Token", app.token("csrf"))
		c.call("POST", "/notes", "{}")
	})
	fidelity(t, 0, replay(probe, serve(startNotebook(t, 1)).URL, "--read-only"), "1 of 1")
}
