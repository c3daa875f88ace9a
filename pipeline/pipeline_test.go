package pipeline_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/fidelity/fidelity/pipeline"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func Example() {
	parse := pipeline.Stage[string, int]{Name: "parse", Run: func(_ context.Context, s string) (int, error) {
		return strconv.Atoi(s)
	}}
	square := pipeline.Stage[int, int]{Name: "square", Run: func(_ context.Context, n int) (int, error) {
		return n * n, nil
	}}
	line := pipeline.NewLine(context.Background())
	numbers := pipeline.Through(line, pipeline.From([]string{"1", "2", "3"}), parse)
	fmt.Println(pipeline.Collect(line, pipeline.Through(line, numbers, square)))
	// Output: [1 4 9] <nil>
}

type item int

func (i item) Place() string { return fmt.Sprint("item ", int(i)) }

func items(n int) []item {
	all := make([]item, n)
	for i := range all {
		all[i] = item(i)
	}
	return all
}

func stage(name string, do func(item) error) pipeline.Stage[item, item] {
	return pipeline.Stage[item, item]{Name: name, Run: func(_ context.Context, i item) (item, error) { return i, do(i) }}
}

func TestFeedbackKeepsOneItemInFlight(t *testing.T) {
	finished := item(-1)
	first, last := pipeline.Feedback(
		stage("first", func(i item) error {
			if finished != i-1 {
				return fmt.Errorf("began after %d", finished)
			}
			return nil
		}),
		stage("last", func(i item) error { finished = i; return nil }))
	line := pipeline.NewLine(t.Context())
	got, err := pipeline.Collect(line, pipeline.Through(line, pipeline.Through(line, pipeline.From(items(500)), first), last))
	if err != nil || !slices.Equal(got, items(500)) {
		t.Fatalf("got %d items, %v", len(got), err)
	}
}

func TestTroubleEndsTheLine(t *testing.T) {
	for want, trouble := range map[string]func(cancel func()) error{
		"item 300: stage middle: broken":      func(func()) error { return errors.New("broken") },
		"item 300: stage middle: panic: boom": func(func()) error { panic("boom") },
		"context canceled":                    func(cancel func()) error { cancel(); return nil },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		pass := stage("pass", func(item) error { return nil })
		first, last := pipeline.Feedback(pass, pass)
		middle := stage("middle", func(i item) error {
			if i == 300 {
				return trouble(cancel)
			}
			return nil
		})
		line := pipeline.NewLine(ctx)
		flow := pipeline.From(items(1000))
		for _, s := range []pipeline.Stage[item, item]{pass, first, middle, last, pass} {
			flow = pipeline.Through(line, flow, s)
		}
		if _, err := pipeline.Collect(line, flow); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		cancel()
	}
}

func TestSpreadKeepsOrder(t *testing.T) {
	for _, jobs := range []int{0, 1, 7} {
		got, err := pipeline.Spread(t.Context(), jobs, items(200), func(_ context.Context, i item) (item, error) { return i, nil })
		if err != nil || !slices.Equal(got, items(200)) {
			t.Errorf("%d jobs: got %v, %v", jobs, got, err)
		}
	}
}

func TestSpreadReturnsTheCauseAndNotTheCancellation(t *testing.T) {
	_, err := pipeline.Spread(t.Context(), 3, items(50), func(ctx context.Context, i item) (item, error) {
		if i == 2 {
			panic("boom")
		}
		<-ctx.Done()
		return i, ctx.Err()
	})
	if err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("got %v", err)
	}
}
