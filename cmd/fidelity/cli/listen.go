package cli

import (
	"context"
	"errors"
	"net"
	"strconv"
	"strings"
)

// listenAddress puts a port that names no host on loopback.
func listenAddress(given string) (string, error) {
	if given == "" {
		return "", nil
	}
	address := given
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if _, portErr := strconv.ParseUint(port, 10, 16); errors.Join(err, portErr) != nil {
		return "", usagef("--listen %q: want a port such as 8080, or HOST:PORT", given)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port), nil
}

// listenAt opens a port. If other machines can reach it, it warns of what they can then do.
func (a *app) listenAt(ctx context.Context, address, theyCan string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	if bound, ok := listener.Addr().(*net.TCPAddr); ok && !bound.IP.IsLoopback() {
		a.warn("whoever can reach %s can %s", address, theyCan)
	}
	return listener, nil
}
