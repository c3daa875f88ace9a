# Every name of version 1, on the application of testdata/samples/capture.har.
version(1)

drop("route PUT /api/settings: no such question")
key("notes", "id")
part("GET /api/notes", "GET /api/health")
withhold("get_health", reason = "no task needs it")
add_table("stars", key = "id")

def create(call):
    if not call.body.get("title"):
        return answer(422, {"error": "no title"}, headers = {"X-Reason": "title"})
    made = call.learned(body = dict(call.body, title = call.body["title"].strip()))
    print(made.status, made.ok, made.headers)
    return made

def star(call):
    notes, stars = table("/api/notes"), table("stars")
    if not notes.get(call.args[0]):
        refuse("no such note at " + call.method + " " + call.path)
    for old in stars.rows(note = call.args[0]):
        stars.delete(old)
    made = stars.insert({"note": int(call.args[0]), "by": call.query.get("by"), "code": fresh("k3Fa9"), "until": now("2026-01-01", seconds = 86400)})
    notes.update(call.args[0], {"body": json.encode([math.floor(2.5)]), "@starred": True})
    read = call.learned(method = "GET", path = "/api/notes/" + call.args[0], query = {}, body = None)
    read.status, read.body = 201, {"star": made, "note": notes.show(call.args[0])}
    return read

wrap("post_notes", create, grade = "seen")
add("POST /api/notes/{id}/star", star, grade = "confirmed")
tool("POST /api/notes/{id}/star", name = "star_note", title = "Star a note", description = "Gives a note a star.", query = ["by"], example = {"loud": True})
