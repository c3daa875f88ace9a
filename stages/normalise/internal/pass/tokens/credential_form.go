package tokens

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// lengthSlack is how much two credentials from one generator differ in length, as when a number in them loses leading zeros.
const lengthSlack = 2

// oneFormOfCredential reports whether two values that differ could come from one issuer. A mock may accept whatever it has
// issued, so the calls that follow would not show "undefined" to be a fault.
//
//	"tok-9" and "tok-10", or "7|k3J9x0Qa" and "12|Zp4mW81c"
func oneFormOfCredential(live, env string) bool {
	const digits = "0123456789"
	if live == env || scalar.IsBlankID(env) {
		return false
	}
	stem := strings.TrimRight(live, digits)
	if stem == strings.TrimRight(env, digits) && !strings.ContainsAny(stem, digits) {
		return live != stem && env != stem // Each ends in a counter.
	}
	if !slices.Equal(literalParts(live), literalParts(env)) {
		return false
	}
	if len(live) == len(env) {
		return scalar.FreshDraws(live, env, scalar.MinShortToken)
	}
	short, long := live, env
	if len(short) > len(long) {
		short, long = env, live
	}
	isCut := strings.Contains(long, short)
	return len(long)-len(short) <= lengthSlack && !isCut && scalar.LooksRandom(short, scalar.MinShortToken)
}

// literalParts lists a credential's parts, with "" for each that is no plain word.
//
//	"admin.9f86d081" gives "admin" and ""
func literalParts(credential string) []string {
	separators := ".|: "
	if scalar.LetterCases(credential) != scalar.Lower|scalar.Upper {
		separators += "-_" // In base64 these are digits.
	}
	parts := strings.FieldsFunc(credential, func(r rune) bool { return strings.ContainsRune(separators, r) })
	for i, part := range parts {
		if !scalar.All(part, scalar.IsLower) || scalar.All(part, scalar.IsHex) {
			parts[i] = ""
		}
	}
	return parts
}
