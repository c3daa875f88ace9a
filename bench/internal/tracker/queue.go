package tracker

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"
)

// A ticket is a stored row. It is never changed, so resets can share the seed's.
type ticket struct {
	Content
	serial, project, assignee int
	status                    string
	// created and updated are zero in the seed.
	created, updated time.Time
}

// A queue is one collection of tickets, in order of creation.
type queue struct {
	app        *App
	name       string
	rows       []*ticket
	nextSerial int
}

func (a *App) queue(name string) *queue {
	if a.queues[name] == nil {
		rows := slices.Clone(a.seed.queues[name])
		a.queues[name] = &queue{app: a, name: name, rows: rows, nextSerial: len(rows)}
	}
	return a.queues[name]
}

func (q *queue) serve(method, id string, query url.Values, body []byte) (int, any) {
	switch {
	case id == "" && method == http.MethodGet:
		rows := q.matching(query)
		return http.StatusOK, paginate(query, len(rows), func(i int) Ticket { return q.show(rows[i]) })
	case id == "" && method == http.MethodPost:
		return q.create(body)
	}
	i, found := slices.BinarySearchFunc(q.rows, number(id)-q.app.firstTicket, func(t *ticket, serial int) int {
		return cmp.Compare(t.serial, serial)
	})
	switch {
	case found && method == http.MethodGet:
		return http.StatusOK, q.show(q.rows[i])
	case found && method == http.MethodPatch:
		return q.update(i, body)
	case found && method == http.MethodDelete:
		q.rows = slices.Delete(q.rows, i, i+1)
		return http.StatusNoContent, nil
	}
	return notFound()
}

func (q *queue) matching(query url.Values) []*ticket {
	rows := q.rows
	if status := query.Get("status"); status != "" {
		rows = appendIf(nil, rows, func(t *ticket) bool { return t.status == status })
	}
	if query.Has("project_id") {
		project, _ := q.app.projectByID(number(query.Get("project_id")))
		rows = appendIf(nil, rows, func(t *ticket) bool { return t.project == project })
	}
	if query.Get("sort") != "-estimate" {
		return rows
	}
	sorted := make([]*ticket, 0, len(rows))
	for _, estimate := range estimates {
		sorted = appendIf(sorted, rows, func(t *ticket) bool { return t.Estimate == estimate })
	}
	return sorted
}

func appendIf(to, rows []*ticket, keep func(*ticket) bool) []*ticket {
	for _, t := range rows {
		if keep(t) {
			to = append(to, t)
		}
	}
	return to
}

func (q *queue) create(body []byte) (int, any) {
	var draft Draft
	if err := json.Unmarshal(body, &draft); err != nil {
		return badRequest(err.Error())
	}
	project, hasProject := q.app.projectByID(draft.ProjectID)
	assignee, hasAssignee := q.app.userByID[draft.AssigneeID]
	if !hasProject || !hasAssignee {
		return badRequest("A ticket needs a project and an assignee.")
	}
	t := &ticket{
		Content: draft.Content, serial: q.nextSerial, project: project, assignee: assignee, status: "open",
		created: q.app.Now, updated: q.app.Now,
	}
	q.nextSerial++
	q.rows = append(q.rows, t)
	return http.StatusCreated, q.show(t)
}

func (q *queue) update(i int, body []byte) (int, any) {
	var patch Patch
	if err := json.Unmarshal(body, &patch); err != nil {
		return badRequest(err.Error())
	}
	t := *q.rows[i]
	t.Title, t.status = cmp.Or(patch.Title, t.Title), cmp.Or(patch.Status, t.status)
	t.Priority, t.Estimate = cmp.Or(patch.Priority, t.Priority), cmp.Or(patch.Estimate, t.Estimate)
	t.updated = q.app.Now
	q.rows[i] = &t
	return http.StatusOK, q.show(&t)
}

func (q *queue) show(t *ticket) Ticket {
	a := q.app
	id, user, seeded := a.firstTicket+t.serial, a.seed.users[t.assignee], a.seededTime(t.serial)
	return Ticket{
		ID: id, URL: Root + q.name + "/" + strconv.Itoa(id), Content: t.Content, Status: t.status,
		ProjectID: a.firstProject + t.project, Assignee: Assignee{a.userID(t.assignee), user.Login, user.Name},
		CreatedAt: stamp(cmp.Or(t.created, seeded)), UpdatedAt: stamp(cmp.Or(t.updated, seeded)),
	}
}
