package conformance

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-conform/mcp-conform/internal/script"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/wire"
	"github.com/mcp-conform/mcp-conform/mockclient"
)

// headStart lets a slow call reach the server before the other scenarios crowd the cores.
const headStart = time.Millisecond

// play runs the suite in each run at once, and then the serial scenarios of one run after another.
func (s *serverTest) play(ctx context.Context, runs []*serverRun) error {
	picked, err := s.picked()
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(runs, func(r *serverRun) bool { return r.transport == wire.HTTPSSE }); i >= 0 && !picked.ownOnly {
		s.separateSessions(ctx, runs[i])
	}
	plans := make([]plan, len(runs))
	var together sync.WaitGroup
	for i, r := range runs {
		together.Go(func() { plans[i] = r.playHarmless(ctx, picked.scenarios) })
	}
	together.Wait()
	for i, r := range runs {
		for _, scenario := range plans[i].serial {
			r.playOnce(ctx, scenario)
		}
	}
	return nil
}

func (r *serverRun) playHarmless(ctx context.Context, scenarios []*script.Scenario) plan {
	defer r.settle(ctx)
	first, err := r.survey(ctx)
	if err != nil {
		r.blocked = gapIn(r.ledger, err)
		return plan{}
	}
	p := r.plan(ctx, scenarios)
	var others sync.WaitGroup
	defer func() {
		others.Wait()
		for _, scenario := range p.afterwards {
			r.keep(r.playApart(ctx, scenario))
		}
	}()
	sharedOver := make(chan struct{})
	confirm := func(scenario *script.Scenario) {
		if r.transport != wire.Stdio {
			<-sharedOver // a new connection leads to the same process
		}
		r.keep(r.playApart(ctx, scenario))
	}
	// Once a scenario is lost on the first connection, those still to come would each wait out a timeout there.
	var spoiled atomic.Bool
	tryFirst := func(scenario *script.Scenario) {
		if !spoiled.Load() && first.Alive() && r.playTentatively(ctx, first, scenario) {
			return
		}
		spoiled.Store(true)
		others.Go(func() { confirm(scenario) })
	}
	var slow sync.WaitGroup
	for _, scenario := range p.slow {
		slow.Go(func() { tryFirst(scenario) })
		time.Sleep(headStart)
	}
	for _, scenario := range p.apart {
		others.Go(func() {
			if tried := r.playApart(ctx, scenario); tried.lost && r.transport != wire.Stdio {
				confirm(scenario)
			} else {
				r.keep(tried)
			}
		})
	}
	r.sideBySide(p.shared, tryFirst)
	slow.Wait()
	close(sharedOver)
	for _, scenario := range p.inTurn {
		tryFirst(scenario)
	}
	if len(p.serial) > 0 && !spoiled.Load() && len(p.inTurn)+len(p.afterwards) == 0 {
		r.pool.rest(first)
	} else {
		first.close(ctx)
	}
	return p
}

func (r *serverRun) sideBySide(scenarios []*script.Scenario, play func(*script.Scenario)) {
	var together errgroup.Group
	if r.options.Jobs > 0 || !r.known.Loopback {
		together.SetLimit(cmp.Or(r.options.Jobs, defaultRemote))
	}
	for _, scenario := range scenarios {
		together.Go(func() error {
			play(scenario)
			return nil
		})
	}
	_ = together.Wait() // no task fails
}

// playTentatively keeps a scenario's verdicts unless they rest on a timeout or a disconnection,
// which another scenario may have caused. It reports whether it kept them.
func (r *serverRun) playTentatively(ctx context.Context, l *link, scenario *script.Scenario) bool {
	tried := &attempt{}
	if script.IsLost(r.playOn(ctx, l, scenario, tried)) {
		return false
	}
	r.keep(tried)
	return true
}

// playApart plays a harmless scenario on a new connection. If a process gives no sign of life,
// the server may allow only one instance: from then on they run one at a time.
func (r *serverRun) playApart(ctx context.Context, scenario *script.Scenario) *attempt {
	if scenario.Connection == script.Bare && scenario.Capabilities == nil && spec.Handshake.Has(r.revision) {
		if l := r.takeSpare(ctx); l != nil {
			tried := &attempt{}
			err := r.playOn(ctx, l, scenario, tried)
			if l.close(ctx); !script.IsLost(err) {
				return tried
			}
		}
	}
	crowded := r.transport == wire.Stdio && r.pool.crowded()
	tried := &attempt{}
	l, err := r.linkFor(ctx, scenario)
	heard := err == nil
	if err == nil {
		err = r.playOn(ctx, l, scenario, tried)
		l.close(ctx)
		heard = l.heard.Load()
	} else {
		r.abandon(&tried.ledger, scenario, err)
	}
	if crowded && !heard && script.IsLost(err) {
		r.pool.setLimit(1)
		return r.playApart(ctx, scenario)
	}
	tried.lost = script.IsLost(err)
	return tried
}

// playOnce plays a scenario that may have effects, and so is never played again.
func (r *serverRun) playOnce(ctx context.Context, scenario *script.Scenario) {
	tried := &attempt{}
	defer r.progress.add(1, 0)
	defer r.ledger.Merge(&tried.ledger)
	var l *link
	var err error
	if r.needsNew(scenario) {
		l, err = r.linkFor(ctx, scenario)
	} else {
		l, err = r.reuse(ctx)
	}
	if err != nil {
		r.abandon(&tried.ledger, scenario, err)
		return
	}
	// Only `shared` promises that a user's scenario leaves the connection as it found it.
	spent := r.needsNew(scenario) || scenario.Ends || scenario.Own && scenario.Connection == script.Alone
	if err := r.playOn(ctx, l, scenario, tried); script.IsLost(err) || spent || !l.Alive() {
		l.close(ctx)
		return
	}
	r.pool.rest(l)
}

func (r *serverRun) keep(tried *attempt) {
	r.losses.hold(tried)
	r.progress.add(1, 0)
}

func (r *serverRun) reuse(ctx context.Context) (*link, error) {
	if l := r.pool.take(func(l *link) bool { return l.run == r }); l != nil {
		return l, nil
	}
	return r.connect(ctx, r.pool, nil)
}

func (r *serverRun) linkFor(ctx context.Context, scenario *script.Scenario) (*link, error) {
	if scenario.Connection == script.Bare {
		return r.dial(ctx, r.pool, scenario.Capabilities)
	}
	return r.connect(ctx, r.pool, scenario.Capabilities)
}

func (r *serverRun) env(ledger *verdict.Ledger) *script.Env {
	return &script.Env{
		Revision: r.revision, Transport: r.transport, Ledger: ledger,
		Timeout: r.options.Timeout, ExitAllowance: min(r.startAllowance().Truncate(time.Second), r.options.Timeout), Vars: r.vars, Actions: r.actions,
	}
}

func (r *serverRun) playOn(ctx context.Context, l *link, scenario *script.Scenario, tried *attempt) error {
	part := mockclient.Part{Capabilities: scenario.Capabilities, Replies: scenario.Replies}
	env := r.env(&tried.ledger)
	switch {
	case scenario.Own:
	case r.isSerial(scenario):
		part.MayCall, env.Throttled = r.callGuard(true), script.GiveUp
	default:
		part.MayCall, env.Throttled = r.callGuard(false), script.AskAgain
		ctx, tried.cancel = context.WithCancel(ctx)
		defer tried.cancel()
		part.MayAsk = func(method string) error { return r.losses.ask(tried, method) }
	}
	peer := l.Join(part)
	ctx = wire.WithClock(ctx)
	defer peer.Leave()
	if env.Role = peer; scenario.Connection == script.Bare && r.transport == wire.Stdio {
		env.Timeout += r.startAllowance()
	}
	return scenario.Play(ctx, env)
}

// callGuard holds every built-in scenario to the safe default, whatever it tries to send.
func (r *serverRun) callGuard(serial bool) func(string) error {
	return func(tool string) error {
		if r.known.MayCall(tool, serial) {
			return nil
		}
		return &script.Untestable{Gap: verdict.Gap{Why: "it needs a call of " + tool + ", which is not marked safe", Enable: "--call"}}
	}
}

// connectForAction implements probes.Target.Connect. The connection takes no place in the pool,
// since its scenario holds one already.
func (r *serverRun) connectForAction(ctx context.Context, like *script.Play) (*script.Play, func(), error) {
	l, err := r.connect(ctx, nil, nil)
	if err != nil {
		return nil, nil, &script.Untestable{Gap: verdict.Gap{Why: "a second connection could not be opened: " + err.Error()}}
	}
	part := mockclient.Part{MayCall: r.callGuard(false)}
	if peer, ok := like.Role.(*mockclient.Peer); ok {
		part = peer.Part
	}
	env := *like.Env
	env.Role = l.Join(part)
	return script.NewPlay(&env), func() { l.close(ctx) }, nil
}

// abandon records why a scenario got no connection.
func (r *serverRun) abandon(ledger *verdict.Ledger, scenario *script.Scenario, err error) {
	gap := gapIn(ledger, err)
	for _, id := range scenario.Judges {
		if scenario.Own && id == scenario.ID {
			ledger.Expect(id, scenario.Name)
		}
		ledger.Untested(id, *gap)
	}
}

// gapIn returns the reason that err gives for not testing, and records it if it is the server's fault.
func gapIn(ledger *verdict.Ledger, err error) *verdict.Gap {
	if unanswered, ok := errors.AsType[*script.Unanswered](err); ok {
		ledger.Violate(script.RequestAnswered, unanswered.Finding())
		return &unansweredGap
	}
	if untestable, ok := errors.AsType[*script.Untestable](err); ok {
		return &untestable.Gap
	}
	return &verdict.Gap{Why: err.Error()}
}
