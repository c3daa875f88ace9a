package transcript_test

import (
	"database/sql"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const schema = `
create table sessions (parent_id text, created_at text, id text primary key, title text, messages text);
create table session_items (session_id text, position integer, item_type text, agent_name text, message_json text, subsession_id text);
`

const rows = `
insert into sessions values
	(null, '2026-03-02T09:30:00+02:00', 'abc1', 'older, though its clock reads later', '[{"agentName":"old","message":{"role":"assistant"}}]'),
	('', '2026-03-02T09:00:00Z', 'abd2', 'newer', '[{"agentName":"twice","message":{"role":"assistant"}}]'),
	('abd2', '2026-03-02T09:01:00Z', 'sub', 'delegated', null);
insert into session_items values
	('abd2', 4, 'message', 'root', '{"role":"assistant","content":"Done."}', null),
	('abd2', 0, 'message', 'root', '{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"transfer_task"}}]}', null),
	('abd2', 1, 'subsession', null, null, 'sub'),
	('abd2', 2, 'summary', null, null, null),
	('abd2', 3, 'subsession', null, null, 'gone'),
	('sub', 0, 'message', 'helper', '{"role":"assistant"}', null),
	('sub', 1, 'subsession', null, null, 'abd2');
`

// liveStore makes a store as a running agent has it, with everything in the write-ahead log.
func liveStore(t *testing.T, statements string) {
	t.Helper()
	t.Chdir(t.TempDir())
	db, err := sql.Open("sqlite", "s.db")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	if _, err := db.Exec("pragma journal_mode = wal; pragma synchronous = off;" + statements); err != nil {
		t.Fatal(err)
	}
}

func contents(dir string) map[string]string {
	files := map[string]string{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		files[entry.Name()] = string(data)
	}
	return files
}

func TestATemporaryFolderMayHaveAnyName(t *testing.T) {
	liveStore(t, schema+rows)
	for _, name := range []string{"what?mode=ro", "100% #1", "a%3Fb"} {
		dir := filepath.Join(t.TempDir(), name)
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Skip(err)
		}
		t.Setenv("TMPDIR", dir)
		if got := describe(t, "s.db#-2"); got != "docker-agent-sqlite\nold:\n" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestStore(t *testing.T) {
	liveStore(t, schema+rows)
	const newer = `docker-agent-sqlite
root: transfer_task()
>helper:
root:
warning: s.db#sub: item 1 delegates to session abd2, which is already part of the run, and was read once
gap: s.db#abd2: item 3 delegates to a sub-session "gone" that is missing from the store, so its turns were not compared
`
	for name, want := range map[string]string{
		"s.db#-1":   newer,
		"s.db#abd":  newer,
		"s.db#abd2": newer,
		"s.db#-2":   "docker-agent-sqlite\nold:\n",
		"s.db":      "error: s.db: holds 2 runs; pick one as FILE#ID, FILE#PREFIX or FILE#-N\n",
		"s.db#ab":   "error: s.db: \"ab\" fits 2 runs; give more of the id, or -N\n",
		"s.db#-3":   "error: s.db: no run is named \"-3\"; the file holds 2\n",
		"s.db#su":   "error: s.db: no run is named \"su\"; the file holds 2\n",
	} {
		if got := describe(t, name); got != want {
			t.Errorf("%s:\n%swant:\n%s", name, got, want)
		}
	}
}

func TestAStoreIsNeverWritten(t *testing.T) {
	liveStore(t, `create table sessions (id text, messages text);
		insert into sessions values ('only', '[{"message":{"agentName":"root","message":{"role":"assistant"}}}]');`)
	live, scratch := contents("."), t.TempDir()
	write(t, "kept/s.db", []byte(live["s.db"]))
	write(t, "kept/s.db-wal", []byte(live["s.db-wal"]))
	write(t, "bare/s.db", []byte(live["s.db"]))
	t.Setenv("TMPDIR", scratch)
	before := contents("kept")
	for _, mode := range []os.FileMode{0o555, 0o755} {
		if err := os.Chmod("kept", mode); err != nil {
			t.Fatal(err)
		}
		if got := describe(t, "kept/s.db"); got != "docker-agent-sqlite\nroot:\n" {
			t.Error(got)
		}
	}
	if !maps.Equal(contents("kept"), before) {
		t.Error("the store's folder changed")
	}
	if got := describe(t, "bare/s.db"); !strings.Contains(got, "copy s.db-wal with it") {
		t.Errorf("without its log: %s", got)
	}
	if left := contents(scratch); len(left) > 0 {
		t.Errorf("%d private copies were left behind", len(left))
	}
}

func TestABrokenRowIsNamed(t *testing.T) {
	liveStore(t, schema+`insert into sessions (id) values ('a'); insert into session_items values ('a', 7, 'message', '', '{"role"', null);`)
	if got := describe(t, "s.db"); !strings.HasPrefix(got, "error: s.db#a: item 7: message_json: not valid JSON") {
		t.Error(got)
	}
}
