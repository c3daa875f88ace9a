package jsonview

import (
	"math/big"
	"strings"

	"github.com/fidelity/fidelity/evidence/internal/lex"
)

// Equal reports whether a and b are one JSON value. Member order, spacing, escapes and the spelling of numbers do
// not matter. A number is not a string, and absent is not null.
func Equal(a, b Value) bool {
	if a.Raw() == b.Raw() {
		return true
	}
	if a.Kind() != b.Kind() {
		return false
	}
	switch a.Kind() {
	case String:
		return (a.doc.nodes[a.at].bits|b.doc.nodes[b.at].bits)&escapedBit != 0 && !plainlyDiffer(a.Raw(), b.Raw()) && a.Text() == b.Text()
	case Number:
		return canonicalNumber(a.Raw()) == canonicalNumber(b.Raw())
	case Array, Object:
		return equalChildren(a, b)
	}
	return false
}

// plainlyDiffer reports whether two unlike strings, as written, part where neither has an escape.
func plainlyDiffer(a, b string) bool {
	const longestEscape = len(`\ud83d\ude00`)
	i := 0
	for i < min(len(a), len(b))-1 && a[i] == b[i] {
		i++
	}
	return a[i] != '\\' && b[i] != '\\' && strings.IndexByte(a[max(0, i-longestEscape):i], '\\') < 0
}

func equalChildren(a, b Value) bool {
	x, y := a.First(), b.First()
	for ; x.Exists() && y.Exists() && x.Key() == y.Key(); x, y = x.Next(), y.Next() {
		if !Equal(x, y) {
			return false
		}
	}
	if !x.Exists() || !y.Exists() {
		return x.Exists() == y.Exists()
	}
	rest := map[string]Value{}
	for ; y.Exists(); y = y.Next() {
		rest[y.Key()] = y
	}
	for ; x.Exists(); x = x.Next() {
		if !Equal(x, rest[x.Key()]) {
			return false
		}
		delete(rest, x.Key())
	}
	return len(rest) == 0
}

// Hash returns a number that equal values share, and that is the same on every run.
func (v Value) Hash() uint64 {
	h := uint64(v.Kind())
	switch v.Kind() {
	case Array:
		for c := v.First(); c.Exists(); c = c.Next() {
			h = mix(h, c.Hash())
		}
		return h
	case Object:
		for c := v.First(); c.Exists(); c = c.Next() {
			h += hashText(c.Hash(), c.Key())
		}
		return mix(h, 0)
	case Number:
		return hashText(h, canonicalNumber(v.Raw()))
	}
	return hashText(h, v.Text())
}

func mix(h, word uint64) uint64 {
	h = (h ^ word + 0x632be59bd9b4e019) * 0x9e3779b97f4a7c15
	return h ^ h>>29
}

func hashText(h uint64, s string) uint64 {
	h = mix(h, uint64(len(s)))
	for ; len(s) >= 8; s = s[8:] {
		h = mix(h, lex.Word(s, 0))
	}
	var tail uint64
	for i := range len(s) {
		tail = tail<<8 | uint64(s[i])
	}
	return mix(h, tail)
}

func isInteger(number string) bool {
	for i := range len(number) {
		if c := number[i]; c == '.' || c > '9' {
			return false
		}
	}
	return true
}

// canonicalNumber spells a number as JavaScript would, but with every digit kept.
func canonicalNumber(raw string) string {
	if len(raw) <= 21 && raw != "-0" && isInteger(raw) {
		return raw
	}
	unsigned := strings.TrimPrefix(raw, "-")
	sign := raw[:len(raw)-len(unsigned)]
	mantissa, exponent, _ := strings.Cut(strings.ToLower(unsigned), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	significant := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(significant, "0")
	if digits == "" {
		return "0"
	}
	point := big.NewInt(int64(len(significant) - len(fraction))) // the value is 0.digits × 10^point
	if len(exponent) > 1000 {
		return raw // reading such an exponent takes quadratic time
	}
	if shift, ok := new(big.Int).SetString(exponent, 10); ok {
		point.Add(point, shift)
	}
	switch p := int(point.Int64()); {
	case point.BitLen() > 8 || p > 21 || p <= -6:
		if len(digits) > 1 {
			digits = digits[:1] + "." + digits[1:]
		}
		if point.Sub(point, big.NewInt(1)).Sign() > 0 {
			return sign + digits + "e+" + point.String()
		}
		return sign + digits + "e" + point.String()
	case p <= 0:
		return sign + "0." + strings.Repeat("0", -p) + digits
	case p < len(digits):
		return sign + digits[:p] + "." + digits[p:]
	default:
		return sign + digits + strings.Repeat("0", p-len(digits))
	}
}

// AppendCompact appends v with no spacing, and with one spelling for each string and number. If limit is positive,
// it may stop anywhere after out has grown to that length.
func (v Value) AppendCompact(out []byte, limit int) []byte {
	brackets := "[]"
	switch v.Kind() {
	case Number:
		return append(out, canonicalNumber(v.Raw())...)
	case String:
		return AppendQuoted(out, v.Text())
	case Object:
		brackets = "{}"
	case Array:
	default:
		return append(out, v.Raw()...)
	}
	out = append(out, brackets[0])
	for c := v.First(); c.Exists(); c = c.Next() {
		if limit > 0 && len(out) >= limit {
			return out
		}
		if c.at > v.at+1 {
			out = append(out, ',')
		}
		if brackets == "{}" {
			out = append(AppendQuoted(out, c.Key()), ':')
		}
		out = c.AppendCompact(out, limit)
	}
	return append(out, brackets[1])
}
