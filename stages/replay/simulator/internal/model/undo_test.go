package model

import (
	"reflect"
	"runtime"
	"strconv"
	"testing"
)

// changeEverything changes each part of the state, in a way that differs with n.
func (l *library) changeEverything(n int) {
	s, key := l.state, strconv.Itoa(n)
	s.setColumn(s.Row(l.books, "4"), "title", Str("Dune "+key))
	s.remove(s.Row(l.books, key), 0)
	s.commit(nil, &Row{Table: l.authors, Key: "1" + key, Seq: s.nextSeq(l.authors), Data: parse(l.t, `{"id":1`+key+`}`)})
	s.NextNumber("shared", 0)
	s.NextNumber(key, 0)
	s.cursorAt(l.bookList(), n, "token")
	s.taints.addRow(rowID{l.books, key}, Doubt{Seen, key})
	s.taints.addEvery(l.authors, Doubt{Assumed, key})
}

func TestCheckpointsPutEverythingBackInTurn(t *testing.T) {
	l := newLibrary(t)
	var want []*State
	var restores []func()
	for n := 1; n <= 3; n++ {
		want, restores = append(want, l.state.Clone()), append(restores, l.state.Checkpoint())
		l.changeEverything(n)
	}
	for i := 2; i >= 0; i-- {
		restores[i]()
		if !reflect.DeepEqual(l.state.Clone(), want[i]) {
			t.Errorf("checkpoint %d: got %+v, want %+v", i, l.state.Clone(), want[i])
		}
	}
}

func TestAnUndoneRowLeavesTheIndexes(t *testing.T) {
	l := newLibrary(t)
	insert := func(fields string) *Editor {
		e := l.state.Edit()
		if _, err := e.Insert(l.authors, parse(t, fields)); err != nil {
			t.Fatal(err)
		}
		return e
	}
	named := func(name string) string { return keysOf(l.state.Where(l.authors, []Term{Equals(at("name"), name)})) }
	for range 2 * fewRows {
		insert(`{"name":"Di"}`).Finish(Result{}, "", nil)
	}
	undone := insert(`{"id":100,"name":"Ed"}`)
	before := named("Ed")
	undone.Undo()
	insert(`{"id":101,"name":"Flo"}`).Finish(Result{}, "", nil)
	if before != "100" || named("Ed") != "" || named("Flo") != "101" {
		t.Errorf("got Ed as %q and then %q, and Flo as %q", before, named("Ed"), named("Flo"))
	}
}

func TestACheckpointCostsTheSameAfterManyWrites(t *testing.T) {
	l := newLibrary(t)
	for i := range 5000 {
		l.state.put(l.books, strconv.Itoa(i), l.books.Rows[0])
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	l.state.Checkpoint()
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; bytes > 50_000 {
		t.Errorf("a checkpoint took %d bytes", bytes)
	}
}

func TestClonesShareNoRoomForTraits(t *testing.T) {
	l := newLibrary(t)
	l.wantAnswer(l.writer(l.books, PathRow, Write{Delete: true}), newRequest("", "", "1"), 200, ``)
	if cap(l.state.spareTraits) == 0 || cap(l.state.Clone().spareTraits) > 0 {
		t.Error("want room in the state, and none in its clone, which may run on another goroutine")
	}
}
