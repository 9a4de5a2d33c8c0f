// Package relay gives a stdio client a server to start that needs no arguments and no environment.
//
// The executable is a link to the running program, whose name holds a loopback port. Started under
// such a name, the program only carries its standard streams to that port, where the mock is.
package relay

import (
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
)

const namePrefix = "mcp-conform-relay-"

// The streams that a packet may belong to. An empty packet of stdin is its end.
const (
	stdin byte = iota
	stdout
	stderr
)

// This is in init because the program may be someone's test binary, whose main is not ours.
func init() {
	path, _ := os.Executable() // a program that cannot find itself was not linked to either
	port, isRelay := strings.CutPrefix(strings.TrimSuffix(filepath.Base(path), ".exe"), namePrefix)
	if !isRelay {
		return
	}
	if err := carry(port); err != nil {
		fmt.Fprintln(os.Stderr, "mcp-conform:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func carry(port string) error {
	conn, err := net.Dial("tcp", net.JoinHostPort("127.0.0.1", port))
	if err != nil {
		return fmt.Errorf("the test that this mock belonged to is over: %w", err)
	}
	go func() {
		input := packetWriter{conn, stdin}
		_, _ = io.Copy(input, os.Stdin)
		_, _ = input.Write(nil) // if the mock has gone, the loop below ends too
	}()
	for {
		stream, size, err := readHead(conn)
		if err != nil {
			return nil //nolint:nilerr // the mock ends the connection to end the process
		}
		output := os.Stdout
		if stream == stderr {
			output = os.Stderr
		}
		if _, err := io.CopyN(output, conn, size); err != nil {
			return err
		}
	}
}

// packetWriter sends each write as one packet: the stream, the length and the bytes.
type packetWriter struct {
	conn   net.Conn
	stream byte
}

func (w packetWriter) Write(data []byte) (int, error) {
	head := binary.BigEndian.AppendUint32([]byte{w.stream}, uint32(len(data)))
	if _, err := w.conn.Write(append(head, data...)); err != nil {
		return 0, err
	}
	return len(data), nil
}

func readHead(conn io.Reader) (stream byte, size int64, err error) {
	var head [5]byte
	_, err = io.ReadFull(conn, head[:])
	return head[0], int64(binary.BigEndian.Uint32(head[1:])), err
}
