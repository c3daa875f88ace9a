// Package addressspace lets the command run under "ulimit -v", as batch systems often have it.
//
// Starlark reserves 4 GiB of addresses as it is initialised, only to make its integers quicker, and does without them if
// that fails. Under a limit of 6 GB it succeeds, and leaves the heap next to nothing. So where there is a limit, this
// package lowers it until Restore is called, and the reservation fails.
//
// It is initialised before Starlark because Go takes the packages whose imports are ready in the order of their paths,
// and it imports nothing that Starlark does not.
package addressspace
