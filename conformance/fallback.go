package conformance

import (
	"errors"

	"github.com/mcp-conform/mcp-conform/internal/script"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

const discoverSurvived = "lifecycle.discover-survived"

// judgeFallback tells each run of the handshake era whether the server outlived the probe for the other era.
// Detection has already tried alone a process that ended beside another.
func judgeFallback(runs []*serverRun) {
	for _, probe := range runs {
		if !spec.Stateless.Has(probe.revision) || probe.refusal == nil || probe.known.Opening == nil {
			continue
		}
		for _, r := range runs {
			switch {
			case !r.opened() || !spec.Handshake.Has(r.revision):
			case errors.Is(probe.refusal.lost, script.ErrDisconnected):
				r.ledger.Violate(discoverSurvived, *probe.refusal.finding)
			default:
				r.ledger.Pass(discoverSurvived, "")
			}
		}
	}
}

// judgeStrayLines holds what a discarded process wrote to stdout against the runs that were played. Some servers
// print only on their very first start. One that runs only alone may have been complaining of its twin.
func (s *serverTest) judgeStrayLines(runs []*serverRun) {
	const id = "stdio.stdout-only-messages"
	for _, discarded := range runs {
		for _, r := range runs {
			if line := discarded.strayLine; line != nil && r.opened() && s.pool.crowded() && !r.ledger.Violated()[id] {
				r.ledger.Violate(id, verdict.Finding{Message: "not a JSON-RPC message: " + string(line.Raw), Evidence: []*wire.Event{line}})
			}
		}
	}
}
