package times

import (
	"slices"
	"strconv"
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// A unit is one part of a time. Their order is that of an array such as [2026, 3, 5, 14, 30, 7].
type unit int

const (
	year unit = iota
	month
	date
	hour
	minute
	second
	nanosecond
	millisecond
	microsecond
	units
)

var unitNames = map[string]unit{
	"year": year, "month": month, "day": date, "dayofmonth": date, "hour": hour, "minute": minute, "second": second, "sec": second,
	"nano": nanosecond, "nanosecond": nanosecond, "nsec": nanosecond,
	"milli": millisecond, "millisecond": millisecond, "micro": microsecond, "microsecond": microsecond, "usec": microsecond,
}

// fillerWords say nothing of the unit: "epochSecond", "nanos_since_epoch", "monthValue".
var fillerWords = names.SetOf("epoch since unix value tv")

func unitOf(words []string) (unit, bool) {
	if fillerWords.HasAny(words) {
		words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return fillerWords[word] })
	}
	which, ok := unitNames[names.Stem(words)]
	return which, ok
}

// timeInParts returns the two times that a place is a part of.
//
//	{"_seconds": 1772445600, "_nanoseconds": 3000000}, {"year": 2026, "month": 3, "day": 2}, [2026, 3, 2, 10, 0, 7]
func timeInParts(p *step.Place) (t pair, ok bool) {
	if live, env := p.Values(); live.Kind() != env.Kind() || !scalar.IsDigits(live.Text()) {
		return t, false
	}
	if _, isUnit := unitOf(p.Words()); !isUnit && !p.Is(step.Element) {
		return t, false
	}
	var lives, envs [units]int
	for live, env := range p.Parents() {
		if !readParts(live, &lives) || !readParts(env, &envs) {
			break
		}
		a, isTime := assemble(lives)
		b, isTimeToo := assemble(envs)
		if isTime || live.Key() != "time" {
			return pair{a, b}, isTime && isTimeToo
		}
	}
	return t, false
}

// readParts adds the parts in an object or an array, and those under its "date". It reports false for an array of
// other things.
//
//	{"date": {"year": 2026, "month": 3, "day": 2}, "time": {"hour": 10, "minute": 0}}
func readParts(container jsonview.Value, parts *[units]int) bool {
	found := 0
	for part := container.First(); part.Exists(); part = part.Next() {
		which, isUnit := unit(found), found <= int(nanosecond)
		if container.Kind() == jsonview.Object {
			which, isUnit = unitOf(names.Split(part.Key()))
		}
		n, err := strconv.Atoi(part.Text())
		if isUnit && err == nil {
			parts[which] = n
			found++
		} else if container.Kind() == jsonview.Array {
			return false
		} else if part.Key() == "date" {
			readParts(part, parts)
		}
	}
	return true
}

func assemble(parts [units]int) (scalar.Instant, bool) {
	nanos := parts[nanosecond] + parts[microsecond]*int(time.Microsecond) + parts[millisecond]*int(time.Millisecond)
	if scalar.EpochDigits(strconv.Itoa(parts[second])) == scalar.SecondsDigits {
		return scalar.Instant{Time: time.Unix(int64(parts[second]), int64(nanos)).UTC()}, true
	}
	const firstYear, lastYear = 1970, 2200 // Other numbers are more likely counts.
	t := time.Date(parts[year], time.Month(parts[month]), parts[date], parts[hour], parts[minute], parts[second], nanos, time.UTC)
	isOnCalendar := t.Day() == parts[date] && int(t.Month()) == parts[month] && t.Hour() == parts[hour] && t.Minute() == parts[minute]
	return scalar.Instant{Time: t}, isOnCalendar && parts[year] >= firstYear && parts[year] <= lastYear
}
