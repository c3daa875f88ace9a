package secret

import (
	"regexp"
	"strings"
)

// grants finds the parameters that open something to whoever holds them, though a member of that name is ordinary data.
// A short one is more likely a country's code than a login's.
var grants = regexp.MustCompile(`(?i)((?:^|[?&#])(?:code|ticket|sig|signature|x-amz-signature|x-goog-signature)=)[^&#"'<>\s]{16,}`)

// Grants masks the code of a login and the signature of a link, in a URL, a query or a form.
//
//	/callback?code=SplxlOBeZQQYbYS6WxSbIA
func Grants(s string) string {
	if !strings.Contains(s, "=") {
		return s
	}
	return grants.ReplaceAllString(s, "${1}"+Mask)
}
