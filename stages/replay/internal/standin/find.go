// Package standin keeps the credentials that a capture's bodies and URLs hold from being served. Each gets a made-up
// stand-in of its shape, so that a client can still log in and send its token back.
package standin

import (
	"crypto/sha256"
	"math/rand/v2"
	"strconv"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/secret"
)

// Find returns the tables that put stand-ins in the place of the captures' credentials, and that put them back.
// The same captures always give the same tables, and a stand-in tells only its credential's length and shape.
func Find(captures []*evidence.Capture) (conceal, reveal *Table) {
	found := secret.In(captures...)
	var values, standIns []string
	made := map[string]bool{}
	for i, value := range found.List() {
		standIn, ok := invent(value, i, func(s string) bool { return made[s] || found.Has(s) })
		if ok {
			values, standIns, made[standIn] = append(values, value), append(standIns, standIn), true
		}
	}
	if len(values) == 0 {
		return nil, nil
	}
	there, back := secret.NewSwappers(values, standIns)
	return &Table{there, found.Masker()}, &Table{swapper: back}
}

// invent makes a stand-in that keeps a value's punctuation and the class of each other character. Its letters are
// hexadecimal, so that a UUID or a digest stays one. A value with nothing to change, such as "****", gets none.
func invent(value string, index int, isTaken func(string) bool) (string, bool) {
	const attempts = 16
	const choices = 30 // a multiple of the ten digits and of the six letters
	random := rand.NewChaCha8(sha256.Sum256([]byte(strconv.Itoa(index))))
	for range attempts {
		standIn := []byte(value)
		for i, c := range standIn {
			switch n := byte(random.Uint64() % choices); {
			case scalar.IsDigit(c):
				standIn[i] = '0' + n%10
			case scalar.IsUpper(c):
				standIn[i] = 'A' + n%6
			case scalar.IsLower(c) || !scalar.IsASCII(c):
				standIn[i] = 'a' + n%6
			}
		}
		if !isTaken(string(standIn)) {
			return string(standIn), true
		}
	}
	return "", false
}
