package conformance

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcp-conform/mcp-conform/internal/script"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

// discoverGrace is how long, beyond a few start times, a process may take over server/discover
// once its twin has answered initialize. An older server may never answer it.
const discoverGrace = time.Second

// detect opens a run for each wanted revision, all at once.
func (s *serverTest) detect(ctx context.Context) []*serverRun {
	runs := make([]*serverRun, len(s.wanted))
	for i, wanted := range s.wanted {
		runs[i] = &serverRun{serverTest: s, wanted: wanted}
	}
	if s.options.Jobs > 0 && s.options.Jobs < len(runs) {
		s.openInTurn(ctx, runs, runs)
		return runs
	}
	patience, lose := context.WithCancel(ctx)
	defer lose()
	var opening sync.WaitGroup
	for _, r := range runs {
		opening.Go(func() {
			if !r.mayStaySilent() {
				if r.open(ctx, ctx); r.refusal == nil || r.refusal.lost == nil {
					time.AfterFunc(2*r.startTime+discoverGrace, lose)
				}
				return
			}
			r.open(ctx, patience)
		})
	}
	opening.Wait()
	s.retryAlone(ctx, runs)
	s.retryOlder(ctx, runs)
	return runs
}

func (r *serverRun) mayStaySilent() bool {
	return spec.Stateless.Has(r.wanted.Revision) && !r.wanted.demanded && r.endpoint.transport == wire.Stdio
}

// openInTurn opens some of the runs, one at a time.
func (s *serverTest) openInTurn(ctx context.Context, some, all []*serverRun) {
	for _, r := range some {
		patience, cancel := ctx, context.CancelFunc(func() {})
		if i := slices.IndexFunc(all, (*serverRun).opened); i >= 0 && r.mayStaySilent() {
			patience, cancel = context.WithTimeout(ctx, 3*all[i].startTime+discoverGrace)
		}
		r.open(ctx, patience)
		cancel()
	}
	s.retryOlder(ctx, some)
}

// retryAlone gives another try to the processes that may have failed only because another ran beside them.
func (s *serverTest) retryAlone(ctx context.Context, runs []*serverRun) {
	answered := slices.ContainsFunc(runs, func(r *serverRun) bool { return r.refusal == nil || r.refusal.lost == nil })
	failed := slices.DeleteFunc(slices.Clone(runs), func(r *serverRun) bool {
		return r.refusal == nil || r.refusal.lost == nil ||
			!r.refusal.fatal && (!answered || !errors.Is(r.refusal.lost, script.ErrTimeout) || spec.Stateless.Has(r.revision) && !r.refusal.mute)
	})
	if len(failed) == 0 || len(runs) == 1 || s.endpoint.transport != wire.Stdio {
		return
	}
	limit := s.pool.setLimit(1)
	s.openInTurn(ctx, failed, runs)
	if !slices.ContainsFunc(failed, func(r *serverRun) bool { return r.refusal == nil || r.refusal.lost == nil }) {
		s.pool.setLimit(limit)
	}
}

// retryOlder asks again with a revision that the server named when it refused ours.
func (s *serverTest) retryOlder(ctx context.Context, runs []*serverRun) {
	for _, r := range runs {
		if r.opened() || !r.wanted.negotiable || r.known.Opening == nil {
			continue
		}
		offered := slices.DeleteFunc(revisionsIn(r.known.Opening.Error.Get("data.supported")), func(revision spec.Revision) bool {
			return !revision.Known() || revision >= r.revision
		})
		if len(offered) > 0 {
			r.wanted.Revision = slices.Max(offered)
			r.open(ctx, ctx)
		}
	}
}

func (r *serverRun) opened() bool { return r.ledger != nil && r.refusal == nil }

// blame picks the run whose refusal explains why none could be opened, and records its finding.
// It returns nil if the server simply speaks other revisions.
func blame(runs []*serverRun) *serverRun {
	var culprit *serverRun
	for _, r := range runs {
		if spec.Handshake.Has(r.revision) && (r.refusal.fatal || r.refusal.finding != nil) ||
			culprit == nil && r.refusal.fatal && (r.refusal.status == 0 || r.refusal.unauthorized()) {
			culprit = r
		}
	}
	if culprit == nil || culprit.refusal.fatal {
		return culprit
	}
	if culprit.wanted.demanded && culprit.namesOtherRevisions() {
		return nil
	}
	culprit.ledger.Violate(initializeAnswered, *culprit.refusal.finding)
	culprit.blocked = &verdict.Gap{Why: "blocked by " + initializeAnswered, BlockedBy: initializeAnswered}
	return culprit
}

// namesOtherRevisions reports whether a refusal of initialize says that the server wants another revision.
func (r *serverRun) namesOtherRevisions() bool {
	failure := r.known.Opening.Error
	return failure.Get("data.supported").IsArray() || strings.Contains(failure.Raw, string(spec.Stateless.Newest())) ||
		slices.Contains([]int64{spec.MethodNotFound, spec.HeaderMismatch, spec.UnsupportedVersion}, failure.Get("code").Int())
}
