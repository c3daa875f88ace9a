package times

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// explainsDates reports whether two times are as far apart as two that were sent, or have the same place in the
// calendar as seen from each side's call.
//
//	today; midnight in a week; the next full hour; the first of this month; a month from now
func (l *ledger) explainsDates(t pair) bool {
	if slices.Contains(l.sent.shifts, t.shift()) {
		return true
	}
	if !l.timed {
		return false
	}
	live, env := l.now.live.In(t.live.Location()), l.now.env.In(t.env.Location())
	return followsDays(t, live, env) || followsHours(t, live, env) || followsMonths(t, live, env)
}

func followsDays(t pair, liveNow, envNow time.Time) bool {
	shift, gap := t.shift(), envNow.Sub(liveNow)
	if shift%day != 0 {
		return false
	}
	if gap.Abs() >= day/2 {
		return (shift - gap).Abs() < day // In some zone, the two calls are that many dates apart.
	}
	return dateOf(envNow).Sub(dateOf(liveNow)) == shift
}

func followsHours(t pair, liveNow, envNow time.Time) bool {
	ahead := t.live.Sub(liveNow.Truncate(time.Hour))
	return ahead%time.Hour == 0 && ahead.Abs() <= day && ahead == t.env.Sub(envNow.Truncate(time.Hour))
}

func followsMonths(t pair, liveNow, envNow time.Time) bool {
	months := monthOf(t.live.Time) - monthOf(liveNow)
	if months != monthOf(t.env.Time)-monthOf(envNow) {
		return false
	}
	live, env := liveNow.AddDate(0, months, 0), envNow.AddDate(0, months, 0)
	if t.precision() == day {
		areFirsts := t.live.Day() == 1 && t.env.Day() == 1
		return areFirsts || t.live.Day() == live.Day() && t.env.Day() == env.Day()
	}
	return months != 0 && t.live.Sub(live).Abs() <= slack && t.env.Sub(env).Abs() <= slack
}

func dateOf(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

const monthsInYear = 12

func monthOf(t time.Time) int { return t.Year()*monthsInYear + int(t.Month()) }

// likelierReading reads two dates such as 04/07/2026 with the day first, if they follow the runs better so.
func (l *ledger) likelierReading(t pair) pair {
	if !strings.Contains(t.live.Text, "/") && !strings.Contains(t.env.Text, "/") {
		return t
	}
	other := t
	other.live.Time, other.env.Time = dayFirst(t.live.Time, t.live.Text), dayFirst(t.env.Time, t.env.Text)
	miss := func(t pair) time.Duration { return (t.shift() - l.now.shift()).Abs() }
	age := func(t pair) time.Duration { return l.now.live.Sub(t.live.Time).Abs() }
	if miss(other) < miss(t) || miss(other) == miss(t) && age(other) < age(t) {
		return other
	}
	return t
}

// dayFirst swaps the day and the month of a time that was read with the month first. It returns any other as it is.
func dayFirst(t time.Time, text string) time.Time {
	first, _, hasSlash := strings.Cut(text, "/")
	if !hasSlash || strings.TrimPrefix(first, "0") != strconv.Itoa(int(t.Month())) || t.Day() > monthsInYear {
		return t
	}
	return t.AddDate(0, t.Day()-int(t.Month()), int(t.Month())-t.Day())
}
