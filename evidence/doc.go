// Package evidence reads what was recorded: captures of a web application's traffic, and manifests of its tools.
package evidence
