package spread

import (
	"runtime"
	"slices"
	"testing"
)

func TestResultsKeepTheOrderOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 2, 7} {
		runtime.GOMAXPROCS(cores)
		for _, n := range []int{0, 1, 2*fewestPerPart - 1, 9*fewestPerPart + 5} {
			var items, doubled, even []int
			for i := range n {
				items, doubled = append(items, i), append(doubled, 2*i)
				if i%2 == 0 {
					even = append(even, i)
				}
			}
			if !slices.Equal(Map(items, func(i int) int { return 2 * i }), doubled) {
				t.Errorf("Map is wrong for %d items on %d cores", n, cores)
			}
			if !slices.Equal(Jobs(items, func(i int) int { return 2 * i }), doubled) {
				t.Errorf("Jobs is wrong for %d items on %d cores", n, cores)
			}
			if !slices.Equal(Filter(items, func(i int) bool { return i%2 == 0 }), even) {
				t.Errorf("Filter is wrong for %d items on %d cores", n, cores)
			}
		}
	}
}
