package conformance

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-conform/mcp-conform/internal/probes"
	"github.com/mcp-conform/mcp-conform/internal/script"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/wire"
	"github.com/mcp-conform/mcp-conform/mockclient"
)

// plan sorts the scenarios that fit a run by what they need. Process starts are the cost to cut.
type plan struct {
	// shared run together on the run's first connection, and inTurn follow them there, one by one.
	shared, inTurn []*script.Scenario
	// apart each get a new connection.
	apart []*script.Scenario
	// serial may have effects, so they run last, one at a time across all runs.
	serial []*script.Scenario
}

// play runs the suite in each run at once, and then the serial scenarios of one run after another.
func (s *serverTest) play(ctx context.Context, runs []*serverRun) error {
	picked, err := s.picked()
	if err != nil {
		return err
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
	first, err := r.reuse(ctx)
	if err != nil {
		r.blocked = gapIn(r.ledger, err)
		return plan{}
	}
	if r.survey(ctx, first); r.blocked != nil {
		first.close(ctx)
		return plan{}
	}
	p := r.plan(ctx, scenarios)
	var others sync.WaitGroup
	defer others.Wait()
	apart := func(scenario *script.Scenario) { others.Go(func() { r.playApart(ctx, scenario) }) }
	for _, scenario := range p.apart {
		apart(scenario)
	}
	unconfirmed := r.playShared(ctx, first, p.shared)
	for i, scenario := range p.inTurn {
		if len(unconfirmed) > 0 || !first.Alive() {
			unconfirmed = append(unconfirmed, p.inTurn[i:]...)
			break
		}
		if !r.playTentatively(ctx, first, scenario) {
			unconfirmed = append(unconfirmed, scenario)
		}
	}
	for _, scenario := range unconfirmed {
		apart(scenario)
	}
	if len(p.serial) > 0 && len(unconfirmed) == 0 && len(p.inTurn) == 0 {
		r.pool.rest(first)
	} else {
		first.close(ctx)
	}
	return p
}

// survey learns what the server offers. If the server answers none of it, the run is blocked,
// so that a dead target costs one timeout.
func (r *serverRun) survey(ctx context.Context, l *link) {
	peer := l.Join(mockclient.Part{})
	defer peer.Leave()
	r.known.Survey(wire.WithClock(ctx), peer.Play(r.options.Timeout))
	r.vars, r.actions = r.known.Vars(r.transport, r.hasSession), probes.Actions(r.known)
	if silence := r.known.Silence(); silence != nil && l.Alive() {
		r.blocked = gapIn(r.ledger, silence)
	}
}

func (r *serverRun) plan(ctx context.Context, scenarios []*script.Scenario) plan {
	var p plan
	var last []*script.Scenario
	for _, scenario := range scenarios {
		env := r.env(r.ledger)
		switch {
		case !scenario.Fits(env):
			_ = scenario.Play(ctx, env) // it only records the skip
			continue
		case r.isSerial(scenario):
			p.serial = append(p.serial, scenario)
		case r.needsNew(scenario), scenario.Connection == script.Alone && r.transport != wire.Stdio:
			p.apart = append(p.apart, scenario)
		case scenario.Ends:
			last = append(last, scenario)
		case scenario.Connection == script.Alone:
			p.inTurn = append(p.inTurn, scenario)
		default:
			p.shared = append(p.shared, scenario)
		}
		r.progress.add(0, 1)
	}
	p.inTurn = append(p.inTurn, last...)
	return p
}

func (r *serverRun) isSerial(scenario *script.Scenario) bool {
	return scenario.Serial || len(r.policy.Fixtures) > 0 &&
		slices.ContainsFunc(scenario.Needs, func(path string) bool { return strings.HasPrefix(path, "fixtures") })
}

// needsNew reports whether the scenario cannot be played on a connection that is already open.
func (r *serverRun) needsNew(scenario *script.Scenario) bool {
	return scenario.Connection == script.Fresh || scenario.Connection == script.Bare ||
		scenario.Capabilities != nil && spec.Handshake.Has(r.revision)
}

// playShared plays scenarios side by side, and returns those that must be confirmed alone.
func (r *serverRun) playShared(ctx context.Context, l *link, scenarios []*script.Scenario) []*script.Scenario {
	var together errgroup.Group
	if r.options.Jobs > 0 || !r.known.Loopback {
		together.SetLimit(cmp.Or(r.options.Jobs, defaultRemote))
	}
	unconfirmed := slices.Clone(scenarios)
	for i, scenario := range scenarios {
		together.Go(func() error {
			if r.playTentatively(ctx, l, scenario) {
				unconfirmed[i] = nil
			}
			return nil
		})
	}
	_ = together.Wait() // no task fails
	return slices.DeleteFunc(unconfirmed, func(scenario *script.Scenario) bool { return scenario == nil })
}

// playTentatively keeps a scenario's verdicts unless they rest on a timeout or a disconnection,
// which another scenario may have caused. It reports whether it kept them.
func (r *serverRun) playTentatively(ctx context.Context, l *link, scenario *script.Scenario) bool {
	scratch := &verdict.Ledger{}
	if isLost(r.playOn(ctx, l, scenario, scratch)) {
		return false
	}
	r.keep(scratch)
	return true
}

// playApart plays a harmless scenario on a new connection. If a process gives no sign of life,
// the server may allow only one instance: from then on they run one at a time.
func (r *serverRun) playApart(ctx context.Context, scenario *script.Scenario) {
	if scenario.Connection == script.Bare && scenario.Capabilities == nil && spec.Handshake.Has(r.revision) {
		if l := r.takeSpare(ctx); l != nil {
			kept := r.playTentatively(ctx, l, scenario)
			if l.close(ctx); kept {
				return
			}
		}
	}
	crowded := r.transport == wire.Stdio && r.pool.crowded()
	scratch := &verdict.Ledger{}
	l, err := r.linkFor(ctx, scenario)
	heard := err == nil
	if err == nil {
		err = r.playOn(ctx, l, scenario, scratch)
		l.close(ctx)
		heard = l.heard.Load()
	} else {
		r.abandon(scratch, scenario, err)
	}
	if crowded && !heard && isLost(err) {
		r.pool.setLimit(1)
		r.playApart(ctx, scenario)
		return
	}
	r.keep(scratch)
}

// playOnce plays a scenario that may have effects, and so is never played again.
func (r *serverRun) playOnce(ctx context.Context, scenario *script.Scenario) {
	scratch := &verdict.Ledger{}
	defer r.keep(scratch)
	var l *link
	var err error
	if r.needsNew(scenario) {
		l, err = r.linkFor(ctx, scenario)
	} else {
		l, err = r.reuse(ctx)
	}
	if err != nil {
		r.abandon(scratch, scenario, err)
		return
	}
	if err := r.playOn(ctx, l, scenario, scratch); isLost(err) || r.needsNew(scenario) || scenario.Ends || !l.Alive() {
		l.close(ctx)
		return
	}
	r.pool.rest(l)
}

func (r *serverRun) keep(scratch *verdict.Ledger) {
	r.ledger.Merge(scratch)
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
		Timeout: r.options.Timeout, Vars: r.vars, Actions: r.actions,
	}
}

func (r *serverRun) playOn(ctx context.Context, l *link, scenario *script.Scenario, ledger *verdict.Ledger) error {
	part := mockclient.Part{Capabilities: scenario.Capabilities, Replies: scenario.Replies}
	if !scenario.Own {
		part.MayCall = r.callGuard(r.isSerial(scenario))
	}
	peer := l.Join(part)
	ctx = wire.WithClock(ctx)
	defer peer.Leave()
	env := r.env(ledger)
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
		return &verdict.Gap{Why: "blocked by " + script.RequestAnswered, BlockedBy: script.RequestAnswered}
	}
	return &verdict.Gap{Why: err.Error()}
}

func isLost(err error) bool {
	return errors.Is(err, script.ErrTimeout) || errors.Is(err, script.ErrDisconnected)
}
