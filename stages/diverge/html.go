package diverge

import (
	_ "embed" // for the page's markup and style
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/fidelity/fidelity/stages/internal/page"
	"github.com/fidelity/fidelity/stages/internal/safetext"
)

var (
	//go:embed page.html
	pageMarkup string
	//go:embed page.css
	pageStyle string
)

// pageTemplate escapes markup itself. Recorded text also goes through "text", which spells out control characters.
var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"text": safetext.Lines, "plural": plural}).Parse(pageMarkup))
})

// WriteHTML writes one page that loads nothing: two runs side by side, the tree of many, or the pairs of two folders.
// It shortens long runs and long texts, and says where it has.
func (r *Report) WriteHTML(w io.Writer) error {
	var body strings.Builder
	if err := pageTemplate().Execute(&body, r.view()); err != nil {
		return err
	}
	return page.Page{Title: r.headline(), Style: pageStyle, Body: body.String()}.Write(w)
}
