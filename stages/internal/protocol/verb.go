package protocol

import "github.com/fidelity/fidelity/stages/internal/names"

// A Verb is what a word in an operation's name suggests that the operation does.
type Verb uint8

// The verbs.
const (
	// NoVerb is any word that is not known as a verb.
	NoVerb Verb = iota
	Reading
	Creating
	Updating
	Removing
	// Acting is any other change, such as "archive".
	Acting
)

var verbWords = []struct {
	verb  Verb
	words names.Set
}{
	{Reading, names.SetOf("get list find search count read query fetch info show describe lookup retrieve browse history view all by")},
	{Creating, names.SetOf("create add insert new post register make")},
	{Updating, names.SetOf("update set edit modify change patch rename write put save upsert")},
	{Removing, names.SetOf("delete del remove destroy erase unlink drop purge")},
	{Acting, names.SetOf(`archive unarchive restore close open reopen start stop cancel move mark log send append assign invite join
		leave kick enable disable publish unpublish toggle complete approve reject copy duplicate reset clear pin unpin`)},
}

// alsoNouns are the verbs that name a kind of thing just as often, as in "postList" and "logGet".
var alsoNouns = names.SetOf("post log invite pin view query history change all by")

// VerbIn returns the verb among a name's words, and its index, which is -1 if there is none.
//
//	markRead is Acting: the first verb counts
//	postList is Reading: a verb that may be a noun yields to one that cannot
//	getOrCreateUser is Creating: a read yields to what "or" or "and" adds to it
func VerbIn(words []string) (verb Verb, at int) {
	at = -1
	for i, word := range words {
		found := verbOf(word)
		if found == NoVerb {
			continue
		}
		isFirst := at < 0
		followsNoun := !isFirst && alsoNouns[words[at]] && !alsoNouns[word]
		isAlternative := verb == Reading && (words[i-1] == "or" || words[i-1] == "and")
		if isFirst || followsNoun || isAlternative {
			verb, at = found, i
		}
	}
	return verb, at
}

func verbOf(word string) Verb {
	for _, entry := range verbWords {
		if entry.words[word] {
			return entry.verb
		}
	}
	return NoVerb
}
