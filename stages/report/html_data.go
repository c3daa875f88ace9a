package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// What a page embeds, so that it opens at once for any size of run.
const (
	pageBodyBytes       = 256 << 10 // of one body
	pageDetailBytes     = 6 << 20   // of all bodies and marks
	pageDifferenceBytes = 2 << 20   // past this a step keeps only its first difference
	pageMarks           = 4000      // of one step
	pageReasons         = 2         // of one step's grade
	pageIDPairs         = 20000
	markupBytes         = 60 // what keys and punctuation add to one mark or difference
)

// pageData is what the page's script reads.
type pageData struct {
	LiveSide  string `json:"liveSide"`
	OtherSide string `json:"otherSide"`
	// Titles holds what people see in the place of a tool's name, and Excuses what each pass or rule excuses.
	Titles  toolTitles        `json:"titles"`
	Excuses map[string]string `json:"excuses"`
	// Excusers names the overview's rows of passes and rules.
	Excusers []string            `json:"excusers"`
	Meanings map[Category]string `json:"meanings"`
	Probes   []pageProbe         `json:"probes"`
	// Causes, Notes and Tools are the overview's rows.
	Causes []Cause `json:"causes"`
	Notes  []Cause `json:"notes,omitempty"`
	Tools  []Tool  `json:"tools"`
	// Texts holds each distinct body once.
	Texts []string `json:"texts"`
	// Detailed says that the report had details, so a step without them lost them to the bound.
	Detailed bool `json:"detailed"`

	textIndex map[string]int
}

type pageProbe struct {
	Label      string       `json:"label"`
	Steps      []pageStep   `json:"steps"`
	Unobserved []Unobserved `json:"unobserved,omitempty"`
	IDMap      []IDPair     `json:"ids,omitempty"`
}

type pageStep struct {
	Ordinal      int          `json:"n"`
	Method       string       `json:"method"`
	Path         string       `json:"path"`
	Query        string       `json:"query,omitempty"`
	Tool         *string      `json:"tool"`
	Live         int          `json:"live"`
	Env          *int         `json:"env"`
	Differs      bool         `json:"differs,omitempty"`
	Categories   []Category   `json:"categories,omitempty"`
	Differences  []Difference `json:"differences,omitempty"`
	Total        int          `json:"total,omitempty"`
	IgnoredQuery []string     `json:"ignored,omitempty"`
	Follows      *int         `json:"follows,omitempty"`
	Details      *pageDetails `json:"details,omitempty"`
	Notes        []Difference `json:"notes,omitempty"`
	Graded       string       `json:"graded,omitempty"`
	// Excused names the passes and rules that excused something, and Unverified says that some excuse is a doubt.
	Excused    []string `json:"excused,omitempty"`
	Unverified bool     `json:"unverified,omitempty"`
}

type pageDetails struct {
	URL           string `json:"url"`
	TranslatedURL string `json:"translatedURL"`
	// Bodies holds the request's, the translated request's, the live answer's and the other side's.
	Bodies [4]pageBody `json:"bodies"`
	Marks  []Mark      `json:"marks,omitempty"`
	// SomeMarks says that there were too many to hold.
	SomeMarks bool `json:"someMarks,omitempty"`
}

type pageBody struct {
	Kind  string `json:"kind"`
	Text  int    `json:"text"` // in Texts
	Bytes int    `json:"bytes"`
	Cut   bool   `json:"cut,omitempty"`
}

// pageData also returns a notice for each bound that it met.
func (r *Report) pageData() (*pageData, []string) {
	d := &pageData{
		Titles: r.toolTitles(), Excuses: map[string]string{}, Meanings: map[Category]string{}, Probes: []pageProbe{},
		textIndex: map[string]int{},
	}
	d.LiveSide, d.OtherSide = r.sideNames()
	for _, row := range r.Excused {
		d.Excuses[row.By], d.Excusers = r.excuseMeans(row.By), append(d.Excusers, row.By)
	}
	for _, category := range categoryOrder {
		d.Meanings[category] = r.meaning(category)
	}
	d.Causes, _ = firstOf(r.Causes, htmlCauses)
	d.Notes, _ = firstOf(r.Notes, htmlCauses)
	d.Tools, _ = firstOf(r.Tools, htmlTools)
	notices := d.addProbes(r.Probes)
	return d, append(notices, d.addDetails(r)...)
}

func (d *pageData) addProbes(probes []Probe) (notices []string) {
	spent, shortened, pairs := 0, 0, 0
	for i := range probes {
		p := &probes[i]
		ids, _ := firstOf(p.IDMap, max(0, pageIDPairs-pairs))
		pairs += len(p.IDMap)
		steps := make([]pageStep, len(p.Results))
		for j := range p.Results {
			s := &p.Results[j]
			differences, notes := s.Differences, s.Notes
			if spent > pageDifferenceBytes && max(len(differences), len(notes)) > 1 {
				differences, _ = firstOf(differences, 1)
				notes, _ = firstOf(notes, 1)
				shortened++
			}
			spent += bytesOf(differences) + bytesOf(notes)
			steps[j] = pageStep{
				Ordinal: s.Ordinal, Method: s.Method, Path: s.Path, Query: s.Query, Tool: s.Tool, Live: s.LiveStatus, Env: s.EnvStatus,
				Differs: !s.Equal, Categories: s.categoriesWithNotes(), Differences: forPeople(differences), Total: s.DifferencesTotal,
				IgnoredQuery: s.IgnoredQuery, Follows: s.Follows, Notes: notes,
			}
			steps[j].noteExcuses(s.Details)
			if s.Grade != "" {
				steps[j].Graded = s.gradeLine(pageReasons)
			}
		}
		d.Probes = append(d.Probes, pageProbe{p.Label, steps, p.Unobserved, ids})
	}
	if shortened > 0 {
		notices = append(notices,
			fmt.Sprintf("To stay quick, this page lists only the first difference of %s.", plural(shortened, "step")))
	}
	if pairs > pageIDPairs {
		notices = append(notices,
			fmt.Sprintf("To stay quick, this page holds %s of the %s mapped ids.", count(pageIDPairs), count(pairs)))
	}
	return notices
}

func forPeople(differences []Difference) []Difference {
	plain := slices.Clone(differences)
	for i := range plain {
		plain[i] = plain[i].forPeople()
	}
	return plain
}

// noteExcuses lets the page find a step by its excuses, also where it cannot hold the step's marks.
func (s *pageStep) noteExcuses(details *Details) {
	if details == nil {
		return
	}
	for _, mark := range details.Marks {
		if mark.ExcusedBy != "" && !slices.Contains(s.Excused, mark.ExcusedBy) {
			s.Excused = append(s.Excused, mark.ExcusedBy)
		}
		s.Unverified = s.Unverified || mark.Unverified
	}
}

func bytesOf(differences []Difference) (bytes int) {
	for _, d := range differences {
		bytes += len(d.Pointer) + len(d.Live) + len(d.Env) + len(d.Message) + markupBytes
	}
	return bytes
}

// categoriesWithNotes lets the page's filter find the steps that a check only noted.
func (s *Step) categoriesWithNotes() []Category {
	categories := slices.Clip(s.Categories)
	for _, note := range s.Notes {
		if !slices.Contains(categories, note.Category) {
			categories = append(categories, note.Category)
		}
	}
	return categories
}

// A candidate is a step whose details the page may hold. The lowest rank is the most worth holding.
type candidate struct {
	rank    int
	details *Details
	step    *pageStep
}

func (d *pageData) candidates(r *Report) []candidate {
	type place struct {
		probe   string
		ordinal int
	}
	examples := map[place]int{}
	for i, cause := range slices.Backward(r.Causes) {
		examples[place{cause.Example.Probe, cause.Example.Ordinal}] = i - len(r.Causes)
	}
	var all []candidate
	for i := range r.Probes {
		for j := range r.Probes[i].Results {
			s := &r.Probes[i].Results[j]
			if s.Details == nil {
				continue
			}
			rank := examples[place{r.Probes[i].Label, s.Ordinal}] // negative for a cause's example
			if s.Equal {
				rank = 1
			}
			all = append(all, candidate{rank, s.Details, &d.Probes[i].Steps[j]})
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(a.rank, b.rank) })
	return all
}

func (d *pageData) addDetails(r *Report) (notices []string) {
	all := d.candidates(r)
	d.Detailed = len(all) > 0
	if !d.Detailed && r.Summary.Steps > 0 {
		return []string{"This page has no bodies and no id map, because its JSON report was saved without --details."}
	}
	spent, held, cut := 0, 0, 0
	for ; held < len(all) && spent < pageDetailBytes; held++ {
		from := all[held].details
		to := &pageDetails{URL: from.Request.url(), TranslatedURL: from.Translated.url()}
		to.Marks = from.Marks
		if len(to.Marks) > pageMarks {
			differing := slices.DeleteFunc(slices.Clone(to.Marks), func(m Mark) bool { return m.ExcusedBy != "" })
			to.Marks = append(differing, to.Marks...)[:pageMarks]
			to.SomeMarks = true
		}
		spent += len(to.URL) + len(to.TranslatedURL) + len(to.Bodies)*markupBytes
		for _, mark := range to.Marks {
			spent += len(mark.Live) + len(mark.Env) + markupBytes
		}
		for i, body := range [...]Body{from.Request.Body, from.Translated.Body, from.Live, from.Env} {
			to.Bodies[i] = d.addBody(body, &spent)
			if to.Bodies[i].Cut {
				cut++
			}
		}
		all[held].step.Details = to
	}
	if held < len(all) {
		notices = append(notices, fmt.Sprintf("To stay quick, this page holds the bodies of %s of %s, those that differ first. "+
			"Run fewer probes to see the others.", count(held), plural(len(all), "step")))
	}
	if cut > 0 {
		notices = append(notices, fmt.Sprintf("This page holds only the first %s of each larger body (%s in all).",
			humanize.IBytes(pageBodyBytes), count(cut)))
	}
	return notices
}

func (d *pageData) addBody(body Body, spent *int) pageBody {
	text, cut := body.Text, len(body.Text) > pageBodyBytes
	if cut {
		text = strings.ToValidUTF8(text[:pageBodyBytes], "")
	}
	index, known := d.textIndex[text]
	if !known {
		index, d.textIndex[text], d.Texts = len(d.Texts), len(d.Texts), append(d.Texts, text)
		*spent += len(text)
	}
	return pageBody{body.Kind, index, body.Bytes, cut}
}

func (r Request) url() string { return withQuery(r.Path, r.Query) }
