package secret

import (
	"regexp"
	"strconv"
	"strings"
)

// shortestGrant leaves out what is more likely a country's code than a login's.
const shortestGrant = 16

// grants finds the parameters that open something to whoever holds them, though a member of that name is ordinary data.
var grants = regexp.MustCompile(
	`(?i)((?:^|[?&#])(?:code|ticket|sig|signature|x-amz-signature|x-goog-signature)=)[^&#"'<>\s]{` + strconv.Itoa(shortestGrant) + `,}`)

// Grants masks the code of a login and the signature of a link, in a URL, a query or a form.
//
//	/callback?code=SplxlOBeZQQYbYS6WxSbIA
func Grants(s string) string {
	for parameter := range strings.SplitSeq(s, "&") {
		if _, value, _ := strings.Cut(parameter, "="); len(value) >= shortestGrant {
			return grants.ReplaceAllString(s, "${1}"+Mask)
		}
	}
	return s
}
