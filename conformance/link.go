package conformance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/monitor"
	"github.com/mcp-conform/mcp-conform/internal/oauth/signin"
	"github.com/mcp-conform/mcp-conform/internal/redact"
	"github.com/mcp-conform/mcp-conform/internal/script"
	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/wire"
	"github.com/mcp-conform/mcp-conform/mockclient"
)

// farewellWait bounds the wait for a server to end a session that we no longer need.
const farewellWait = time.Second

// link is one watched connection of a run.
type link struct {
	*mockclient.Client
	run     *serverRun
	monitor *monitor.Monitor
	dialer  *redialer
	// spare is set on a process that is kept for its handshake.
	spare bool
	// pool is where the link has a place, if it has one.
	pool *pool
	// heard is set once the server has sent a message, and noise holds its last stdout line that was none.
	heard atomic.Bool
	noise atomic.Pointer[wire.Event]
	// left is set once we have asked the server to end the session.
	left atomic.Bool
}

// dial opens a connection, taking a place in the pool if one is given, and sends nothing.
func (r *serverRun) dial(ctx context.Context, place *pool, capabilities json.RawMessage) (*link, error) {
	if place != nil {
		if err := place.enter(ctx); err != nil {
			return nil, err
		}
	}
	if r.losses.isDown() {
		if place != nil {
			place.leave()
		}
		return nil, errGivenUp
	}
	if r.crossed {
		time.Sleep(crossedPause)
	}
	return r.attach(ctx, &redialer{Dialer: r.endpoint.dialer(r.transport)}, place, capabilities)
}

func (r *serverRun) attach(ctx context.Context, dialer *redialer, place *pool, capabilities json.RawMessage) (*link, error) {
	l := &link{run: r, dialer: dialer, pool: place, monitor: monitor.New(monitor.Options{
		Judged: result.Server, Revision: r.revision, Transport: r.transport, Ledger: r.ledger, Capabilities: r.known.Capabilities,
	})}
	trace := r.tracer.connection(fmt.Sprint(r.revision, " ", r.transport))
	ctx, cancel := wire.WithTimeout(wire.WithClock(ctx), r.startLimit())
	defer cancel()
	client, err := mockclient.Dial(ctx, dialer, mockclient.Options{
		Revision: r.revision, Transport: r.transport, Capabilities: capabilities, InputSchema: r.inputSchema,
		Answered: r.losses.noteAnswer, Unheeded: &r.losses.unheeded,
		Tap: func(event *wire.Event) {
			trace(event)
			l.noteRefusal(event)
			l.observe(event)
		},
	})
	if l.Client = client; err != nil {
		l.release()
		return nil, err
	}
	return l, nil
}

// connect opens a connection and does its handshake.
func (r *serverRun) connect(ctx context.Context, place *pool, capabilities json.RawMessage) (*link, error) {
	// A process that fails beside another may only be the second instance of a server that allows one.
	telling := r.transport != wire.Stdio || place != nil && !place.crowded()
	l, err := r.dial(ctx, place, capabilities)
	if err != nil {
		return nil, err
	}
	reply, err := l.Open(ctx, r.startLimit())
	if unanswered, _ := errors.AsType[*script.Unanswered](err); telling {
		r.losses.noteOpening(unanswered)
	}
	if err == nil && !reply.Result.Exists() && r.known.Opening.Result.Exists() {
		err = &script.Untestable{Gap: verdict.Gap{Why: "the server refused another connection: " + reply.Observed()}}
	}
	if err != nil {
		l.close(ctx)
		return nil, err
	}
	return l, nil
}

func (l *link) observe(event *wire.Event) {
	l.monitor.Observe(event)
	switch {
	case event.Kind == wire.Stderr:
		l.run.judgeLog(l.run.ledger, event)
	case event.Kind != wire.Frame || event.From != result.Server:
	case len(event.Messages()) > 0:
		l.heard.Store(true)
		l.judgeLogMessages(event)
	default:
		l.noise.Store(event)
	}
}

// judgeLogMessages looks for the credentials that we supplied in the log messages of a frame.
func (l *link) judgeLogMessages(frame *wire.Event) {
	const id = "logging.no-secrets"
	for _, message := range frame.Messages() {
		if message.Method != "notifications/message" || l.run.supplied.Empty() {
			continue
		}
		if name, holds := l.run.supplied.Holds(message.Params.Raw); holds && redact.IsCredentialName(name) && !signin.QuotesProbe(frame.Raw) {
			l.run.ledger.Violate(id, verdict.Finding{Message: "a log message holds the secret " + name, Subject: name, Evidence: []*wire.Event{frame}})
		} else {
			l.run.ledger.Pass(id, "")
		}
	}
}

func (l *link) close(ctx context.Context) {
	l.EndSession(context.WithoutCancel(ctx), farewellWait)
	l.Close()
	l.release()
}

func (l *link) release() {
	l.monitor.Finish()
	if l.pool != nil {
		l.pool.leave()
	}
}

func (r *serverRun) inputSchema(name string) gjson.Result {
	if tool := r.known.Tool(name); tool != nil {
		return tool.Definition.Get("inputSchema")
	}
	return gjson.Result{}
}

// startLimit bounds the wait for a new connection's first answer. Starts that compete for the
// cores take longer than the first did.
func (r *serverRun) startLimit() time.Duration {
	if r.transport != wire.Stdio && r.endpoint.server == nil {
		return r.options.Timeout
	}
	return max(r.options.StartTimeout, r.startAllowance())
}

func (r *serverRun) startAllowance() time.Duration { return 4 * r.startTime }
