package conformance

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/script"
	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/wire"
	"github.com/mcp-conform/mcp-conform/mockclient"
)

// crossingWait bounds the wait for an answer that tells whether sessions are kept apart.
const crossingWait = time.Second

// crossedPause lets such a server see one session end before the next begins, or it drops both.
const crossedPause = 100 * time.Millisecond

// separateSessions finds an HTTP+SSE server that sends one session's answers to another, as one
// with a single transport object does. That is one finding, and from then on it gets one session at a time.
func (s *serverTest) separateSessions(ctx context.Context, r *serverRun) {
	older := s.pool.take(func(l *link) bool { return l.run == r })
	if older == nil {
		return
	}
	stray, answered := r.overhear(ctx, older.Client)
	if stray != nil {
		s.crossed = true
		s.pool.setLimit(1)
		s.common.Violate("jsonrpc.response-id-matches", verdict.Finding{
			Message:  "an answer came on the stream of another session than the one that asked: keep a transport for each",
			Evidence: []*wire.Event{stray},
		})
	}
	if stray != nil && !answered {
		older.close(ctx) // the newer has taken its place
	} else {
		s.pool.rest(older)
	}
}

// overhear opens a newer session and pings on the older. It returns the answer if the newer heard it.
func (r *serverRun) overhear(ctx context.Context, older *mockclient.Client) (stray *wire.Event, answered bool) {
	const olderID = "mcp-conform-older"
	var heard atomic.Pointer[wire.Event]
	dialling, cancel := wire.WithTimeout(ctx, r.options.Timeout)
	defer cancel()
	trace := r.tracer.connection(fmt.Sprint(r.revision, " ", r.transport))
	newer, err := mockclient.Dial(dialling, r.endpoint.dialer(r.transport), mockclient.Options{
		Revision: r.revision, Transport: r.transport, Tap: func(event *wire.Event) {
			if trace(event); event.From == result.Server && event.JSON().Get("id").Str == olderID {
				heard.Store(event)
			}
		},
	})
	if err != nil {
		return nil, false // the scenarios will meet that too
	}
	defer newer.Close()
	answered = pings(ctx, older, olderID, crossingWait)
	pings(ctx, newer, "mcp-conform-newer", crossingWait) // its own answer comes after whatever else it was sent
	return heard.Load(), answered
}

func pings(ctx context.Context, client *mockclient.Client, id string, patience time.Duration) (answered bool) {
	peer := client.Join(mockclient.Part{})
	defer peer.Leave()
	body := fmt.Appendf(nil, `{"id":%q,"method":"ping"}`, id)
	reply, _ := peer.Play(patience).Exchange(wire.WithClock(ctx), script.Outgoing{Outgoing: wire.Outgoing{Body: body}})
	return reply.Answer != nil
}
