package tokens

import (
	"crypto/md5"  //nolint:gosec // It recognises an application's digests, and protects nothing.
	"crypto/sha1" //nolint:gosec // The same.
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// digestWords name what is computed from content. "hash" and "sha" are not here, since a commit's holds its time.
var digestWords = names.SetOf("checksum digest md5 md5sum sha256 sha256sum sha384 sha512 crc crc32 crc32c blake2 blake3 integrity")

// hasDigestShape reports whether a run is as long as a common digest in hexadecimal, or ends a text as one in base64 does.
func hasDigestShape(run, text string) bool {
	switch len(run) {
	case 2 * md5.Size, 2 * sha1.Size, 2 * sha256.Size224, 2 * sha256.Size, 2 * sha512.Size384, 2 * sha512.Size:
		return scalar.All(run, scalar.IsHex)
	}
	return strings.HasSuffix(text, "=")
}

// digestsRequest reports whether a run is the digest of the live request's body, or of a string in it.
func digestsRequest(p *step.Place, run string) bool {
	body := p.Step().Places.Request.Body
	if body.Text == "" || len(body.Text) > maxSearched || !hasDigestShape(run, "") {
		return false
	}
	return isDigestOf(body.Text, run) || digestsString(body.JSON, run)
}

func digestsString(v jsonview.Value, run string) bool {
	for child := v.First(); child.Exists(); child = child.Next() {
		if digestsString(child, run) {
			return true
		}
	}
	return v.Kind() == jsonview.String && isDigestOf(v.Text(), run)
}

func isDigestOf(content, run string) bool {
	var sum []byte
	switch len(run) {
	case 2 * md5.Size:
		sum = new(md5.Sum([]byte(content)))[:] //nolint:gosec // As above.
	case 2 * sha1.Size:
		sum = new(sha1.Sum([]byte(content)))[:] //nolint:gosec // As above.
	case 2 * sha256.Size:
		sum = new(sha256.Sum256([]byte(content)))[:]
	}
	return strings.EqualFold(hex.EncodeToString(sum), run)
}
