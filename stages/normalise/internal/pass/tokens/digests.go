package tokens

import (
	"crypto/md5"  //nolint:gosec // It recognises an application's digests, and protects nothing.
	"crypto/sha1" //nolint:gosec // The same.
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/structure"
	"github.com/fidelity/fidelity/stages/step"
)

// digestWords name what is computed from content. "hash" and "sha" are not here, since a commit's holds its time.
var digestWords = names.SetOf("checksum digest md5 md5sum sha256 sha256sum sha384 sha512 crc crc32 crc32c blake2 blake3 integrity")

// hashWords name a digest or a revision. With one of contentWords they name a digest: "content_hash".
var (
	hashWords    = names.SetOf("hash sha sha1 etag fingerprint sum")
	contentWords = names.SetOf("content file body data")
)

func namesDigest(words []string) bool {
	return digestWords.HasAny(words) || hashWords.HasAny(words) && contentWords.HasAny(words)
}

// hasDigestShape reports whether a run is as long as a common digest in hexadecimal, or ends a text as one in base64 does.
func hasDigestShape(run, text string) bool {
	switch len(run) {
	case 2 * md5.Size, 2 * sha1.Size, 2 * sha256.Size224, 2 * sha256.Size, 2 * sha512.Size384, 2 * sha512.Size:
		return scalar.All(run, scalar.IsHex)
	}
	return strings.HasSuffix(text, "=")
}

// digestsRequest reports whether a value holds the digest of the live request's body, or of a string or a part in it.
func digestsRequest(p *step.Place, run, value string) bool {
	body := p.Step().Places.Request.Body
	if body.Text == "" || len(body.Text) > maxSearched || !hasDigestShape(run, value) {
		return false
	}
	return holdsDigest(value, []byte(body.Text)) || digestsString(structure.Of(body), value)
}

func digestsString(v jsonview.Value, value string) bool {
	for child := v.First(); child.Exists(); child = child.Next() {
		if digestsString(child, value) {
			return true
		}
	}
	if v.Kind() != jsonview.String {
		return false
	}
	decoded, err := base64.StdEncoding.DecodeString(v.Text())
	return holdsDigest(value, []byte(v.Text())) || err == nil && holdsDigest(value, decoded)
}

func holdsDigest(value string, content []byte) bool {
	for _, sum := range [][]byte{
		new(md5.Sum(content))[:], new(sha1.Sum(content))[:], //nolint:gosec // As above.
		new(sha256.Sum256(content))[:], new(sha512.Sum512(content))[:],
	} {
		if strings.Contains(strings.ToLower(value), hex.EncodeToString(sum)) || strings.Contains(value, base64.StdEncoding.EncodeToString(sum)) {
			return true
		}
	}
	return false
}
