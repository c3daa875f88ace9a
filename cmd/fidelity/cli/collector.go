package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector sets, after each garbage collection, when the next is due, unless GOGC does.
//
// Go's default waits until the heap has doubled. That is too soon for a batch, whose heap is small beside what passes
// through it, and too late for a large capture, which makes little garbage and is mostly text that costs a collection
// nothing. So the wait grows with the garbage made so far, up to the size of the part of the heap that holds pointers.
//
// "go run ./bench -workloads collector" measures what it saves.
func paceCollector() {
	const (
		leastWait    = 24 << 20
		leastPercent = 5
		smallestHeap = 4 << 20 // the runtime takes a smaller one for this
	)
	if os.Getenv("GOGC") != "" {
		return
	}
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}, {Name: "/gc/heap/frees:bytes"}}
	metrics.Read(heap)
	live, pointers, garbage := heap[0].Value.Uint64(), heap[1].Value.Uint64(), heap[2].Value.Uint64()
	wait := max(leastWait, min(garbage/8, max(pointers, 2*leastWait)))
	debug.SetGCPercent(int(max(100*wait/max(live, smallestHeap), leastPercent)))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}
