package workload

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// Shapes holds the shapes that are measured.
var Shapes = []Shape{
	{Name: "wide-put", Size: 800, record: widePut},
	{Name: "wide-create", Size: 100, record: wideCreate},
	{Name: "wide-read", Size: 800, record: wideRead},
	{Name: "bulk-create", Size: 4000, record: bulkCreate},
	Writes,
	{Name: "poll-since", Size: 4000, record: pollSince},
	{Name: "graphql", Size: 1000, record: graphQL},
	{Name: "browser", Size: 250, record: browser},
	{Name: "many-noise", Size: 8000, record: manyNoise, Diff: true, Noise: true},
	{Name: "deep-diff", Size: 400, record: deepDiff, Diff: true},
}

// Writes is the shape that also measures the memory which the versions of rows take.
var Writes = Shape{Name: "writes", Size: 2000, record: writes}

// widePut saves and reads one document of many settings. The probe saves other values.
func widePut(fields int) traffic {
	r := rand.New(rand.NewPCG(1, 1))
	saveAndRead := func() []exchange {
		settings := object{}
		for i := range fields {
			settings[word(i)] = word(r.IntN(3000)) + " " + word(r.IntN(3000))
		}
		return []exchange{send(http.MethodPut, "/settings", settings, settings), get("/settings", settings)}
	}
	return traffic{other: slices.Concat(saveAndRead(), saveAndRead(), saveAndRead(), saveAndRead()), probe: saveAndRead()}
}

// wideRows returns rows with many fields that follow no rule, so that every hypothesis is tried on each.
func wideRows(count, fields int) (rows []object) {
	r := rand.New(rand.NewPCG(1, 2))
	for id := 1; id <= count; id++ {
		row := object{"id": id, "title": "About " + word(id)}
		for i := range fields {
			row[word(i)] = []any{r.IntN(2) == 0, r.IntN(30), word(r.IntN(99)), nil}[i%4]
		}
		rows = append(rows, row)
	}
	return rows
}

// wideCreate makes rows from a title alone, and is answered with many more fields.
func wideCreate(fields int) traffic {
	const initial = 8
	rows := wideRows(initial+6, fields)
	calls := []exchange{get("/posts", rows[:initial])}
	for _, row := range rows[initial:] {
		calls = append(calls, send(http.MethodPost, "/posts", object{"title": row["title"]}, row), get(fmt.Sprint("/posts/", row["id"]), row))
	}
	return traffic{other: calls, probe: []exchange{get("/posts/2", rows[1])}}
}

// wideRead pages through wide rows, and asks for views of them that no field explains.
func wideRead(fields int) traffic {
	rows := wideRows(40, fields)
	var calls []exchange
	for page := range 4 {
		calls = append(calls, get(fmt.Sprint("/accounts?page=", page+1), rows[10*page:][:10]),
			get(fmt.Sprint("/accounts/", page+1), rows[page]),
			get("/accounts?view="+word(page), []object{rows[30+page], rows[page], rows[20-page], rows[11]}))
	}
	return traffic{other: calls, probe: []exchange{get("/accounts/25", rows[24])}}
}

// bulkCreate makes many rows in each of two calls. The probe makes others.
func bulkCreate(count int) traffic {
	record := func(firstWord int) []exchange {
		var sent, rows []object
		for i := range 2 * count {
			sent = append(sent, object{"name": word(firstWord + i), "stock": i % 9})
			rows = append(rows, object{"id": i + 1, "name": word(firstWord + i), "stock": i % 9})
		}
		return []exchange{
			get("/items", []object{}), send(http.MethodPost, "/items", sent[:count], rows[:count]),
			send(http.MethodPost, "/items", sent[count:], rows[count:]), get("/items", rows),
		}
	}
	return traffic{other: record(0), probe: record(2 * count)}
}

// writes makes, reads, changes and lists a post in each round, and deletes every third. The probe has ten rounds of its own.
func writes(rounds int) traffic {
	const initial, pageSize, wordsInBody = 12, 10, 12
	record := func(rounds int, seed uint64) []exchange {
		r := rand.New(rand.NewPCG(seed, 3))
		text := func() string {
			words := make([]string, wordsInBody)
			for i := range words {
				words[i] = word(r.IntN(3000))
			}
			return strings.Join(words, " ")
		}
		var posts []object // the newest first
		add := func(id int, title, body string) {
			posts = slices.Insert(posts, 0, object{"id": id, "title": title, "body": body, "state": "open"})
		}
		list := func() exchange {
			return get(fmt.Sprint("/posts?limit=", pageSize), object{"total": len(posts), "items": posts[:pageSize]})
		}
		for id := 1; id <= initial; id++ {
			add(id, "About "+word(id), word(initial+id))
		}
		calls := []exchange{get("/posts", object{"total": len(posts), "items": posts})}
		for round := range rounds {
			id := initial + round + 1
			add(id, "About "+word(id), text())
			post, target := posts[0], fmt.Sprint("/posts/", id)
			calls = append(calls, send(http.MethodPost, "/posts", object{"title": post["title"], "body": post["body"]}, post), get(target, post))
			post["body"] = text()
			calls = append(calls, send(http.MethodPatch, target, object{"body": post["body"]}, post), list())
			if round%3 == 2 {
				posts = posts[1:]
				calls = append(calls, exchange{method: http.MethodDelete, target: target, status: http.StatusNoContent})
			}
		}
		return calls
	}
	return traffic{other: record(rounds, 1), probe: record(10, 2)}
}

// pollSince asks again and again for the events after the last, with a cache buster.
func pollSince(polls int) traffic {
	record := func(clock int) (calls []exchange) {
		event := func(id int) object { return object{"id": id, "text": word(id)} }
		for i := range polls {
			calls = append(calls, get(fmt.Sprintf("/events?since=%d&_=%d", i, clock+1013*i), []object{event(i + 1), event(i + 2), event(i + 3)}))
		}
		return calls
	}
	return traffic{other: record(1772442000000), probe: record(1772528400000)}
}

// graphQL reads many posts with their authors. The probe asks for fewer of their fields.
func graphQL(posts int) (t traffic) {
	query := func(id, selection string, post object) exchange {
		sent := object{"query": "query Post($id: ID!) { post(id: $id) { " + selection + " } }", "variables": object{"id": id}}
		return send(http.MethodPost, "/graphql", sent, object{"data": object{"post": post}})
	}
	for i := 1; i <= posts; i++ {
		id, author := strconv.Itoa(i), object{"id": strconv.Itoa(1 + i%9), "name": word(i % 9)}
		t.other = append(t.other, query(id, "id title author { id name }", object{"id": id, "title": word(i), "author": author}))
		t.probe = append(t.probe, query(id, "id title", object{"id": id, "title": word(i)}))
	}
	return t
}

// browser loads many pages, each with its script, a shared stylesheet, its data and a beacon. The probe goes backwards.
func browser(pages int) (t traffic) {
	visit := func(id int) []exchange {
		script := fmt.Sprintf("/assets/%s.%08x.js", word(id), uint32(id)*0x9e3779b1)
		page := fmt.Sprintf(`<!doctype html><title>%s</title><link rel="stylesheet" href="site.css"><script src="%s"></script>`, word(id), script)
		return []exchange{
			getText(fmt.Sprint("/read/", id), "text/html", page),
			getText("/assets/site.css", "text/css", "body { margin: 0 }"),
			getText(script, "text/javascript", fmt.Sprintf("show(%d)", id)),
			get(fmt.Sprint("/articles/", id), object{"id": id, "title": word(id), "views": id % 17}),
			send(http.MethodPost, "/track", object{"event": "view", "article": id}, object{"ok": true}),
		}
	}
	for i := range pages {
		t.other, t.probe = append(t.other, visit(i+1)...), append(t.probe, visit(pages-i)...)
	}
	return t
}

// manyNoise has a field of its own vary in each step, so that the pair teaches as many rules as it has steps.
func manyNoise(steps int) (t traffic) {
	for i := range steps {
		t.probe = append(t.probe, get(fmt.Sprint("/gauges/", i), object{word(i): "low"}))
		t.other = append(t.other, get(fmt.Sprint("/gauges/", i), object{word(i): "high"}))
	}
	return t
}

// deepDiff has one value differ at the bottom of a deep tree.
func deepDiff(depth int) traffic {
	tree := func(size int) []exchange {
		node := object{"name": "leaf", "size": size}
		for i := range depth {
			node = object{"id": i, "name": word(i), "children": []object{node}}
		}
		return []exchange{get("/tree", node)}
	}
	return traffic{probe: tree(1), other: tree(2), faults: []Fault{{Ordinal: 0, Category: "value"}}}
}
