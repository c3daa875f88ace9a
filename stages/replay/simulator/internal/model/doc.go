// Package model holds what a capture shows of an application, and the one interpreter that answers calls from it.
//
// # What a model is
//
// A [Table] holds rows, and a [View] shows them in one shape. An [Expr] computes a JSON value from a request, a row or a
// page, and a [Condition] tests them. A [Selection] picks rows, and a [List] makes one from a query. A [Handler] answers
// one route. All of these are plain data, and do not change once they are learned. A [State] holds one session's changes
// on top of them, so a new session costs nothing.
//
// # How a call is answered
//
// [State.Run] takes the first of these that applies.
//
//  1. The route is withheld, and the call is declined.
//  2. The session has so far made only a capture's own writes, in order, and this call is the next. It gets its
//     recording, and the state takes the changes that were recorded.
//  3. The call changes nothing, and was recorded in this very state. It gets its recording. So does one that the rules
//     do not explain, while its table is unchanged.
//  4. The handler's rules answer it.
//
// The rules run in this order. Take PATCH /authors/3/books/7 with the body {"title": "Dune"}.
//
//  1. The early guards are tried: a body that is not JSON gets its recorded error.
//  2. Each key of the path is looked up: author 3, and then book 7 of that author. One that is missing gets the recorded
//     "not found".
//  3. The query is read: the page of a list, and which members to cut or expand.
//  4. The other guards are tried: an empty title gets its recorded error.
//  5. A [Write] stores what was sent, runs its [Plan], and brings formulas, counts and references into line.
//  6. The [Reply] is evaluated: the recorded envelope, with book 7 as it now is.
//
// Where there is no reply, a recording is replayed. Where the capture does not show what would happen, the call is
// refused with the reason, and nothing changes.
//
// # How an answer is graded
//
// While a call runs, it gathers doubts, and the weakest gives the grade. They come from three places. Its traits, such as
// the members that it sends, are looked up in the route's [Track]. The rows that it reads may be tainted by an earlier
// doubtful write. And the answer itself may hold an unexplained value, or be the recording of another call.
//
// # Where things are
//
//	run.go, interpret.go, result.go, replay.go  the steps above
//	doubt.go, trait*.go, track.go, taint.go     the grade
//	write*.go, plan.go, commit.go               what a write does
//	list.go, param.go, query*.go, filter*.go    from a query to a selection
//	select*.go, term*.go, order.go, index.go    from a selection to rows
//	view.go, shape*.go                          from rows to JSON
//	expr*.go, function.go, condition*.go        expressions and conditions
//	state.go, overlay.go, undo.go               a session's changes
//
// A new expression is one type with the three methods of [Expr].
package model
