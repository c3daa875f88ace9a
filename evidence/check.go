package evidence

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Check returns a *LoadError unless the manifest was made from this capture: from Evidence with its id, or from a HAR
// with its digest. A manifest that names no parent fits any capture.
func (m *Manifest) Check(c *Capture) error {
	digest, isHAR := strings.CutPrefix(c.ID, digestPrefix)
	if m.ParentID == "" || m.ParentID == c.ID || isHAR && strings.EqualFold(digest, m.ParentSHA256) {
		return nil
	}
	parent := m.ParentID
	if isHAR && m.ParentSHA256 != "" {
		parent = digestPrefix + m.ParentSHA256
	}
	return &LoadError{
		File: c.Label, Kind: InvalidValue, Member: []string{"evidence_id"}, Expected: m.ParentID,
		Err: fmt.Errorf("the manifest was made from %.80q, but this capture is %.80q; "+
			"give the capture that it was made from, or leave the manifest out to derive one", parent, c.ID),
	}
}

// CheckProbe returns a *LoadError for a browser scenario that cannot be a probe: one that was told not to record
// response bodies, or not to record request bodies and that replays a POST, PUT or PATCH. A HAR always passes.
func (c *Capture) CheckProbe() error {
	refuse := func(cause string) error { return &LoadError{File: c.Label, Kind: InvalidValue, Err: errors.New(cause)} }
	if c.NoResponseBodies {
		return refuse("it was captured without response bodies; capture it again with capture.network.response_body set to true")
	}
	if !c.NoRequestBodies {
		return nil
	}
	origin := c.Origin()
	for i := range c.Records {
		if r := &c.Records[i]; r.Origin == origin && takesBody(r.Request.Method) {
			return refuse(fmt.Sprintf("record %d is a %s, but it was captured without request bodies; "+
				"capture it again with capture.network.request_body set to true", r.Ordinal, r.Request.Method))
		}
	}
	return nil
}

func takesBody(method string) bool { return method == "POST" || method == "PUT" || method == "PATCH" }

// Warnings says, a sentence each, what about the recording makes a comparison weaker than it looks.
// They do not name the file.
func (c *Capture) Warnings() []string {
	var warnings []string
	if len(c.Records) > 0 && !slices.ContainsFunc(c.Records, func(r Record) bool { return r.Status != 0 }) {
		warnings = append(warnings, "no entry has both a usable request and an answer, so nothing in it is compared; "+
			"each needs a method, an absolute URL, and a status that is a number")
	}
	if unrecorded, recorded := c.countJSONBodies(); unrecorded > recorded && c.detached == 0 {
		warnings = append(warnings, fmt.Sprintf("it seems to have been saved without bodies (%d of %d answers lack one), "+
			"so only their statuses count; save it again with content", unrecorded, unrecorded+recorded))
	}
	if c.detached > 0 {
		warnings = append(warnings, fmt.Sprintf("attached files are missing or outside its folder, so their bodies count as "+
			"not recorded (%d in all); keep the files beside the HAR", c.detached))
	}
	if c.compressed > 0 {
		warnings = append(warnings, fmt.Sprintf("bodies that are damaged or inflate past a limit were left compressed, "+
			"and are compared as bytes (%d in all)", c.compressed))
	}
	return warnings
}

// countJSONBodies counts the answers that should have a body: the JSON-like ones, or all if there are none of those.
// Browsers leave out cached images and scripts even when they save content.
func (c *Capture) countJSONBodies() (unrecorded, recorded int) {
	var all, json [2]int
	for i := range c.Records {
		r := &c.Records[i]
		isEmpty := r.Response.Kind == NoBody || r.statedEmpty && !IsJSONLike(r.Response.MediaType)
		if r.Status < 200 || r.Status/100 == 3 || isEmpty {
			continue
		}
		has := 1
		if r.Response.Kind == UnrecordedBody {
			has = 0
		}
		all[has]++
		if IsJSONLike(r.Response.MediaType) {
			json[has]++
		}
	}
	if json == [2]int{} {
		return all[0], all[1]
	}
	return json[0], json[1]
}
