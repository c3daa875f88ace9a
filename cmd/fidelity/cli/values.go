package cli

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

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

// A positive is a flag's count. Zero stands for the default.
type positive int

func (p *positive) Type() string   { return "int" }
func (p *positive) String() string { return strconv.Itoa(int(*p)) }

func (p *positive) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return errors.New("want a whole number above zero")
	}
	*p = positive(n)
	return nil
}

// A share is a flag's number from 0 to 1, or nil if the flag was not given.
type share struct{ value *float64 }

func (s *share) Type() string { return "float64" }

func (s *share) String() string {
	if s.value == nil {
		return ""
	}
	return strconv.FormatFloat(*s.value, 'f', -1, 64)
}

func (s *share) Set(text string) error {
	if percent, isPercent := strings.CutSuffix(text, "%"); isPercent {
		text = percent + "e-2"
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) || x < 0 || x > 1 {
		return errors.New("want a share from 0 to 1, such as 0.95 or 95%")
	}
	s.value = &x
	return nil
}

// A timeout is a flag's length of time.
type timeout time.Duration

func (t *timeout) Type() string   { return "duration" }
func (t *timeout) String() string { return time.Duration(*t).String() }

func (t *timeout) Set(text string) error {
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return errors.New("want a time above zero, such as 500ms, 30s or 2m")
	}
	*t = timeout(d)
	return nil
}
