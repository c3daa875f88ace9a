package model

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// The indexes, the cached lists and the merge with a state's changes must give what filtering and sorting all gives.
func TestSelectAgreesWithTryingEveryRow(t *testing.T) {
	const spreadOverCores = 5000
	for size, steps := range map[int]int{0: 2000, 10: 2000, 300: 2000, spreadOverCores: 150} {
		random := rand.New(rand.NewPCG(1, uint64(size)))
		table := &Table{Key: "id"}
		newRow := func(id int) *Row {
			text := fmt.Sprintf(`{"id":%d,"group":%d,"rank":%d,"tags":["t%d","t%d"],"day":"d%03d"}`,
				id, random.IntN(3), random.IntN(9), random.IntN(20), random.IntN(20), id/2)
			return &Row{Table: table, Key: strconv.Itoa(id), Seq: id, Data: parse(t, text)}
		}
		held := map[string]*Row{}
		for id := range size {
			table.Rows = append(table.Rows, newRow(id))
			held[table.Rows[id].Key] = table.Rows[id]
		}
		state := NewState(&Model{Tables: []*Table{table}})
		for step := range steps {
			row := newRow(random.IntN(size + 60))
			if key := row.Key; random.IntN(3) == 0 {
				delete(held, key)
				state.put(table, key, nil)
			} else {
				held[key] = row
				state.put(table, key, row)
			}
			selection := randomSelection(random, table)
			var want []*Row
			for _, row := range held {
				if Match(row, selection.Terms) {
					want = append(want, row)
				}
			}
			slices.SortFunc(want, func(a, b *Row) int { return compareRows(a, b, selection.Order) })
			if got, matches := state.Select(selection); matches != len(want) || !slices.Equal(got, window(want, selection)) {
				t.Fatalf("%d rows, step %d, %+v: got %d of %d matches, want %d of %d",
					size, step, selection, len(got), matches, len(window(want, selection)), len(want))
			}
		}
	}
}

// randomBound returns a range whose bound is of the column's kind, or of another.
func randomBound(random *rand.Rand, column string) Term {
	bounds := []string{strconv.Itoa(random.IntN(320)), strconv.Itoa(random.IntN(9)), fmt.Sprintf("d%03d", random.IntN(160)), "t1", "2x", ""}
	return Term{Op: []Op{Gt, Ge, Lt, Le}[random.IntN(4)], Paths: []Path{{column}}, Values: []string{bounds[random.IntN(len(bounds))]}}
}

func randomSelection(random *rand.Rand, table *Table) *Selection {
	terms := [][]Term{
		nil,
		{Equals(Path{"group"}, strconv.Itoa(random.IntN(3)))},
		{Equals(Path{"tags"}, "t1", "t"+strconv.Itoa(random.IntN(20)))},
		{{Op: Gt, Paths: []Path{{"rank"}}, Values: []string{"4"}}, Equals(Path{"group"}, "1")},
		{Equals(Path{"rank"}, strconv.Itoa(random.IntN(9))), Equals(Path{"group"}, "1"), Equals(Path{"tags"}, "t1")},
		{randomBound(random, "id")},
		{randomBound(random, "id"), randomBound(random, "id"), Equals(Path{"group"}, "1")},
		{randomBound(random, "rank")},
		{randomBound(random, "day")},
		{randomBound(random, "tags")},
	}
	orders := [][]SortKey{
		nil, {{Descending: true}}, {{Path: Path{"rank"}, Descending: true}}, {{Path: Path{"group"}}, {Descending: true}},
		{{Path: Path{"id"}}}, {{Path: Path{"rank"}}, {Path: Path{"day"}}}, // The initial rows are in order of id and of day.
	}
	return &Selection{
		Table: table, Terms: terms[random.IntN(len(terms))], Order: orders[random.IntN(len(orders))],
		Offset: random.IntN(4) * 20, Limit: []int{NoLimit, 0, 25}[random.IntN(3)],
	}
}
