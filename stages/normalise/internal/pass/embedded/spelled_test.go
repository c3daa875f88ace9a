package embedded_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/judgetest"
)

func TestAnIDHoweverItIsSpelled(t *testing.T) {
	const (
		users = `GET /users => [{"id":"«5f1d7a9c3b01|e08b44a1c702»","name":"Ann"},{"id":"«5f1d7a9c3b02|e08b44a1c703»","name":"Bo"}]` + "\n"
		carts = `GET /carts => [{"id":"«Q2FydDo5|Q2FydDoxMA==»","name":"a"},{"id":"«Q2FydDo4|Q2FydDoxMQ==»","name":"b"}]` + "\n"
	)
	judgetest.Check(t, []judgetest.Case{
		{"after an escape", users + `GET /a => {"to":"/in?next=%2Fusers%2F«5f1d7a9c3b01|e08b44a1c702»"}`, ""},
		{"another after an escape", users + `GET /a => {"to":"/in?next=%2Fusers%2F«5f1d7a9c3b01|e08b44a1c703»"}`, "1 value /to"},
		{"escaped padding", carts + `GET /a => {"to":"/carts/«Q2FydDo5|Q2FydDoxMA%3D%3D»"}`, ""},
		{"another with escaped padding", carts + `GET /a => {"to":"/carts/«Q2FydDo5|Q2FydDoxMQ%3D%3D»"}`, "1 value /to"},
		{"zeros alone before it", `GET /a => {"id":«7|41»,"paper":"0000«07|41»"}`, ""},
		{"zeros before another", `GET /a => {"id":«7|41»,"paper":"0000«07|42»"}`, "0 value /paper"},
		{"the bound of a page", judgetest.Writers + `GET /a => {"next":"/writers?since=«3|4»"}`, ""},
		{"another bound", judgetest.Writers + `GET /a => {"next":"/writers?since=«3|2»"}`, "1 value /next"},
	})
}
