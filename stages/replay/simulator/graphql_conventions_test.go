package simulator_test

import "testing"

func TestGraphQLConventions(t *testing.T) { teach(t, graphQLConventions) }

// graphQLConventions holds a small invented application in each of the styles that GraphQL servers have.
var graphQLConventions = []lesson{
	{name: "tables with operators, aggregates and bulk writes", capture: graphQL(`
		{ films { id title year rating studio_id studio { id name } film_tags { tag { id label } } } } -> {"films":[{"id":1,"title":"Salt Road","year":1999,"rating":3,"studio_id":2,"studio":{"id":2,"name":"North"},"film_tags":[{"tag":{"id":1,"label":"drama"}}]},{"id":2,"title":"Amber","year":2004,"rating":5,"studio_id":1,"studio":{"id":1,"name":"Lumen"},"film_tags":[{"tag":{"id":1,"label":"drama"}},{"tag":{"id":2,"label":"short"}}]},{"id":3,"title":"Low Road","year":2010,"rating":4,"studio_id":1,"studio":{"id":1,"name":"Lumen"},"film_tags":[]}]}
		{ studios(order_by: {name: asc}) { id name films(order_by: {year: desc}, limit: 1) { id } films_aggregate { aggregate { count } } } } -> {"studios":[{"id":1,"name":"Lumen","films":[{"id":3}],"films_aggregate":{"aggregate":{"count":2}}},{"id":2,"name":"North","films":[{"id":1}],"films_aggregate":{"aggregate":{"count":1}}}]}
		{ films_aggregate(where: {year: {_gt: 2000}}) { aggregate { count avg { rating } } } } -> {"films_aggregate":{"aggregate":{"count":2,"avg":{"rating":4.5}}}}
		{ films_by_pk(id: 9) { id } } -> {"films_by_pk":null}
		{ films_by_pk(id: 1) { title } } -> {"films_by_pk":{"title":"Salt Road"}}
		mutation { insert_films_one(object: {title: "Dust", year: 2020, studio_id: 2}) { id title year rating studio_id } } -> {"insert_films_one":{"id":4,"title":"Dust","year":2020,"rating":0,"studio_id":2}}
		mutation { insert_films(objects: [{title: "Ash", year: 2021, studio_id: 1}, {title: "Oak", year: 2022, studio_id: 1}]) { affected_rows returning { id title year rating studio_id } } } -> {"insert_films":{"affected_rows":2,"returning":[{"id":5,"title":"Ash","year":2021,"rating":0,"studio_id":1},{"id":6,"title":"Oak","year":2022,"rating":0,"studio_id":1}]}}
		mutation { update_films_by_pk(pk_columns: {id: 4}, _set: {title: "Dusk"}) { id title } } -> {"update_films_by_pk":{"id":4,"title":"Dusk"}}
		mutation { update_films(where: {year: {_gte: 2021}}, _inc: {rating: 2}) { affected_rows } } -> {"update_films":{"affected_rows":2}}
		{ films(where: {year: {_gte: 2020}}, offset: 1) { id rating } } -> {"films":[{"id":5,"rating":2},{"id":6,"rating":2}]}
		mutation { insert_film_tags_one(object: {film_id: 4, tag_id: 2}) { film_id tag_id } } -> {"insert_film_tags_one":{"film_id":4,"tag_id":2}}
		mutation { delete_film_tags_by_pk(film_id: 4, tag_id: 2) { film_id } } -> {"delete_film_tags_by_pk":{"film_id":4}}
		mutation { delete_films(where: {rating: {_eq: 2}}) { affected_rows } } -> {"delete_films":{"affected_rows":2}}
		mutation { delete_films_by_pk(id: 4) { id } } -> {"delete_films_by_pk":{"id":4}}
		mutation { delete_films_by_pk(id: 4) { id } } -> {"delete_films_by_pk":null}
		mutation { insert_films_one(object: {title: "Amber", year: 2020, studio_id: 2}) { id } } -> !{"errors":[{"message":"Uniqueness violation on films_title_key","extensions":{"code":"constraint-violation"}}]}`),
		calls: graphQL(`
		{ films(where: {_or: [{title: {_ilike: "%road%"}}, {rating: {_in: [5]}}], studio: {name: {_neq: "North"}}}, order_by: [{rating: desc}]) { title } } -> {"films":[{"title":"Amber"},{"title":"Low Road"}]}
		{ films(where: {film_tags: {tag: {label: {_eq: "short"}}}}) { id } } -> {"films":[{"id":2}]}
		{ films(order_by: [{studio: {name: desc}}, {year: desc}]) { id } } -> {"films":[{"id":1},{"id":3},{"id":2}]}
		mutation { insert_films(objects: [{title: "Elm", year: 1980, studio_id: 2}]) { affected_rows returning { id rating studio { name } } } } -> {"insert_films":{"affected_rows":1,"returning":[{"id":4,"rating":0,"studio":{"name":"North"}}]}}
		mutation { insert_films_one(object: {title: "Elm", year: 1981, studio_id: 2}) { id } } -> !{"errors":[{"message":"Uniqueness violation on films_title_key","extensions":{"code":"constraint-violation"}}]}
		mutation { update_films(where: {studio_id: {_eq: 1}}, _inc: {rating: -1}) { affected_rows returning { rating } } } -> {"update_films":{"affected_rows":2,"returning":[{"rating":4},{"rating":3}]}}
		mutation { update_films_by_pk(pk_columns: {id: 1}, _set: {year: 2000}) { year } } -> {"update_films_by_pk":{"year":2000}}
		mutation { update_films_by_pk(pk_columns: {id: 70}, _set: {year: 2000}) { year } } -> {"update_films_by_pk":null}
		mutation { insert_film_tags_one(object: {film_id: 3, tag_id: 1}) { tag { label } } } -> {"insert_film_tags_one":{"tag":{"label":"drama"}}}
		mutation { delete_film_tags_by_pk(film_id: 2, tag_id: 1) { tag_id } } -> {"delete_film_tags_by_pk":{"tag_id":1}}
		mutation { delete_films(where: {year: {_lt: 1900}}) { affected_rows } } -> {"delete_films":{"affected_rows":0}}
		mutation { delete_films_by_pk(id: 1) { title } } -> {"delete_films_by_pk":{"title":"Salt Road"}}
		{ films { id film_tags { tag { id } } } } -> {"films":[{"id":2,"film_tags":[{"tag":{"id":2}}]},{"id":3,"film_tags":[{"tag":{"id":1}}]},{"id":4,"film_tags":[]}]}
		{ films_aggregate { aggregate { count max { year } sum { rating } } } } -> {"films_aggregate":{"aggregate":{"count":3,"max":{"year":2010},"sum":{"rating":7}}}}
		{ studios { films_aggregate(where: {rating: {_gt: 3}}) { aggregate { count } } } } -> {"studios":[{"films_aggregate":{"aggregate":{"count":1}}},{"films_aggregate":{"aggregate":{"count":0}}}]}`)},

	{name: "lookups below an owner, and a delete that shows the owner", capture: graphQL(`
		{ shelves { id name books { totalCount nodes { id number title } } } } -> {"shelves":[{"id":1,"name":"sea","books":{"totalCount":3,"nodes":[{"id":11,"number":1,"title":"Tides"},{"id":12,"number":2,"title":"Reefs"},{"id":13,"number":3,"title":"Gulls"}]}},{"id":2,"name":"sky","books":{"totalCount":2,"nodes":[{"id":14,"number":1,"title":"Rain"},{"id":15,"number":2,"title":"Hail"}]}}]}
		{ shelf(name: "sea") { book(number: 2) { id title } } } -> {"shelf":{"book":{"id":12,"title":"Reefs"}}}
		{ shelf(name: "sky") { book(number: 1) { title pages } } } -> {"shelf":{"book":{"title":"Rain","pages":90}}}
		{ shelf(name: "sea") { books(first: 2) { pageInfo { hasNextPage } nodes { id } } } } -> {"shelf":{"books":{"pageInfo":{"hasNextPage":true},"nodes":[{"id":11},{"id":12}]}}}
		mutation { deleteBook(input: {bookId: 13}) { shelf { id name } } } -> {"deleteBook":{"shelf":{"id":1,"name":"sea"}}}
		{ shelf(name: "sea") { book(number: 3) { id } } } -> {"shelf":{"book":null}}`),
		calls: graphQL(`
		{ shelf(name: "sky") { a: book(number: 2) { title } b: book(number: 1) { pages } } } -> {"shelf":{"a":{"title":"Hail"},"b":{"pages":90}}}
		mutation { deleteBook(input: {bookId: 15}) { shelf { name books { totalCount } } } } -> {"deleteBook":{"shelf":{"name":"sky","books":{"totalCount":1}}}}
		{ shelf(name: "sky") { book(number: 2) { id } books(first: 2) { pageInfo { hasNextPage } } } } -> {"shelf":{"book":null,"books":{"pageInfo":{"hasNextPage":false}}}}`)},

	{name: "a delete with no known verb", capture: graphQL(`
		{ crates { id load } } -> {"crates":[{"id":1,"load":"Salt"},{"id":2,"load":"Tar"}]}
		mutation { sink(id: 1) { id load } } -> {"sink":{"id":1,"load":"Salt"}}
		{ crate(id: 1) { id load } } -> {"crate":null}
		{ crate(id: 2) { id load } } -> {"crate":{"id":2,"load":"Tar"}}`),
		calls: graphQL(`
		mutation { sink(id: 2) { load } } -> {"sink":{"load":"Tar"}}
		{ crates { id } } -> {"crates":[{"id":1}]}`)},

	{name: "where, data and connect", capture: graphQL(`
		{ posts { id title status author { id name } tags { id name } tagsCount } } -> {"posts":[{"id":"ck1a9x0q7b3m5z8w2e4r6t1y","title":"First light","status":"live","author":{"id":"cu7h2k9d4f1s6g3j8l5p0n2b","name":"Ann Roe"},"tags":[{"id":"ct3v8c1x6z9m4n7b2q5w0e8r","name":"sea"}],"tagsCount":1},{"id":"ck5u2i7o4p9a1s6d3f8g0h5j","title":"Second wind","status":"draft","author":null,"tags":[],"tagsCount":0}]}
		{ users { id name email posts { id } postsCount } } -> {"users":[{"id":"cu7h2k9d4f1s6g3j8l5p0n2b","name":"Ann Roe","email":"ann@example.test","posts":[{"id":"ck1a9x0q7b3m5z8w2e4r6t1y"}],"postsCount":1},{"id":"cu4m1n8b5v2c9x6z3l0k7j4h","name":"Bo Lind","email":"bo@example.test","posts":[],"postsCount":0}]}
		{ tags(orderBy: [{name: asc}], take: 5, skip: 0) { id name posts { title } } } -> {"tags":[{"id":"ct3v8c1x6z9m4n7b2q5w0e8r","name":"sea","posts":[{"title":"First light"}]},{"id":"ct6y1t4r9e2w7q0p5o8i3u6y","name":"sky","posts":[]}]}
		{ postsCount(where: {status: {equals: "live"}}) } -> {"postsCount":1}
		{ user(where: {email: "bo@example.test"}) { name } } -> {"user":{"name":"Bo Lind"}}
		mutation { createPost(data: {title: "Third rail", author: {connect: {id: "cu4m1n8b5v2c9x6z3l0k7j4h"}}, tags: {connect: [{id: "ct6y1t4r9e2w7q0p5o8i3u6y"}]}}) { id title status author { id } tags { id } } } -> {"createPost":{"id":"ck8z3x6c1v4b9n2m7a0s5d8f","title":"Third rail","status":"draft","author":{"id":"cu4m1n8b5v2c9x6z3l0k7j4h"},"tags":[{"id":"ct6y1t4r9e2w7q0p5o8i3u6y"}]}}
		mutation { updatePost(where: {id: "ck8z3x6c1v4b9n2m7a0s5d8f"}, data: {status: "live", tags: {connect: [{id: "ct3v8c1x6z9m4n7b2q5w0e8r"}]}}) { id status tags { id } } } -> {"updatePost":{"id":"ck8z3x6c1v4b9n2m7a0s5d8f","status":"live","tags":[{"id":"ct3v8c1x6z9m4n7b2q5w0e8r"},{"id":"ct6y1t4r9e2w7q0p5o8i3u6y"}]}}
		mutation { updatePosts(data: [{where: {id: "ck8z3x6c1v4b9n2m7a0s5d8f"}, data: {title: "Third way"}}]) { id title } } -> {"updatePosts":[{"id":"ck8z3x6c1v4b9n2m7a0s5d8f","title":"Third way"}]}
		mutation { deletePosts(where: [{id: "ck8z3x6c1v4b9n2m7a0s5d8f"}]) { id } } -> {"deletePosts":[{"id":"ck8z3x6c1v4b9n2m7a0s5d8f"}]}
		{ post(where: {id: "ck8z3x6c1v4b9n2m7a0s5d8f"}) { id title } } -> {"post":null}`),
		calls: graphQL(`
		mutation { createPost(data: {title: "Night", author: {connect: {email: "ann@example.test"}}}) { id status author { postsCount } tags { id } } } -> {"createPost":{"id":"«[a-z0-9]{24}»","status":"draft","author":{"postsCount":2},"tags":[]}}
		mutation { updatePost(where: {id: "ck1a9x0q7b3m5z8w2e4r6t1y"}, data: {author: {disconnect: true}, tags: {disconnect: [{id: "ct3v8c1x6z9m4n7b2q5w0e8r"}], connect: [{id: "ct6y1t4r9e2w7q0p5o8i3u6y"}]}}) { author { id } tags { name } } } -> {"updatePost":{"author":null,"tags":[{"name":"sky"}]}}
		{ tags { name posts { title } } } -> {"tags":[{"name":"sea","posts":[]},{"name":"sky","posts":[{"title":"First light"}]}]}
		{ posts(where: {tags: {none: {}}, title: {contains: "I", mode: insensitive}}, orderBy: {title: desc}, skip: 1) { title } } -> {"posts":[{"title":"Night"}]}
		{ postsCount(where: {author: null}) } -> {"postsCount":2}
		{ post(where: {id: "ck5u2i7o4p9a1s6d3f8g0h5j"}) { title } } -> {"post":{"title":"Second wind"}}
		mutation { updatePosts(data: [{where: {id: "ck1a9x0q7b3m5z8w2e4r6t1y"}, data: {title: "A"}}, {where: {id: "ck5u2i7o4p9a1s6d3f8g0h5j"}, data: {title: "B"}}]) { title } } -> {"updatePosts":[{"title":"A"},{"title":"B"}]}
		mutation { deletePosts(where: [{id: "ck1a9x0q7b3m5z8w2e4r6t1y"}, {id: "ck5u2i7o4p9a1s6d3f8g0h5j"}]) { title } } -> {"deletePosts":[{"title":"A"},{"title":"B"}]}
		{ posts { title } } -> {"posts":[{"title":"Night"}]}`)},

	{name: "connections, global ids and errors in payloads", capture: graphQL(`
		{ allTasks(first: 2) { totalCount edges { cursor node { __typename id title done } } pageInfo { hasNextPage endCursor } } } -> {"allTasks":{"totalCount":3,"edges":[{"cursor":"YXJyYXljb25uZWN0aW9uOjA=","node":{"__typename":"Task","id":"VGFzazox","title":"Sweep","done":false}},{"cursor":"YXJyYXljb25uZWN0aW9uOjE=","node":{"__typename":"Task","id":"VGFzazoy","title":"Paint","done":true}}],"pageInfo":{"hasNextPage":true,"endCursor":"YXJyYXljb25uZWN0aW9uOjE="}}}
		{ allTasks(first: 2, after: "YXJyYXljb25uZWN0aW9uOjE=") { edges { node { id title done } } pageInfo { hasNextPage } } } -> {"allTasks":{"edges":[{"node":{"id":"VGFzazoz","title":"Dust","done":false}}],"pageInfo":{"hasNextPage":false}}}
		{ viewer { __typename id login tasks(first: 10) { edges { node { id } } } } } -> {"viewer":{"__typename":"User","id":"VXNlcjox","login":"ann","tasks":{"edges":[{"node":{"id":"VGFzazox"}},{"node":{"id":"VGFzazoz"}}]}}}
		{ node(id: "VGFzazoy") { id ... on Task { title } } } -> {"node":{"id":"VGFzazoy","title":"Paint"}}
		mutation { taskCreate(input: {title: "Mop", clientMutationId: "a"}) { clientMutationId task { id title done } taskEdge { node { id } } userErrors { field message } } } -> {"taskCreate":{"clientMutationId":"a","task":{"id":"VGFzazo0","title":"Mop","done":false},"taskEdge":{"node":{"id":"VGFzazo0"}},"userErrors":[]}}
		mutation { taskCreate(input: {title: ""}) { task { id } userErrors { field message } } } -> {"taskCreate":{"task":null,"userErrors":[{"field":"title","message":"can't be blank"}]}}
		mutation { completeTask(input: {taskId: "VGFzazo0"}) { task { id done } } } -> {"completeTask":{"task":{"id":"VGFzazo0","done":true}}}
		mutation { taskDelete(input: {id: "VGFzazo0"}) { deletedTaskId } } -> {"taskDelete":{"deletedTaskId":"VGFzazo0"}}
		{ node(id: "VGFzazo0") { id } } -> {"node":null}`),
		calls: graphQL(`
		{ allTasks(first: 1, after: "YXJyYXljb25uZWN0aW9uOjA=") { edges { cursor node { title } } pageInfo { hasNextPage } } } -> {"allTasks":{"edges":[{"cursor":"YXJyYXljb25uZWN0aW9uOjE=","node":{"title":"Paint"}}],"pageInfo":{"hasNextPage":true}}}
		{ allTasks(last: 1, before: "YXJyYXljb25uZWN0aW9uOjI=") { edges { node { title } } } } -> {"allTasks":{"edges":[{"node":{"title":"Paint"}}]}}
		{ viewer { tasks(first: 1) { totalCount pageInfo { hasNextPage endCursor } } } } -> {"viewer":{"tasks":{"totalCount":2,"pageInfo":{"hasNextPage":true,"endCursor":"YXJyYXljb25uZWN0aW9uOjA="}}}}
		{ node(id: "VXNlcjox") { __typename ... on Task { title } ... on User { login } } } -> {"node":{"__typename":"User","login":"ann"}}
		mutation { taskCreate(input: {title: "Wax", clientMutationId: "z"}) { clientMutationId taskEdge { node { id title } } userErrors { message } } } -> {"taskCreate":{"clientMutationId":"z","taskEdge":{"node":{"id":"VGFzazo0","title":"Wax"}},"userErrors":[]}}
		mutation { taskCreate(input: {title: "Oil"}) { task { id } } } -> {"taskCreate":{"task":{"id":"VGFzazo1"}}}
		mutation { taskCreate(input: {title: "", clientMutationId: "y"}) { task { title } userErrors { message } } } -> {"taskCreate":{"task":null,"userErrors":[{"message":"can't be blank"}]}}
		mutation { completeTask(input: {taskId: "VGFzazox"}) { task { title done } } } -> {"completeTask":{"task":{"title":"Sweep","done":true}}}
		mutation { taskDelete(input: {id: "VGFzazoy"}) { deletedTaskId } } -> {"taskDelete":{"deletedTaskId":"VGFzazoy"}}
		{ allTasks { totalCount } node(id: "VGFzazoy") { id } } -> {"allTasks":{"totalCount":4},"node":null}`)},

	{name: "data, attributes and meta", capture: graphQL(`
		{ articles { data { id attributes { title views category { data { id attributes { name } } } } } meta { pagination { total page pageSize pageCount } } } } -> {"articles":{"data":[{"id":"1","attributes":{"title":"On moss","views":7,"category":{"data":{"id":"2","attributes":{"name":"Plants"}}}}},{"id":"2","attributes":{"title":"On owls","views":30,"category":{"data":{"id":"1","attributes":{"name":"Birds"}}}}},{"id":"3","attributes":{"title":"On fog","views":12,"category":{"data":null}}}],"meta":{"pagination":{"total":3,"page":1,"pageSize":10,"pageCount":1}}}}
		{ categories(sort: "name:asc") { data { id attributes { name articles { data { id } } } } } } -> {"categories":{"data":[{"id":"1","attributes":{"name":"Birds","articles":{"data":[{"id":"2"}]}}},{"id":"2","attributes":{"name":"Plants","articles":{"data":[{"id":"1"}]}}}]}}
		{ articles(filters: {views: {gt: 10}}, pagination: {page: 2, pageSize: 1}) { data { id } } } -> {"articles":{"data":[{"id":"3"}]}}
		{ article(id: 1) { data { attributes { title } } } } -> {"article":{"data":{"attributes":{"title":"On moss"}}}}
		mutation { createArticle(data: {title: "On oak", category: 2}) { data { id attributes { title views category { data { id } } } } } } -> {"createArticle":{"data":{"id":"4","attributes":{"title":"On oak","views":0,"category":{"data":{"id":"2"}}}}}}
		mutation { updateArticle(id: 4, data: {views: 2}) { data { id attributes { views } } } } -> {"updateArticle":{"data":{"id":"4","attributes":{"views":2}}}}
		mutation { deleteArticle(id: 4) { data { id } } } -> {"deleteArticle":{"data":{"id":"4"}}}
		mutation { deleteArticle(id: 4) { data { id } } } -> {"deleteArticle":{"data":null}}
		{ article(id: 4) { data { id } } } -> {"article":{"data":null}}`),
		calls: graphQL(`
		{ articles(sort: ["views:desc"], pagination: {page: 2, pageSize: 2}) { data { attributes { title } } meta { pagination { total page pageCount } } } } -> {"articles":{"data":[{"attributes":{"title":"On moss"}}],"meta":{"pagination":{"total":3,"page":2,"pageCount":2}}}}
		{ articles(filters: {category: {name: {containsi: "bird"}}}, pagination: {start: 0, limit: 5}) { data { id } } } -> {"articles":{"data":[{"id":"2"}]}}
		mutation { createArticle(data: {title: "On wrens", category: "1"}) { data { id attributes { views } } } } -> {"createArticle":{"data":{"id":"4","attributes":{"views":0}}}}
		mutation { updateArticle(id: 3, data: {category: 1}) { data { attributes { category { data { attributes { name } } } } } } } -> {"updateArticle":{"data":{"attributes":{"category":{"data":{"attributes":{"name":"Birds"}}}}}}}
		mutation { deleteArticle(id: 2) { data { attributes { title } } } } -> {"deleteArticle":{"data":{"attributes":{"title":"On owls"}}}}
		mutation { deleteArticle(id: 2) { data { attributes { title } } } } -> {"deleteArticle":{"data":null}}
		{ article(id: 2) { data { attributes { title } } } } -> {"article":{"data":null}}
		{ categories { data { attributes { articles { data { id } } } } meta { pagination { total } } } } -> {"categories":{"data":[{"attributes":{"articles":{"data":[{"id":"3"},{"id":"4"}]}}},{"attributes":{"articles":{"data":[{"id":"1"}]}}}],"meta":{"pagination":{"total":2}}}}`)},

	{name: "roots in groups, with a status in each payload", capture: graphQL(`
		{ pages { list(orderBy: TITLE) { id path title tags isPublished } } } -> {"pages":{"list":[{"id":2,"path":"about","title":"About us","tags":["team"],"isPublished":true},{"id":1,"path":"home","title":"Home page","tags":[],"isPublished":true},{"id":3,"path":"rules","title":"Our rules","tags":["team","law"],"isPublished":false}]}}
		{ pages { list(tags: ["law"], locale: "en") { id } } } -> {"pages":{"list":[{"id":3}]}}
		{ pages { single(id: 2) { id path title content tags { tag } } } } -> {"pages":{"single":{"id":2,"path":"about","title":"About us","content":"Hello","tags":[{"tag":"team"}]}}}
		{ pages { search(query: "our") { results { id title } totalHits } } } -> {"pages":{"search":{"results":[{"id":3,"title":"Our rules"}],"totalHits":1}}}
		{ comments { list(path: "home") { id content } } } -> {"comments":{"list":[{"id":1,"content":"Nice one"}]}}
		{ comments { list(path: "about") { id content } } } -> {"comments":{"list":[]}}
		mutation { pages { create(path: "news", title: "The news", content: "None", tags: ["team"], isPublished: true, editor: "markdown") { responseResult { succeeded message } page { id path title } } } } -> {"pages":{"create":{"responseResult":{"succeeded":true,"message":"Page created."},"page":{"id":4,"path":"news","title":"The news"}}}}
		{ pages { single(id: 4) { id path title content } } } -> {"pages":{"single":{"id":4,"path":"news","title":"The news","content":"None"}}}
		mutation { pages { create(path: "home", title: "Again", content: "More", tags: [], isPublished: true, editor: "markdown") { responseResult { succeeded message } page { id } } } } -> {"pages":{"create":{"responseResult":{"succeeded":false,"message":"The path is taken."},"page":null}}}
		mutation { pages { update(id: 4, title: "Old news") { responseResult { succeeded } } } } -> {"pages":{"update":{"responseResult":{"succeeded":true}}}}
		mutation { pages { move(id: 4, destinationPath: "old") { responseResult { succeeded } } } } -> {"pages":{"move":{"responseResult":{"succeeded":true}}}}
		{ pages { list(orderBy: ID, orderByDirection: DESC, limit: 1) { id path title tags isPublished } } } -> {"pages":{"list":[{"id":4,"path":"old","title":"Old news","tags":["team"],"isPublished":true}]}}
		mutation { comments { create(pageId: 2, content: "Who are you") { responseResult { succeeded } id } } } -> {"comments":{"create":{"responseResult":{"succeeded":true},"id":2}}}
		{ comments { list(path: "about") { id content } } } -> {"comments":{"list":[{"id":2,"content":"Who are you"}]}}
		mutation { pages { delete(id: 4) { responseResult { succeeded message } } } } -> {"pages":{"delete":{"responseResult":{"succeeded":true,"message":"Page deleted."}}}}
		mutation { pages { delete(id: 4) { responseResult { succeeded message } } } } -> {"pages":{"delete":{"responseResult":{"succeeded":false,"message":"No such page."}}}}
		{ pages { single(id: 4) { id } } } -> !{"errors":[{"message":"No such page.","locations":[{"line":1,"column":11}],"path":["pages","single"]}],"data":{"pages":{"single":null}}}`),
		calls: graphQL(`
		mutation { pages { create(path: "map", title: "A map", content: "North", tags: ["law"], isPublished: false, editor: "markdown") { responseResult { succeeded message } page { id } } } } -> {"pages":{"create":{"responseResult":{"succeeded":true,"message":"Page created."},"page":{"id":4}}}}
		mutation { pages { create(path: "map", title: "Twice", content: "South", tags: [], isPublished: true, editor: "markdown") { responseResult { succeeded } } } } -> {"pages":{"create":{"responseResult":{"succeeded":false}}}}
		mutation { pages { move(id: 1, destinationPath: "start") { responseResult { succeeded } } delete(id: 2) { responseResult { message } } } } -> {"pages":{"move":{"responseResult":{"succeeded":true}},"delete":{"responseResult":{"message":"Page deleted."}}}}
		mutation { pages { delete(id: 2) { responseResult { succeeded } } } } -> {"pages":{"delete":{"responseResult":{"succeeded":false}}}}
		{ pages { list(orderBy: PATH, orderByDirection: DESC) { path } law: list(tags: ["law"]) { id tags } } } -> {"pages":{"list":[{"path":"start"},{"path":"rules"},{"path":"map"}],"law":[{"id":3,"tags":["team","law"]},{"id":4,"tags":["law"]}]}}
		{ pages { single(id: 4) { content } } } -> {"pages":{"single":{"content":"North"}}}
		{ pages { search(query: "map") { results { id title } totalHits } } } -> {"pages":{"search":{"results":[{"id":4,"title":"A map"}],"totalHits":1}}}
		mutation { comments { create(pageId: 3, content: "Too strict") { id } } } -> {"comments":{"create":{"id":2}}}
		{ p: pages { one: single(id: 2) { id } } } -> !{"errors":[{"message":"No such page.","locations":[{"line":1,"column":14}],"path":["p","one"]}],"data":{"p":{"one":null}}}`)},

	{name: "a login, settings, rows with no id and a union", capture: graphQL(`
		mutation { login(email: "ann@example.test", password: "right") { token user { id name } } } -> {"login":{"token":"abc","user":{"id":1,"name":"Ann Roe"}}}
		{ me { id name } settings { theme pageSize } } -> {"me":{"id":1,"name":"Ann Roe"},"settings":{"theme":"dark","pageSize":20}}
		{ countries { code name } } -> {"countries":[{"code":"NO","name":"Norway"},{"code":"PE","name":"Peru"}]}
		{ country(code: "NO") { code name } } -> {"country":{"code":"NO","name":"Norway"}}
		{ trips { id note cancelled } } -> {"trips":[{"id":1,"note":"To the coast","cancelled":false}]}
		mutation { updateSettings(input: {theme: "light"}) { theme pageSize } } -> {"updateSettings":{"theme":"light","pageSize":20}}
		mutation { bookTrip(note: "To the hills") { __typename ... on Trip { id note cancelled } ... on FormError { message } } } -> {"bookTrip":{"__typename":"Trip","id":2,"note":"To the hills","cancelled":false}}
		mutation { bookTrip(note: "") { __typename ... on Trip { id } ... on FormError { message } } } -> {"bookTrip":{"__typename":"FormError","message":"Say where"}}
		mutation { cancelTrip(id: 2) { success trip { id cancelled } } } -> {"cancelTrip":{"success":true,"trip":{"id":2,"cancelled":true}}}
		{ trips { id note cancelled } } -> {"trips":[{"id":1,"note":"To the coast","cancelled":false}]}`),
		calls: graphQL(`
		mutation { login(email: "ann@example.test", password: "right") { token } } -> {"login":{"token":"abc"}}
		mutation { login(email: "ann@example.test", password: "wrong") { token } } -> refused login:
		mutation { updateSettings(input: {pageSize: 5}) { theme } } -> {"updateSettings":{"theme":"dark"}}
		{ settings { pageSize } me { name } country(code: "PE") { name } } -> {"settings":{"pageSize":5},"me":{"name":"Ann Roe"},"country":{"name":"Peru"}}
		mutation { bookTrip(note: "To town") { ... on Trip { id } ... on FormError { message } } } -> {"bookTrip":{"id":2}}
		mutation { bookTrip(note: "") { ... on Trip { note } ... on FormError { message } } } -> {"bookTrip":{"message":"Say where"}}
		mutation { cancelTrip(id: 1) { success } } -> {"cancelTrip":{"success":true}}
		{ trips { note } } -> {"trips":[{"note":"To town"}]}`)},

	{name: "items, and counts in an array", capture: graphQL(`
		{ plants { id name height bed { id name } } } -> {"plants":[{"id":"1","name":"Red kale","height":40,"bed":{"id":"2","name":"South"}},{"id":"2","name":"Wild mint","height":20,"bed":{"id":"1","name":"North"}},{"id":"3","name":"Red beet","height":30,"bed":null}]}
		{ plants(search: "red", sort: ["height"], limit: -1) { id } } -> {"plants":[{"id":"3"},{"id":"1"}]}
		{ plants_aggregated(filter: {height: {_gte: 30}}) { count { id } } } -> {"plants_aggregated":[{"count":{"id":2}}]}
		mutation { create_plants_item(data: {name: "Leek", height: 50, bed: {id: "1"}}) { id name height bed { id } } } -> {"create_plants_item":{"id":"4","name":"Leek","height":50,"bed":{"id":"1"}}}
		mutation { update_plants_items(ids: ["4", "2"], data: {height: 5}) { id height } } -> {"update_plants_items":[{"id":"2","height":5},{"id":"4","height":5}]}
		mutation { delete_plants_item(id: "4") { id } } -> {"delete_plants_item":{"id":"4"}}
		{ plants_by_id(id: "4") { id } } -> {"plants_by_id":null}`),
		calls: graphQL(`
		mutation { create_plants_item(data: {name: "Red chard", height: 35}) { id bed { id } } } -> {"create_plants_item":{"id":"4","bed":null}}
		mutation { update_plants_items(ids: [1, 3], data: {height: 9}) { name } } -> {"update_plants_items":[{"name":"Red kale"},{"name":"Red beet"}]}
		mutation { delete_plants_item(id: 2) { id } } -> {"delete_plants_item":{"id":"2"}}
		{ plants(search: "red", filter: {bed: {_null: true}}, sort: ["-height"], limit: -1) { name } } -> {"plants":[{"name":"Red chard"},{"name":"Red beet"}]}
		{ plants_aggregated { count { id } sum { height } } } -> {"plants_aggregated":[{"count":{"id":3},"sum":{"height":53}}]}
		{ plants_by_id(id: 3) { height } } -> {"plants_by_id":{"height":9}}`)},

	{name: "pages from zero, and a search inside the filter", capture: graphQL(`
		{ allPosts { id title views user_id User { name } } } -> {"allPosts":[{"id":"1","title":"On moss","views":7,"user_id":"12","User":{"name":"Ann Roe"}},{"id":"2","title":"On owls","views":30,"user_id":"11","User":{"name":"Bo Lind"}},{"id":"3","title":"More owls","views":12,"user_id":"12","User":{"name":"Ann Roe"}}]}
		{ allUsers { id name Posts { id } } } -> {"allUsers":[{"id":"11","name":"Bo Lind","Posts":[{"id":"2"}]},{"id":"12","name":"Ann Roe","Posts":[{"id":"1"},{"id":"3"}]}]}
		{ allPosts(page: 1, perPage: 2, sortField: "views", sortOrder: "desc") { id } } -> {"allPosts":[{"id":"1"}]}
		{ allPosts(filter: {q: "owls"}) { id } _allPostsMeta(filter: {views_gte: 10}) { count } } -> {"allPosts":[{"id":"2"},{"id":"3"}],"_allPostsMeta":{"count":2}}
		mutation { createPost(title: "On oak", views: 1, user_id: "11") { id title views } } -> {"createPost":{"id":"4","title":"On oak","views":1}}
		mutation { updatePost(id: "4", user_id: "12") { id User { id } } } -> {"updatePost":{"id":"4","User":{"id":"12"}}}
		mutation { removePost(id: "4") { id } } -> {"removePost":{"id":"4"}}`),
		calls: graphQL(`
		mutation { createPost(title: "Less moss", views: 2, user_id: 11) { id User { name } } } -> {"createPost":{"id":"4","User":{"name":"Bo Lind"}}}
		mutation { updatePost(id: 1, user_id: 11) { user_id } removePost(id: 2) { title } } -> {"updatePost":{"user_id":"11"},"removePost":{"title":"On owls"}}
		{ allPosts(page: 0, perPage: 2, sortField: "title", sortOrder: "asc", filter: {ids: [1, 3, 4]}) { id } } -> {"allPosts":[{"id":"4"},{"id":"3"}]}
		{ _allPostsMeta(filter: {q: "moss"}) { count } allUsers { Posts { id } } } -> {"_allPostsMeta":{"count":2},"allUsers":[{"Posts":[{"id":"1"},{"id":"4"}]},{"Posts":[{"id":"3"}]}]}`)},

	{name: "options, enums in orders, and inputs named for their type", capture: graphQL(`
		{ products(options: {take: 10}) { totalItems items { id name enabled variants { id sku price } } } } -> {"products":{"totalItems":3,"items":[{"id":"1","name":"Tea pot","enabled":true,"variants":[{"id":"1","sku":"TP-S","price":900},{"id":"2","sku":"TP-L","price":1200}]},{"id":"2","name":"Oak tray","enabled":false,"variants":[{"id":"3","sku":"OT","price":500}]},{"id":"3","name":"Tea cup","enabled":true,"variants":[]}]}}
		{ products(options: {sort: {name: ASC}, filter: {name: {contains: "Tea"}}}) { items { id } } } -> {"products":{"items":[{"id":"3"},{"id":"1"}]}}
		{ product(id: "2") { id name } } -> {"product":{"id":"2","name":"Oak tray"}}
		mutation { createProduct(createProductInput: {name: "Jug"}) { id name enabled } } -> {"createProduct":{"id":"4","name":"Jug","enabled":true}}
		mutation { updateProduct(input: {id: "4", enabled: false}) { id enabled } } -> {"updateProduct":{"id":"4","enabled":false}}
		mutation { createProductVariants(input: [{productId: "4", sku: "JG", price: 700}]) { id sku price } } -> {"createProductVariants":[{"id":"4","sku":"JG","price":700}]}
		{ product(id: "4") { variants { id sku } } } -> {"product":{"variants":[{"id":"4","sku":"JG"}]}}
		mutation { deleteProductVariant(id: "4") { result } } -> {"deleteProductVariant":{"result":"DELETED"}}
		mutation { deleteProduct(id: "4") { result } } -> {"deleteProduct":{"result":"DELETED"}}
		{ product(id: "4") { id } } -> {"product":null}`),
		calls: graphQL(`
		mutation { createProduct(createProductInput: {name: "Tea tin"}) { id enabled variants { id } } } -> {"createProduct":{"id":"4","enabled":true,"variants":[]}}
		mutation { createProductVariants(input: [{productId: "3", sku: "A", price: 1}, {productId: "4", sku: "B", price: 2}]) { id } } -> {"createProductVariants":[{"id":"4"},{"id":"5"}]}
		mutation { updateProduct(input: {id: "1", enabled: false}) { name } deleteProductVariant(id: "3") { result } } -> {"updateProduct":{"name":"Tea pot"},"deleteProductVariant":{"result":"DELETED"}}
		{ products(options: {skip: 1, sort: {name: DESC}, filter: {enabled: {eq: true}}}) { totalItems items { variants { sku } } } } -> {"products":{"totalItems":2,"items":[{"variants":[{"sku":"A"}]}]}}
		{ product(id: 2) { variants { id } } } -> {"product":{"variants":[]}}`)},

	{name: "links that are written by actions", capture: graphQL(`
		{ getAllIssues { id title state assignee { id } labels { id name } } } -> {"getAllIssues":[{"id":1,"title":"Leak found","state":"OPEN","assignee":{"id":2},"labels":[{"id":1,"name":"bug"}]},{"id":2,"title":"Slow start","state":"OPEN","assignee":null,"labels":[{"id":1,"name":"bug"},{"id":2,"name":"speed"}]},{"id":3,"title":"Odd icon","state":"OPEN","assignee":null,"labels":[]}]}
		{ getUsers { id name } getLabels { id name } } -> {"getUsers":[{"id":1,"name":"Ann Roe"},{"id":2,"name":"Bo Lind"}],"getLabels":[{"id":1,"name":"bug"},{"id":2,"name":"speed"},{"id":3,"name":"look"}]}
		mutation { assignIssue(issueId: 2, userId: 1) { id assignee { id name } } } -> {"assignIssue":{"id":2,"assignee":{"id":1,"name":"Ann Roe"}}}
		mutation { assignIssue(issueId: 3, userId: 2) { id assignee { id name } } } -> {"assignIssue":{"id":3,"assignee":{"id":2,"name":"Bo Lind"}}}
		mutation { addLabelToIssue(issueId: 1, labelId: 3) { id labels { id } } } -> {"addLabelToIssue":{"id":1,"labels":[{"id":1},{"id":3}]}}
		mutation { removeLabelFromIssue(issueId: 2, labelId: 1) { id labels { id } } } -> {"removeLabelFromIssue":{"id":2,"labels":[{"id":2}]}}
		mutation { closeIssue(id: 3) { id state } } -> {"closeIssue":{"id":3,"state":"CLOSED"}}
		mutation { addComment(issueId: 1, text: "Seen it too") { id text } } -> {"addComment":{"id":1,"text":"Seen it too"}}
		{ getIssue(id: 1) { title comments { id text } } } -> {"getIssue":{"title":"Leak found","comments":[{"id":1,"text":"Seen it too"}]}}`),
		calls: graphQL(`
		mutation { assignIssue(issueId: 1, userId: 1) { assignee { name } } } -> {"assignIssue":{"assignee":{"name":"Ann Roe"}}}
		mutation { addLabelToIssue(issueId: 3, labelId: 2) { labels { name } } } -> {"addLabelToIssue":{"labels":[{"name":"speed"}]}}
		mutation { removeLabelFromIssue(issueId: 2, labelId: 2) { labels { name } } } -> {"removeLabelFromIssue":{"labels":[{"name":"bug"}]}}
		mutation { closeIssue(id: 2) { state } addComment(issueId: 2, text: "Done") { id } } -> {"closeIssue":{"state":"CLOSED"},"addComment":{"id":1}}
		{ getIssue(id: 2) { state comments { text } } } -> {"getIssue":{"state":"CLOSED","comments":[{"text":"Done"}]}}`)},
}
