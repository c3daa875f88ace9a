package secret

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

func TestIsName(t *testing.T) {
	for _, name := range strings.Fields(`password PASSWORD Password2 passwordConfirm password_confirmation user[password]
		user_pass token accessToken access_token csrfmiddlewaretoken X-CSRF-Token _csrf secret client_secret api_key apiKey
		APIKey APIKEY apikey X-API-Key privatekey aws_secret_access_key tokenKey Authorization Set-Cookie PHPSESSID
		refresh_tokens passWord JWT pw userPw user_pw`) {
		if !IsName(name) {
			t.Errorf("%s is a secret's name", name)
		}
	}
	for _, name := range append(strings.Fields(`token_count tokenType max_tokens author authority key sort_key monkey bypass
		password_changed_at secretary value hash id 7 public_key session_id`), "") {
		if IsName(name) {
			t.Errorf("%s is not a secret's name", name)
		}
	}
}

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"pwd=it's&u='/a?token=abc'":                     "pwd=***&u='/a?token=***'",
		"a=1&token=abc&b=2":                             "a=1&token=***&b=2",
		"user%5Bpassword%5D=a%20b,c&x=1":                "user%5Bpassword%5D=***&x=1",
		"/in?next=%2Fa%3Fapi_key%3Dabc&x=1":             "/in?next=***&x=1",
		"filter=%7B%22token%22%3A%22abc%22%7D":          "filter=***",
		"https://bo:abc@host/a ssh://git@host":          "https://bo:***@host/a ssh://git@host",
		`{"token": "a\"b\\", "n": 1}`:                   `{"token": "***", "n": 1}`,
		`{\"token\":\"a\\\"b\",\"n\":1}`:                `{\"token\":\"***\",\"n\":1}`,
		`{"secret":{"a":"}"},"token":12,"pwd":null}`:    `{"secret":***,"token":***,"pwd":null}`,
		`{"password":"cut sho`:                          `{"password":"***`,
		"curl -H 'Authorization: Basic abc' --token xy": "curl -H 'Authorization: ***' --token ***",
		"Bearer abc.def":                                "Bearer ***",
		"password12:3abc":                               "password12:***",
		"password ://abc":                               "password :***",
		"invalid token \"password\"\n\nabc":             "invalid token \"password\"\n\n***",
		"run --token xy":                                "run --token ***",
		"at 12:30, password12: abc":                     "at 12:30, password12: ***",
		"sent Bearer abc.def":                           "sent Bearer ***",
		"export API_KEY=abc; ls":                        "export API_KEY=*** ls",
		`<input name="_csrf" type=hidden value="abc">`:  `<input name="_csrf" type=hidden value="***">`,
		"<a><password>abc</password></a>":               "<a><password>***</password></a>",
		"name=\"password\"\r\n\r\nabc\r\n--b":           "name=\"password\"\r\n\r\n***\r\n--b",
		"the token expired; token_count=7":              "the token expired; token_count=7",
	} {
		if got := Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAppendJSON(t *testing.T) {
	v, err := jsonview.Parse(`[{"a": {"Token": {"b": 1}}, "has_password": true, "url": "/x?api_key=abc",
		"in": "{\"password\":\"abc\"}", "pair": {"value": "abc", "name": "Cookie"}}, 1.0]`)
	if err != nil {
		t.Fatal(err)
	}
	want := `[{"a":{"Token":"***"},"has_password":true,"url":"/x?api_key=***","in":"{\"password\":\"***\"}",` +
		`"pair":{"value":"***","name":"Cookie"}},1]`
	if got := string(AppendJSON(nil, v, 0)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := string(AppendJSON(nil, v, 10)); len(got) > 40 || !strings.HasPrefix(got, want[:10]) {
		t.Errorf("with a limit: %s", got)
	}
}

func FuzzText(f *testing.F) {
	f.Add(`{\"token\":[`, "abc")
	f.Add(`a://b:c@ <token>%3D`, `"\`)
	f.Fuzz(func(t *testing.T, text, password string) {
		Text(text)
		if password != "" {
			masked := Text(`{"password":` + string(jsonview.AppendQuoted(nil, password)) + "}")
			if masked != `{"password":"***"}` {
				t.Errorf("%q was masked as %s", password, masked)
			}
		}
	})
}
