package protocol

import "github.com/fidelity/fidelity/evidence"

// An Intent is what a request says that it wants. What the call really does is learned: some submissions only search.
type Intent uint8

// The intents.
const (
	// Unstated is the intent of a request that the protocol has no meaning for.
	Unstated Intent = iota
	// Read asks for what is at the address.
	Read
	// Describe asks about the address, and not for what is there.
	Describe
	// Submit hands the input to the address, which may create something, act, or search.
	Submit
	// Replace stores the input at the address, in place of what is there.
	Replace
	// Amend changes the parts that the input names.
	Amend
	// Remove deletes what is at the address.
	Remove
)

// Sends reports whether calls of this intent usually carry an input.
func (i Intent) Sends() bool { return i == Submit || i == Replace || i == Amend }

// MayWrite reports whether a call of this intent may change something.
func (i Intent) MayWrite() bool { return i.Sends() || i == Remove }

// MayWrite reports whether a request may change an application.
func MayWrite(request *evidence.Request) bool { return Of(request).Intent(request).MayWrite() }
