package conformance

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/wire"
	"github.com/mcp-conform/mcp-conform/mockclient"
)

// crossingWait bounds the wait for an answer that tells whether sessions are kept apart.
const crossingWait = time.Second

// separateSessions finds an HTTP+SSE server that sends one session's answers to another, as one
// with a single transport object does. That is one finding, and from then on it gets one session at a time.
func (s *serverTest) separateSessions(ctx context.Context, r *serverRun) {
	s.pool.drain(ctx) // nothing that is judged may overhear
	stray := r.overhear(ctx)
	if stray == nil {
		return
	}
	s.pool.setLimit(1)
	s.common.Violate("jsonrpc.response-id-matches", verdict.Finding{
		Message:  "with two sessions open, the answer to one's request came on the other's stream. Keep a transport for each session",
		Observed: "another session's answer", Evidence: []*wire.Event{stray},
	})
}

// overhear opens two sessions, does the handshake on the older, and returns an answer that reached the newer.
func (r *serverRun) overhear(ctx context.Context) *wire.Event {
	ctx, cancel := wire.WithTimeout(ctx, r.options.Timeout)
	defer cancel()
	var stray atomic.Pointer[wire.Event]
	var clients [2]*mockclient.Client
	for i := range clients {
		trace := r.tracer.connection(fmt.Sprint(r.revision, " ", r.transport))
		client, err := mockclient.Dial(ctx, r.endpoint.dialer(r.transport), mockclient.Options{
			Revision: r.revision, Transport: r.transport, Tap: func(event *wire.Event) {
				if trace(event); i == 1 && event.From == result.Server && event.JSON().Get("result.serverInfo").Exists() {
					stray.Store(event)
					cancel()
				}
			},
		})
		if err != nil {
			return nil // the scenarios will meet that too
		}
		defer client.Close()
		clients[i] = client
	}
	_, _ = clients[0].Open(ctx, 0) // its answer is judged elsewhere
	// The newer session's own round trip comes after anything that was sent to it before.
	peer := clients[1].Join(mockclient.Part{})
	_, _ = peer.Play(crossingWait).Call(ctx, "ping", nil)
	return stray.Load()
}
