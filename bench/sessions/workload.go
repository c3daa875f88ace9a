package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
)

// writeTranscript writes a Claude Code transcript of about size bytes, and returns its turns.
//
// Three lines are each a tenth of it: two results and one call's arguments. The rest are ordinary edits and reads.
// The second run of a pair words its prose differently, has other ids, and writes every call's keys in another order,
// so no arguments are equal as bytes. It diverges only in its last turn, so both files are compared to the end.
func writeTranscript(path string, size int, second bool) (turns int, err error) {
	file, err := os.Create(path)
	if err != nil {
		return 0, err
	}
	t := transcript{out: bufio.NewWriter(file), random: rand.New(rand.NewPCG(1, 2)), second: second}
	for huge := 1; t.written < size; t.turns++ {
		switch {
		case huge <= 3 && t.written > huge*size/5 && huge == 2:
			huge++
			t.turn("Write", t.source(size/10), "File written.")
		case huge <= 3 && t.written > huge*size/5:
			huge++
			t.turn("Read", "", t.source(size/10))
		case t.turns%3 == 0:
			t.turn("Edit", t.source(100+t.random.IntN(2000)), "File updated.")
		default:
			t.turn("Read", "", t.source(200+t.random.IntN(8000)))
		}
	}
	t.turn("Write", t.pick("the end", "the End"), "File written.")
	return t.turns + 1, errors.Join(t.out.Flush(), file.Close())
}

type transcript struct {
	out                   *bufio.Writer
	random                *rand.Rand
	second                bool
	turns, lines, written int
}

// pick chooses between texts of one length, so that both runs have as many turns.
func (t *transcript) pick(first, second string) string {
	if t.second {
		return second
	}
	return first
}

// source returns about n bytes of code, escaped for a JSON string.
func (t *transcript) source(n int) string {
	var text strings.Builder
	for text.Len() < n {
		text.WriteString(`\tif err := store.Put(ctx, \"key-` + strconv.Itoa(t.random.IntN(1e6)) + `\", value); err != nil {\n\t\treturn err\n\t}\n`)
	}
	return text.String()
}

func (t *transcript) turn(tool, content, result string) {
	id := fmt.Sprintf("%s%022d", t.pick("a", "b"), t.turns)
	place, text := fmt.Sprintf(`"file_path":"/work/app/file%d.go"`, t.turns), `"content":"`+content+`"`
	assistant := func(block string) {
		t.line("assistant", `"id":"msg_`+id+`","model":"model","content":[`+block+`],"usage":{"input_tokens":6,"output_tokens":90}`)
	}
	assistant(`{"type":"text","text":"` + t.pick("I will look at the next file.", "Now on to the following file.") + `"}`)
	assistant(`{"type":"tool_use","id":"toolu_` + id + `","name":"` + tool + `","input":{` + t.pick(place+","+text, text+","+place) + `}}`)
	t.line("user", `"content":[{"type":"tool_result","tool_use_id":"toolu_`+id+`","content":"`+result+`"}]`)
}

func (t *transcript) line(role, message string) {
	t.lines++
	n, _ := fmt.Fprintf(t.out, // Flush reports any error
		`{"parentUuid":"%036d","isSidechain":false,"cwd":"/work/app","sessionId":"%s","version":"2.1.0","type":"%s",`+
			`"message":{"role":"%s",%s},"uuid":"%036d","timestamp":"2026-03-02T09:00:00.000Z"}`+"\n",
		t.lines-1, t.pick("run-a", "run-b"), role, role, message, t.lines)
	t.written += n
}
