// Package store reads docker-agent's SQLite store. It works on a private copy, since SQLite writes to a store that
// it opens, and cannot see a write-ahead log without doing so.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"github.com/fidelity/fidelity/evidence/internal/source"
	"github.com/fidelity/fidelity/evidence/session"
	"github.com/fidelity/fidelity/evidence/session/internal/formats"
)

// Magic is how every SQLite file starts.
const Magic = "SQLite format 3\x00"

// A Store is an open copy of a store. Close removes it.
type Store struct {
	path     string
	dir      string
	db       *sql.DB
	maxDepth int
	// sessions and items are the columns of the two tables. Migrations add and drop them.
	sessions, items columns
}

// Open copies and opens the store at path, whose main file is content.
func Open(ctx context.Context, path string, content io.Reader, options source.Options) (*Store, error) {
	dir, err := os.MkdirTemp("", "fidelity-store-")
	if err != nil {
		return nil, fmt.Errorf("making a private copy: %w", err)
	}
	s := &Store{path: path, dir: dir, maxDepth: options.Limits.OrDefault().Depth}
	if err := s.open(ctx, content, options); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Store) open(ctx context.Context, content io.Reader, options source.Options) (err error) {
	private := filepath.Join(s.dir, "private-copy.db")
	if err = copyStore(ctx, s.path, content, private, options); err != nil {
		return err
	}
	// The driver takes what follows a "?" in a plain path for its options.
	s.db, err = sql.Open("sqlite", "file:"+url.PathEscape(filepath.ToSlash(private)))
	if err != nil {
		return err
	}
	s.sessions, err = s.columnsOf(ctx, "sessions")
	if err != nil {
		return err
	}
	s.items, err = s.columnsOf(ctx, "session_items")
	if err != nil {
		return err
	}
	if !s.sessions["id"] {
		return fmt.Errorf("an SQLite file, but with no table of sessions; if it is a copy of docker-agent's store, copy %s-wal with it", filepath.Base(s.path))
	}
	if !s.sessions["messages"] && len(s.items) == 0 {
		return errors.New("an SQLite file, but not docker-agent's store: its sessions have no messages")
	}
	return nil
}

// Close removes the private copy.
func (s *Store) Close() {
	if s.db != nil {
		_ = s.db.Close() // nothing of the user's is at stake
	}
	_ = os.RemoveAll(s.dir)
}

type columns map[string]bool

// text selects the named columns as text, with "" for null and for a column that the table lacks.
func (c columns) text(names ...string) string {
	selected := make([]string, len(names))
	for i, name := range names {
		selected[i] = "''"
		if c[name] {
			selected[i] = "coalesce(cast(" + name + " as text), '')"
		}
	}
	return strings.Join(selected, ", ")
}

func (s *Store) columnsOf(ctx context.Context, table string) (columns, error) {
	found := columns{}
	var name string
	query := "select lower(c.name) from sqlite_schema t, pragma_table_info(t.name) c where t.type = 'table' and t.name = ?"
	return found, s.each(ctx, query, []any{table}, []any{&name}, func() { found[name] = true })
}

// each scans every row of a query into the same variables, and calls row after each.
func (s *Store) each(ctx context.Context, query string, args, into []any, row func()) error {
	rows, err := s.db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		row()
	}
	return rows.Err()
}

// Runs lists the root sessions. They can be read until the store is closed.
func (s *Store) Runs(ctx context.Context) ([]formats.Run, error) {
	var runs []formats.Run
	var id, title, created string
	query := "select " + s.sessions.text("id", "title", "created_at") + " from sessions where " + s.sessions.text("parent_id") + " = ''"
	err := s.each(ctx, query, nil, []any{&id, &title, &created}, func() {
		id := id
		runs = append(runs, formats.Run{ID: id, Title: title, Started: formats.ParseTime(created), Read: func() (*session.Session, error) {
			return s.Read(ctx, id)
		}})
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.path, err)
	}
	return runs, nil
}

// Has reports whether a session, root or not, has exactly this id.
func (s *Store) Has(ctx context.Context, id string) bool {
	return s.db.QueryRowContext(ctx, "select 1 from sessions where id = ?", id).Scan(new(int)) == nil
}

// Read reads a session and its sub-sessions.
func (s *Store) Read(ctx context.Context, id string) (*session.Session, error) {
	return formats.ReadStored(s.path, id, s.maxDepth, func(id string) (*formats.StoredSession, error) {
		stored, err := s.fetch(ctx, id)
		if err != nil {
			return nil, fmt.Errorf("%s: session %s: %w", s.path, id, err)
		}
		return stored, nil
	})
}

func (s *Store) fetch(ctx context.Context, id string) (*formats.StoredSession, error) {
	var stored formats.StoredSession
	found := false
	query := "select " + s.sessions.text("working_dir", "messages") + " from sessions where id = ?"
	if err := s.each(ctx, query, []any{id}, []any{&stored.WorkDir, &stored.Messages}, func() { found = true }); err != nil || !found {
		return nil, err
	}
	if len(s.items) == 0 {
		return &stored, nil
	}
	var row formats.StoredRow
	query = "select position, " + s.items.text("item_type", "agent_name", "message_json", "subsession_id") +
		" from session_items where session_id = ? order by position"
	into := []any{&row.Position, &row.Type, &row.Agent, &row.MessageJSON, &row.SubSessionID}
	return &stored, s.each(ctx, query, []any{id}, into, func() { stored.Rows = append(stored.Rows, row) })
}
