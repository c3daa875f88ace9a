// Fidelity tells whether one thing behaved like another, and if not, where and how. Run "fidelity help".
package main

import "github.com/fidelity/fidelity/cmd/fidelity/cli"

func main() { cli.Main(cli.Extensions{}) }
