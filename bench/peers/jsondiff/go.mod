module github.com/fidelity/fidelity/bench/peers/jsondiff

go 1.26.0

require github.com/wI2L/jsondiff v0.7.1

require (
	github.com/tidwall/gjson v1.18.0 // indirect
	github.com/tidwall/match v1.1.1 // indirect
	github.com/tidwall/pretty v1.2.1 // indirect
	github.com/tidwall/sjson v1.2.5 // indirect
)
