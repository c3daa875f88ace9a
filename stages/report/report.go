// Package report holds the result of a comparison, and writes it for people and for programs.
package report

// FormatVersion is the version of the JSON form of a Report.
const FormatVersion = 1

// A Report is the result of one comparison. Its JSON is REA's, with members added after REA's own.
// Summary, Tools, Causes, Excused, Checks, Notes and Grades are totals of Probes: see Total.
type Report struct {
	// Status is "complete", or "incomplete" if a probe has a Failure.
	Status      string      `json:"status"`
	Environment Environment `json:"environment"`
	Summary     Summary     `json:"summary"`
	// Tools is sorted by agreement, worst first.
	Tools  []Tool  `json:"tools"`
	Probes []Probe `json:"probes"`

	FormatVersion int   `json:"format_version"`
	Judge         Judge `json:"judge"`
	// Causes is sorted by steps, most first.
	Causes []Cause `json:"causes"`
	// Excused has a row for every pass and rule in force, also for one that excused nothing.
	Excused []Excused `json:"excused"`
	// Unpaired names the files of a diff that have no partner.
	Unpaired []string `json:"unpaired,omitempty"`
	// Command is "diff" if the environment was a second recording, "replay" if it was a server, and else "".
	Command string `json:"command,omitempty"`
	// LiveName is that of a diff's first file or folder. Environment.Name is its second's.
	LiveName string `json:"live_name,omitempty"`
	// Shard is set if this is one share of a larger run: see Merge.
	Shard *Shard `json:"shard,omitempty"`
	// Gates is set if any gate was checked.
	Gates *Verdict `json:"gates,omitempty"`
	// Checks has a row for every check in force, also for one that found nothing.
	Checks []Checked `json:"checks,omitempty"`
	// Notes groups the checks' notes as Causes groups the differences.
	Notes []Cause `json:"notes,omitempty"`
	// Grades has a row for each grade that some answer has, strongest first.
	Grades []Graded `json:"grades,omitempty"`
}

// Environment names what was judged.
type Environment struct {
	Name       string `json:"name"`
	ManifestID string `json:"manifest_evidence_id"`
	EvidenceID string `json:"evidence_id"`
	State      string `json:"state"`
	// Rules names the file that corrected the environment, and RulesSHA256 is its digest. Both are "" if there was none.
	Rules       string `json:"rules,omitempty"`
	RulesSHA256 string `json:"rules_sha256,omitempty"`
	// Origin is that of the application which it stands for, if it says.
	Origin string `json:"origin,omitempty"`
}

// Judge says which rules were in force.
type Judge struct {
	Strict bool     `json:"strict"`
	Passes []string `json:"passes"`
	// Ignore holds the user's rules, and Noise those that were learned from twins, in the same syntax.
	Ignore []string `json:"ignore"`
	Noise  []string `json:"noise"`
	// MaxBody is the largest body, in bytes, that was compared whole.
	MaxBody int `json:"max_body"`
	// Checks names the checks, and Stages the stages that a program added, or put in a built-in one's place.
	Checks []string `json:"checks,omitempty"`
	Stages []string `json:"stages,omitempty"`
	// PassDocs says what each of Passes excuses. It is kept only when details are asked for.
	PassDocs []string `json:"pass_docs,omitempty"`
}

// Summary totals all probes.
type Summary struct {
	Probes int `json:"probes"`
	Steps  int `json:"steps"`
	Equal  int `json:"equal"`
	// Agreement and AgreementIgnoringOrder are rounded to three decimals, and nil if there are no steps.
	Agreement              *float64   `json:"agreement"`
	AgreementIgnoringOrder *float64   `json:"agreement_ignoring_order"`
	Unobserved             int        `json:"unobserved"`
	Categories             Categories `json:"categories"`
	Normalised             Normalised `json:"normalised"`

	Unverified int `json:"unverified"`
	Leftovers  int `json:"leftovers"`
	// BrowserTraffic is the sum of the probes'.
	BrowserTraffic int `json:"browser_traffic,omitempty"`
}

// A Category is a kind of difference: one of the constants, or the name of a check.
type Category string

// The categories.
const (
	Status       Category = "status"
	MissingField Category = "missing-field"
	ExtraField   Category = "extra-field"
	Value        Category = "value"
	Length       Category = "length"
	Order        Category = "order"
	ClockFormat  Category = "clock-format"
	Refused      Category = "refused"
	NotServed    Category = "not-served"
	NoTool       Category = "no-tool"
	UnmappedID   Category = "unmapped-id"
)

// Categories counts the steps that have each built-in category. [Checked] counts those of a check.
type Categories struct {
	Status       int `json:"status"`
	MissingField int `json:"missing-field"`
	ExtraField   int `json:"extra-field"`
	Value        int `json:"value"`
	Length       int `json:"length"`
	Order        int `json:"order"`
	ClockFormat  int `json:"clock-format"`
	Refused      int `json:"refused"`
	NotServed    int `json:"not-served"`
	NoTool       int `json:"no-tool"`
	UnmappedID   int `json:"unmapped-id"`
}

// Normalised counts the values that differed and were accepted, and the steps that were judged by status alone.
type Normalised struct {
	IDs              int `json:"ids"`
	Clocks           int `json:"clocks"`
	Generated        int `json:"generated"`
	LargeBodies      int `json:"large_bodies"`
	UnobservedBodies int `json:"unobserved_bodies"`
}

// Tool totals one tool's steps.
type Tool struct {
	Tool  string `json:"tool"`
	Steps int    `json:"steps"`
	Equal int    `json:"equal"`
}

// A Probe is the result of one recorded sequence.
type Probe struct {
	Label       string       `json:"label"`
	EvidenceID  string       `json:"evidence_id"`
	Steps       int          `json:"steps"`
	Equal       int          `json:"equal"`
	IDsMapped   int          `json:"ids_mapped"`
	IDConflicts int          `json:"id_conflicts"`
	Normalised  Normalised   `json:"normalised"`
	Results     []Step       `json:"results"`
	Unobserved  []Unobserved `json:"unobserved"`
	// BrowserTraffic counts the pages, assets, preflights and websockets. They are neither steps nor in Unobserved.
	BrowserTraffic int `json:"browser_traffic,omitempty"`

	// Unverified counts the references, tokens and times that were accepted, though nothing showed what they name.
	Unverified int       `json:"unverified"`
	Excused    []Excused `json:"excused"`
	Causes     []Cause   `json:"causes"`
	// Leftovers lists the other recording's calls that no live call paired with.
	Leftovers []Leftover `json:"leftovers,omitempty"`
	// Failure says why the probe could not be read, or why its environment stopped answering.
	Failure string `json:"failure,omitempty"`
	// OtherID is the evidence id of the recording that a diff paired this one with.
	OtherID string `json:"other_evidence_id,omitempty"`
	// IDMap is kept only when details are asked for.
	IDMap []IDPair `json:"id_map,omitempty"`
	// Checks has a row for each check that found something, and Notes groups their notes.
	Checks []Checked `json:"checks,omitempty"`
	Notes  []Cause   `json:"notes,omitempty"`
	// Doubts lists the unverified values, if that was asked for.
	Doubts []Doubt `json:"doubts,omitempty"`
}

// A Step is one call, compared.
type Step struct {
	Ordinal int    `json:"ordinal"`
	Method  string `json:"method"`
	// Path is the probe's own, untranslated.
	Path       string `json:"path"`
	LiveStatus int    `json:"live_status"`
	// Tool is nil for no-tool, and EnvStatus is nil if the environment gave no status.
	Tool               *string `json:"tool"`
	EnvStatus          *int    `json:"env_status"`
	Equal              bool    `json:"equal"`
	EqualIgnoringOrder bool    `json:"equal_ignoring_order"`
	// Categories covers all the differences, and Differences holds the first twenty.
	Categories           []Category   `json:"categories"`
	Differences          []Difference `json:"differences"`
	DifferencesTotal     int          `json:"differences_total"`
	DifferencesOmitted   int          `json:"differences_omitted"`
	DifferencesTruncated bool         `json:"differences_truncated"`
	IgnoredQuery         []string     `json:"ignored_query"`

	// Follows is the ordinal of the earlier failed write that this step's differences follow from.
	Follows *int `json:"follows,omitempty"`
	// Details is kept only when asked for.
	Details *Details `json:"details,omitempty"`
	// Notes holds the first twenty findings of checks that cost no agreement, and NotesOmitted counts the others.
	Notes        []Difference `json:"notes,omitempty"`
	NotesOmitted int          `json:"notes_omitted,omitempty"`
	// Grade is the one that the environment gave its answer, and GradeReasons says why it is no higher.
	Grade        Grade    `json:"grade,omitempty"`
	GradeReasons []string `json:"grade_reasons,omitempty"`
	// Query is the probe's own, without its "?".
	Query string `json:"query,omitempty"`
}

// A Difference is one place where two answers disagree.
type Difference struct {
	Category Category `json:"category"`
	// Pointer is RFC 6901, with the live side's indexes and keys. A check may point outside the body, as at a header.
	Pointer string `json:"pointer"`
	// Live and Env are short values, or "" where the category has none.
	Live string `json:"live,omitempty"`
	Env  string `json:"env,omitempty"`
	// Message is what a check says of its finding.
	Message string `json:"message,omitempty"`
}

// Unobserved is a record that was left out of the agreement.
type Unobserved struct {
	Ordinal int    `json:"ordinal"`
	Reason  string `json:"reason"`
}

// A Leftover is a call that only the other recording made.
type Leftover struct {
	Ordinal int    `json:"ordinal"`
	Method  string `json:"method"`
	Path    string `json:"path"`
}

// Excused counts the values that one pass or rule accepted.
type Excused struct {
	// By is a pass's name, "noise", or "ignore " and a rule.
	By    string `json:"by"`
	Count int    `json:"count"`
}

// A Cause is the differences that share a tool, a category and a pointer pattern. In a Report, one change of type in
// many fields is one cause, whose Tool is "*".
type Cause struct {
	// Tool is, for no-tool, the method and the path's pattern.
	Tool     string   `json:"tool"`
	Category Category `json:"category"`
	// Pointer has "*" for each index and mapped key.
	Pointer string `json:"pointer"`
	// Steps counts the steps that have this cause, with the KnockOn steps that only follow from one of them.
	Steps   int     `json:"steps"`
	KnockOn int     `json:"knock_on"`
	Example Example `json:"example"`
}

// An Example is a cause's first difference.
type Example struct {
	Probe      string     `json:"probe"`
	Ordinal    int        `json:"ordinal"`
	Method     string     `json:"method"`
	Path       string     `json:"path"`
	Difference Difference `json:"difference"`
}

// Details is what a reader needs to study one step.
type Details struct {
	Request    Request `json:"request"`
	Translated Request `json:"translated"`
	Live       Body    `json:"live"`
	Env        Body    `json:"env"`
	// Marks lists the places in the bodies that differ, excused or not.
	Marks []Mark `json:"marks"`
}

// A Request is a call as it was sent.
type Request struct {
	Path  string `json:"path"`
	Query string `json:"query,omitempty"`
	Body  Body   `json:"body"`
}

// A Body is a request's or a response's content.
type Body struct {
	// Kind is "none", "json", "text", "binary", "unrecorded" or "cut".
	Kind string `json:"kind"`
	// Text is empty for a binary body.
	Text string `json:"text,omitempty"`
	// Bytes is the size as recorded.
	Bytes int `json:"bytes"`
}

// A Mark is one place where the bodies differ, by each side's own pointer.
type Mark struct {
	Live     string   `json:"live"`
	Env      string   `json:"env"`
	Category Category `json:"category"`
	// ExcusedBy is as in Excused, or "" for a difference.
	ExcusedBy string `json:"excused_by,omitempty"`
	// Unverified says that the excuse is a doubt.
	Unverified bool `json:"unverified,omitempty"`
}

// An IDPair is one entry of a probe's id map.
type IDPair struct {
	// Collection is "" for the probe-wide map.
	Collection string `json:"collection"`
	Live       string `json:"live"`
	Env        string `json:"env"`
}
