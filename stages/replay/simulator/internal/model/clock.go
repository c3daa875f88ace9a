package model

import (
	"strconv"
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A ClockFormat is a way to write an instant.
type ClockFormat struct {
	// Layout is as the time package has it, and Offset the zone's, in seconds.
	Layout string
	Offset int
	// Unit is set instead for a count since 1970. Quoted says that it is written as a string.
	Unit   time.Duration
	Quoted bool
}

// Spell writes an instant.
func (f ClockFormat) Spell(instant time.Time) Value {
	if f.Unit == 0 {
		return Str(instant.In(time.FixedZone("UTC", f.Offset)).Format(f.Layout))
	}
	count := Int(instant.UnixNano() / int64(f.Unit))
	if f.Quoted {
		return Cast(count, jsonview.String)
	}
	return count
}

// FractionDigits returns the number of digits after the seconds.
func (f ClockFormat) FractionDigits() int {
	_, fraction, _ := strings.Cut(f.Layout, "05.")
	return len(fraction) - len(strings.TrimLeft(fraction, "0"))
}

// ParseClock reads an ISO 8601 date or time, an HTTP date, or a count since 1970 that falls in this century.
func ParseClock(v Value) (time.Time, ClockFormat, bool) {
	const shortest, longest = len(time.DateOnly), 40
	if !v.IsScalar() || len(v.Raw()) > 2*longest {
		return time.Time{}, ClockFormat{}, false // without unescaping prose
	}
	text := v.Text()
	switch {
	case len(text) < shortest || len(text) > longest:
	case text[4] == '-' && text[7] == '-':
		return parseLayout(isoLayout(text), text)
	case text[3] == ',' && strings.HasSuffix(text, "GMT"):
		return parseLayout("Mon, 02 Jan 2006 15:04:05 GMT", text)
	case text[3] == ',':
		return parseLayout(time.RFC1123Z, text)
	case text[0] == '1' || text[0] == '2':
		if n, err := strconv.ParseInt(text, 10, 64); err == nil && len(text)%3 == 1 {
			unit := [...]time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}[(len(text)-shortest)/3]
			return time.Unix(0, n*int64(unit)), ClockFormat{Unit: unit, Quoted: v.Kind() == jsonview.String}, true
		}
	}
	return time.Time{}, ClockFormat{}, false
}

func parseLayout(layout, text string) (time.Time, ClockFormat, bool) {
	instant, err := time.Parse(layout, text)
	_, offset := instant.Zone()
	return instant, ClockFormat{Layout: layout, Offset: offset}, err == nil && layout != ""
}

func isoLayout(text string) string {
	if len(text) < len(time.DateTime) || text[10] != 'T' && text[10] != ' ' {
		return time.DateOnly
	}
	layout, rest := time.DateOnly+text[10:11]+time.TimeOnly, text[len(time.DateTime):]
	if fraction, ok := strings.CutPrefix(rest, "."); ok {
		rest = strings.TrimLeft(fraction, "0123456789")
		layout += "." + strings.Repeat("0", len(fraction)-len(rest))
	}
	switch {
	case len(rest) == len("-07:00") && rest[3] == ':':
		return layout + "-07:00"
	case len(rest) == len("-0700"):
		return layout + "-0700"
	case rest == "" || rest == "Z" || rest == " UTC":
		return layout + rest
	}
	return ""
}

// Now is the time of the call. The clock gains a second with each write, and its fraction ends in no zero.
type Now struct {
	Format ClockFormat
	// Trimmed says that the application drops a fraction's trailing zeros.
	Trimmed bool
	// Later is added, for a time such as an expiry.
	Later time.Duration
}

// Eval reads the state's clock.
func (n Now) Eval(e *Env) Value {
	const fraction = 123456789 * time.Nanosecond
	if _, _, ok := ParseClock(e.Hint); ok {
		return e.Hint
	}
	return n.Format.Spell(e.State.model.Start.Add(time.Duration(e.State.ticks)*time.Second + fraction + n.Later))
}

func (n Now) String() string {
	if n.Later != 0 {
		return "now + " + n.Later.String()
	}
	return "now"
}
