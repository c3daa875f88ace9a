// Command record measures the time that "fidelity record" adds to a call, beside a direct call and, if it is on PATH,
// beside mitmdump. It exits 1 if record adds more than a millisecond to the median call. Run it from the root of a clone.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence"
)

const (
	mostAdded = time.Millisecond
	// turn is how many calls go one way before the next way has its turn, so that all meet the same load.
	turn         = 100
	startTimeout = time.Minute
)

// A way is one route to the application.
type way struct {
	name, url string
	// proxy and output are unset for the direct way.
	proxy  *exec.Cmd
	output string
	times  []time.Duration
}

func main() {
	turns := flag.Int("turns", 20, "the turns of 100 calls that each way gets")
	rows := flag.Int("rows", 25, "the rows in each answer, of about 130 bytes each")
	flag.Parse()
	if err := run(max(*turns, 1), *rows); err != nil {
		fmt.Fprintln(os.Stderr, "record:", err)
		os.Exit(1)
	}
}

func run(turns, rows int) error {
	dir, err := os.MkdirTemp("", "fidelity-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	fidelity := filepath.Join(dir, "fidelity")
	if out, err := exec.Command("go", "build", "-o", fidelity, "./cmd/fidelity").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	app := httptest.NewServer(listing(rows))
	defer app.Close()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()

	ways := []*way{
		{name: "direct", url: app.URL},
		{name: "record", output: filepath.Join(dir, "a.har")},
		{name: "record, gzipped", output: filepath.Join(dir, "a.har.gz")},
	}
	if _, err := exec.LookPath("mitmdump"); err == nil {
		ways = append(ways, &way{name: "mitmdump", output: filepath.Join(dir, "mitmdump.har")})
	} else {
		fmt.Println("mitmdump is not on PATH, and is left out")
	}
	for _, w := range ways[1:] {
		if err := w.start(ctx, fidelity, app.URL); err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
	}
	for range turns {
		for _, w := range ways {
			if err := w.takeTurn(); err != nil {
				return fmt.Errorf("%s: %w", w.name, err)
			}
		}
	}
	return report(ways)
}

// listing answers with rows that link to themselves, so that a proxy has links to move.
func listing(rows int) http.HandlerFunc {
	const row = `{"id":%d,"title":"Ticket number %[1]d","created_at":"2026-01-02T03:04:05Z","url":"http://%s/api/tickets/%[1]d"}`
	return func(w http.ResponseWriter, r *http.Request) {
		list := make([]string, rows)
		for i := range list {
			list[i] = fmt.Sprintf(row, 1000+i, r.Host)
		}
		body := "[" + strings.Join(list, ",") + "]"
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
		_, _ = io.WriteString(w, body)
	}
}

func (w *way) start(ctx context.Context, fidelity, app string) error {
	spare := httptest.NewServer(nil) // only to find a free port
	spare.Close()
	address := spare.Listener.Addr().String()
	host, port, _ := net.SplitHostPort(address)
	w.url = spare.URL
	w.proxy = exec.CommandContext(ctx, fidelity, "record", "--url", app, "--listen", address, "--output", w.output)
	if w.name == "mitmdump" {
		w.proxy = exec.CommandContext(ctx, "mitmdump", "-q", "--mode", "reverse:"+app, "--listen-host", host, "--listen-port", port,
			"--set", "keep_host_header=true", "--set", "hardump="+w.output, "--set", "confdir="+filepath.Dir(w.output))
	}
	if err := w.proxy.Start(); err != nil {
		return err
	}
	for began := time.Now(); time.Since(began) < startTimeout; time.Sleep(50 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			return conn.Close()
		}
	}
	return errors.New("it did not start listening")
}

func (w *way) takeTurn() error {
	for range turn {
		began := time.Now()
		res, err := http.Get(w.url + "/api/tickets")
		if err != nil {
			return err
		}
		_, err = io.Copy(io.Discard, res.Body)
		if err = errors.Join(err, res.Body.Close()); err != nil {
			return err
		}
		if res.StatusCode != http.StatusOK {
			return errors.New(res.Status)
		}
		w.times = append(w.times, time.Since(began))
	}
	return nil
}

// stop ends a proxy, and checks that it recorded every call.
func (w *way) stop() error {
	if w.proxy == nil {
		return nil
	}
	if err := errors.Join(w.proxy.Process.Signal(os.Interrupt), w.proxy.Wait()); err != nil {
		return fmt.Errorf("%s: %w", w.name, err)
	}
	capture, err := evidence.Load(w.output)
	if err == nil && len(capture.Records) != len(w.times) {
		return fmt.Errorf("%s recorded %d calls of %d", w.name, len(capture.Records), len(w.times))
	}
	return err
}

func (w *way) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(w.times))[len(w.times)*p/100].Round(time.Microsecond)
}

func report(ways []*way) error {
	const line = "%-16s %10v %10v %10v\n"
	fmt.Printf(line, "", "median", "p99", "added")
	var faults []error
	for _, w := range ways {
		added := w.percentile(50) - ways[0].percentile(50)
		fmt.Printf(line, w.name, w.percentile(50), w.percentile(99), added)
		faults = append(faults, w.stop())
		if w.name != "mitmdump" && added > mostAdded {
			faults = append(faults, fmt.Errorf("%s adds over %v", w.name, mostAdded))
		}
	}
	return errors.Join(faults...)
}
