package workload

import (
	"fmt"
	"net/http"
	"slices"
)

type action = func(*client)

// round is fifty calls: five pages of tickets, ten writes, and reads of single records.
var round = slices.Concat(
	[]action{(*client).browse, (*client).browseByStatus, (*client).browseByProject, (*client).browseByEstimate, (*client).browseLast},
	slices.Repeat([]action{(*client).create, (*client).update}, 4),
	slices.Repeat([]action{(*client).remove, (*client).readDeleted, (*client).readUser, (*client).readProject}, 2),
	slices.Repeat([]action{(*client).readLatest}, 9),
	slices.Repeat([]action{(*client).read}, 20),
)

// explore makes a capture: it lists everything, tries each kind of read, then each write with reads after it.
func (c *client) explore(queues []string) {
	c.listAll("users?")
	c.listAll("projects?")
	for range 5 {
		c.readUser()
		c.readProject()
	}
	for _, c.queue = range queues {
		c.tickets, c.deleted = nil, nil
		c.listAll(c.queue + "?")
		for range 4 {
			c.do((*client).read, (*client).browseByStatus, (*client).browseByProject, (*client).browseByEstimate)
		}
		for range 3 {
			c.do((*client).create, (*client).readLatest, (*client).browseLast)
			for range 3 {
				c.do((*client).update, (*client).readLatest)
			}
			c.do((*client).remove, (*client).readDeleted, (*client).browse)
		}
	}
}

func (c *client) do(actions ...action) {
	for _, act := range actions {
		act(c)
	}
}

// work makes a probe: three lists to find its way, then shuffled rounds.
func (c *client) work(steps int) {
	c.list("users?", 1)
	c.list("projects?", 1)
	c.browse()
	actions := slices.Clone(round)
	for i := 0; c.har.entries < steps; i = (i + 1) % len(actions) {
		if i == 0 {
			c.r.Shuffle(len(actions), func(a, b int) { actions[a], actions[b] = actions[b], actions[a] })
		}
		actions[i](c)
	}
}

// export reads a whole queue in one answer.
func (c *client) export(items int) {
	c.call(http.MethodGet, fmt.Sprintf("%s?per_page=%d", c.queue, items), nil)
}
