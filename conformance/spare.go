package conformance

import (
	"context"
	"sync/atomic"

	"github.com/mcp-conform/mcp-conform/internal/wire"
)

// redialer gives one connection to each user in turn.
//
// A process that turned server/discover away has not had its handshake, and the specification has
// clients fall back on that same process. So it is kept as a spare for a scenario that plays the
// handshake itself, which saves a start.
type redialer struct {
	wire.Dialer
	conn wire.Conn
	tap  atomic.Pointer[wire.Tap]
}

func (d *redialer) Dial(ctx context.Context, tap wire.Tap) (_ wire.Conn, err error) {
	d.tap.Store(&tap)
	if d.conn == nil {
		d.conn, err = d.Dialer.Dial(ctx, func(event *wire.Event) { (*d.tap.Load())(event) })
	}
	return d.conn, err
}

// takeSpare returns a link on the spare process, or nil if there is none.
func (r *serverRun) takeSpare(ctx context.Context) *link {
	spare := r.pool.take(func(l *link) bool { return l.spare })
	if spare == nil {
		return nil
	}
	spare.Detach()
	l, _ := r.attach(ctx, spare.dialer, r.pool, nil) // the connection is open already
	spare.monitor.Finish()
	if !spare.Alive() {
		l.close(ctx)
		return nil
	}
	return l
}
