package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcp-conform/mcp-conform/internal/process"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

// endpoint is the way to a server.
type endpoint struct {
	target *Target
	// transport is the one that the user chose or that the target implies. It is empty if it must be detected.
	transport wire.Transport
	url       string
	client    *wire.Client
	authorize func(context.Context) (string, error)
	// server is the process behind url, if we started it.
	server *process.Process
	stop   func()
}

func newEndpoint(t *Target) (*endpoint, error) {
	e := &endpoint{target: t, url: t.URL, stop: func() {}}
	if t.Transport != "" {
		if err := e.transport.UnmarshalText([]byte(t.Transport)); err != nil {
			return nil, err
		}
	}
	overHTTP := t.URL != "" || t.Handler != nil
	switch {
	case !overHTTP && len(t.Command) == 0 && t.Pipes == nil:
		return nil, errors.New("no server to test: give a command after --, or --url")
	case !overHTTP && cmp.Or(e.transport, wire.Stdio) != wire.Stdio:
		return nil, fmt.Errorf("the %s transport needs --url", e.transport)
	case !overHTTP:
		e.transport = wire.Stdio
	case e.transport == wire.Stdio:
		return nil, errors.New("the stdio transport takes a command, and no --url")
	case t.Handler == nil:
		if _, err := wire.ParseURL(t.URL); err != nil {
			return nil, err
		}
	}
	return e, nil
}

func (t *Target) command() process.Command {
	return process.Command{Argv: t.Command, Env: t.Env, Dir: t.Dir}
}

func (e *endpoint) dialer(transport wire.Transport) wire.Dialer {
	overHTTP := wire.HTTPDialer{URL: e.url, Header: e.target.Header, Authorize: e.authorize, Client: e.client}
	switch {
	case transport == wire.HTTP:
		return overHTTP
	case transport == wire.HTTPSSE:
		return wire.SSEDialer(overHTTP)
	case e.target.Pipes != nil:
		return wire.PipeDialer(e.target.Pipes)
	}
	return wire.StdioDialer{Command: e.target.command()}
}

// assumedTransport is the transport to try first.
func (e *endpoint) assumedTransport() wire.Transport { return cmp.Or(e.transport, wire.HTTP) }

func (e *endpoint) loopback() bool { return e.url == "" || wire.IsLoopback(e.url) }

// start brings up the server behind the URL, if that is ours to do.
func (e *endpoint) start(ctx context.Context, limit time.Duration, tap wire.Tap) error {
	if e.transport == wire.Stdio {
		return nil
	}
	e.client = wire.NewClient(e.target.RoundTripper)
	switch {
	case e.target.Handler != nil:
		address, stop, err := wire.Serve(ctx, e.target.Handler)
		if err == nil {
			e.url, e.stop = address+"/"+strings.TrimPrefix(cmp.Or(e.url, "mcp"), "/"), stop
		}
		return err
	case len(e.target.Command) > 0:
		return e.launch(ctx, limit, tap)
	}
	return nil
}

func (e *endpoint) close() {
	if e.client != nil {
		e.client.CloseIdleConnections()
	}
	e.stop()
}

func (e *endpoint) launch(ctx context.Context, limit time.Duration, tap wire.Tap) (err error) {
	if e.server, err = wire.Launch(ctx, e.target.command(), e.url, limit, wire.LogWriter(tap)); err == nil {
		e.stop = func() { e.server.Stop(0) }
	}
	return err
}

func (e *endpoint) stderrTail() string {
	if e.server == nil {
		return ""
	}
	return e.server.StderrTail()
}
