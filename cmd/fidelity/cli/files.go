package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// totalSize adds up the files that can be found.
func totalSize(paths []string) (total int64) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			total += info.Size()
		}
	}
	return total
}

// pairByName gives each of the left files its partner among the right ones, or "", and lists the right ones that
// are left over. Equal names pair first; then a.har pairs with a.har.gz; then with a.json, a.zip or a.
func pairByName(left, right []string) (partners, unpaired []string) {
	partners, right = make([]string, len(left)), slices.Clone(right)
	for _, extensions := range [][]string{nil, {".gz"}, {".gz", ".zip", ".txt", ".json", ".har"}} {
		free := map[string][]int{}
		for i, path := range right {
			if path != "" {
				free[stem(path, extensions)] = append(free[stem(path, extensions)], i)
			}
		}
		for i, path := range left {
			if key := stem(path, extensions); partners[i] == "" && len(free[key]) > 0 {
				partners[i], right[free[key][0]], free[key] = right[free[key][0]], "", free[key][1:]
			}
		}
	}
	return partners, slices.DeleteFunc(right, func(path string) bool { return path == "" })
}

// stem is a file's name less these extensions, with one spelling for accents, which macOS writes in two parts.
func stem(path string, extensions []string) string {
	name := norm.NFC.String(filepath.Base(path))
	for _, extension := range extensions {
		if ext := filepath.Ext(name); strings.EqualFold(ext, extension) {
			name = strings.TrimSuffix(name, ext)
		}
	}
	return name
}

// fileError says "path: cause", with neither the system call nor a temporary name. It is nil if err is.
func fileError(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		err = pathErr.Err
	} else if linkErr := new(os.LinkError); errors.As(err, &linkErr) {
		err = linkErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// isSameFile reports whether two paths name one file, which need not exist yet.
func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	fullA, errA := filepath.Abs(a)
	fullB, errB := filepath.Abs(b)
	return errA == nil && errB == nil && fullA == fullB
}
