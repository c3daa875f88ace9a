package secret

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
)

const drawn = "f3a91c0e7b5d48261a9e0c4b7d2f8e63"

func foundIn(answer string) []string {
	return In(&evidence.Capture{Records: []evidence.Record{{Response: evidence.NewBody("text/plain", answer)}}}).List()
}

func TestOrdinaryValuesAreNotTakenForCredentials(t *testing.T) {
	for _, answer := range []string{
		`{"auth":"BASIC","credentials":"credentials","password":"Password","token":"/oauth/v2/token","secret":"${APP_SECRET}"}`,
		`{"passphrase":"private key passphrase (optional)","password":["must not be blank"],"pw":"__PWRD__"}`,
		`{"credentials":{"user":"bo@example.com","id":"8f3a91c0e7b5","created_at":"2024-01-02T03:04:05Z","strategy":"kerberos"}}`,
		`{"error":"invalid token: authentication failed","hint":"send a Bearer token","next_page_token":"aB3dE5fG7hJ9"}`,
		"The token is invalid. A token is 32 bytes long. The password is too short. The token is ",
		`<a name="token">Tokens</a> <input name="password">Forgotten?</form> <p name="secret">`,
		`{"auth":"SCRAM-SHA-256","a":{"auth":"kerberos"},"authorization":"AWS_IAM","token":{"$ref":"#/components/schemas/Token2"}}`,
		`{"url":"https://auth.dev:8443/login","auth-prod":{"host":"auth-staging:8080"},"hint":"The password is argon2id hashed"}`,
		`{"token_id":"` + drawn + `","TOKEN_URL":"` + drawn + `","link":"/auth/` + drawn + `","args":["--password","-v"]}`,
		`{"password_changed":"2026-01-02T11:00:00Z","token_endpoint":"https://a.test/9188040d-6c67-4c5b/oauth2/v2.0/token"}`,
		`{"files":["src/auth","src/OAuth2Client.ts","token","chunk-4f9a2b7c1d.js"],"route":{"path":"/auth","value":"k7Vm2xZ9"}}`,
		"load('auth','chunk-4f9a2b7c1d.js')\ntests pass " + drawn + "\nGET /api/token " + drawn,
		"token = getAccessToken()\nf(password=self.password_hash)",
	} {
		if found := foundIn(answer); len(found) > 0 {
			t.Errorf("%s has the credentials %q", answer, found)
		}
	}
	for answer, want := range map[string]string{
		`{"password":"my secret horse"}`:           "my secret horse",
		`{"Cookie":"theme=dark; sid=8f3a91c0"}`:    "8f3a91c0",
		"Password=hunter;Server=db":                "hunter",
		"AccountName=a;AccountKey=k7Vm==;Port=1":   "k7Vm==",
		`<p name="pw" rows="2">k7Vm2xZ9</p>`:       "k7Vm2xZ9",
		"Your password is k7Vm2xZ9.":               "k7Vm2xZ9",
		`{"token_prod":"k7Vm2xZ9"}`:                "k7Vm2xZ9",
		`{"credentials":"password-1"}`:             "password-1",
		"ENV DB_PASSWORD wJal9rXU/K7MDE2NG/bPx7Rf": "wJal9rXU/K7MDE2NG/bPx7Rf",
		"password: hunter":                         "hunter",
		"wrong password: hunter22.":                "hunter22",
		"<password><![CDATA[a<b]]></password>":     "a<b",
	} {
		if found := foundIn(answer); !slices.Contains(found, want) {
			t.Errorf("%s has the credentials %q", answer, found)
		}
	}
}

func TestARandomValueBesideANameIsFound(t *testing.T) {
	for _, form := range []string{
		"password: |\n  %s\n", "app:%s@tcp(db:3306)/x", "aws configure set aws_secret_access_key %s", "login bo password %s",
		"define('DB_PASSWORD', '%s');", `os.environ["API_KEY"] = "%s"`, "password = '''%s'''", `const apiKey: string = "%s"`,
		"-----BEGIN RSA PRIVATE KEY-----\n%s\n-----END RSA PRIVATE KEY-----",
		`{"args":["--password","%s"]}`, `[["X-Api-Key","%s"]]`, `[{"ParameterKey":"DBPassword","ParameterValue":"%s"}]`,
		`[{"op":"replace","path":"/password","value":"%s"}]`,
		`{"privateKeyPem":"%s"}`, `{"private_key_data":"%s"}`, `{"api_key_v2":"%s"}`, `{"TOKEN_GITHUB":"%s"}`, `{"db_pass_prod":"%s"}`,
	} {
		f := Finder{Values: new(Values)}
		f.Text(fmt.Sprintf(form, drawn))
		if masked := f.Masker().Text("it is " + drawn); masked != "it is "+Mask {
			t.Errorf("%s has the credentials %q", form, f.List())
		}
	}
}

func TestAColumnOfCSVNamesItsValues(t *testing.T) {
	f := Finder{Values: new(Values)}
	f.Answer(evidence.NewBody("text/csv", "name,api_key,pass\r\n\"Lee, Ann\",k7Vm2xZ9,2026-03-02\r\nBo\r\nCy,q3Lp8wN4,more\r\n"), nil)
	if want := []string{"k7Vm2xZ9", "q3Lp8wN4"}; !slices.Equal(f.List(), want) {
		t.Errorf("got %q, want %q", f.List(), want)
	}
}

func maskerOf(values ...string) *Masker {
	var s Values
	s.Add(values...)
	return s.Masker()
}

func TestMasker(t *testing.T) {
	m := maskerOf("aB3/dE5+fG7hJ9kL==", "admin12", "admin", "sésame ouvre-toi", "k7%41mQ2xZ9", "x9Kq2mV7pL4w.sig0nature")
	for text, want := range map[string]string{
		"/a/aB3%2FdE5%2BfG7hJ9kL%3D%3D/b":    "/a/***/b",
		"q=aB3%252fdE5%252bfG7hJ9kL&r=1":     "q=***&r=1",
		`"aB3\/dE5\u002bfG7hJ9kL=="`:         `"***"`,
		"<i>aB3&#x2F;dE5&#43;fG7hJ9kL==</i>": "<i>***</i>",
		"/by/aB3~1dE5+fG7hJ9kL==/name":       "/by/***/name",
		"sent Ym86YWRtaW4xMg==":              "sent ***==",
		`s\u00e9same+ouvre-toi`:              "***",
		"k7%41mQ2xZ9 k7%2541mQ2xZ9":          "*** ***",
		"get_a_ab3_2fde5_2bfg7hj9kl_3d":      "get_a_***",
		"get_files_x9kq2mv7pl4w":             "get_files_***",
		`"is aB3/dE5+f…`:                     `"is ***…`,
		`…5+fG7hJ9kL is"`:                    `…*** is"`,
		"admin admin123 admin12":             "admin admin123 ***",
		`["aB3","dE5+fG7hJ9kL"]`:             `["aB3","dE5+fG7hJ9kL"]`,
	} {
		if got := m.Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestARowIsSwappedHoweverOftenItsLikeWasClean(t *testing.T) {
	there, _ := NewSwappers([]string{"k7Vm2xZ9"}, []string{"a1Bc3dE5"})
	for range 2 {
		for row, want := range map[string]string{`[{"a":"k7Vm2xZ8"}]`: `[{"a":"k7Vm2xZ8"}]`, `[{"a":"k7Vm2xZ9"}]`: `[{"a":"a1Bc3dE5"}]`} {
			if got := there.JSON(evidence.NewBody("application/json", row).JSON).Raw(); got != want {
				t.Errorf("%s became %s", row, got)
			}
		}
	}
}

func FuzzKnownValues(f *testing.F) {
	f.Add(`\ud83d\u00e9 &#x41; %2 ~1 Ym86YWRt… <a:token>`, "aB3/dE5+é==")
	f.Add(`{"query":"(password: $p)","variables":{"p":"Authorization: Basic"}}`, `"\%41`)
	f.Fuzz(func(t *testing.T, text, value string) {
		Finder{Values: new(Values)}.Text(text)
		value = "k7Vm" + value + "Zq9x2"
		if !IsDistinctive(value) {
			return
		}
		if masked := maskerOf(value).Text(text + " " + value + " " + text); strings.Contains(masked, " "+value+" ") && !strings.Contains(text, value) {
			t.Errorf("%q is still in %q", value, masked)
		}
		there, back := NewSwappers([]string{value, "pw"}, []string{"a1Bc" + value[4:], "ab"})
		back.Text(there.Text(text + " " + value))
	})
}

func BenchmarkMaskerOnAnExcerpt(b *testing.B) {
	var values []string
	for i := range 600 {
		values = append(values, fmt.Sprintf("%x", sha256.Sum256([]byte{byte(i), byte(i >> 8)})))
	}
	m, text := maskerOf(values...), "…"+strings.Repeat("lorem ipsum ", 100)+"…"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		m.Text(text)
	}
}

func FuzzStemsMissNothing(f *testing.F) {
	for _, name := range slices.Concat(endings, lastWords, []string{"api_key", "accessTokens", "pass_word", "%74oken"}) {
		f.Add(name + "=k7Vm")
		f.Add(strings.ToUpper(name) + `: "k7Vm"`)
	}
	for _, text := range []string{
		"db://bo:k7Vm@host", "Basic Ym86azdWbQ==", "Bearer k7Vm", "curl -u bo:k7Vm", "curl --user bo:k7Vm", "a=b;AccountKey=k7Vm",
		`<meta content="k7Vm" name="csrf">`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		found := IsName(text)
		scan(text, layers-1, func(span) bool { found = true; return false })
		if found && !hasStem(text) {
			t.Errorf("%q names a credential, and has no stem", text)
		}
	})
}

func TestAnEscapeHidesNoName(t *testing.T) {
	for _, answer := range []string{`[{"\u0074\u006fken":"k7Vm2xZ9"}]`, `[{"next":"/a?\u0074\u006fken\u003dk7Vm2xZ9"}]`} {
		f := Finder{Values: new(Values)}
		f.Text(answer)
		if !f.Has("k7Vm2xZ9") {
			t.Errorf("%s has the credentials %q", answer, f.List())
		}
	}
}
