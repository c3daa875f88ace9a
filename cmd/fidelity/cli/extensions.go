package cli

// Extensions is what a program of your own adds to the command line. The zero value adds nothing.
type Extensions struct{}
