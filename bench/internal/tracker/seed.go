package tracker

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// Seed is the data that an application holds after each reset, without ids and times. It is read-only.
type Seed struct {
	users    []User
	projects []Project
	queues   map[string][]*ticket
	// Queues names the collections of tickets, in a fixed order.
	Queues []string
}

// The values that a ticket's fields take.
var (
	Statuses   = []string{"open", "in_progress", "blocked", "done"}
	Priorities = []string{"low", "normal", "high", "urgent"}
	estimates  = []int{21, 13, 8, 5, 3, 2, 1}
)

var (
	firstNames = strings.Fields("Ana Björn Chloé Dmitri Emeka Fatima Grace Hiroshi Inés José Kai Léa Miguel Noor Søren Zoë")
	lastNames  = strings.Fields("Andersen Brown Costa Dvořák García Haddad Ivanova Kim Müller Nguyễn O'Neil Patel Smith 田中")
	zones      = strings.Fields("Europe/Berlin America/New_York Asia/Tokyo Africa/Lagos America/Sao_Paulo")
	areas      = strings.Fields("billing search export login upload checkout calendar inbox reports sync mobile admin " +
		"payroll shipping catalog support legal hiring network storage")
	kinds = strings.Fields("tickets incidents requests alerts reviews tasks defects changes claims orders audits leads " +
		"refunds releases risks surveys quotes returns appeals recalls")
	symptoms = []string{
		"times out", "shows a blank page", `says "try again"`, "loses its filter", "rounds € wrongly",
		"is slow on Mondays", "drops the last row", "crashes on café names", "ignores the time zone",
	}
	sentences = []string{
		"Steps:\n1. Open the page\n2. Press \"Save\"", `The log is in C:\Temp\app.log.`, "Seen twice since the last release.",
		"Der Kunde meldet größere Verzögerungen.", "保存すると画面が固まります。", "Expected <b>one</b> row & got none.",
		"It works again after a reload 🙂", "Only accounts with many members are affected.", "Ça arrive surtout le matin.",
		"A customer wrote in about this today.", "We could not reproduce it on staging.", "Output:\n\tstatus=failed",
	}
	labels    = strings.Fields("bug regression ux backend frontend security docs performance")
	browsers  = strings.Fields("Firefox Chrome Safari Edge")
	systems   = strings.Fields("Linux macOS Windows Android iOS")
	viewports = []Viewport{{1920, 1080}, {1440, 900}, {390, 844}, {1280, 720}}
)

// NewSeed makes the given number of entities: a few users and projects, and tickets spread over at most 400 queues.
func NewSeed(entities, queues int) *Seed {
	r := rand.New(rand.NewPCG(uint64(entities), uint64(queues)))
	s := &Seed{queues: map[string][]*ticket{}}
	for i := range max(entities/50, 30) {
		login := Pick(r, areas) + "." + code(i)
		s.users = append(s.users, User{
			Login: login, Name: Pick(r, firstNames) + " " + Pick(r, lastNames), Email: login + "@example.com",
			Settings: Settings{TimeZone: Pick(r, zones), Digest: r.IntN(2) == 0},
		})
	}
	for i := range max(entities/100, 30) {
		s.projects = append(s.projects, Project{
			Name: Pick(r, areas) + " " + code(i), Summary: Pick(r, sentences), Archived: r.IntN(8) == 0,
		})
	}
	each := (entities - len(s.users) - len(s.projects)) / queues
	for q := range queues {
		name := kinds[q%len(kinds)]
		if queues > 1 {
			name = areas[q/len(kinds)] + "_" + name
		}
		s.Queues = append(s.Queues, name)
		for i := range each {
			s.queues[name] = append(s.queues[name], &ticket{
				Content: NewContent(r, q*each+i), serial: i, status: Pick(r, Statuses),
				project: r.IntN(len(s.projects)), assignee: r.IntN(len(s.users)),
			})
		}
	}
	return s
}

// NewContent invents what a person writes in a ticket. Titles differ when their numbers do.
func NewContent(r *rand.Rand, number int) Content {
	first := r.IntN(len(labels))
	return Content{
		Title:       fmt.Sprintf("[%s] The %s screen %s", code(number), Pick(r, areas), Pick(r, symptoms)),
		Description: Pick(r, sentences) + "\n\n" + Pick(r, sentences) + " " + Pick(r, sentences),
		Priority:    Pick(r, Priorities),
		Estimate:    Pick(r, estimates),
		Labels:      labels[first:min(first+r.IntN(4), len(labels))],
		Device:      Device{Browser: Pick(r, browsers), System: Pick(r, systems), Viewport: Pick(r, viewports)},
	}
}

// Pick returns one of the choices.
func Pick[T any](r *rand.Rand, choices []T) T { return choices[r.IntN(len(choices))] }

// code is a short name that differs for every n, and does not sort as n does.
func code(n int) string {
	const scatter, space = 7_368_787, 36 * 36 * 36 * 36 * 36
	return "k" + strconv.FormatInt(int64(n+1)*scatter%space, 36)
}
