package evidence

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"github.com/fidelity/fidelity/evidence/internal/rea"
)

// wrongKind says what the file is, given that it is not the wanted "capture" or "manifest", and what to do.
func (d *document) wrongKind(wanted string) error {
	operation := []string{"operation"}
	const notManifest = "this is a capture, not a manifest; give it as --evidence or --probe, and a manifest is derived"
	switch {
	case d.isHAR:
		return errors.New(notManifest)
	case len(d.evidence) > 1:
		return fmt.Errorf("this bundle of Evidence holds no %s", wanted)
	case len(d.evidence) == 1:
		switch e := d.evidence[0]; {
		case e.IsCapture():
			return &rea.MemberError{Path: operation, Cause: notManifest}
		case e.IsManifest():
			return &rea.MemberError{Path: operation, Cause: "this is a manifest, not a capture; " +
				"give it as the first argument, and the capture that it was made from as --evidence"}
		case e.Operation == rea.AnalysisView && wanted == "manifest":
			return &rea.MemberError{Path: []string{"normalized_result", "kind"}, Cause: `this view is not an "environment-manifest"`}
		case e.Operation == rea.AnalysisView:
			return &rea.MemberError{Path: operation, Cause: "this is a view of a capture, not the capture; " +
				"run REA again without --detail summary, or give the bundle that it wrote"}
		default:
			return &rea.MemberError{Path: operation, Cause: fmt.Sprintf("Evidence of %.60q is not a %s", e.Operation, wanted)}
		}
	case d.hasLog:
		return &rea.MemberError{Path: []string{"log", "entries"}, Cause: "missing, or not a list"}
	case d.root.Failure != "":
		return fmt.Errorf("this is the output of a command that failed (%.120q), not a %s; mend that and run it again", d.root.Failure, wanted)
	}
	if hint := d.start.hint(); hint != "" {
		return errors.New(hint)
	}
	if wanted == "manifest" {
		return errors.New("not a manifest: it is not REA's Evidence, which has evidence_id, operation and normalized_result")
	}
	return errors.New("not a capture: it has neither a HAR's log.entries nor the operation of REA's Evidence")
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
	{`^[\[{][\s\S]*("(sessionId|session_id|sessionID|parentUuid|tool_calls|trajectory|toolCalls)"\s*:|` +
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
