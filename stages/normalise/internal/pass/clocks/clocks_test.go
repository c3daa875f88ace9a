package clocks_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestClocks(t *testing.T) {
	judgetest.Check(t, []judgetest.Case{
		{"one format", `GET /a => {"t":"«2026-01-05T06:30:00|2027-11-23T19:02:41»Z"}`, ""},
		{"another separator", `GET /a => {"t":"2026-01-05«T| »06:30:00Z"}`, "0 clock-format /t"},
		{"epochs in one unit", `GET /a => {"created_at":176759460«0|1»}`, ""},
		{"and in two", `GET /a => {"created_at":1767594600«|000»}`, "0 clock-format /created_at"},
	})
}
