// Package family runs a command so that it can be ended with all that it starts.
package family
