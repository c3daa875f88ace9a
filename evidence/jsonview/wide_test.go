package jsonview_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

func TestGetFindsEachMemberAtAnyWidth(t *testing.T) {
	for _, width := range []int{1, 31, 32, 33, 80, 170, 171, 1000} {
		members := []string{}
		for i := range width {
			members = append(members, fmt.Sprintf(`"k%d":{"inner":%d}`, i, i))
		}
		object := "{" + strings.Join(members, ",") + `,"\u00e9":1,"":2}`
		root, err := jsonview.Parse("[" + object + "," + object + "]")
		if err != nil {
			t.Fatal(err)
		}
		for _, v := range root.Elements() {
			for key, want := range v.Members() {
				if got := v.Get(key); got != want {
					t.Fatalf("width %d: Get(%q) = %s, want %s", width, key, got.Raw(), want.Raw())
				}
			}
			if got := v.Get("inner"); got.Exists() {
				t.Errorf("width %d: found %s, which is a member's member", width, got.Raw())
			}
		}
	}
}
