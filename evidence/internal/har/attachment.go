package har

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/fidelity/fidelity/evidence/internal/source"
)

// attachment reads a file that an entry names. Entries that share a file share its text.
func (b *Bodies) attachment(name string) (Body, error) {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if text, ok := b.attached[name]; ok {
		return Body{Text: text}, nil
	}
	if b.folder == nil || !fs.ValidPath(name) {
		return Body{State: Detached}, nil
	}
	info, err := fs.Stat(b.folder, name)
	if err != nil || !info.Mode().IsRegular() { // opening a named pipe would wait for ever
		return Body{State: Detached}, nil
	}
	if info.Size() > b.limits.ValueSize {
		return Body{}, fmt.Errorf("attached file %q: %w", name, &source.LimitError{Limit: source.ValueSizeLimit, Max: b.limits.ValueSize})
	}
	b.attachedSize += info.Size()
	if b.attachedSize > b.limits.FileSize {
		return Body{}, fmt.Errorf("with its attached files, %w", &source.LimitError{Limit: source.FileSizeLimit, Max: b.limits.FileSize})
	}
	data, err := fs.ReadFile(b.folder, name)
	if err != nil {
		return Body{State: Detached}, nil
	}
	if b.attached == nil {
		b.attached = map[string]string{}
	}
	b.attached[name] = string(data)
	return Body{Text: b.attached[name]}, b.ctx.Err()
}
