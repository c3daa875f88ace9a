package httpserver

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/safetext"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/replay/internal/family"
)

// lastWordsSize is how much of the end of a failed command's output is searched for its last line.
const lastWordsSize = 4 << 10

// reset runs the command. What it leaves running, such as the server itself, is ended only if it does not finish.
func (e *environment) reset(ctx context.Context, server *url.URL, label string) error {
	if e.ResetCommand == "" {
		return nil
	}
	// A file, since a server that the command starts would hold a pipe open, and die when that was closed.
	output, err := os.CreateTemp("", "fidelity-reset-*")
	if err != nil {
		return fmt.Errorf("the reset command has nowhere to write: %w", err)
	}
	defer func() { _, _ = output.Close(), os.Remove(output.Name()) }() // its contents are not wanted
	cmd := family.Shell(e.ResetCommand)
	cmd.Env = append(os.Environ(), "FIDELITY_URL="+server.String(), "FIDELITY_PROBE="+label)
	cmd.Stdout, cmd.Stderr = output, output
	processes, err := family.Start(cmd)
	if err != nil {
		return fmt.Errorf("the reset command did not start: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, e.ResetTimeout)
	defer cancel()
	spare := context.AfterFunc(ctx, processes.Kill)
	err = cmd.Wait()
	if !spare() {
		return fmt.Errorf("the reset command did not end within %s", e.ResetTimeout)
	}
	if err != nil {
		return errors.New(strings.TrimSuffix(fmt.Sprintf("the reset command failed: %v: %s", err, e.lastLine(output)), ": "))
	}
	return nil
}

func (e *environment) lastLine(output *os.File) string {
	info, err := output.Stat()
	if err != nil {
		return ""
	}
	end := make([]byte, min(info.Size(), lastWordsSize))
	n, _ := output.ReadAt(end, info.Size()-int64(len(end))) // what could be read is enough
	text := strings.TrimSpace(e.Headers.hide(string(end[:n])))
	return safetext.Clip(secret.Text(text[strings.LastIndexByte(text, '\n')+1:]), safetext.LineWidth)
}
