// Package tracker is the application that the benchmarks record: a small issue tracker with a REST interface.
// It shares no code with the simulator, and is called in memory.
package tracker

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Host and Root say where the application appears to be.
const (
	Host = "tracker.test"
	Root = "https://" + Host + "/api/v1/"
)

// An App is the application after one reset. Like a database that was emptied and seeded again, it has the seed's
// data under new ids and times.
type App struct {
	// Now is the application's clock, which its caller moves.
	Now time.Time

	seed         *Seed
	seededAt     time.Time
	userSalt     uint64
	firstProject int
	firstTicket  int
	userByID     map[string]int
	queues       map[string]*queue
}

// Reset returns a fresh application. Reset 0 counts its ids from 1.
func (s *Seed) Reset(number uint64) *App {
	r := rand.New(rand.NewPCG(number, 1))
	start := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC).Add(time.Duration(number) * 97_003 * time.Millisecond)
	a := &App{
		Now: start.Add(time.Hour), seed: s, seededAt: start, userSalt: r.Uint64(), firstProject: 1, firstTicket: 1,
		userByID: map[string]int{}, queues: map[string]*queue{},
	}
	if number > 0 {
		a.firstProject += r.IntN(900)
		a.firstTicket += r.IntN(90_000)
	}
	for i := range s.users {
		a.userByID[a.userID(i)] = i
	}
	return a
}

// Serve answers one request. The target is relative to Root, and the answer is nil or a value to be sent as JSON.
func (a *App) Serve(method, target string, body []byte) (status int, answer any) {
	path, rawQuery, _ := strings.Cut(target, "?")
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return badRequest(err.Error())
	}
	collection, id, isItem := strings.Cut(path, "/")
	switch {
	case a.seed.queues[collection] != nil:
		return a.queue(collection).serve(method, id, query, body)
	case method != http.MethodGet:
		return notFound()
	case collection == "users" && !isItem:
		return http.StatusOK, paginate(query, len(a.seed.users), a.user)
	case collection == "projects" && !isItem:
		return http.StatusOK, paginate(query, len(a.seed.projects), a.project)
	case collection == "users":
		if i, ok := a.userByID[id]; ok {
			return http.StatusOK, a.user(i)
		}
	case collection == "projects":
		if i, ok := a.projectByID(number(id)); ok {
			return http.StatusOK, a.project(i)
		}
	}
	return notFound()
}

func (a *App) user(i int) User {
	u := a.seed.users[i]
	u.ID, u.CreatedAt = a.userID(i), stamp(a.seededTime(i))
	return u
}

// userID is a version 4 UUID.
func (a *App) userID(i int) string {
	r := rand.NewPCG(a.userSalt, uint64(i))
	x, y := r.Uint64(), r.Uint64()
	return fmt.Sprintf("%08x-%04x-4%03x-%04x-%012x", x>>32, x>>16&0xffff, x&0xfff, 0x8000|y>>50, y&(1<<48-1))
}

func (a *App) project(i int) Project {
	p := a.seed.projects[i]
	p.ID, p.CreatedAt = a.firstProject+i, stamp(a.seededTime(i))
	return p
}

func (a *App) projectByID(id int) (int, bool) {
	i := id - a.firstProject
	return i, i >= 0 && i < len(a.seed.projects)
}

func (a *App) seededTime(i int) time.Time {
	return a.seededAt.Add(time.Duration(i) * time.Millisecond)
}

func paginate[T any](query url.Values, total int, item func(int) T) Page[T] {
	page, size := cmp.Or(number(query.Get("page")), 1), cmp.Or(number(query.Get("per_page")), 25)
	p := Page[T]{Items: make([]T, 0, size), Page: page, PerPage: size, Total: total, TotalPages: (total + size - 1) / size}
	for i := (page - 1) * size; i < min(page*size, total); i++ {
		p.Items = append(p.Items, item(i))
	}
	return p
}

// number returns 0 for anything but a positive integer.
func number(s string) int {
	n, _ := strconv.Atoi(s)
	return max(n, 0)
}

func stamp(t time.Time) string { return t.Format("2006-01-02T15:04:05.000Z") }

func notFound() (int, any) {
	return http.StatusNotFound, Problem{"not_found", "There is no such record."}
}

func badRequest(why string) (int, any) { return http.StatusBadRequest, Problem{"bad_request", why} }
