package cli

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
)

// log returns the logger that -v asks for: level 0 with one -v, and one more with each.
func (a *app) log() logr.Logger {
	if a.verbosity == 0 {
		return logr.Discard()
	}
	return a.logWithErrors()
}

// logWithErrors is log, except that it tells of errors without -v too.
func (a *app) logWithErrors() logr.Logger {
	return funcr.New(func(prefix, args string) { a.say(strings.TrimSpace(prefix + " " + plainLogLine(args))) },
		funcr.Options{Verbosity: a.verbosity - 1, LogInfoLevel: new("")})
}

// logMember is one name and value as funcr writes them.
var logMember = regexp.MustCompile(`"([^"]*)"=("(?:[^"\\]|\\.)*"|\S*)`)

// plainLogLine turns "msg"="judged a probe" "steps"=3 into: judged a probe steps=3.
func plainLogLine(args string) string {
	return logMember.ReplaceAllStringFunc(args, func(member string) string {
		found := logMember.FindStringSubmatch(member)
		if message, err := strconv.Unquote(found[2]); found[1] == "msg" && err == nil {
			return message
		}
		return found[1] + "=" + found[2]
	})
}

// warn tells of something that changes neither the report nor the exit status.
func (a *app) warn(format string, args ...any) { a.say("warning: " + fmt.Sprintf(format, args...)) }

// say writes one line to standard error. Any goroutine may call it.
func (a *app) say(line string) {
	a.showStatus("")
	a.mu.Lock()
	defer a.mu.Unlock()
	_, _ = fmt.Fprintln(a.stderr, "fidelity:", printable(line)) // there is nowhere to report a failure
}

// sayAll gives each of the errors that err joins a line.
func (a *app) sayAll(err error) {
	for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
		a.say(line)
	}
}

// showStatus replaces the progress line, or with "" removes it.
func (a *app) showStatus(line string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.statusLine || line != "" {
		_, _ = fmt.Fprint(a.stderr, "\r\x1b[K", line)
	}
	a.statusLine = line != ""
}

// printable keeps file names and recorded text in a message from commanding the terminal.
func printable(s string) string {
	var out strings.Builder
	for _, r := range s {
		if strconv.IsGraphic(r) || r == '\t' {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
