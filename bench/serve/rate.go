package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/conc/pool"

	"github.com/fidelity/fidelity/stages/replay/serve"
)

const (
	host        = "localhost"
	connections = 8
	rounds      = 5
)

// A reading is some reads, made in turn and over and over.
type reading struct {
	name, state string
	targets     []string
	// fresh adds a query value that differs each time and means nothing, so that no response can be reused.
	fresh bool
}

func compareRates(server *serve.Server, round time.Duration) error {
	var items, pages []string
	for i := 1; i <= 1000; i++ {
		items = append(items, tickets+"/"+strconv.Itoa(i)+"?")
	}
	for i := 1; i <= 40; i++ {
		pages = append(pages, tickets+"?page="+strconv.Itoa(i)+"&per_page=25")
		if err := changeTicket(server, "written", i*25); err != nil {
			return err
		}
	}
	fmt.Printf("%-36s %8s %10s %10s %6s\n", "reads", "bytes", "fidelity/s", "map/s", "ratio")
	var faults []error
	for _, r := range []reading{
		{"items", "", items, false},
		{"pages", "", pages, false},
		{"items, in a state with 40 writes", "written", items, false},
		{"pages, in a state with 40 writes", "written", pages, false},
		{"items, none asked twice", "written", items, true},
		{"pages, none asked twice", "written", pages, true},
	} {
		faults = append(faults, r.compare(server, round))
	}
	return errors.Join(faults...)
}

// compare prints the median of rounds that alternate between the two servers.
func (r reading) compare(server http.Handler, round time.Duration) error {
	floor, size := mapServer{}, 0
	for _, target := range r.targets {
		w, err := call(server, r.state, http.MethodGet, target, "")
		if err != nil {
			return err
		}
		floor[target], size = w, size+w.Body.Len()
	}
	var rates [2][]float64
	for range rounds {
		for side, handler := range []http.Handler{server, floor} {
			rate, err := r.rate(handler, floor, round)
			if err != nil {
				return err
			}
			rates[side] = append(rates[side], rate)
		}
	}
	ours, theirs := slices.Sorted(slices.Values(rates[0]))[rounds/2], slices.Sorted(slices.Values(rates[1]))[rounds/2]
	fmt.Printf("%-36s %8d %10.0f %10.0f %6.2f\n", r.name, size/len(r.targets), ours, theirs, ours/theirs)
	if !r.fresh && ours/theirs < leastRatio {
		return fmt.Errorf("%s: the ratio is under %v", r.name, leastRatio)
	}
	return nil
}

// A mapServer is the floor: it returns each target's headers and bytes from a map.
type mapServer map[string]*httptest.ResponseRecorder

const freshName = "&fresh="

func (m mapServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	target, _, _ := strings.Cut(r.RequestURI, freshName)
	maps.Copy(w.Header(), m[target].Header())
	_, _ = w.Write(m[target].Body.Bytes()) // the client checks what it gets
}

var freshValue atomic.Int64

func (r reading) rate(handler http.Handler, want mapServer, round time.Duration) (float64, error) {
	server := httptest.NewServer(handler)
	defer server.Close()
	var done atomic.Int64
	clients, start := pool.New().WithErrors(), time.Now()
	for range connections {
		clients.Go(func() error {
			conn, err := net.Dial("tcp", server.Listener.Addr().String())
			if err != nil {
				return err
			}
			c := client{conn, bufio.NewReaderSize(conn, 1<<20)}
			for err == nil && time.Since(start) < round {
				target := r.targets[int(done.Add(1))%len(r.targets)]
				body := want[target].Body.Bytes()
				if r.fresh {
					target += freshName + strconv.FormatInt(freshValue.Add(1), 10)
				}
				err = c.get(target, r.state, body)
			}
			return errors.Join(err, conn.Close())
		})
	}
	err := clients.Wait()
	return float64(done.Load()) / time.Since(start).Seconds(), err
}

// A client does the least that HTTP needs. net/http's costs as much as a server, and would flatter the ratio.
type client struct {
	conn net.Conn
	in   *bufio.Reader
}

func (c client) get(target, state string, want []byte) error {
	if _, err := c.conn.Write([]byte("GET " + target + " HTTP/1.1\r\nHost: " + host + "\r\n" + serve.StateHeader + ": " + state + "\r\n\r\n")); err != nil {
		return err
	}
	length := 0
	for line := []byte(nil); string(line) != "\r\n"; {
		var err error
		if line, err = c.in.ReadSlice('\n'); err != nil {
			return err
		}
		if digits, ok := bytes.CutPrefix(line, []byte("Content-Length: ")); ok {
			length, _ = strconv.Atoi(string(bytes.TrimSpace(digits))) // a wrong length fails below
		}
	}
	if body, err := c.in.Peek(length); err != nil || !bytes.Equal(body, want) {
		return errors.Join(err, fmt.Errorf("GET %s: the body is not the one expected: %.200s", target, body))
	}
	_, err := c.in.Discard(length)
	return err
}
