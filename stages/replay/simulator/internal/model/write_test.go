package model

import (
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/step"
)

func (l *library) newBook() *Plan {
	return &Plan{Sets: []Set{
		{"id", Next{Table: l.books, Path: at("id")}},
		{"slug", Apply{Slug, own("title")}},
		{"read", Const{False}},
	}}
}

func TestACreateStoresWhatWasSentAndPlansTheRest(t *testing.T) {
	l := newLibrary(t)
	create := l.writer(l.books, BodyRows, Write{Create: l.newBook()})
	l.wantAnswer(create, newRequest("", `{"title":"New One","author":3}`), 201, `{"id":5,"slug":"new-one","read":false}`)
	l.wantAnswer(create, newRequest("", `{"id":null,"read":true}`), 201, `{"id":6,"read":true}`)
	l.wantRow(l.authors, "3", `{"book_count":1}`)
}

func TestAKeyIsNeverGivenTwice(t *testing.T) {
	l := newLibrary(t)
	create := l.writer(l.books, BodyRows, Write{Create: l.newBook()})
	l.wantAnswer(l.writer(l.books, PathRow, Write{Delete: true}), newRequest("", "", "4"), 200, `{"id":4}`)
	l.wantAnswer(create, newRequest("", `{}`), 201, `{"id":5}`)
	l.wantAnswer(create, newRequest("", `{"id":6}`), 201, `{"id":6}`)
	l.wantAnswer(create, newRequest("", `{}`), 201, `{"id":7}`)
	l.wantRefusal(create, newRequest("", `{"id":7}`), "has this id already")
}

func TestAnUpdateBringsFormulasAndCountsIntoLine(t *testing.T) {
	l := newLibrary(t)
	update := l.writer(l.books, PathRow, Write{Update: &Plan{}})
	l.wantAnswer(update, newRequest("", `{"id":9,"title":"The Bay","author":3}`, "1"), 200, `{"id":1,"slug":"the-bay","year":1999}`)
	l.wantRow(l.authors, "1", `{"book_count":1}`)
	l.wantRow(l.authors, "3", `{"book_count":1}`)
	l.wantAnswer(update, newRequest("", `{"title":"Other","slug":"mine"}`, "1"), 200, `{"slug":"mine"}`)
	l.wantAnswer(update, newRequest("", `{}`, "9"), 404, ``)
}

func TestAnUpdateMayRenameReplaceOrCreate(t *testing.T) {
	l := newLibrary(t)
	l.books.Renames = true
	put := l.writer(l.books, PathRow, Write{
		Update: &Plan{Replace: true, Cleared: []Set{{"year", Const{Null}}}},
		Create: &Plan{Sets: []Set{{"id", Apply{AsNumber, LastArg{}}}}},
	})
	l.wantAnswer(put, newRequest("", `{"id":8}`, "1"), 200, `{"id":8,"year":null}`)
	l.wantAnswer(put, newRequest("", `{"year":2020}`, "20"), 201, `{"id":20,"year":2020}`)
	l.wantKeys(l.books, "8 2 3 4 20")
}

func TestADeleteTreatsChildrenAsTheRelationSays(t *testing.T) {
	for onDelete, want := range map[OnDelete]string{KeepChild: "[1,1,2,2]", ClearReference: "[null,null,2,2]", DeleteChild: "[2,2]"} {
		l := newLibrary(t)
		l.wrote.OnDelete = onDelete
		l.wantAnswer(l.writer(l.authors, PathRow, Write{Delete: true}), newRequest("", "", "1"), 200, `{"name":"Ann"}`)
		l.wantKeys(l.authors, "2 3")
		if got := (Values{Table: l.books, Path: at("author")}).Eval(&Env{State: l.state}).Raw(); got != want {
			t.Errorf("%s: the books have the authors %s, want %s", onDelete, got, want)
		}
	}
}

func TestAWriteMayChangeOrAddChildren(t *testing.T) {
	l := newLibrary(t)
	child := l.newBook()
	child.Sets = append(child.Sets, Set{"author", Field{FromParent, at("id")}})
	plan := &Plan{
		ChildUpdates: []ChildUpdate{{l.wrote, Set{"read", Const{True}}}},
		ChildInsert:  &ChildInsert{Table: l.books, Plan: child, After: []Set{{"name", Field{FromChild, at("id")}}}},
	}
	l.wantAnswer(l.writer(l.authors, PathRow, Write{Update: plan}), newRequest("", "", "1"), 200, `{"name":5,"book_count":3}`)
	l.wantRow(l.books, "2", `{"read":true}`)
	l.wantRow(l.books, "3", `{"read":false}`)
	l.wantRow(l.books, "5", `{"author":1}`)
}

func TestAWriteToManyRowsIsMadeWholeOrNotAtAll(t *testing.T) {
	l := newLibrary(t)
	remove := l.writer(l.books, NamedRows, Write{Delete: true, Key: at("ids"), By: at("id"), All: true})
	l.wantRefusal(remove, newRequest("", `{"ids":[1,9]}`), "one that is not there: 9")
	l.wantRefusal(remove, newRequest("", `{"ids":[1,3,1]}`), "names an entity twice")
	l.wantRefusal(remove, newRequest("", `{"search":"sea"}`), "what search selects")
	l.wantAnswer(remove, newRequest("", `{"ids":[1,3]}`), 200, ``)
	l.wantKeys(l.books, "2 4")
	l.wantAnswer(remove, newRequest("", `{}`), 200, ``)
	l.wantKeys(l.books, "")

	create := l.writer(l.books, BodyRows, Write{Create: l.newBook(), At: at("books")})
	create.Guards = []*Guard{{Test: Empty(sent("title")), Reply: replyOf(422, nil)}, {Test: Given(sent("colour"))}}
	l.wantAnswer(create, newRequest("", `{"books":[{"title":"a"},{"title":""}]}`), 422, ``)
	l.wantRefusal(create, newRequest("", `{"books":[{"colour":"red"}]}`), "colour is given")
	l.wantRefusal(create, newRequest("", `{"books":[{},7]}`), "must be an object")
	l.wantRefusal(create, newRequest("", `{"title":"a"}`), "at /books")
	l.wantRefusal(create, newRequest("", `{"title":`), "neither JSON nor a form")
	l.wantKeys(l.books, "")
}

func TestAWriteMayChangeTheElementsOfArrays(t *testing.T) {
	l := newLibrary(t)
	rename := l.writer(l.books, RowsContaining, Write{Key: at("name"), By: at("tags")})
	l.wantAnswer(rename, newRequest("", `{"name":"worn"}`, "old"), 200, ``)
	l.wantRow(l.books, "1", `{"tags":["sea","worn"]}`)
	l.wantRow(l.books, "4", `{"tags":["worn"]}`)

	members := &Membership{Column: "tags", Keys: Field{FromBody, nil}, Table: l.authors, By: at("name")}
	change := l.writer(l.books, PathRow, Write{Members: members})
	l.wantAnswer(change, newRequest("", `["Cy","Nobody","Ann"]`, "2"), 200, `{"tags":[3,1]}`)
	members.Remove = true
	l.wantAnswer(change, newRequest("", `"Cy"`, "2"), 200, `{"tags":[1]}`)
}

func recordingOf(request *Request, status int, body Value) *Recording {
	record := &evidence.Record{Request: *request.Request, Status: status, Response: evidence.JSONBodyOf(body)}
	return &Recording{Record: record, Sent: request}
}

func TestARecordingIsServedOnlyWhileTheStateIsAsRecorded(t *testing.T) {
	l := newLibrary(t)
	read := &Handler{
		Reads: true, Table: l.books, Target: PathRow, Lookups: []KeyLookup{{Table: l.books, By: at("id")}},
		Replies: map[string]*Reply{"": replyOf(200, l.books.Main)},
	}
	read.Record(recordingOf(newRequest("", "", "1"), 200, parse(t, `{"title":"As recorded"}`)))
	l.wantAnswer(read, newRequest("", "", "1"), 200, `{"title":"As recorded"}`)
	l.wantAnswer(l.writer(l.books, PathRow, Write{Delete: true}), newRequest("", "", "2"), 200, ``)
	l.wantAnswer(read, newRequest("", "", "1"), 200, `{"title":"The Sea"}`)
	l.wantRefusal(read, newRequest("", "", "2"), "no such entity in books")
}

func TestOnlyAReadIsAnsweredWithAnotherCallsRecording(t *testing.T) {
	l := newLibrary(t)
	read := NewReplay("GET")
	read.Record(recordingOf(newRequest("", "", "b"), 404, parse(t, `{"of":"an error"}`)))
	read.Record(recordingOf(newRequest("x=1", "", "a"), 200, parse(t, `{"of":"a"}`)))
	read.Record(recordingOf(newRequest("y=1", "", "b"), 200, parse(t, `{"of":"b"}`)))
	result := l.state.Run(read, newRequest("x=1", "", "b"))
	if result.Body.Text != `{"of":"b"}` || result.Source != step.FromOtherCall || result.Exact {
		t.Errorf("got %+v, want the success that has the path's value", result)
	}

	rpc := NewReplay("POST")
	recorded := newRequest("", `{"jsonrpc":"2.0","id":1,"method":"add","params":[1]}`)
	rpc.Record(recordingOf(recorded, 200, parse(t, `{"jsonrpc":"2.0","id":1,"result":1}`)))
	l.wantAnswer(rpc, newRequest("", `{"jsonrpc":"2.0","id":7,"method":"add","params":[1]}`), 200, `{"id":7,"result":1}`)
	l.wantRefusal(rpc, newRequest("", `{"jsonrpc":"2.0","id":1,"method":"add","params":[2]}`), "only the recorded requests")
}
