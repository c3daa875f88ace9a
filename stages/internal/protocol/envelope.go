package protocol

import "github.com/fidelity/fidelity/evidence/jsonview"

// IsProcedureCall reports whether a value is a call of JSON-RPC, whose "id" names the call and no entity.
//
//	{"jsonrpc": "2.0", "id": 7, "method": "ping"}, or in version 1 {"id": 7, "method": "ping", "params": []}
func IsProcedureCall(v jsonview.Value) bool {
	if v.Get("method").Kind() != jsonview.String {
		return false
	}
	return v.Get("jsonrpc").Exists() || v.Get("params").Exists() && v.Get("id").Exists()
}

// IsProcedureAnswer reports whether a value may be the envelope that answers such a call.
func IsProcedureAnswer(v jsonview.Value) bool {
	return v.Get("id").Exists() && (v.Get("result").Exists() || v.Get("error").Exists())
}
