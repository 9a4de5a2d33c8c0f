// Package freeport finds a port for a server that we start and that must be told one.
package freeport

import "net"

// Find returns a loopback port that is free just now.
func Find() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}
