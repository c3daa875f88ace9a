package serve_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"testing"

	"github.com/fidelity/fidelity/stages/internal/browsertest"
	"github.com/fidelity/fidelity/stages/replay/record"
	"github.com/fidelity/fidelity/stages/replay/serve"
)

// board is a small application with a front end. It has a login, and saves all its cards in one write.
func board() http.Handler {
	const token = "k3J9x7Qm2ZpL8vB4nR6t"
	var mu sync.Mutex
	cards := `[{"id":"a1","text":"Sow"}]`
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir("testdata/board")))
	mux.HandleFunc("POST /session", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"token":%q}`, token)
	})
	mux.HandleFunc("/board", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		var sent struct{ Cards json.RawMessage }
		switch {
		case r.Header.Get("Authorization") != "Bearer "+token:
			http.Error(w, "log in", http.StatusUnauthorized)
		case r.Method == http.MethodGet:
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, `{"cards":`+cards+`}`)
		case json.NewDecoder(r.Body).Decode(&sent) == nil:
			cards = string(sent.Cards)
			w.WriteHeader(http.StatusNoContent)
		}
	})
	return mux
}

// useBoard logs in, adds a card and reloads. It returns what the page then shows.
func useBoard(t *testing.T, url, card string) string {
	page := browsertest.Visit(t, url)
	equal(t, page.Eval(`ready.then(() => document.body.className)`), "logged-out")
	page.Eval(`logIn("invented")`)
	page.Eval(fmt.Sprintf(`add(%q)`, card))
	page.Reload()
	return page.Eval(`ready.then(() => [...document.querySelectorAll("li")].map((li) => li.textContent).join(" ") +
		" in " + getComputedStyle(document.querySelector("ul")).color)`)
}

func TestAFrontEndRunsOnItsOwnCapture(t *testing.T) {
	app := httptest.NewServer(board())
	defer app.Close()
	capture := filepath.Join(t.TempDir(), "board.har")
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	recorded := make(chan error, 1)
	go func() {
		_, err := record.Serve(ctx, listener, record.Options{URL: app.URL, Output: capture})
		recorded <- err
	}()
	equal(t, useBoard(t, "http://"+listener.Addr().String(), "Reap"), "Sow Reap in rgb(0, 128, 0)")
	stop()
	if err := <-recorded; err != nil {
		t.Fatal(err)
	}

	mock := httptest.NewServer(must(serve.Load(capture)))
	defer mock.Close()
	equal(t, useBoard(t, mock.URL, "Café"), "Sow Café in rgb(0, 128, 0)")
}
