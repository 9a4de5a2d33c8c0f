package conformance

import (
	"context"
	"slices"
	"sync"
)

// pool bounds the connections that are open at once. A task holds one at most, and an idle one
// gives way to a task that waits, so no bound can deadlock.
type pool struct {
	mutex sync.Mutex
	limit int
	// open counts the places taken.
	open    int
	idle    []*link
	changed chan struct{}
}

func newPool(limit int) *pool { return &pool{limit: limit, changed: make(chan struct{})} }

// enter waits for a place for a new connection. Give it back with leave.
func (p *pool) enter(ctx context.Context) error {
	for ctx.Err() == nil {
		p.mutex.Lock()
		if p.open < p.limit {
			p.open++
			p.mutex.Unlock()
			return nil
		}
		changed := p.changed
		p.mutex.Unlock()
		if idle := p.take(anyLink); idle != nil {
			idle.close(ctx)
			continue
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

func (p *pool) leave() { p.change(func() { p.open-- }) }

// rest keeps a connection for later.
func (p *pool) rest(l *link) { p.change(func() { p.idle = append(p.idle, l) }) }

func anyLink(*link) bool { return true }

// take returns an idle connection that is wanted, or nil.
func (p *pool) take(wanted func(*link) bool) *link {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	i := slices.IndexFunc(p.idle, wanted)
	if i < 0 {
		return nil
	}
	taken := p.idle[i]
	p.idle = slices.Delete(p.idle, i, i+1)
	return taken
}

// setLimit changes the bound, and returns the one before.
func (p *pool) setLimit(limit int) (before int) {
	p.change(func() { before, p.limit = p.limit, limit })
	return before
}

// crowded reports whether connections may be open side by side.
func (p *pool) crowded() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.limit > 1
}

func (p *pool) change(apply func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	apply()
	close(p.changed)
	p.changed = make(chan struct{})
}

// drain closes the idle connections.
func (p *pool) drain(ctx context.Context) {
	var closing sync.WaitGroup
	for l := p.take(anyLink); l != nil; l = p.take(anyLink) {
		closing.Go(func() { l.close(ctx) })
	}
	closing.Wait()
}
