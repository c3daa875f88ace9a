package standin

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

func tablesOf(body evidence.Body) (conceal, reveal *Table) {
	return Find([]*evidence.Capture{{Records: []evidence.Record{{Response: body}}}})
}

func TestCredentialsAreSwappedAndComeBack(t *testing.T) {
	for _, text := range []string{
		`{"token":"hunter2/aB3+dE5=","url":"\/a?t=hunter2%2FaB3%2BdE5%3D","by":{"hunter2\/aB3+dE5=":1}}`,
		`{"password":"hunter","secrets":["hunter5"]}`,
		`{"credentials":{"key":"hunter2aB3dE5fG7"}}`,
		`[{"name":"Authorization","value":"Bearer hunter2aB3dE5fG7"}]`,
		`[{"name":"Authorization","value":"Bearer hunter2"}]`,
		`{"next":"/a?page=2&token=hunter4"}`,
		`{"raw":"{\"password\":\"hunter6\"}"}`,
		`{"token":"hunter2aB3dE5fG7","key":"hunter2aB3dE5fG7"}`,
		`access_token=hunter2aB3dE5fG7&scope=all`,
		`<input name="csrf_token" value="hunter7">`,
	} {
		body := evidence.NewBody("text/plain", text)
		conceal, reveal := tablesOf(body)
		served := conceal.Body(body)
		if strings.Contains(served.Text, "hunter") {
			t.Errorf("%s is served as %s", text, served.Text)
		}
		if back := reveal.Body(served); back.Text != text && (!body.JSON.Exists() || !jsonview.Equal(back.JSON, body.JSON)) {
			t.Errorf("%s came back as %s", text, back.Text)
		}
	}
}

func TestOtherValuesStay(t *testing.T) {
	conceal, _ := tablesOf(evidence.NewBody("application/json",
		`{"password":"admin","secret":"password","token":"****","next_page_token":"aB3dE5fG7hJ9","next":"/a?pageToken=kL1mN3pQ5rS7"}`))
	for _, text := range []string{
		`{"user": "admin", "password": "its own", "token": "****"}`,
		`{"next_page_token": "aB3dE5fG7hJ9", "next": "/a?pageToken=kL1mN3pQ5rS7&user=admin"}`,
	} {
		body := evidence.NewBody("application/json", text)
		if served := conceal.Body(body); !jsonview.Equal(served.JSON, body.JSON) {
			t.Errorf("%s is served as %s", text, served.Text)
		}
	}
}
