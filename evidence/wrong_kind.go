package evidence

import (
	"bytes"
	"fmt"
	"regexp"

	"github.com/fidelity/fidelity/evidence/internal/rea"
	"github.com/fidelity/fidelity/evidence/internal/scan"
)

const notManifest = "this is a capture, not a manifest; give it as --evidence or --probe, and a manifest is derived"

// wrongKind says what the file is, given that it is not the wanted "capture" or "manifest", and what to do.
func (d *document) wrongKind(wanted string) error {
	switch hint := d.start.hint(); {
	case d.isHAR:
		return scan.Fault(notManifest)
	case len(d.evidence) > 1:
		return scan.Fault("this bundle of Evidence holds no " + wanted)
	case len(d.evidence) == 1:
		return wrongEvidence(d.evidence[0], wanted)
	case d.hasLog:
		return scan.Fault("missing, or not a list", "log", "entries")
	case d.root.Failure != "":
		return scan.Fault(fmt.Sprintf("this is the output of a command that failed (%.120q), not a %s", d.root.Failure, wanted))
	case hint != "":
		return scan.Fault(hint)
	case wanted == "manifest":
		return scan.Fault("not a manifest: it is not REA's Evidence, which has evidence_id, operation and normalized_result")
	}
	return scan.Fault("not a capture: it has neither a HAR's log.entries nor the operation of REA's Evidence; " +
		"give a HAR, or compare agents' transcripts with `fidelity sessions`")
}

func wrongEvidence(e *rea.Envelope, wanted string) error {
	switch {
	case e.IsCapture():
		return scan.Fault(notManifest, "operation")
	case e.IsManifest():
		return scan.Fault("this is a manifest, not a capture; "+
			"give it as the first argument, and the capture that it was made from as --evidence", "operation")
	case e.Operation != rea.AnalysisView:
		return scan.Fault(fmt.Sprintf("Evidence of %.60q is not a %s", e.Operation, wanted), "operation")
	case wanted == "manifest":
		return scan.Fault(`this view is not an "environment-manifest"`, "normalized_result", "kind")
	}
	return scan.Fault("this is a view of a capture, not the capture; "+
		"run REA again without --detail summary, or give the bundle that it wrote", "operation")
}

// A prefix keeps the first bytes that are written to it.
type prefix []byte

const prefixSize = 4 << 10

func (p *prefix) Write(data []byte) (int, error) {
	*p = append(*p, data[:min(len(data), prefixSize-len(*p))]...)
	return len(data), nil
}

// mistakes are files that people give in a capture's place. The first pattern that fits the start of the text wins.
var mistakes = []struct{ pattern, hint string }{
	{`^$`, "the file is empty"},
	{`^\{\s*"log"|^[\[{][\s\S]*"(startedDateTime|normalized_result|evidence_format)"`, ""}, // the right kind, so the fault is elsewhere
	{`^\{[\s\S]*"(summary|environment)"\s*:\s*\{[\s\S]*"agreement"`, "this is a report, not a capture; read it with `fidelity report`"},
	{`^[\[{][\s\S]*("(sessionId|session_id|sessionID|parentUuid|tool_calls|trajectory|toolCalls|model_stats|traceI[dD]|trace_id|resourceSpans)"\s*:|` +
		`"role"\s*:\s*"(user|assistant|system)"|"type"\s*:\s*"(user|assistant|session|session_meta|response_item|tool_use|summary)")`,
		"this looks like an agent's transcript, not a capture; compare transcripts with `fidelity sessions`"},
	{`(?m)\A[a-z_]+:[\s\S]*^\s*(operation|normalized_result|evidence_format):`, "this is REA's TOON or YAML output, not JSON; run REA again with --json"},
	{`^\d+:\d+:[a-z_]+[;,]`, "this is mitmproxy's own format; convert it with `mitmdump -nr FILE --set hardump=out.har`"},
	{`^SQLite format 3`, "this is a database, not a capture; if an agent wrote it, read it with `fidelity sessions`"},
	{`^version https://git-lfs`, "this is a Git LFS pointer; fetch the file with `git lfs pull`"},
	{`(?i)^<(!doctype html|html)`, "this is a web page, not a capture; download the raw file"},
}

// hint says what the text seems to be and what to do, or "".
func (p prefix) hint() string {
	text := bytes.TrimSpace(p)
	if len(text) == 0 && len(p) == prefixSize {
		return ""
	}
	for _, m := range mistakes {
		if regexp.MustCompile(m.pattern).Match(text) { // compiled here, since a run without faults needs none
			return m.hint
		}
	}
	return ""
}
