package tables

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/spread"
)

// Caps on work.
const (
	// rowsIndexed is how many rows of each source are looked for in the others.
	rowsIndexed = 48
	// sourcesPerFingerprint is how many sources are remembered to have one fingerprint.
	sourcesPerFingerprint = 8
	// textsPerRow is how many of a row's texts are fingerprints.
	textsPerRow = 12
	// mismatchesTried is how many unlike rows two sources may have before they are compared no more.
	mismatchesTried = 8
)

// shortestText is the shortest string, with its quotes, that says anything about a row. It is a threshold of evidence.
const shortestText = len(`"ab"`)

var mergeBySameRows = mergeRule{
	Rule: decide.Rule{
		Name:    "merge-by-same-rows",
		Doc:     "sources that show a row with one key and a text of its own are one table, unless most common keys name different things",
		Example: `GET /books => [{"id": 7, "title": "Tides"}], and GET /favourites => [{"id": 7, "title": "Tides"}]`,
	},
	run: func(m *merger) {
		keyed := pick.Filter(m.sources, func(s *facts.Source) bool { return !s.Document && s.Key != "" })
		index := newRowIndex(keyed)
		for _, matches := range spread.Jobs(keyed, index.matchesOf) {
			index.joinMatches(m, matches)
		}
	},
}

// A fingerprint is a key, with a text that tells its row from another kind of thing with that key.
type fingerprint struct{ key, text string }

// A rowIndex finds some rows of every source by their fingerprints.
type rowIndex struct {
	keys map[string]bool
	rows map[fingerprint][]*facts.Observation
	// mismatches counts, for two sources, the rows that had one fingerprint and yet were unlike.
	mismatches map[[2]*facts.Source]int
	census     census
}

func newRowIndex(sources []*facts.Source) *rowIndex {
	index := &rowIndex{keys: map[string]bool{}, rows: map[fingerprint][]*facts.Observation{}, mismatches: map[[2]*facts.Source]int{}}
	index.census = census{sources: sources, counted: map[*facts.Source]*sourceCensus{}}
	for _, s := range sources {
		isOwn := func(seen *facts.Observation) bool { return seen.Source == s }
		for _, seen := range pick.Sample(s.Observations, rowsIndexed) {
			index.keys[seen.Key()] = true
			eachFingerprint(seen, func(f fingerprint) {
				if rows := index.rows[f]; len(rows) < sourcesPerFingerprint && !pick.Some(rows, isOwn) {
					index.rows[f] = append(rows, seen)
				}
			})
		}
	}
	return index
}

// A rowMatch is a row, with a fingerprint that a row of another source has too.
type rowMatch struct {
	seen *facts.Observation
	by   fingerprint
}

// matchesOf looks a source's rows up, the first of each key. It changes nothing.
func (index *rowIndex) matchesOf(s *facts.Source) (matches []rowMatch) {
	isForeign := func(other *facts.Observation) bool { return other.Source != s }
	tried := map[string]bool{}
	for _, seen := range spread.Filter(s.Observations, func(seen *facts.Observation) bool { return index.keys[seen.Key()] }) {
		key := seen.Key()
		if tried[key] {
			continue
		}
		tried[key] = true
		eachFingerprint(seen, func(f fingerprint) {
			if pick.Some(index.rows[f], isForeign) {
				matches = append(matches, rowMatch{seen, f})
			}
		})
	}
	return matches
}

// joinMatches joins a source to the others that show its rows.
func (index *rowIndex) joinMatches(m *merger, matches []rowMatch) {
	for _, match := range matches {
		s := match.seen.Source
		for _, other := range index.rows[match.by] {
			if other.Source != s && index.census.isOwnText(match.by.text, s, other.Source) {
				index.joinIfAlike(m, match.seen, other)
			}
		}
	}
}

// joinIfAlike joins the sources of two observations that have one fingerprint, if their rows bear that out.
func (index *rowIndex) joinIfAlike(m *merger, seen, other *facts.Observation) {
	a, b := groupOf(other.Source), groupOf(seen.Source)
	if a == b || a.Table != nil && b.Table != nil {
		return // They are one already, or have been settled as two.
	}
	pair := [2]*facts.Source{other.Source, seen.Source}
	if index.mismatches[pair] >= mismatchesTried {
		return
	}
	if !alike(seen, other) || !index.census.singlesOut(seen, other) {
		index.mismatches[pair]++
		return
	}
	if mostlyAlike(seen.Source, other.Source) && m.join(other.Source, seen.Source) {
		return
	}
	index.mismatches[pair] = mismatchesTried // Other rows would get the same answer.
}

// eachFingerprint visits the fingerprints of a row.
func eachFingerprint(seen *facts.Observation, visit func(fingerprint)) {
	key := seen.Key()
	if words.LooksRandom(key) {
		visit(fingerprint{key: key}) // No other kind of thing has this key.
		return
	}
	left := textsPerRow
	visitText := func(v jsonview.Value) {
		if left == 0 || v.Kind() != jsonview.String || len(v.Raw()) < shortestText || layout.IsTime(v) {
			return
		}
		if text := v.Text(); text != key {
			left--
			visit(fingerprint{key, text})
		}
	}
	for _, v := range seen.Object.Members() {
		visitText(v)
		if v.Kind() == jsonview.Object && layout.IDOf(v) == "" { // With no id of its own, it is part of the row.
			for _, inner := range v.Members() {
				visitText(inner)
			}
		}
	}
	if name := fullName(seen.Object); name != "" {
		visit(fingerprint{key, name})
	}
	if !words.IDs.Has(seen.Source.Key) {
		visit(fingerprint{key: key}) // A key that is a name is a text itself.
	}
}

var givenNames, familyNames = words.Of("firstname givenname forename"), words.Of("lastname familyname surname")

// fullName returns a person's name as other rows may quote it, or "".
//
//	{"id": 3, "firstname": "Ann", "lastname": "Lee"} is quoted as "author": {"id": 3, "name": "Ann Lee"}
func fullName(object jsonview.Value) string {
	var given, family string
	for name, v := range object.Members() {
		if v.Kind() != jsonview.String || !strings.HasSuffix(name, "ame") {
			continue // This spares folding most names.
		}
		if givenNames.Has(name) {
			given = v.Text()
		} else if familyNames.Has(name) {
			family = v.Text()
		}
	}
	if given == "" || family == "" {
		return ""
	}
	return given + " " + family
}
