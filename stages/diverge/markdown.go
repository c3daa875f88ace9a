package diverge

import (
	"fmt"
	"io"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/safetext"
)

// WriteMarkdown writes the report as a comment for a pull request. Recorded text stands only in code, where forges
// neither render nor link it.
func (r *Report) WriteMarkdown(w io.Writer) error {
	const mostLines = 80
	var out strings.Builder
	title, detail, _ := strings.Cut(r.headline(), ": ")
	fmt.Fprintf(&out, "### %s\n\n", title)
	if detail != "" {
		fmt.Fprintf(&out, "%s\n\n", safetext.MarkdownCode(safetext.Clip(detail, textWidth)))
	}
	lines, more := firstOf(strings.Split(strings.TrimRight(r.text(), "\n"), "\n"), mostLines)
	body := strings.Join(lines, "\n")
	fence := "```"
	for strings.Contains(body, fence) {
		fence += "`"
	}
	fmt.Fprintf(&out, "%stext\n%s\n%s\n", fence, body, fence)
	if more > 0 {
		fmt.Fprintf(&out, "\n%s left out, with %s in all; the text and HTML reports have them.\n",
			plural(more, "line"), plural(len(r.AllWarnings()), "warning"))
	}
	_, err := io.WriteString(w, out.String())
	return err
}
