package simulator_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestEveryFieldOfAWideDocumentIsStored(t *testing.T) {
	document := func(version string) string {
		fields := make([]string, 1100)
		for i := range fields {
			fields[i] = fmt.Sprintf(`"option%d":"%s %d"`, i, version, i)
		}
		return "{" + strings.Join(fields, ",") + "}"
	}
	saveAndRead := func(version string) string {
		return fmt.Sprintf("PUT /settings %[1]s => 200 %[1]s\nGET /settings => 200 %[1]s\n", document(version))
	}
	teach(t, []lesson{{name: "1,100 fields", capture: saveAndRead("red") + saveAndRead("green"), calls: saveAndRead("blue")}})
}
