package wire

import (
	"context"
	"net/http"

	"github.com/mcp-conform/mcp-conform/internal/suggest"
)

// Transport names a way to carry frames.
type Transport string

// The transports, by the names that flags, files and reports use.
const (
	Stdio Transport = "stdio"
	// HTTP is Streamable HTTP.
	HTTP Transport = "http"
	// HTTPSSE is the HTTP+SSE transport of 2024-11-05.
	HTTPSSE Transport = "sse"
)

// Transports lists every transport.
var Transports = []Transport{Stdio, HTTP, HTTPSSE}

// UnmarshalText reads a transport's name, or one of the other names that hosts give it.
func (t *Transport) UnmarshalText(text []byte) error {
	switch name := Transport(text); name {
	case Stdio, HTTP, HTTPSSE:
		*t = name
	case "streamable-http", "streamableHttp":
		*t = HTTP
	case "http+sse":
		*t = HTTPSSE
	default:
		return suggest.Unknown("transport", string(text), Transports)
	}
	return nil
}

// Outgoing is bytes to send.
type Outgoing struct {
	Body []byte
	// SplitAt, if positive, sends the bytes in two writes, divided there, the second only
	// once the first has been taken where that can be known.
	SplitAt int
	// Unterminated leaves out the newline that ends a stdio frame.
	Unterminated bool

	// Method is the HTTP method, if not POST.
	Method string
	// URL, resolved against the endpoint, replaces it. Credentials go to the endpoint's origin only.
	URL string
	// Header is laid over the connection's headers. A name with no values removes that header.
	Header http.Header
	// Spell, if set, respells the names of the Mcp-* headers on the wire. Events keep their usual form.
	Spell func(name string) string

	// Before, if set, is called with each of the client's events just before it is tapped,
	// so that the sender can tell which answers are its own.
	Before func(*Event)
}

// Conn is a client's connection to a server. It knows nothing of sessions or revisions.
type Conn interface {
	// Send taps the bytes and starts sending them. It does not wait for an answer, and ctx does
	// not bound one. It returns the last Frame tapped, or the Request if there is no body.
	Send(ctx context.Context, out Outgoing) (*Event, error)
	// CloseInput closes the server's stdin. Over HTTP it does nothing.
	CloseInput()
	// Close ends the connection and any process behind it. Nothing is tapped after it returns.
	Close()
}

// Dialer opens connections to one server. On stdio, each is a new process.
type Dialer interface {
	Dial(ctx context.Context, tap Tap) (Conn, error)
}
