package judge

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/report"
)

// A clockFormat is how a time is written.
type clockFormat struct {
	// separator is 'T' or ' ' for a string. For an epoch it is 'e', and digits counts them all.
	separator byte
	zone      byte // 0, 'Z' or '+'
	digits    int  // of the fraction
}

// A clock is a time's format, and whether its fraction ends in a zero.
type clock struct {
	clockFormat
	padded bool
}

func number2(s string, i int) int {
	if i+2 > len(s) || !isDigit(s[i]) || !isDigit(s[i+1]) {
		return 100
	}
	return int(s[i]-'0')*10 + int(s[i+1]-'0')
}

func isDate(s string) bool {
	century, year, month, day := number2(s, 0), number2(s, 2), number2(s, 5), number2(s, 8)
	if century > 99 || year > 99 || month < 1 || month > 12 || day < 1 {
		return false
	}
	if leap := year%4 == 0 && (year != 0 || century%4 == 0); month == 2 && leap {
		return day <= 29
	}
	return day <= [...]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1]
}

// scanClock reads the ISO 8601 time that s starts with, and returns its length, or 0.
func scanClock(s string) (c clock, n int) {
	if len(s) < 19 || s[4] != '-' || s[7] != '-' || s[10] != 'T' && s[10] != ' ' || s[13] != ':' || s[16] != ':' ||
		!isDate(s) || number2(s, 11) > 23 || number2(s, 14) > 59 || number2(s, 17) > 59 {
		return c, 0
	}
	c.separator, n = s[10], 19
	if n < len(s) && s[n] == '.' {
		if end := runEnd(s, n+1, isDigit); end > n+1 && end <= n+10 {
			c.digits, c.padded, n = end-n-1, s[end-1] == '0', end
		}
	}
	switch {
	case n == len(s):
	case s[n] == 'Z':
		c.zone, n = 'Z', n+1
	case (s[n] == '+' || s[n] == '-') && number2(s, n+1) <= 23:
		minutes := n + 3
		if minutes < len(s) && s[minutes] == ':' {
			minutes++
		}
		if number2(s, minutes) <= 59 {
			c.zone, n = '+', minutes+2
		}
	}
	return c, n
}

func parseClock(s string) (clock, bool) {
	c, n := scanClock(s)
	return c, n > 0 && n == len(s)
}

func (p *Place) clockOf(v jsonview.Value) (clock, bool) {
	if v.Kind() == jsonview.String {
		return parseClock(v.Text())
	}
	if v.Kind() != jsonview.Number || !p.field.timeNamed || p.isElement() || p.flags&keyed != 0 {
		return clock{}, false
	}
	epoch := idText(v)
	return clock{clockFormat: clockFormat{separator: 'e', digits: len(epoch)}},
		(len(epoch) == 10 || len(epoch) == 13) && every(epoch, isDigit)
}

// SameClock accepts two times of one format, whatever instants they name. Two of different formats are a
// clock-format difference.
func SameClock(p *Place) bool {
	if p.kind != scalars {
		return false
	}
	live, ok := p.clockOf(p.live)
	if !ok {
		return false
	}
	env, ok := p.clockOf(p.env)
	if !ok {
		return false
	}
	p.field.note(live, env)
	if live.clockFormat == env.clockFormat {
		return p.accept(clockValue)
	}
	if p.ownField() && differOnlyInWidth(live, env) {
		if most, trims := p.comparison.Proof.Trimmed[p.field.name]; trims && max(live.digits, env.digits) <= most {
			return p.accept(clockValue)
		}
	}
	p.category = report.ClockFormat
	return false
}

// differOnlyInWidth reports whether two times could be of one format that drops trailing zeros.
func differOnlyInWidth(a, b clock) bool {
	return a.separator == b.separator && a.separator != 'e' && a.zone == b.zone && !a.padded && !b.padded
}
