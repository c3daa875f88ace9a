package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// minGarbage is how much may always be allocated between two collections.
const minGarbage = 24 << 20

// paceCollector sets, after each garbage collection, when the next is due, unless GOGC does.
//
// Go's default waits until the heap has doubled. That is too soon for a batch, whose heap is small beside what passes
// through it, and too late for a large capture, which is mostly text that costs a collection nothing. So the wait
// follows only the part of the heap that holds pointers.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	const smallestHeap = 4 << 20 // the runtime takes a smaller one for this
	live, scanned := max(heap[0].Value.Uint64(), smallestHeap), heap[1].Value.Uint64()
	debug.SetGCPercent(int(max(100*max(minGarbage, scanned/4)/live, 5)))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}
