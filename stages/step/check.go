package step

import (
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/report"
)

// A Check is a named rule that finds what the comparison of statuses and bodies does not, such as a wrong header or
// a slow call. Where a [Pass] excuses, a check accuses. The report totals what each check found.
type Check struct {
	// Name is what --check and --no-check take, and the category of its findings: lower-case words joined by hyphens.
	Name string
	// Doc says in one line what it finds. Help shows it.
	Doc string
	// Headers names the response headers that it reads, beyond those that every record keeps. None may be a credential.
	Headers []string
	// Look is shown each step that both sides answered, in the probe's order, and returns what it finds there.
	//
	// It runs after the passes, and before the next step is translated. So it has the probe to itself: it may keep
	// state for the probe, and the id map holds what this step and the earlier ones taught. Probes run at once, so it
	// is called from several goroutines.
	Look func(*Normalised) []Remark
}

// A Remark is one finding of a check. The report cuts its texts short, and masks the credentials in them.
type Remark struct {
	// Weight says whether the step still agrees.
	Weight Weight
	// Pointer says where, as a JSON pointer, and is "" for the step as a whole. Unless InBody is set, its tokens are
	// the check's own: "/location" for a header, say.
	Pointer string
	// InBody says that Pointer is into the live body. The ignore rules for that place then cover the remark too.
	InBody bool
	// Pattern groups remarks into causes. If it is "", it is Pointer with "*" for each number and id.
	Pattern string
	// Live and Env are what the two sides had, and Message says what is wrong with that. Any may be "".
	Live, Env, Message string
	// Decide, if set, gives the weight when the probe has ended, so that it can use what later steps showed. It is told
	// whether the step's statuses or bodies differ, which is not certain before then.
	Decide func(answersDiffer bool) Weight
	// Check names the check that made the remark. The pipeline sets it.
	Check string
}

// A Weight says what a remark costs its step.
type Weight uint8

// The weights.
const (
	// AsDifference is a difference like any other: the step does not agree.
	AsDifference Weight = iota
	// AsNote is reported, and costs no agreement.
	AsNote
	// AsNothing is not reported. Decide returns it for a suspicion that was cleared.
	AsNothing
)

// IsInBody reports whether a difference is at a place in the bodies, and not about the call, its status or a header.
func (d *Difference) IsInBody() bool {
	if d.Remark != nil {
		return d.Remark.InBody
	}
	switch d.Category {
	case report.Status, report.Refused, report.NotServed, report.NoTool, report.UnmappedID:
		return false
	}
	return true
}

// Explain offers the passes two texts from outside the bodies, such as a header's, as if they were a member of that
// name. It is for a check. The function that it returns says whether they were excused: call it once, from
// [Remark.Decide], since the evidence may come later in the probe.
func (s *Normalised) Explain(name, live, env string) (isExcused func() bool) {
	if explain := judge.MemoryOf(s.Probe.Memory).Explain; explain != nil {
		return explain(s.Replayed, name, live, env)
	}
	return func() bool { return live == env }
}
