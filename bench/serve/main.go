// Command serve measures the HTTP server: its rate of reads beside a server that looks the same bytes up in a map,
// and the memory of an idle state. It exits 1 if a target is missed.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/fidelity/fidelity/bench/internal/workload"
	"github.com/fidelity/fidelity/stages/replay/serve"
)

const (
	leastRatio   = 0.5
	mostPerState = 64 << 10
	tickets      = "/api/v1/tickets"
)

func main() {
	small := flag.Int("entities", 5000, "the entities in the capture")
	large := flag.Int("large", 50_000, "the entities in a second capture, for memory alone")
	round := flag.Duration("round", time.Second, "the length of each of a rate's five rounds")
	flag.Parse()
	if err := run(*small, *large, *round); err != nil {
		fmt.Fprintln(os.Stderr, "serve:", err)
		os.Exit(1)
	}
}

func run(small, large int, round time.Duration) error {
	server, err := load(small)
	if err != nil {
		return err
	}
	// Memory comes first: a cache that the rates had filled could be emptied meanwhile, and hide what states take.
	faults := []error{weighStates(server, small), compareRates(server, round)}
	if server, err = load(large); err != nil {
		return err
	}
	return errors.Join(append(faults, weighStates(server, large))...)
}

func load(entities int) (*serve.Server, error) {
	dir, err := os.MkdirTemp("", "fidelity-bench-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := (workload.Spec{Entities: entities, Queues: 1}).Write(dir); err != nil {
		return nil, err
	}
	return serve.Load(filepath.Join(dir, workload.CaptureFile))
}

// call makes one call in memory. It must succeed, and be answered from the state.
func call(server http.Handler, state, method, target, body string) (*httptest.ResponseRecorder, error) {
	var content io.Reader
	if body != "" {
		content = strings.NewReader(body)
	}
	r, w := httptest.NewRequest(method, "http://"+host+target, content), httptest.NewRecorder()
	r.Header.Set(serve.StateHeader, state)
	if server.ServeHTTP(w, r); w.Code != http.StatusOK || w.Header().Get("Fidelity-Replayed") != "" {
		return nil, fmt.Errorf("%s %s was not answered from the state: %d %.200s", method, target, w.Code, w.Body)
	}
	return w, nil
}

func changeTicket(server http.Handler, state string, id int) error {
	_, err := call(server, state, http.MethodPatch, tickets+"/"+strconv.Itoa(id), `{"title":"Changed in `+state+`"}`)
	return err
}

// weighStates prints the heap that a state keeps: after a read, and after a write and a list as well.
func weighStates(server *serve.Server, entities int) error {
	const states = 1000
	read := func(state string) error {
		_, err := call(server, state, http.MethodGet, tickets+"/1", "")
		return err
	}
	write := func(state string) error {
		err := changeTicket(server, state, 1)
		if err == nil {
			_, err = call(server, state, http.MethodGet, tickets+"?page=1&per_page=25", "")
		}
		return err
	}
	// The indexes that all states share are built on first use.
	if err := errors.Join(read("first"), write("first")); err != nil {
		return err
	}
	before, each := heap(), []int{}
	for _, use := range []func(string) error{read, write} {
		for i := range states {
			if err := use("idle-" + strconv.Itoa(i)); err != nil {
				return err
			}
		}
		each = append(each, (heap()-before)/states)
	}
	runtime.KeepAlive(server)
	fmt.Printf("idle state, %d entities: %d B after a read, %d B after a write and a list\n", entities, each[0], each[1])
	if max(each[0], each[1]) > mostPerState {
		return fmt.Errorf("an idle state takes over %d B", mostPerState)
	}
	return nil
}

func heap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the first leaves the pools' contents
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}
