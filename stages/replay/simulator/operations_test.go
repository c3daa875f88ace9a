package simulator_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator"
)

var shorthand = regexp.MustCompile(`(?m)^\s*(\S+) (.*) -> (.*)$`)

// jsonRPC spells out each line "METHOD PARAMS -> RESULT". A result that starts with "!" is an error.
func jsonRPC(text string) string {
	return shorthand.ReplaceAllStringFunc(text, func(line string) string {
		parts := shorthand.FindStringSubmatch(line)
		request := `POST /rpc {"jsonrpc":"2.0","id":1,"method":"` + parts[1] + `","params":` + parts[2] + `} => `
		if strings.HasPrefix(parts[3], "refused") {
			return request + parts[3]
		}
		if failure, failed := strings.CutPrefix(parts[3], "!"); failed {
			return request + `200 {"jsonrpc":"2.0","error":` + failure + `,"id":1}`
		}
		return request + `200 {"jsonrpc":"2.0","result":` + parts[3] + `,"id":1}`
	})
}

// tasksByRPC has writes that answer with a bare id or true, and null or false for what is not there.
var tasksByRPC = jsonRPC(`
	getAllTasks {"board_id":1} -> [{"id":1,"title":"Tides","board_id":1,"open":true},{"id":3,"title":"Rain","board_id":1,"open":true}]
	getAllTasks {"board_id":2} -> [{"id":2,"title":"Winds","board_id":2,"open":true}]
	getTask {"task_id":1} -> {"id":1,"title":"Tides","board_id":1,"open":true}
	getTask {"task_id":99} -> null
	createTask {"title":"Hail","board_id":2} -> 4
	getTask {"task_id":4} -> {"id":4,"title":"Hail","board_id":2,"open":true}
	updateTask {"id":4,"title":"Sleet"} -> true
	closeTask {"task_id":4} -> true
	getTask {"task_id":4} -> {"id":4,"title":"Sleet","board_id":2,"open":false}
	removeTask {"task_id":4} -> true
	removeTask {"task_id":4} -> false
	getTask {} -> !{"code":-32602,"message":"Invalid params"}
	ping {"to":"ann"} -> "pong"
	getMotto {"lang":"en"} -> "Onward"`)

func TestJSONRPC(t *testing.T) {
	teach(t, []lesson{
		{name: "keys in arguments", capture: tasksByRPC, calls: jsonRPC(`
			getTask {"task_id":3} -> {"id":3,"title":"Rain","board_id":1,"open":true}
			createTask {"title":"Fog","board_id":1} -> 4
			updateTask {"id":3,"title":"Mist"} -> true
			closeTask {"task_id":3} -> true
			removeTask {"task_id":1} -> true
			removeTask {"task_id":1} -> false
			getTask {"task_id":1} -> null
			getAllTasks {"board_id":1} -> [{"id":3,"title":"Mist","board_id":1,"open":false},{"id":4,"title":"Fog","board_id":1,"open":true}]
			getTask {} -> !{"code":-32602,"message":"Invalid params"}`)},
		{name: "never another call's recording", capture: tasksByRPC, calls: jsonRPC(`
			getMotto {"lang":"en"} -> "Onward"
			getMotto {"lang":"fr"} -> refused getMotto: the capture shows only the answers to other arguments
			ping {"to":"bob"} -> refused ping: the capture does not show what this call changes
			getTask {"title":"Tides"} -> refused getTask: it needs one key in task_id
			getAllTasks {"board_id":1,"mood":"calm"} -> refused the capture does not show what the argument mood does`)},
		{name: "batches, though none was recorded", capture: tasksByRPC, calls: `
			POST /rpc [{"jsonrpc":"2.0","id":"a","method":"removeTask","params":{"task_id":2}},{"jsonrpc":"2.0","id":"b","method":"fly"}] => refused no call of fly
			POST /rpc [{"jsonrpc":"2.0","method":"closeTask","params":{"task_id":2}},{"jsonrpc":"2.0","id":"b","method":"getTask","params":{"task_id":2}}] => 200 [{"jsonrpc":"2.0","result":{"id":2,"title":"Winds","board_id":2,"open":false},"id":"b"}]
			POST /rpc [{"jsonrpc":"2.0","method":"closeTask","params":{"task_id":1}}] => 204
			POST /rpc [{"jsonrpc":"2.0","method":"ping"},7] => refused no call of a method
			POST /rpc {"hello":1} => refused names no operation`},
		{name: "one space for several kinds, whose ids overlap", capture: jsonRPC(`
			shop.tills [] -> [{"id":1,"place":"Door","locked":false},{"id":2,"place":"Yard","locked":false}]
			shop.listBills [] -> [{"id":1,"memo":"Rope","state":"open"},{"id":2,"memo":"Tar","state":"open"}]
			shop.settleBill [1] -> true
			shop.getBill [1] -> {"id":1,"memo":"Rope","state":"paid"}
			shop.lock [1] -> true
			shop.tills [] -> [{"id":1,"place":"Door","locked":true},{"id":2,"place":"Yard","locked":false}]
			shop.getBill [1] -> {"id":1,"memo":"Rope","state":"paid"}`), calls: jsonRPC(`
			shop.settleBill [2] -> true
			shop.lock [2] -> true
			shop.getBill [2] -> {"id":2,"memo":"Tar","state":"paid"}
			shop.tills [] -> [{"id":1,"place":"Door","locked":false},{"id":2,"place":"Yard","locked":true}]`)},
		{name: "a read with no known verb, which lists members by position", capture: jsonRPC(`
			tellQueue [0,9] -> [{"id":1,"name":"Tides","state":"idle","size":4},{"id":2,"name":"Reefs","state":"idle","size":5}]
			tellJob [1] -> {"id":1,"name":"Tides","state":"idle","size":4}
			halt [1] -> true
			tellJob [1,["id","state"]] -> {"id":1,"state":"halted"}`), calls: jsonRPC(`
			halt [2] -> true
			tellJob [2,["name","state"]] -> {"name":"Reefs","state":"halted"}
			tellQueue [0,9] -> [{"id":1,"name":"Tides","state":"idle","size":4},{"id":2,"name":"Reefs","state":"halted","size":5}]`)},
		{name: "failures and keys that no word gives away", capture: jsonRPC(`
			listCrates {} -> {"rc":0,"data":[{"no":"C-01","load":"Salt"},{"no":"C-02","load":"Tar"},{"no":"C-03","load":"Rope"}]}
			getCrate {"no":"C-01"} -> {"rc":0,"data":{"no":"C-01","load":"Salt"}}
			createCrate {"load":"Wax"} -> {"rc":0,"data":{"no":"C-04","load":"Wax"}}
			removeCrate {"no":"C-04"} -> {"rc":0}
			getCrate {"no":"C-04"} -> {"rc":4,"why":"gone"}
			removeCrate {"no":"C-01"} -> {"rc":0}
			getCrate {"no":"C-01"} -> {"rc":4,"why":"gone"}
			removeCrate {"no":"C-01"} -> {"rc":4,"why":"gone"}`), calls: jsonRPC(`
			removeCrate {"no":"C-02"} -> {"rc":0}
			removeCrate {"no":"C-02"} -> {"rc":4,"why":"gone"}
			getCrate {"no":"C-02"} -> {"rc":4,"why":"gone"}
			createCrate {"load":"Oil"} -> {"rc":0,"data":{"no":"C-04","load":"Oil"}}
			getCrate {"no":"C-03"} -> {"rc":0,"data":{"no":"C-03","load":"Rope"}}`)},
		{name: "a recorded batch, answered out of order", capture: `
			POST /rpc [{"jsonrpc":"2.0","id":1,"method":"book.list"},{"jsonrpc":"2.0","id":2,"method":"book.get","params":{"id":7}}] => 200 [{"jsonrpc":"2.0","id":2,"result":{"id":7,"title":"Tides"}},{"jsonrpc":"2.0","id":1,"result":[{"id":7,"title":"Tides"},{"id":8,"title":"Winds"}]}]`,
			calls: jsonRPC(`book.get {"id":8} -> {"id":8,"title":"Winds"}`)},
		{name: "arguments by position", capture: jsonRPC(`
			listBooks [] -> [{"id":1,"title":"Tides","year":1990},{"id":2,"title":"Winds","year":1991}]
			getBook [1] -> {"id":1,"title":"Tides","year":1990}
			addBook ["Rain",2001] -> 3
			getBook [3] -> {"id":3,"title":"Rain","year":2001}
			renameBook [3,"Hail"] -> true
			getBook [3] -> {"id":3,"title":"Hail","year":2001}
			deleteBook [3] -> true
			getBook [3] -> !{"code":4,"message":"no book 3"}`), calls: jsonRPC(`
			addBook ["Fog",2020] -> 3
			renameBook [2,"Gales"] -> true
			deleteBook [1] -> true
			getBook [1] -> !{"code":4,"message":"no book 1"}
			listBooks [] -> [{"id":2,"title":"Gales","year":1991},{"id":3,"title":"Fog","year":2020}]`)},
		{name: "rows that are never shown whole", capture: jsonRPC(`
			host.get {"output":["hostid","name"]} -> [{"hostid":"11","name":"web"},{"hostid":"12","name":"mail"}]
			host.get {"output":["hostid","port"]} -> [{"hostid":"11","port":"80"},{"hostid":"12","port":"25"}]
			host.get {"output":["hostid"],"hostids":["11"],"withTags":true} -> [{"hostid":"11","tags":["prod"]}]
			host.get {"output":["hostid","name"],"search":{"name":"ai"}} -> [{"hostid":"12","name":"mail"}]
			host.get {"countOutput":true} -> "2"
			host.create {"name":"db","port":"5432"} -> {"hostids":["13"]}
			host.get {"output":["hostid","name","port"],"hostids":["13"]} -> [{"hostid":"13","name":"db","port":"5432"}]
			host.delete ["13"] -> {"hostids":["13"]}
			host.get {"output":["hostid","name"],"hostids":["13"]} -> []
			host.delete ["99"] -> !{"code":5,"message":"no such host"}`), calls: jsonRPC(`
			host.get {"output":["hostid","name","port"],"search":{"port":"8"}} -> [{"hostid":"11","name":"web","port":"80"}]
			host.get {"output":["hostid","owner"]} -> refused does not show owner for every entity
			host.get {"output":["hostid"],"withTags":true} -> refused does not show tags for every entity
			host.get {"output":["hostid"],"search":{"owner":"ann"}} -> refused does not show owner for every entity
			host.get {} -> refused unless output lists them
			host.create [{"name":"a","port":"1"},{"name":"b","port":"2"}] -> {"hostids":["13","14"]}
			host.delete ["11","77"] -> !{"code":5,"message":"no such host"}
			host.get {"countOutput":true} -> "4"
			host.delete ["11","14"] -> {"hostids":["11","14"]}
			host.get {"output":["hostid","name"]} -> [{"hostid":"12","name":"mail"},{"hostid":"13","name":"a"}]`)},
		{name: "a dialect with tags, in which a write to nothing succeeds", capture: `
			POST /rpc {"method":"job-get","arguments":{},"tag":1} => 200 {"result":"success","arguments":{"jobs":[{"id":1,"rank":5},{"id":2,"rank":6}]},"tag":1}
			POST /rpc {"method":"job-set","arguments":{"ids":[1],"rank":7},"tag":2} => 200 {"result":"success","arguments":{},"tag":2}
			POST /rpc {"method":"job-set","arguments":{"ids":[9],"rank":8},"tag":3} => 200 {"result":"success","arguments":{},"tag":3}
			POST /rpc {"method":"job-get","arguments":{"ids":[1]},"tag":4} => 200 {"result":"success","arguments":{"jobs":[{"id":1,"rank":7}]},"tag":4}
			POST /rpc {"method":"job-get","arguments":{"ids":[9]},"tag":5} => 200 {"result":"success","arguments":{"jobs":[]},"tag":5}`, calls: `
			POST /rpc {"method":"job-set","arguments":{"ids":[4,2],"rank":0},"tag":8} => 200 {"result":"success","arguments":{},"tag":8}
			POST /rpc {"method":"job-get","arguments":{}} => 200 {"result":"success","arguments":{"jobs":[{"id":1,"rank":5},{"id":2,"rank":0}]}}`},
		{name: "forwarded calls with clauses", capture: jsonRPC(`
			call {"model":"shop.book","method":"search_read","args":[[]],"kwargs":{"fields":["name","year"]}} -> [{"id":1,"name":"Tides","year":1990},{"id":2,"name":"Winds","year":2005}]
			call {"model":"shop.book","method":"search_read","args":[[["year",">",2000]]],"kwargs":{"fields":["name"]}} -> [{"id":2,"name":"Winds"}]
			call {"model":"shop.book","method":"search_count","args":[[["year",">",2000]]],"kwargs":{}} -> 1
			call {"model":"shop.book","method":"search","args":[[["year",">",2000]]],"kwargs":{}} -> [2]
			call {"model":"shop.book","method":"create","args":[{"name":"Rain","year":2001}],"kwargs":{}} -> 3
			call {"model":"shop.book","method":"write","args":[[3],{"name":"Hail"}],"kwargs":{}} -> true
			call {"model":"shop.book","method":"read","args":[[3]],"kwargs":{"fields":["name","year"]}} -> [{"id":3,"name":"Hail","year":2001}]
			call {"model":"shop.book","method":"unlink","args":[[3]],"kwargs":{}} -> true`), calls: jsonRPC(`
			call {"model":"shop.book","method":"write","args":[[1,2],{"year":1900}],"kwargs":{}} -> true
			call {"model":"shop.book","method":"create","args":[{"name":"Fog","year":2020}],"kwargs":{}} -> 3
			call {"model":"shop.book","method":"read","args":[[2]],"kwargs":{"fields":["year"]}} -> [{"id":2,"year":1900}]
			call {"model":"shop.book","method":"search_count","args":[[["year","<",2000]]],"kwargs":{}} -> 2
			call {"model":"shop.book","method":"search","args":[[["year","<",2000]]],"kwargs":{}} -> [1,2]
			call {"model":"shop.book","method":"search_read","args":[[["name","ilike","fo"]]],"kwargs":{"fields":["name"]}} -> [{"id":3,"name":"Fog"}]`)},
	})
}

func TestVerbsInPaths(t *testing.T) {
	teach(t, []lesson{
		{name: "failures with status 200, and rows below a parent", capture: `
			GET /api/conversations.list => 200 {"ok":true,"channels":[{"id":"C01AB","name":"general"},{"id":"C02CD","name":"random"}]}
			GET /api/conversations.info?channel=C01AB => 200 {"ok":true,"channel":{"id":"C01AB","name":"general"}}
			GET /api/conversations.info?channel=C09ZZ => 200 {"ok":false,"error":"channel_not_found"}
			GET /api/conversations.history?channel=C01AB => 200 {"ok":true,"messages":[{"ts":"1001","text":"Hello"}]}
			GET /api/conversations.history?channel=C02CD => 200 {"ok":true,"messages":[{"ts":"1002","text":"Lunch?"}]}
			POST /api/chat.postMessage &channel=C01AB&text=Tides => 200 {"ok":true,"channel":"C01AB","ts":"1003","message":{"ts":"1003","text":"Tides"}}
			GET /api/conversations.history?channel=C01AB => 200 {"ok":true,"messages":[{"ts":"1001","text":"Hello"},{"ts":"1003","text":"Tides"}]}
			POST /api/chat.delete &channel=C01AB&ts=1003 => 200 {"ok":true,"channel":"C01AB","ts":"1003"}
			GET /api/conversations.history?channel=C01AB => 200 {"ok":true,"messages":[{"ts":"1001","text":"Hello"}]}`, calls: `
			GET /api/conversations.info?channel=C02CD => 200 {"ok":true,"channel":{"id":"C02CD","name":"random"}}
			POST /api/chat.postMessage &channel=C02CD&text=Winds => 200 {"ok":true,"channel":"C02CD","ts":"1003","message":{"ts":"1003","text":"Winds"}}
			POST /api/chat.delete &channel=C02CD&ts=1002 => 200 {"ok":true,"channel":"C02CD","ts":"1002"}
			GET /api/conversations.history?channel=C02CD => 200 {"ok":true,"messages":[{"ts":"1003","text":"Winds"}]}
			GET /api/conversations.history?channel=C77XX => 200 {"ok":false,"error":"channel_not_found"}`},
		{name: "grouped columns, arrays left out, and tags by key", capture: `
			POST /runs/search {} => 200 {"runs":[{"info":{"run_id":"1","name":"Tides"},"data":{"tags":[{"key":"team","value":"web"}]}},{"info":{"run_id":"2","name":"Winds"},"data":{}}]}
			POST /runs/search {"filter":"tags.team = 'nobody'"} => 200 {}
			POST /runs/rename {"run_id":"1","new_name":"Ebb"} => 200 {}
			POST /runs/set-tag {"run_id":"1","key":"owner","value":"ann"} => 200 {}
			GET /runs/get?run_id=1 => 200 {"run":{"info":{"run_id":"1","name":"Ebb"},"data":{"tags":[{"key":"team","value":"web"},{"key":"owner","value":"ann"}]}}}
			POST /runs/delete-tag {"run_id":"1","key":"team"} => 200 {}
			GET /runs/get?run_id=1 => 200 {"run":{"info":{"run_id":"1","name":"Ebb"},"data":{"tags":[{"key":"owner","value":"ann"}]}}}`, calls: `
			POST /runs/set-tag {"run_id":"2","key":"team","value":"db"} => 200 {}
			POST /runs/set-tag {"run_id":"2","key":"team","value":"ops"} => 200 {}
			POST /runs/rename {"run_id":"2","new_name":"Gales"} => 200 {}
			POST /runs/search {"filter":"tags.team = 'ops'"} => 200 {"runs":[{"info":{"run_id":"2","name":"Gales"},"data":{"tags":[{"key":"team","value":"ops"}]}}]}
			POST /runs/delete-tag {"run_id":"1","key":"team"} => 200 {}
			GET /runs/get?run_id=1 => 200 {"run":{"info":{"run_id":"1","name":"Tides"},"data":{}}}
			POST /runs/search {"filter":"tags.team = 'web'"} => 200 {}`},
		{name: "things that no answer lists", capture: `
			GET /api/1/createPad?padID=notes&text=Tides => 200 {"code":0,"message":"ok","data":null}
			GET /api/1/getText?padID=notes => 200 {"code":0,"message":"ok","data":{"text":"Tides"}}
			GET /api/1/setText?padID=notes&text=Winds => 200 {"code":0,"message":"ok","data":null}
			GET /api/1/getText?padID=notes => 200 {"code":0,"message":"ok","data":{"text":"Winds"}}
			GET /api/1/createPad?padID=plans&text=Hail => 200 {"code":0,"message":"ok","data":null}
			GET /api/1/getText?padID=plans => 200 {"code":0,"message":"ok","data":{"text":"Hail"}}
			GET /api/1/getText?padID=old => 200 {"code":0,"message":"ok","data":{"text":"Rain"}}
			GET /api/1/deletePad?padID=notes => 200 {"code":0,"message":"ok","data":null}
			GET /api/1/getText?padID=notes => 200 {"code":1,"message":"padID does not exist","data":null}`, calls: `
			GET /api/1/setText?padID=old&text=Mist => 200 {"code":0,"message":"ok","data":null}
			GET /api/1/getText?padID=old => 200 {"code":0,"message":"ok","data":{"text":"Mist"}}
			GET /api/1/createPad?padID=fresh&text=Fog => 200 {"code":0,"message":"ok","data":null}
			GET /api/1/getText?padID=fresh => 200 {"code":0,"message":"ok","data":{"text":"Fog"}}
			GET /api/1/deletePad?padID=old => 200 {"code":0,"message":"ok","data":null}
			GET /api/1/getText?padID=old => 200 {"code":1,"message":"padID does not exist","data":null}`},
		{name: "an action among the arguments", capture: `
			GET /api.php?action=query&list=pages&format=json => 200 {"query":{"pages":[{"pageid":1,"title":"Tides"},{"pageid":2,"title":"Winds"}]}}
			POST /api.php &action=create&title=Rain&format=json => 200 {"create":{"pageid":3,"title":"Rain"}}
			POST /api.php &action=delete&pageid=1&format=json => 200 {"delete":{"done":true}}
			GET /api.php?action=query&list=pages&format=json => 200 {"query":{"pages":[{"pageid":2,"title":"Winds"},{"pageid":3,"title":"Rain"}]}}`, calls: `
			POST /api.php &action=delete&pageid=2&format=json => 200 {"delete":{"done":true}}
			GET /api.php?action=query&list=pages&format=json => 200 {"query":{"pages":[{"pageid":1,"title":"Tides"}]}}
			GET /api.php?action=query&list=users&format=json => refused no call of query users`},
		{name: "tRPC", capture: `
			GET /trpc/book.list,book.byId?batch=1&input={"0":{"json":null},"1":{"json":7}} => 200 [{"result":{"data":{"json":[{"id":7,"title":"Tides"},{"id":8,"title":"Winds"}]}}},{"result":{"data":{"json":{"id":7,"title":"Tides"}}}}]
			POST /trpc/book.drop?batch=1 {"0":{"json":{"id":7}}} => 200 [{"result":{"data":{"json":true}}}]
			GET /trpc/book.byId?batch=1&input={"0":{"json":7}} => 404 [{"error":{"json":{"message":"gone","data":{"httpStatus":404}}}}]`, calls: `
			POST /trpc/book.drop?batch=1 {"0":{"json":{"id":8}}} => 200 [{"result":{"data":{"json":true}}}]
			GET /trpc/book.list,book.byId?batch=1&input={"1":{"json":8}} => 207 [{"result":{"data":{"json":[{"id":7,"title":"Tides"}]}}},{"error":{"json":{"message":"gone","data":{"httpStatus":404}}}}]`},
	})
}

func TestAStateWhoseTypesAreOperationsOpens(t *testing.T) {
	learned := lesson{capture: `
		POST /api/runs/search {} => 200 {"runs":[{"run_id":"1","name":"Tides"},{"run_id":"2","name":"Winds"}]}
		GET /api/models/list => 200 {"models":[{"id":5,"title":"Ebb"}]}
		POST /api/runs/delete {"run_id":"2"} => 200 {}`}.learn(t)
	fields, err := jsonview.Parse(`{"run_id":"2","name":"Gales"}`)
	if err != nil {
		t.Fatal(err)
	}
	session := learned.NewSession()
	saved := simulator.State{Entities: []simulator.Entity{{Type: "/api/runs/search", ID: "Gales", Fields: fields}}}
	if err := session.SetState(saved); err != nil {
		t.Fatal(err)
	}
	for request, want := range map[string]string{
		"POST /api/runs/search {}": `200 {"runs":[{"run_id":"2","name":"Gales"}]}`,
		"GET /api/models/list":     `200 {"models":[{"id":5,"title":"Ebb"}]}`,
	} {
		if got := lessonAnswer(learned, session, request); got != want {
			t.Errorf("%s\n got %s\nwant %s", request, got, want)
		}
	}
}
