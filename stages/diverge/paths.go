package diverge

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// workDirOf returns a run's working folder: the transcript's, or else the first that a call names as such.
func workDirOf(turns []Turn) string {
	if len(turns) > 0 && turns[0].workDir != "" {
		return usableDir(turns[0].workDir)
	}
	for t := range turns {
		for _, c := range turns[t].ToolCalls {
			arguments, _ := jsonview.Parse(c.Arguments)
			for _, key := range []string{"workdir", "cwd", "working_dir", "working_directory"} {
				if dir := usableDir(arguments.Get(key).Text()); dir != "" {
					return dir
				}
			}
		}
	}
	return ""
}

// usableDir returns "" for a relative folder or a root, which would match too much.
func usableDir(dir string) string {
	dir = strings.TrimRight(dir, `/\`)
	if len(dir) > 1 && (dir[0] == '/' || dir[0] == '\\') || len(dir) > 3 && dir[1] == ':' {
		return dir
	}
	return ""
}

// temporaryPath matches a file or folder directly inside the temporary folder of Linux, macOS or Windows.
var temporaryPath = regexp.MustCompile(
	`^(?:(?:/private)?(?:/tmp|/var/tmp|/var/folders/[^/\s]+/[^/\s]+/T)/|[A-Za-z]:\\+(?:Users\\+[^\\]+\\+AppData\\+Local|Windows)\\+Temp\\+)[\w.+-]*\w`)

// cutPaths cuts text at its paths. It returns the text between them, and for each the temporary path, or "" where it
// is the working folder.
func cutPaths(text, workDir string) (between, paths []string) {
	const longest = 512 // of a temporary path
	last := 0
	for i := 0; i < len(text); i++ {
		starts := text[i] == '/' || text[i] == '\\' || i+1 < len(text) && text[i+1] == ':'
		if !starts || i > 0 && isNameByte(text[i-1]) && !strings.HasSuffix(text[:i], `\n`) {
			continue // A path does not start inside a name. The n of an escaped line feed is no part of one.
		}
		path, end := "", i+len(workDir)
		if workDir == "" || !strings.HasPrefix(text[i:], workDir) || continuesName(text[end:]) {
			path = temporaryPath.FindString(text[i:min(i+longest, len(text))])
			if path == "" {
				continue
			}
			end = i + len(path)
		}
		between, paths = append(between, text[last:i]), append(paths, path)
		last, i = end, end-1
	}
	return append(between, text[last:]), paths
}

func isNameByte(c byte) bool { return scalar.IsWordByte(c) || c == '.' || !scalar.IsASCII(c) }

// continuesName reports whether text goes on with the name before it. A full stop may end a sentence.
func continuesName(text string) bool {
	text = strings.TrimPrefix(text, ".")
	return text != "" && isNameByte(text[0])
}

// withoutPaths takes the paths out of two texts if each is paired with its like, and else returns them as they are.
func (t *trial) withoutPaths(a, b string) (restA, restB string, differed bool) {
	betweenA, pathsA := cutPaths(a, t.a.workDir)
	betweenB, pathsB := cutPaths(b, t.b.workDir)
	if len(pathsA) != len(pathsB) {
		return a, b, false
	}
	for i, x := range pathsA {
		y := pathsB[i]
		if (x == "") != (y == "") || x != "" && !t.pairTemporary(x, y) {
			return a, b, false
		}
		differed = differed || x != y || x == "" && t.a.workDir != t.b.workDir
	}
	// Quoting the pieces keeps a text that holds the separator from passing for one that has a path there.
	join := func(pieces []string) string {
		for i := range pieces {
			pieces[i] = strings.ReplaceAll(pieces[i], "\x00", "\x00\x00")
		}
		return strings.Join(pieces, "\x00.")
	}
	return join(betweenA), join(betweenB), differed
}

func (t *trial) pairTemporary(a, b string) bool {
	return t.paths.allows(a, b) && t.temporary.add(a, b)
}

// A pathMap pairs the two runs' temporary paths, one to one.
type pathMap struct {
	ofA, ofB map[string]string
	added    []string // the keys of ofA, in order
}

func (m *pathMap) allows(a, b string) bool {
	return m.ofA[a] == b || m.ofA[a] == "" && m.ofB[b] == ""
}

// add pairs two paths, unless either has another partner.
func (m *pathMap) add(a, b string) bool {
	if m.ofA == nil {
		m.ofA, m.ofB = map[string]string{}, map[string]string{}
	}
	if m.ofA[a] == "" && m.ofB[b] == "" {
		m.ofA[a], m.ofB[b], m.added = b, a, append(m.added, a)
	}
	return m.ofA[a] == b
}

// forgetAfter keeps the first n pairs.
func (m *pathMap) forgetAfter(n int) {
	for _, a := range m.added[n:] {
		delete(m.ofB, m.ofA[a])
		delete(m.ofA, a)
	}
	m.added = m.added[:n]
}

// reserve pairs with itself each temporary path that two matched calls share, so that it cannot stand for another.
func (m *pathMap) reserve(a, b string) {
	if !strings.Contains(a, "/tmp/") && !strings.Contains(a, "/T/") && !strings.Contains(a, "Temp") {
		return
	}
	_, pathsA := cutPaths(a, "")
	_, pathsB := cutPaths(b, "")
	slices.Sort(pathsB)
	for _, path := range pathsA {
		if _, shared := slices.BinarySearch(pathsB, path); shared {
			m.add(path, path)
		}
	}
}
