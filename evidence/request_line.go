package evidence

import (
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"github.com/fidelity/fidelity/evidence/internal/har"
)

// setRequestLine fills in the method, origin, path and query, or says why they are not to be had. The path and query
// stay as written, where net/url would decode or refuse some.
func (r *Record) setRequestLine(call *har.Call, origins *originCache) Reason {
	switch {
	case !call.HasRequest:
		return RequestUnavailable
	case call.URLRedacted:
		return URLRedacted
	}
	scheme, rest, _ := strings.Cut(call.URL, "://")
	end := strings.IndexAny(rest, `/?#\`)
	if end < 0 {
		end = len(rest)
	}
	authority, target := rest[:end], rest[end:]
	origin := origins.of(scheme, authority)
	switch {
	case origin == "":
		return URLUnparseable
	case call.Method == "":
		return MethodUnavailable
	case strings.HasPrefix(target, `\`):
		return URLUnparseable
	}
	if strings.Contains(authority, "@") {
		target = strings.Clone(target) // so that no copy of the user info is kept alive
	}
	target, _, _ = strings.Cut(target, "#")
	r.Origin, r.Request.Method = origin, call.Method
	r.Request.Path, r.Request.Query, _ = strings.Cut(target, "?")
	if r.Request.Path == "" {
		r.Request.Path = "/"
	}
	return ""
}

// An originCache remembers the last origin, which is nearly always the next one too.
type originCache struct{ scheme, authority, origin string }

func (c *originCache) of(scheme, authority string) string {
	if scheme != c.scheme || authority != c.authority {
		*c = originCache{scheme, authority, originOf(strings.ToLower(scheme), authority)}
	}
	return c.origin
}

// defaultPorts lists the schemes whose URLs have an origin.
var defaultPorts = map[string]uint64{"http": 80, "https": 443, "ws": 80, "wss": 443, "ftp": 21}

// originOf returns the origin as a browser spells it, or "" if there is none.
func originOf(scheme, authority string) string {
	usual, ok := defaultPorts[scheme]
	if !ok || strings.ContainsAny(authority, "\t\r\n") {
		return ""
	}
	host, port := authority[strings.LastIndexByte(authority, '@')+1:], ""
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		host, port = host[:colon], host[colon+1:]
	}
	host = canonicalHost(host)
	if host == "" {
		return ""
	}
	if port != "" {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil {
			return ""
		}
		if number != usual {
			host += ":" + strconv.FormatUint(number, 10)
		}
	}
	return scheme + "://" + host
}

var hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))

func canonicalHost(host string) string {
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		address, err := netip.ParseAddr(host[1 : len(host)-1])
		if err != nil || !address.Is6() || address.Zone() != "" {
			return ""
		}
		return "[" + address.String() + "]"
	}
	host = strings.ToLower(DecodeSegment(host))
	if strings.ContainsFunc(host, func(r rune) bool { return r >= utf8.RuneSelf }) {
		if len(host) > 1024 { // no such name resolves, and Punycode takes quadratic time
			return ""
		}
		var err error
		host, err = hostNames.ToASCII(host)
		if err != nil {
			return ""
		}
	}
	if strings.ContainsFunc(host, func(r rune) bool { return r <= ' ' || strings.ContainsRune("#%/:<>?@[\\]^|\x7f", r) }) {
		return ""
	}
	return canonicalIPv4(host)
}

// canonicalIPv4 reads a host that ends in a number as an address, in the short, octal and hex forms too.
// It returns any other host unchanged.
func canonicalIPv4(host string) string {
	parts := strings.Split(strings.TrimSuffix(host, "."), ".")
	last := parts[len(parts)-1]
	if _, isNumber := addressPart(last); !isNumber && FormatRule(last) != "numeric" {
		return host
	}
	var address uint64
	for i, part := range parts {
		n, ok := addressPart(part)
		width := 8
		if i == len(parts)-1 {
			width = 32 - 8*i
		}
		if !ok || i > 3 || n>>width != 0 {
			return ""
		}
		address = address<<width | n
	}
	return netip.AddrFrom4([4]byte{byte(address >> 24), byte(address >> 16), byte(address >> 8), byte(address)}).String()
}

func addressPart(part string) (uint64, bool) {
	base := 10
	if digits, isHex := strings.CutPrefix(part, "0x"); isHex {
		part, base = "0"+digits, 16
	} else if strings.HasPrefix(part, "0") {
		base = 8
	}
	n, err := strconv.ParseUint(part, base, 64)
	return n, err == nil
}
