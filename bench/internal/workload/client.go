package workload

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/fidelity/fidelity/bench/internal/tracker"
)

// A client drives the application and records it. Like a real one, it names only what earlier answers showed it.
// Its choices depend on its script number alone, so two resets can be sent the same calls.
type client struct {
	app   *tracker.App
	har   *harWriter
	r     *rand.Rand
	queue string
	// faults is nil unless differences are planted.
	faults *faults

	users            []string
	projects         []int
	tickets, deleted []int
	// pages is the length of each list, by its query, as last seen.
	pages  map[string]int
	titles int
}

func (c *client) call(method, target string, body any) any {
	x := exchange{start: c.app.Now, took: time.Duration(2000+c.r.IntN(30_000)) * time.Microsecond, method: method, target: target}
	x.sent = encode(body)
	c.app.Now = c.app.Now.Add(x.took / 2)
	var answer any
	x.status, answer = c.app.Serve(method, target, x.sent)
	c.app.Now = c.app.Now.Add(x.took/2 + 40*time.Millisecond)
	if c.faults != nil && method == http.MethodGet {
		x.answer = encode(c.faults.plant(c.har.entries, answer))
	} else {
		x.answer = encode(answer)
	}
	c.har.add(x)
	return answer
}

func encode(v any) []byte {
	if v == nil {
		return nil
	}
	text, err := json.Marshal(v)
	if err != nil {
		panic(err) // The tracker's types hold nothing that JSON cannot.
	}
	return text
}

// list reads one page, and remembers what is on it. The prefix ends in "?" or "&".
func (c *client) list(prefix string, page int) {
	switch p := c.call(http.MethodGet, fmt.Sprintf("%spage=%d&per_page=25", prefix, page), nil).(type) {
	case tracker.Page[tracker.User]:
		c.pages[prefix] = p.TotalPages
		for _, u := range p.Items {
			c.users = append(c.users, u.ID)
		}
	case tracker.Page[tracker.Project]:
		c.pages[prefix] = p.TotalPages
		for _, project := range p.Items {
			c.projects = append(c.projects, project.ID)
		}
	case tracker.Page[tracker.Ticket]:
		c.pages[prefix] = p.TotalPages
		for _, t := range p.Items {
			c.tickets = append(c.tickets, t.ID)
		}
	}
}

func (c *client) listAll(prefix string) {
	for page := 1; page == 1 || page <= c.pages[prefix]; page++ {
		c.list(prefix, page)
	}
}

// anyPage reads some page of a list that is known to have the given number.
func (c *client) anyPage(prefix string, pages int) { c.list(prefix, 1+c.r.IntN(max(pages, 1))) }

func (c *client) browse() { c.anyPage(c.queue+"?", c.pages[c.queue+"?"]) }

func (c *client) browseLast() { c.list(c.queue+"?", c.pages[c.queue+"?"]) }

func (c *client) browseByStatus() {
	c.anyPage(c.queue+"?status="+tracker.Pick(c.r, tracker.Statuses)+"&", c.pages[c.queue+"?"]/5)
}

func (c *client) browseByProject() {
	c.list(fmt.Sprintf("%s?project_id=%d&", c.queue, tracker.Pick(c.r, c.projects)), 1)
}

func (c *client) browseByEstimate() { c.anyPage(c.queue+"?sort=-estimate&", c.pages[c.queue+"?"]) }

func (c *client) readUser() { c.call(http.MethodGet, "users/"+tracker.Pick(c.r, c.users), nil) }

func (c *client) readProject() {
	c.call(http.MethodGet, fmt.Sprint("projects/", tracker.Pick(c.r, c.projects)), nil)
}

func (c *client) path(id int) string { return fmt.Sprint(c.queue, "/", id) }

func (c *client) read() { c.call(http.MethodGet, c.path(tracker.Pick(c.r, c.tickets)), nil) }

// readLatest reads the ticket that was last written or listed.
func (c *client) readLatest() { c.call(http.MethodGet, c.path(c.tickets[len(c.tickets)-1]), nil) }

func (c *client) readDeleted() {
	if len(c.deleted) == 0 {
		c.read()
		return
	}
	c.call(http.MethodGet, c.path(c.deleted[len(c.deleted)-1]), nil)
}

func (c *client) content() tracker.Content {
	c.titles++
	return tracker.NewContent(c.r, c.titles)
}

func (c *client) create() {
	draft := tracker.Draft{Content: c.content(), ProjectID: tracker.Pick(c.r, c.projects), AssigneeID: tracker.Pick(c.r, c.users)}
	c.tickets = append(c.tickets, c.call(http.MethodPost, c.queue, draft).(tracker.Ticket).ID)
}

func (c *client) update() {
	id, content := tracker.Pick(c.r, c.tickets), c.content()
	c.call(http.MethodPatch, c.path(id), tracker.Pick(c.r, []tracker.Patch{
		{Status: tracker.Pick(c.r, tracker.Statuses)},
		{Title: content.Title},
		{Priority: content.Priority, Estimate: content.Estimate},
	}))
	c.tickets = append(c.tickets, id)
}

func (c *client) remove() {
	id := tracker.Pick(c.r, c.tickets)
	c.call(http.MethodDelete, c.path(id), nil)
	c.tickets = slices.DeleteFunc(c.tickets, func(other int) bool { return other == id })
	c.deleted = append(c.deleted, id)
}
