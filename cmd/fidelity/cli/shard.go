package cli

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/stages/report"
)

// A shardFlag is --shard I/N. The zero value is the whole run.
type shardFlag report.Shard

func (s *shardFlag) Type() string { return "shard" }

func (s *shardFlag) String() string {
	if s.Of == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Of)
}

func (s *shardFlag) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	index, badIndex := strconv.Atoi(before)
	of, badCount := strconv.Atoi(after)
	if badIndex != nil || badCount != nil || index < 1 || index > of {
		return errors.New("want I/N with I from 1 to N, such as 2/8")
	}
	s.Index, s.Of = index, of
	return nil
}

// runDigest tells one run from another by its settings and by its files' names, sizes and ends.
// To read them whole would cost every shard what sharding is meant to save.
func runDigest(settings string, files []string) string {
	parts := []string{settings}
	for _, path := range files {
		parts = append(parts, filepath.Base(path), sampleDigest(path))
	}
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// sampleDigest is "" for a file that cannot be read: the shard that judges it says so.
func sampleDigest(path string) string {
	const end = 16 << 10
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	sample, _ := io.ReadAll(io.MultiReader(io.NewSectionReader(file, 0, end), io.NewSectionReader(file, max(end, info.Size()-end), end)))
	return fmt.Sprintf("%d %x", info.Size(), sha256.Sum256(sample))
}
