package serve

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// admit keeps out the pages of other sites, which a browser on this machine would let call a loopback port. It answers
// the requests that it turns away.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) bool {
	if !s.allowsHost(r) {
		fail(w, http.StatusForbidden, "forbidden", fmt.Sprintf("the Host %q is not this machine's; --allow-host admits it", r.Host))
		return false
	}
	origin := strings.ToLower(r.Header.Get("Origin"))
	if _, host, _ := strings.Cut(origin, "://"); origin == "" || strings.EqualFold(host, r.Host) {
		// A page's script or image tag sends no Origin.
		isOwnSite := slices.Contains([]string{"", "none", "same-origin"}, r.Header.Get("Sec-Fetch-Site"))
		if isOwnSite || r.Header.Get("Sec-Fetch-Dest") == "document" || len(s.options.AllowOrigins) > 0 {
			return true
		}
	}
	if !slices.Contains(s.options.AllowOrigins, origin) && !slices.Contains(s.options.AllowOrigins, "*") {
		fail(w, http.StatusForbidden, "forbidden", "the call is from a page of another origin; --allow-origin admits it")
		return false
	}
	allowCrossOrigin(w, r)
	return true
}

// allowsHost stops DNS rebinding: on loopback, a name that is not loopback's was made to point here.
func (s *Server) allowsHost(r *http.Request) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if !ok || !local.IP.IsLoopback() {
		return true
	}
	host := strings.ToLower(strings.TrimSuffix((&url.URL{Host: r.Host}).Hostname(), "."))
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return true
	}
	if address, err := netip.ParseAddr(host); err == nil && (address.IsLoopback() || address.IsUnspecified()) {
		return true
	}
	return slices.ContainsFunc(s.options.AllowHosts, func(allowed string) bool {
		return strings.EqualFold(allowed, host) || strings.EqualFold(allowed, r.Host)
	})
}

// allowCrossOrigin adds the CORS headers.
func allowCrossOrigin(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))
	header.Set("Access-Control-Allow-Credentials", "true")
	header.Set("Access-Control-Expose-Headers", errorHeader)
	header.Add("Vary", "Origin")
}

func isPreflight(r *http.Request) bool {
	return r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != ""
}

// answerPreflight allows whatever an origin that was admitted asks for.
func answerPreflight(w http.ResponseWriter, r *http.Request) {
	const seconds = "600"
	header := w.Header()
	header.Set("Access-Control-Allow-Methods", r.Header.Get("Access-Control-Request-Method"))
	header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	header.Set("Access-Control-Max-Age", seconds)
	w.WriteHeader(http.StatusNoContent)
}

// parseOrigins spells origins as browsers send them.
func parseOrigins(given []string) ([]string, error) {
	origins := make([]string, len(given))
	for i, text := range given {
		origins[i] = strings.ToLower(strings.TrimSuffix(text, "/"))
		if text == "*" || text == "null" {
			continue
		}
		if u, err := url.Parse(origins[i]); err != nil || u.Host == "" || origins[i] != u.Scheme+"://"+u.Host {
			return nil, fmt.Errorf("%q is not an origin, such as http://localhost:5173", text)
		}
	}
	return origins, nil
}
