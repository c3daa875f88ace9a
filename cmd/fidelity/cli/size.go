package cli

import (
	"errors"
	"math"

	"github.com/dustin/go-humanize"
)

// A size is a flag's count of bytes, written as 4096, 256KiB or 2GB. Zero stands for the default.
type size int

func (s *size) Type() string { return "size" }

func (s *size) String() string {
	if *s == 0 {
		return "0"
	}
	return humanize.IBytes(uint64(*s))
}

func (s *size) Set(text string) error {
	n, err := humanize.ParseBytes(text)
	if err != nil || n == 0 || n > math.MaxInt {
		return errors.New("want a size above zero, such as 4096, 256KiB or 2GiB")
	}
	*s = size(n)
	return nil
}
