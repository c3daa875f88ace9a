package words

import "github.com/fidelity/fidelity/stages/internal/scalar"

// LooksRandom reports whether a text seems to be made up by a machine.
func LooksRandom(text string) bool { return scalar.LooksRandomAlone(text) }
