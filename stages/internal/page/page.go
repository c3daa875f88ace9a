// Package page is the shell that every HTML report shares: one file, which loads nothing from anywhere.
package page

import (
	"crypto/sha256"
	_ "embed" // for the stylesheet
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/safetext"
)

//go:embed page.css
var baseStyle string

// A Page is one report.
type Page struct {
	// Title is plain text.
	Title string
	// Style follows the shared stylesheet. Body is markup: put recorded text in it through safetext.XML.
	Style, Body string
	// Script is the only code that the page may run. Handlers in attributes do not run.
	Script string
	// Data, unless it is nil, becomes the JSON text of the element whose id is "data".
	Data any
}

const shell = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-%s'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>%s</title>
<style>
%s%s</style>
</head>
<body>
%s
<script type="application/json" id="data">%s</script>
<script>%s</script>
</body>
</html>
`

// Write writes the page.
func (p Page) Write(w io.Writer) error {
	data, err := json.Marshal(p.Data) // escapes "<", so no text can end the element
	if err != nil {
		return err
	}
	// A browser hashes a script with line feeds alone, however a checkout ended its lines.
	digest := sha256.Sum256([]byte(strings.ReplaceAll(p.Script, "\r\n", "\n")))
	_, err = fmt.Fprintf(w, shell, base64.StdEncoding.EncodeToString(digest[:]), safetext.XML(safetext.Terminal(p.Title)),
		baseStyle, p.Style, p.Body, data, p.Script)
	return err
}
