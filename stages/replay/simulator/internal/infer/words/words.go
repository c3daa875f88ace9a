// Package words holds the names that many APIs share, and reads names and texts for what they suggest.
package words

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var NameWord = regexp.MustCompile(`[\p{L}\p{N}]+`)

var (
	SelfLinks   = Of("url self href uri selflink id name")
	Metadata    = Of("metadata sys")
	LiftedWords = Of("id uid name namespace")
)

// A List is names that many APIs share, folded, the most usual first. They suggest and order rules, and never
// decide one against the capture.
type List []string

func Of(list string) List { return strings.Fields(list) }

func (w List) Has(name string) bool { return slices.Contains(w, model.Fold(name)) }

// Inside reports whether a name contains one of the words.
func (w List) Inside(name string) bool {
	name = model.Fold(name)
	return pick.Some(w, func(word string) bool { return strings.Contains(name, word) })
}

var (
	IDs          = Of("id uid uuid guid objectid pk documentid sid gid")
	Names        = Of("key slug name login username path code number iid handle identifier alias shortcode sku email title")
	Types        = Of("type kind object resource model status state class typename")
	Links        = Of("url href self link uri location")
	Lists        = Of("data items results result rows records docs hits list content entries values value elements objects nodes resources")
	Queries      = Of("search query list find fuzzy lookup count aggregate stats msearch filter")
	Sessions     = Of("login logout refresh token auth signin session authenticate")
	Removals     = Of("delete remove destroy")
	Creation     = Of("creat added insert")
	Update       = Of("updat modif chang edit")
	States       = Of("state status type kind done complet closed archiv publish active enabled deleted resolved")
	Titles       = Of("title name subject summary label headline")
	Counts       = Of("count total num size")
	All          = Of("all any both")
	NextPage     = Of("next after cursor token bookmark continu")
	PreviousPage = Of("prev before")
)
