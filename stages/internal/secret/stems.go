package secret

import "unicode"

// stems are the parts, in any case, of which a text must have one to hold a credential. FuzzStemsMissNothing holds
// this list to what the search finds.
var stems = []string{
	// Each name that IsName accepts has one of these.
	"pass", "pw", "secr", "toke", "auth", "cook", "cred", "key", "sess", "wpn", "jwt", "bear", "otp", "srf", "cv",
	// These need no name: scheme://user:password@host, "Basic …" and curl -u.
	"@", "basi", "-u",
	// An escape may hide any of them.
	"%", `\u0`,
}

// A stemSearch finds all the stems in one pass, by the shift-and method. Each letter of each stem has one of 64 bits.
type stemSearch struct {
	// letters has, for each byte, the bits of the letters that it is.
	letters [256]uint64
	// firsts and lasts have the bits of each stem's first letter and last.
	firsts, lasts uint64
}

var allStems = func() (s stemSearch) {
	bit := uint64(1)
	for _, stem := range stems {
		s.firsts |= bit
		for _, letter := range stem {
			s.letters[letter] |= bit
			s.letters[unicode.ToUpper(letter)] |= bit
			bit <<= 1
		}
		s.lasts |= bit >> 1
	}
	return s
}()

// hasStem reports whether a text, or the JSON that spells it, may hold a credential. Nearly none may, so this is all
// that most texts cost.
func hasStem(text string) bool {
	var matched uint64 // the letters up to which some stem matches here
	firsts, lasts := allStems.firsts, allStems.lasts
	for i := range len(text) {
		matched = (2*matched + firsts) & allStems.letters[text[i]] // Each match moves on a letter, and any stem may begin.
		if matched&lasts != 0 {
			return true
		}
	}
	return false
}
