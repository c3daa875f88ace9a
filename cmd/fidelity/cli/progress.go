package cli

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
)

// progressEvery is also how long a run may take and show nothing.
const progressEvery = 400 * time.Millisecond

// A progress shows how far a long task is, if standard error is a terminal.
type progress struct {
	probesDone atomic.Int64
	// stop removes the line. It must be called once.
	stop func()
}

// showProgress follows the reading of these files, and the judging of so many probes.
func (a *app) showProgress(task string, in *inputFlags, files []string, probes int) *progress {
	p := &progress{stop: func() {}}
	if !isTerminal(a.stderr) {
		return p
	}
	start, readBefore, size := time.Now(), in.bytesRead.Load(), totalSize(files)
	ticker, done := time.NewTicker(progressEvery), make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				read := in.bytesRead.Load() - readBefore
				a.showStatus(task + ": " + progressLine(read, size, p.probesDone.Load(), int64(probes), time.Since(start)))
			}
		}
	})
	p.stop = func() {
		ticker.Stop()
		close(done)
		running.Wait()
		a.showStatus("")
	}
	return p
}

func progressLine(read, size, probesDone, probes int64, elapsed time.Duration) string {
	size = max(size, read, 1) // a stream has no size
	line := fmt.Sprintf("%s of %s", humanize.Bytes(uint64(read)), humanize.Bytes(uint64(size)))
	share := float64(read) / float64(size)
	if probes > 0 {
		line = fmt.Sprintf("%d of %d probes, %s", probesDone, probes, line)
		share = float64(probesDone) / float64(probes)
	}
	if share > 0 && share < 1 {
		left := time.Duration(float64(elapsed) * (1 - share) / share)
		line += fmt.Sprintf(", %s left", max(left.Round(time.Second), time.Second))
	}
	return line
}
