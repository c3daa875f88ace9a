package model

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// A TimeFormat is a way to write an instant.
type TimeFormat struct {
	// Layout is as the time package has it, and Offset the zone's, in seconds.
	Layout string
	Offset int
	// Unit is set instead for a count since 1970. Quoted says that it is written as a string.
	Unit   time.Duration
	Quoted bool
	// Fractional says that such a count has digits after a point.
	Fractional bool
}

// Spell writes an instant.
func (f TimeFormat) Spell(instant time.Time) Value {
	if f.Unit == 0 {
		return Str(instant.In(time.FixedZone("UTC", f.Offset)).Format(f.Layout))
	}
	count := Int(instant.UnixNano() / int64(f.Unit))
	if f.Fractional {
		const thousandths = 1000
		fraction := instant.UnixNano() % int64(f.Unit) * thousandths / int64(f.Unit)
		count = Cast(Str(fmt.Sprintf("%s.%03d", count.Text(), fraction)), jsonview.Number)
	}
	if f.Quoted {
		return Cast(count, jsonview.String)
	}
	return count
}

// FractionDigits returns the number of digits after the seconds.
func (f TimeFormat) FractionDigits() int {
	_, fraction, _ := strings.Cut(f.Layout, "05.")
	return len(fraction) - len(strings.TrimLeft(fraction, "0"))
}

func (f TimeFormat) isDateOnly() bool { return f.Layout == time.DateOnly }

const (
	// shortestClock and longestClock bound the length of a time in any format that is read.
	shortestClock = len(time.DateOnly)
	longestClock  = 40

	httpDateLayout = "Mon, 02 Jan 2006 15:04:05 GMT"
)

// ParseTime reads an ISO 8601 date or time, an HTTP date, or a count since 1970 that falls in this century.
//
//	"2026-03-02", "2026-03-02T09:00:01.250+01:00", "Mon, 02 Mar 2026 09:00:01 GMT", 1772442001, "1772442001250"
func ParseTime(v Value) (time.Time, TimeFormat, bool) {
	if !v.IsScalar() || len(v.Raw()) > 2*longestClock {
		return time.Time{}, TimeFormat{}, false // Too long even if it is escaped: this spares unescaping prose.
	}
	text := v.Text()
	switch {
	case len(text) < shortestClock || len(text) > longestClock:
		return time.Time{}, TimeFormat{}, false
	case text[4] == '-' && text[7] == '-':
		return parseLayout(isoLayout(text), text)
	case text[3] == ',' && strings.HasSuffix(text, "GMT"):
		return parseLayout(httpDateLayout, text)
	case text[3] == ',':
		return parseLayout(time.RFC1123Z, text)
	}
	return parseUnixTime(text, v.Kind() == jsonview.String)
}

// parseUnixTime reads a count since 1970. Those from 2001 to 2065 start with 1 or 2, and their length gives the unit.
func parseUnixTime(text string, quoted bool) (time.Time, TimeFormat, bool) {
	if text[0] != '1' && text[0] != '2' {
		return time.Time{}, TimeFormat{}, false
	}
	text, fraction, fractional := strings.Cut(text, ".")
	if fractional && (quoted || !scalar.IsDigits(fraction)) {
		return time.Time{}, TimeFormat{}, false // A text such as "1772442001.000200" is as a rule an id.
	}
	var unit time.Duration
	switch len(text) { // From 2001 to 2286, a count of seconds has ten digits.
	case 10:
		unit = time.Second
	case 13:
		unit = time.Millisecond
	case 16:
		unit = time.Microsecond
	case 19:
		unit = time.Nanosecond
	default:
		return time.Time{}, TimeFormat{}, false
	}
	count, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return time.Time{}, TimeFormat{}, false
	}
	part, _ := strconv.ParseFloat("0."+fraction, 64)
	instant := time.Unix(0, count*int64(unit)+int64(math.Round(part*float64(unit))))
	return instant, TimeFormat{Unit: unit, Quoted: quoted, Fractional: fractional}, true
}

func parseLayout(layout, text string) (time.Time, TimeFormat, bool) {
	instant, err := time.Parse(layout, text)
	_, offset := instant.Zone()
	return instant, TimeFormat{Layout: layout, Offset: offset}, err == nil && layout != ""
}

// isoLayout returns the layout of a text that starts with a date, or "" if its zone is written in no known way.
func isoLayout(text string) string {
	stamp, length := scalar.ScanTime(text)
	if length == 0 {
		return time.DateOnly
	}
	layout := time.DateOnly + string(stamp.Separator) + time.TimeOnly
	if stamp.Digits > 0 {
		layout += "." + strings.Repeat("0", stamp.Digits)
	}
	switch zone := text[len(layout):]; {
	case zone == "" || zone == "Z" || zone == " UTC":
		return layout + zone
	case length < len(text):
		return ""
	case strings.Contains(zone, ":"):
		return layout + "-07:00"
	}
	return layout + "-0700"
}
