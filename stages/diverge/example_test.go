package diverge_test

import (
	"fmt"
	"log"
	"os"

	"github.com/fidelity/fidelity/stages/diverge"
)

func ExampleCompare() {
	a := []diverge.Turn{{Content: "Let me look.", ToolCalls: []diverge.ToolCall{{Name: "read", Arguments: `{"path":"cart.py"}`}}}}
	b := []diverge.Turn{{Content: "Reading it.", ToolCalls: []diverge.ToolCall{{Name: "read", Arguments: `{"path":"tax.py"}`}}}}
	diverge.PrintResult(os.Stdout, diverge.Compare(a, b), "monday", "tuesday")
	// Output:
	// Diverged at turn 0, after 0 matching turns: read got other arguments
	//   A  monday (1 turn)
	//   B  tuesday (1 turn)
	//
	// The first turn that differs (later turns were not compared)
	//   A  turn 0
	//      said: Let me look.
	//      read({"path":"cart.py"})
	//   B  turn 0
	//      said: Reading it.
	//      read({"path":"tax.py"})
	//
	// Differences
	//   call 0, read /path: value
	//     A  "cart.py"
	//     B  "tax.py"
	//
	// Model or environment
	//   Model: no tool had answered yet, so it was the model, or what it was told.
	//
	// Passes
	//   --pass names-only would move the divergence: with it, the runs are identical.
}

func ExampleNew() {
	c, err := diverge.New(diverge.Options{Ignore: []string{"Bash:/description"}})
	if err != nil {
		log.Fatal(err)
	}
	a := []diverge.Turn{{ToolCalls: []diverge.ToolCall{{Name: "Bash", Arguments: `{"command":"ls","description":"List"}`}}}}
	b := []diverge.Turn{{ToolCalls: []diverge.ToolCall{{Name: "Bash", Arguments: `{"command":"ls","description":"Look"}`}}}}
	r := c.Compare(a, b)
	fmt.Println(r.Identical(), r.Excused)
	// Output: true [{ignore Bash:/description 1 value}]
}
