package conformance

import (
	"context"
	"slices"
	"strings"

	"github.com/mcp-conform/mcp-conform/internal/script"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

// plan sorts the scenarios that fit a run by what they need. Process starts are the cost to cut.
type plan struct {
	// shared run together on the run's first connection, and inTurn follow them there, one by one.
	shared, inTurn []*script.Scenario
	// slow are shared too, but wait on the server's own clock, and so start first.
	slow []*script.Scenario
	// apart each get a new connection.
	apart []*script.Scenario
	// afterwards do too, but only once the others are over.
	afterwards []*script.Scenario
	// serial may have effects, so they run last, one at a time across all runs.
	serial []*script.Scenario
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
		case r.unsettlesOthers(scenario):
			p.afterwards = append(p.afterwards, scenario)
		case r.needsNew(scenario), scenario.Connection == script.Alone && r.transport != wire.Stdio:
			p.apart = append(p.apart, scenario)
		case scenario.Ends:
			last = append(last, scenario)
		case scenario.Connection == script.Alone:
			p.inTurn = append(p.inTurn, scenario)
		case r.options.Jobs == 0 && slices.Contains(scenario.Needs, "fixtures.progress"):
			p.slow = append(p.slow, scenario)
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

// unsettlesOthers reports whether the scenario's own handshake could replace the others', as on a server with no sessions to tell them apart.
func (r *serverRun) unsettlesOthers(scenario *script.Scenario) bool {
	return r.transport == wire.HTTP && spec.Handshake.Has(r.revision) && !r.hasSession &&
		(scenario.Connection == script.Bare || scenario.Capabilities != nil)
}

// needsNew reports whether the scenario cannot be played on a connection that is already open.
func (r *serverRun) needsNew(scenario *script.Scenario) bool {
	return scenario.Connection == script.Fresh || scenario.Connection == script.Bare ||
		scenario.Capabilities != nil && spec.Handshake.Has(r.revision)
}
