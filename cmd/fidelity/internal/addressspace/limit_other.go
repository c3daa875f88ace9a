//go:build !linux

package addressspace

// Restore does nothing, since the limit is lowered only on Linux.
func Restore() {}
