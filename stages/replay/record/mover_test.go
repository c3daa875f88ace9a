package record

import (
	"io"
	"net/url"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/fidelity/fidelity/stages/replay/internal/origin"
)

func testMover() *mover {
	return newMover(must(origin.Parse("https://App.test:443/")), &url.URL{Scheme: "http", Host: "localhost:1"})
}

var moved = map[string]string{
	`"https://app.test/a" https://app.test`: `"http://localhost:1/a" http://localhost:1`,
	`https:\/\/app.test\/a`:                 `http:\/\/localhost:1\/a`,
	`?to=https%3A%2F%2Fapp.test%2Fa`:        `?to=http%3A%2F%2Flocalhost%3A1%2Fa`,
	`https://app.test:443/a`:                `http://localhost:1/a`,
	`wss://app.test/a src="//app.test/a"`:   `ws://localhost:1/a src="//localhost:1/a"`,
	`See https://app.test.`:                 `See http://localhost:1.`,
}

const unmoved = "https://app.test.au https://app.test:4430 https://app.tester http://app.test https://app.test@b.test " +
	"https%3A%2F%2Fapp.test%3A81 https://app.te"

func TestOnlyTheApplicationsOriginMoves(t *testing.T) {
	for text, want := range moved {
		equal(t, text, testMover().text(text), want)
	}
	equal(t, "other origins", testMover().text(unmoved), unmoved)
}

func FuzzPiecesMoveAsTheWholeDoes(f *testing.F) {
	for text := range moved {
		f.Add(text + unmoved)
	}
	f.Fuzz(func(t *testing.T, text string) {
		pieces := must(io.ReadAll(testMover().reader(iotest.OneByteReader(strings.NewReader(text)))))
		equal(t, "text", string(pieces), testMover().text(text))
	})
}

func TestCookiesFitTheProxy(t *testing.T) {
	for cookie, want := range map[string]string{
		"domain=a; domain=.app.test; Path=/; secure": "domain=a; Path=/",
		"__Host-a=1; Secure":                         "__Host-a=1; Secure",
		"a=1; Secure; SameSite=None":                 "a=1; Secure; SameSite=None",
	} {
		equal(t, cookie, cookieForProxy(cookie), want)
	}
}
