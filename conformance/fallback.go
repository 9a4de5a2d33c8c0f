package conformance

import (
	"errors"

	"github.com/mcp-conform/mcp-conform/internal/script"
	"github.com/mcp-conform/mcp-conform/internal/spec"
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
