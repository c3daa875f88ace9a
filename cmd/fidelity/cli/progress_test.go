package cli

import (
	"testing"
	"time"
)

func TestProgressLine(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{progressLine(25e6, 100e6, 0, 0, 2*time.Second), "25 MB of 100 MB, 6s left"},
		{progressLine(60e6, 100e6, 300, 600, time.Minute), "300 of 600 probes, 60 MB of 100 MB, 1m0s left"},
		{progressLine(100e6, 100e6, 0, 0, time.Second), "100 MB of 100 MB"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
