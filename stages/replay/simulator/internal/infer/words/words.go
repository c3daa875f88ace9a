// Package words holds the names that many APIs share, and reads names and texts for what they suggest.
// What it suggests orders the rules that are tried, and never decides one against the capture.
package words

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// NameWord finds the runs of letters and digits in a name such as filter[author][_eq], with their places.
var NameWord = regexp.MustCompile(`[\p{L}\p{N}]+`)

// A List is words in lower case, the most usual first.
type List []string

// Of makes a list of the words between white space.
func Of(list string) List { return strings.Fields(list) }

// Has reports whether a whole name, less its case and separators, is in the list.
//
//	perpage is per_page and perPage
func (l List) Has(name string) bool { return slices.Contains(l, model.Fold(name)) }

// Inside reports whether a name has one of the list's words, whole.
//
//	count is inside comment_count and rowCounts, and not inside account_id or country
func (l List) Inside(name string) bool { return PhrasesOf(name).HasAny(l) }

// Phrases holds the words of a name and each short run of them, joined, as written and as stems.
type Phrases []string

// longestPhrase is how many words a listed name may have, as "items per page" does.
const longestPhrase = 3

// PhrasesOf returns the phrases of a name.
//
//	open_pull_requests has open, openpull, openpullrequests, openpullrequest, pull, and so on
func PhrasesOf(name string) (phrases Phrases) {
	all := names.Split(name)
	for start := range all {
		for end := start + 1; end <= min(start+longestPhrase, len(all)); end++ {
			phrases = append(phrases, strings.Join(all[start:end], ""), names.Stem(all[start:end]))
		}
	}
	return phrases
}

// Has reports whether a folded name or a stem is among the phrases.
func (p Phrases) Has(phrase string) bool { return slices.Contains(p, phrase) }

// HasAny reports whether one of a list's words is among the phrases.
func (p Phrases) HasAny(l List) bool { return slices.ContainsFunc(l, p.Has) }

// Whole names, for [List.Has].
var (
	// IDs name an object's own id.
	IDs = Of("id uid uuid guid objectid pk documentid sid gid")
	// Names name a text that may serve as a key.
	Names = Of("key slug name login username path code number iid handle identifier alias shortcode sku email title")
	// Types name the kind of an object, whose value may happen to repeat a segment of the path.
	Types = Of("type kind object resource model status state class typename")
	// Lists name the rows in an envelope.
	Lists = Of("data items results result rows records docs hits list content entries values value elements objects nodes resources")
	// Queries end the path of a submission that only reads.
	Queries = Of("search query list find fuzzy lookup count aggregate stats msearch filter")
	// Sessions end the path of a call that logs in or out.
	Sessions = Of("login logout refresh token auth signin session authenticate")
	// All are values that turn a filter off.
	All = Of("all any both")
	// SelfLinks name an object's own URL, Metadata the member that may hold its key, and LiftedWords the keys in there.
	SelfLinks   = Of("url self href uri selflink id name")
	Metadata    = Of("metadata sys")
	LiftedWords = Of("id uid name namespace")
)

// Words of names, for [List.Inside]. Each is listed in all its usual forms.
var (
	// Links speak of a URL.
	Links = Of("url href self link uri location permalink htmlurl")
	// Removals speak of deleting.
	Removals = Of("delete deleted remove removed destroy")
	// Creation and Update speak of the time when a row was made, or last written.
	Creation = Of("created create creation createdat createdon added inserted insert")
	Update   = Of("updated update updatedat updatedon lastupdated modified modify modification lastmodified changed change edited edit")
	// States speak of a field that takes one of a few values.
	States = Of(`state status type kind done complete completed completion closed archive archived publish published
		active inactive enabled deleted resolved`)
	// People speak of those who use an application.
	People = Of("user author owner customer member assignee creator account person people client")
	// Titles speak of the text that people know a row by.
	Titles = Of("title name subject summary label headline")
	// Counts speak of a number of things.
	Counts = Of("count total num number size")
	// NextPage and PreviousPage speak of the way to another page.
	NextPage     = Of("next after cursor token bookmark continue continuation")
	PreviousPage = Of("prev previous before")
)
