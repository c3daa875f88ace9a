//go:build unix

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const sample = "../../testdata/samples/probe.har"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// earlierOutput makes a file that must still be whole, and alone in its folder, when the test ends.
func earlierOutput(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "report.json")
	check(t, os.WriteFile(path, []byte("earlier"), 0o600))
	t.Cleanup(func() {
		text, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(filepath.Dir(path)); string(text) != "earlier" || len(files) != 1 {
			t.Errorf("the earlier output has %.40q, and its folder %v", text, files)
		}
	})
	return path
}

func wantEnd(t *testing.T, cmd *exec.Cmd, meanwhile func(), status int, message string) {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	check(t, cmd.Start())
	meanwhile()
	_ = cmd.Wait()
	if got := cmd.ProcessState.ExitCode(); got != status || !strings.Contains(stderr.String(), message) || message == "" && stderr.Len() > 0 {
		t.Errorf("got status %d and %q, want %d and %q", got, &stderr, status, message)
	}
}

func TestAFullDiskSparesTheEarlierOutput(t *testing.T) {
	cmd := exec.Command("sh", "-c", `ulimit -f 1 && exec fidelity diff "$0" "$0" --output "$1"`, sample, earlierOutput(t))
	wantEnd(t, cmd, func() {}, 2, "report.json: file too large")
}

func TestAClosedPipeEndsQuietly(t *testing.T) {
	reader, writer, err := os.Pipe()
	check(t, err)
	check(t, reader.Close())
	cmd := exec.Command("fidelity", "diff", sample, sample)
	cmd.Stdout = writer
	wantEnd(t, cmd, func() { check(t, writer.Close()) }, 141, "")
}

func TestASignalEndsEvenABlockedRead(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		fifo := filepath.Join(t.TempDir(), "slow.har")
		check(t, syscall.Mkfifo(fifo, 0o600))
		cmd := exec.Command("fidelity", "diff", fifo, sample, "--output", earlierOutput(t))
		wantEnd(t, cmd, func() {
			writer, err := os.OpenFile(fifo, os.O_WRONLY, 0) // returns once the command is reading
			check(t, err)
			t.Cleanup(func() { _ = writer.Close() })
			check(t, cmd.Process.Signal(signal))
		}, 128+int(signal), "stopped: ")
	}
}
