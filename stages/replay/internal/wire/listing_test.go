package wire

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/step"
)

func TestEveryQueryNameCanBeSentThroughAShortListing(t *testing.T) {
	wide := &evidence.Tool{Method: "GET", Template: "/a", Query: []string{"$top", "top", "page[size]", "page_size", "é", "more_query"}}
	for i := range 100 {
		wide.Query = append(wide.Query, fmt.Sprintf("filter[field%d][_eq]", i))
	}
	slices.Sort(wide.Query)
	names := NamesOf(wide)
	used := step.Call{Request: evidence.Request{Query: "filter[field99][_eq]=1"}}
	listing := names.Listing(&Seen{Calls: []step.Call{used}})
	if len(listing.Properties) != maxListedArguments || listing.Properties["filter_field99_eq"] == nil {
		t.Errorf("the arguments are %v", listing.PropertyOrder)
	}
	for name := range listing.Properties {
		if !validName.MatchString(name) {
			t.Errorf("%q is listed", name)
		}
	}
	held := names.InputSchema(nil)
	for _, name := range wide.Query {
		listed, _, err := names.Arguments(&step.Call{Request: evidence.Request{Query: name + "=7"}}, resolve(listing))
		released, _ := jsonview.Parse("{" + strconv.Quote(name) + ":7}")
		for _, arguments := range []jsonview.Value{listed, released} {
			flat := names.Flatten(arguments, false)
			call, _ := names.Call(flat, nil)
			want := []evidence.QueryPair{{Name: name, Value: "7"}}
			got := evidence.ParseQuery(call.Request.Query)
			if err != nil || held.Refusal(flat) != "" || len(got) != 1 || got[0].Name != name || got[0].Value != "7" {
				t.Errorf("%s gives %v, %v, want %v", arguments.Raw(), got, err, want)
			}
		}
	}
}

func TestABodyIsDescribedByThoseThatWereSent(t *testing.T) {
	seen := &Seen{BodyTypes: []string{"object"}, Required: []string{"/book", "/book/state"}}
	for _, text := range []string{`{"book":{"state":"open","tags":["a"],"key":"***","due":null}}`, `{"book":{"state":"shut","year":7,"due":"May"}}`} {
		body, _ := jsonview.Parse(text)
		seen.Bodies = append(seen.Bodies, body)
	}
	text, err := json.Marshal(NamesOf(&evidence.Tool{}).Listing(seen))
	got, _ := jsonview.Parse(string(text))
	want, _ := jsonview.Parse(`{"type":"object","required":["book"],"properties":{"book":{"type":"object","required":["state"],"properties":{
		"state":{"type":"string","examples":["open","shut"]},"tags":{"type":"array","items":{"type":"string","examples":["a"]}},
		"key":{"type":"string"},"due":{"type":["null","string"],"examples":["May"]},"year":{"type":"number"}}}}}`)
	if err != nil || !jsonview.Equal(got.At("/properties/body"), want) || got.Get("required").Raw() != `["body"]` {
		t.Errorf("got %s, %v", text, err)
	}
}
