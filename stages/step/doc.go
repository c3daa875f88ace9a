// Package step holds the types that travel between the stages of a comparison, and the two things that plug into
// them: an Environment, which answers calls, and a Pass, which excuses differences.
package step
