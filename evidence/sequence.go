package evidence

import (
	"cmp"
	"slices"
)

// InOrder returns the records by start time, then ordinal; or by ordinal alone if any lacks a start time.
func (c *Capture) InOrder() []*Record {
	records := make([]*Record, len(c.Records))
	timed := true
	for i := range c.Records {
		records[i] = &c.Records[i]
		timed = timed && !records[i].Start.IsZero()
	}
	slices.SortStableFunc(records, func(a, b *Record) int {
		if order := cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.startRest, b.startRest)); timed && order != 0 {
			return order
		}
		return cmp.Compare(a.Ordinal, b.Ordinal)
	})
	return records
}

// Origin returns the application's origin: the one with the most JSON-like responses, then the most records,
// then the lowest name. It is "" if no record has a request line.
func (c *Capture) Origin() string {
	type tally struct{ json, records int }
	tallies := map[string]tally{}
	for i := range c.Records {
		if r := &c.Records[i]; r.Unusable == "" {
			t := tallies[r.Origin]
			t.records++
			if IsJSONLike(r.Response.MediaType) {
				t.json++
			}
			tallies[r.Origin] = t
		}
	}
	best := ""
	for origin, t := range tallies {
		if b := tallies[best]; cmp.Or(t.json-b.json, t.records-b.records, cmp.Compare(best, origin)) > 0 {
			best = origin
		}
	}
	return best
}
