package transcript_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fidelity/fidelity/evidence/session/transcript"
)

func ExampleLoad() {
	run, err := transcript.Load(context.Background(), "../../../testdata/sessions/monday.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	first := run.Items[0].Message
	fmt.Println(run.Format, "line", first.Line, first.ToolCalls[0].Name, first.ToolCalls[0].Arguments)
	// Output: claude-code line 2 Read {"file_path":"/work/shop/cart.py"}
}
