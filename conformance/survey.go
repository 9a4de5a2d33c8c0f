package conformance

import (
	"context"
	"sync"

	"github.com/mcp-conform/mcp-conform/internal/probes"
	"github.com/mcp-conform/mcp-conform/internal/script"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/wire"
	"github.com/mcp-conform/mcp-conform/mockclient"
)

// survey learns what the server offers, and returns a connection that is fit for use. If the server
// answers none of it, the run is blocked, so that a dead target costs one timeout and one to confirm it.
func (r *serverRun) survey(ctx context.Context) (*link, error) {
	l, err := r.reuse(ctx)
	if err != nil {
		return nil, err
	}
	r.outside(ctx, l, r.known.Survey)
	if lost := r.known.Lost(); len(lost) > 0 || !l.Alive() {
		l.close(ctx)
		r.listApart(ctx, lost)
		if l, err = r.connect(ctx, r.pool, nil); err != nil {
			for _, listing := range r.known.Lost() {
				if listing.Declared {
					gapIn(r.ledger, listing.Err) // no scenario will be played to say so
				}
			}
			return nil, err
		}
		r.outside(ctx, l, r.known.Ping)
	}
	if silence := r.known.Silence(); silence != nil {
		l.close(ctx)
		return nil, silence
	}
	for _, list := range spec.Lists {
		if listing := r.known.Lists[list.Method]; listing.Declared && len(listing.Pages) == 0 && script.IsLost(listing.Err) {
			r.losses.giveUp(list.Method)
		}
	}
	r.outside(ctx, l, r.known.Prepare)
	r.vars, r.actions = r.known.Vars(r.transport, r.hasSession), probes.Actions(r.known)
	return l, nil
}

// listApart asks for lists again, each on a new connection, as one may have cost the others their answers.
func (r *serverRun) listApart(ctx context.Context, lost []*probes.Listing) {
	var apart sync.WaitGroup
	for _, listing := range lost {
		apart.Go(func() {
			if l, err := r.connect(ctx, r.pool, nil); err == nil {
				r.outside(ctx, l, listing.Again)
				l.close(ctx)
			}
		})
	}
	apart.Wait()
}

// outside makes requests that belong to no scenario.
func (r *serverRun) outside(ctx context.Context, l *link, work func(context.Context, *script.Play)) {
	peer := l.Join(mockclient.Part{})
	defer peer.Leave()
	work(wire.WithClock(ctx), peer.Play(r.options.Timeout))
}
