package formats

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/fidelity/fidelity/evidence/internal/source"
)

// A Folder is the folder that holds a transcript. A reader opens nothing outside it, but for Codex's other days.
type Folder struct {
	// Path is the folder as the user named it, for messages.
	Path string
	// Text reads a file inside the folder. For any other name, its error wraps fs.ErrNotExist.
	Text func(name string) (string, error)
	// Names lists the files of a folder inside this one, sorted.
	Names func(dir string) []string
	// Folders lists its folders likewise.
	Folders func(dir string) []string
	// FirstLine reads the first line of a file, or returns "".
	FirstLine func(name string) string
	// Above returns the folder that many levels up, and the way back down with slashes, such as "2026/03/02".
	Above func(levels int) (above *Folder, down string)
	// Limits bounds the nesting of JSON, and the records of one file.
	Limits source.Limits
}

func (d *Folder) parse(name, text string) (*file, error) {
	f := &file{folder: d, name: name, path: filepath.Join(d.Path, filepath.FromSlash(name)), text: text}
	err := f.parse()
	if err != nil && strings.Contains(text, `"epoch"`) { // It may be a log of Inspect.
		f = &file{folder: d, name: name, path: f.path, text: withConstantsQuoted(text)}
		err = f.parse()
	}
	return f, err
}

// filesUnder lists the files in dir and in the folders under it, down to the given depth.
func (d *Folder) filesUnder(dir string, depth int) []string {
	var names []string
	for _, name := range d.Names(dir) {
		names = append(names, path.Join(dir, name))
	}
	if depth == 0 {
		return names
	}
	for _, inner := range d.Folders(dir) {
		names = append(names, d.filesUnder(path.Join(dir, inner), depth-1)...)
	}
	return names
}

var dayFolder = regexp.MustCompile(`^\d{4}/\d\d/\d\d$`)

// withOtherDays returns the tree of YYYY/MM/DD folders that d is a day of, and the prefix of d's files in it.
// Any other folder is returned as it is.
func (d *Folder) withOtherDays() (tree *Folder, prefix string) {
	const levels = 3
	if above, down := d.Above(levels); dayFolder.MatchString(down) {
		return above, down + "/"
	}
	return d, ""
}

// isLog reports whether a file is named as one of JSON lines, compressed or not.
func isLog(name string) bool { return strings.HasSuffix(uncompressedName(name), ".jsonl") }

func uncompressedName(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst")
}

// stem returns a file's name without its folder and extensions.
func stem(name string) string {
	name = uncompressedName(path.Base(name))
	return strings.TrimSuffix(name, path.Ext(name))
}
