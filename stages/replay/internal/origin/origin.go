// Package origin reads the address of an application that is to be called.
package origin

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// DefaultPort returns ":80" for http, ":443" for https, and "" for any other scheme.
func DefaultPort(scheme string) string {
	return map[string]string{"http": ":80", "https": ":443"}[scheme]
}

// Parse returns a scheme and a host, spelled as a record's origin is. It does not repeat the text in its errors, since that
// may hold a password.
func Parse(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	switch {
	case err != nil || DefaultPort(u.Scheme) == "" || u.Hostname() == "":
		return nil, errors.New("the application's URL must be like http://localhost:8000 or https://example.com")
	case u.User != nil:
		return nil, errors.New("the application's URL must hold no user or password: those go in a header")
	case strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "":
		return nil, fmt.Errorf("the application's URL must be an origin alone, %s://%s: each call has its own path", u.Scheme, u.Host)
	}
	return &url.URL{Scheme: u.Scheme, Host: strings.TrimSuffix(strings.ToLower(u.Host), DefaultPort(u.Scheme))}, nil
}
