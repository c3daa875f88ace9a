package aggregate

import "testing"

func TestACountIsKnownByAWholeWord(t *testing.T) {
	for name, want := range map[string]bool{
		"count": true, "totalItems": true, "total_rows": true, "account_count": true,
		"account": false, "county": false, "counterparty": false, "encounter_id": false,
	} {
		if isCount(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
