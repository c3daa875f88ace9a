// Package transcript reads agents' transcripts as sessions, and tells their formats apart by content.
//
// It reads docker-agent's JSON and SQLite store, Claude Code, Codex CLI, Gemini CLI, Harbor's ATIF, OpenTelemetry
// spans, Inspect AI's logs, and the messages of the OpenAI, Anthropic, Gemini and Bedrock APIs, bare or as the Agents
// SDK, the Vercel AI SDK, LangChain, tau-bench, SWE-agent and mini-swe-agent keep them.
//
// A call is kept whole, less what is known to be bookkeeping. What looks like a call and was not read, and work that
// is named and not found, are the session's Gaps.
//
// It never writes to a transcript or its folder, and opens no file outside that folder on a transcript's word. The
// one exception is a rollout in Codex's YYYY/MM/DD tree, whose sub-agents and history may lie under another day.
//
// This is the only package of the module's library that links SQLite.
package transcript

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/internal/source"
	"github.com/fidelity/fidelity/evidence/session"
	"github.com/fidelity/fidelity/evidence/session/internal/formats"
	"github.com/fidelity/fidelity/evidence/session/internal/store"
)

// A Loader reads transcripts. The zero Loader has the default limits.
type Loader struct {
	// Limits bounds each file's size, inflated size and depth.
	Limits evidence.Limits
}

// Load reads a run with the default limits. See Loader.Load.
func Load(ctx context.Context, name string) (*session.Session, error) {
	return Loader{}.Load(ctx, name)
}

// Load reads the run in a file, with the runs of its sub-agents.
//
// The name is FILE, or FILE#RUN for a file that holds several runs. RUN is an id, a prefix of just one id, or -N for
// the Nth newest. Without it, such a file gives an error that lists its runs.
func (l Loader) Load(ctx context.Context, name string) (*session.Session, error) {
	path, selector := SplitName(name)
	file, err := os.Open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	defer func() { _ = file.Close() }()
	if runs := l.evalRuns(ctx, path, file); len(runs) > 0 {
		return readOne(path, selector, runs)
	}
	content, size, err := l.open(ctx, file)
	if err != nil {
		return nil, fileError(path, err)
	}
	if start, _ := content.Peek(len(store.Magic)); string(start) == store.Magic {
		return l.loadStored(ctx, path, selector, content)
	}
	text, err := readText(content, size)
	if err != nil {
		return nil, fileError(path, err)
	}
	contents, err := formats.Open(l.folder(ctx, filepath.Dir(path)), filepath.Base(path), text)
	if err != nil {
		return nil, err
	}
	if selector == "" && contents.Whole != nil {
		return contents.Whole()
	}
	return readOne(path, selector, contents.Runs)
}

// SplitName cuts FILE#RUN in two. A file whose own name has a "#" is not cut there.
func SplitName(name string) (path, run string) {
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '#') {
		if _, err := os.Stat(name[:end]); err == nil {
			return name[:end], strings.TrimPrefix(name[end:], "#")
		}
	}
	return name, ""
}

func (l Loader) loadStored(ctx context.Context, path, selector string, content io.Reader) (*session.Session, error) {
	s, err := store.Open(ctx, path, content, l.options())
	if err != nil {
		return nil, fileError(path, err)
	}
	defer s.Close()
	if selector != "" && s.Has(ctx, selector) {
		return s.Read(ctx, selector)
	}
	runs, err := s.Runs(ctx)
	if err != nil {
		return nil, err
	}
	return readOne(path, selector, runs)
}

func (l Loader) options() source.Options {
	return source.Options{Limits: source.Limits(l.Limits).OrDefault()}
}

// open returns a file's content as UTF-8, and its size if that is known.
func (l Loader) open(ctx context.Context, file *os.File) (*bufio.Reader, int64, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, 0, err
	}
	var content io.Reader
	if isZstd(file) {
		content, err = l.openZstd(ctx, file, info.Size())
	} else {
		content, err = source.Open(ctx, file, l.options())
	}
	if errors.Is(err, source.ErrNotOneRecording) {
		err = errors.New("a zip is not read, unless it is a log of Inspect with samples; unpack it first")
	}
	if err != nil {
		return nil, 0, err
	}
	return bufio.NewReaderSize(content, len(store.Magic)), info.Size(), nil
}

// fileError names the file once, as the user wrote it.
func fileError(path string, err error) error {
	if limit, ok := errors.AsType[*source.LimitError](err); ok {
		return &evidence.LoadError{File: path, Kind: evidence.TooLarge, Limit: limit.Limit, Err: limit}
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok && filepath.Base(inner.Path) == filepath.Base(path) {
		err = inner.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
