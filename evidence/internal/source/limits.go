package source

import (
	"cmp"
	"fmt"
	"strconv"
)

// Limits bounds what one file may cost. A field that is zero takes its default. See evidence.Limits.
type Limits struct {
	FileSize, InflatedSize, ValueSize int64
	Depth, Records                    int
}

// The names of the limits.
const (
	FileSizeLimit     = "file size"
	InflatedSizeLimit = "inflated size"
	ValueSizeLimit    = "value size"
	DepthLimit        = "depth"
	RecordsLimit      = "records"
)

// deepest caps Depth. A goroutine's stack may take 250 MB on any platform, which leaves a walk 5 kB for each level.
const deepest = 50_000

// OrDefault fills in the limits that are not set.
func (l Limits) OrDefault() Limits {
	return Limits{
		FileSize:     cmp.Or(max(l.FileSize, 0), 16<<30),
		InflatedSize: cmp.Or(max(l.InflatedSize, 0), 1536<<20),
		ValueSize:    cmp.Or(max(l.ValueSize, 0), 256<<20),
		Depth:        min(cmp.Or(max(l.Depth, 0), 10_000), deepest),
		Records:      cmp.Or(max(l.Records, 0), 2_000_000),
	}
}

// A LimitError says which limit a file passed.
type LimitError struct {
	// Limit is one of the names above.
	Limit string
	Max   int64
}

func (e *LimitError) Error() string {
	switch e.Limit {
	case DepthLimit:
		return fmt.Sprintf("nesting passes the depth limit of %d", e.Max)
	case RecordsLimit:
		return fmt.Sprintf("the file passes the limit of %d records", e.Max)
	case ValueSizeLimit:
		return "one value passes the value size limit of " + formatSize(e.Max)
	}
	return fmt.Sprintf("the file passes the %s limit of %s", e.Limit, formatSize(e.Max))
}

func formatSize(n int64) string {
	for i, unit := range []string{"GiB", "MiB", "KiB"} {
		if size := int64(1) << (30 - 10*i); n >= size && n%(size/4) == 0 {
			return strconv.FormatFloat(float64(n)/float64(size), 'f', -1, 64) + " " + unit
		}
	}
	return fmt.Sprintf("%d bytes", n)
}
