package conformance

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/mcp-conform/mcp-conform/internal/script"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/wire"
	"github.com/mcp-conform/mcp-conform/mockclient"
)

// Requirements that are judged on opening a run.
const (
	initializeAnswered  = "lifecycle.initialize-answered"
	versionSupported    = "lifecycle.version-supported"
	discoverImplemented = "stateless.discover-implemented"
)

// awakeWait bounds the wait for a sign of life from a process that has ignored server/discover.
const awakeWait = 250 * time.Millisecond

// refusal says why a run could not be opened.
type refusal struct {
	why string
	// diagnosis says what why means, should the server turn out to speak no other revision.
	diagnosis string
	// fatal says that the server could not be reached, so that nothing is known of it.
	fatal bool
	// finding is what the server did wrong, should it turn out to speak no other revision.
	finding *verdict.Finding
	// status is that of an HTTP refusal.
	status int
	// lost is the timeout or disconnection behind it.
	lost error
	// mute says that the process answered nothing else either, so that it may be waiting for its twin's lock.
	mute bool
	// stderr holds the server's last lines.
	stderr string
}

// open makes first contact, over HTTP+SSE if the server turns Streamable HTTP away.
// The wait for an answer ends with patience, or at the limit.
func (r *serverRun) open(ctx, patience context.Context) {
	r.attemptOpen(ctx, patience, r.endpoint.assumedTransport())
	first := r.refusal
	if first == nil || r.endpoint.transport != "" || !spec.Handshake.Has(r.revision) ||
		!slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}, first.status) {
		return
	}
	ledger := r.ledger
	if r.attemptOpen(ctx, patience, wire.HTTPSSE); r.refusal != nil && r.known.Opening == nil {
		r.refusal, r.ledger, r.transport = first, ledger, wire.HTTP
	}
}

func (r *serverRun) attemptOpen(ctx, patience context.Context, transport wire.Transport) {
	r.reset(transport)
	if transport == wire.HTTPSSE && spec.Stateless.Has(r.revision) {
		r.refusal = &refusal{why: "the revision has no HTTP+SSE transport"}
		return
	}
	l, err := r.dial(ctx, r.pool, nil)
	if err != nil {
		r.refusal = &refusal{why: err.Error(), fatal: true}
		if refused, ok := errors.AsType[*wire.RefusedError](err); ok {
			r.refusal.status = refused.Status
		}
		return
	}
	began := time.Now()
	r.known.Opening, err = l.Open(patience, r.startLimit())
	r.startTime, r.known.Capabilities = time.Since(began), r.known.Opening.Result.Get("capabilities")
	switch {
	case patience.Err() != nil && err != nil && !pings(ctx, l.Client, "mcp-conform-awake", awakeWait):
		r.refusal = &refusal{why: "it did not answer server/discover", lost: script.ErrTimeout, mute: true}
	case err != nil:
		r.refusal = r.unanswered(l, err)
	case spec.Stateless.Has(r.revision):
		r.refusal = r.readDiscovery(patience, l)
	default:
		r.refusal = r.readHandshake()
	}
	if r.refusal == nil {
		r.hasSession, r.known.Revision = l.Session() != "", r.revision
		r.pool.rest(l)
		return
	}
	r.refusal.stderr = l.StderrTail()
	if noise := l.noise.Load(); noise != nil && transport == wire.Stdio {
		r.strayLine = noise
	}
	if l.spare = r.transport == wire.Stdio && spec.Stateless.Has(r.revision) && r.known.Opening.Error.Exists(); l.spare {
		r.pool.rest(l)
		return
	}
	r.closing.Go(func() { l.close(ctx) })
}

func (r *serverRun) unanswered(l *link, err error) *refusal {
	if _, throttled := errors.AsType[*script.Untestable](err); throttled {
		return &refusal{why: err.Error(), fatal: true}
	}
	unanswered, ok := errors.AsType[*script.Unanswered](err)
	if !ok {
		return &refusal{why: "it did not answer server/discover"}
	}
	finding := unanswered.Finding()
	refused := &refusal{why: err.Error(), finding: &finding, lost: err}
	if errors.Is(err, script.ErrDisconnected) && !wire.IsLimit(err) {
		refused.fatal, refused.diagnosis = true, "the server ended at start: "+refused.why
		if r.transport != wire.Stdio {
			refused.diagnosis = fmt.Sprintf("nothing answers at %s: %v", r.endpoint.url, err)
		}
		if noise := l.noise.Load(); noise != nil {
			refused.diagnosis += "\nIts last line on stdout:\n" + string(noise.Raw)
		}
	}
	return refused
}

// turnedAway describes a reply that holds no result.
func (r *serverRun) turnedAway(method string) *refusal {
	reply := r.known.Opening
	refused := &refusal{why: method + " got " + reply.Observed()}
	if message := reply.Error.Get("message").Str; message != "" {
		refused.why += " (" + message + ")"
	}
	refused.finding = &verdict.Finding{Message: refused.why, Observed: reply.Observed(), Evidence: reply.Events}
	if reply.HTTP == nil {
		return refused
	}
	switch refused.status = reply.HTTP.Status; {
	case refused.status == http.StatusUnauthorized, refused.status == http.StatusForbidden, refused.status == http.StatusTooManyRequests:
		refused.fatal = true
	case reply.Answer == nil && (refused.status >= http.StatusMultipleChoices || wire.MediaType(reply.HTTP.ResponseHeader) == "text/html"):
		refused.fatal = true
		refused.diagnosis = fmt.Sprintf("%s is not an MCP endpoint: %s. Check the path, which is often /mcp or /sse", r.endpoint.url, refused.why)
	}
	return refused
}

func (r *serverRun) readHandshake() *refusal {
	reply := r.known.Opening
	if !reply.Result.Exists() {
		return r.turnedAway("initialize")
	}
	r.ledger.Pass(initializeAnswered, "")
	version := reply.Result.Get("protocolVersion")
	agreed := spec.Revision(version.Str)
	_, notADate := time.Parse(time.DateOnly, version.Str)
	switch {
	case agreed.Known() && spec.Handshake.Has(agreed):
		if agreed != r.revision && !r.wanted.negotiable {
			return &refusal{why: "it answered initialize with " + version.Str}
		}
		r.revision = agreed
		r.ledger.Pass(versionSupported, "")
	case notADate == nil && agreed > spec.All.Newest():
		return &refusal{why: "it answered initialize with " + version.Str + ", which is newer than this release knows"}
	case version.Type == gjson.String:
		r.ledger.Violate(versionSupported, verdict.Finding{
			Message:  fmt.Sprintf("result.protocolVersion: want a revision that has the handshake, such as %s, got %s", r.revision, version.Raw),
			Evidence: reply.Events,
		})
	}
	return nil
}

func (r *serverRun) readDiscovery(ctx context.Context, l *link) *refusal {
	reply := r.known.Opening
	versions := reply.Result.Get("supportedVersions")
	switch {
	case versions.IsArray() && !slices.Contains(revisionsIn(versions), r.revision):
		return &refusal{why: "server/discover lists " + versions.Raw}
	case versions.IsArray(), reply.Result.Get("resultType").Exists():
		r.ledger.Pass(discoverImplemented, "")
		return nil
	case reply.Result.Exists():
		return &refusal{why: "server/discover got a result with no supportedVersions"}
	}
	refused := r.turnedAway("server/discover")
	if reply.Error.Get("code").Int() != spec.MethodNotFound || !r.servesStatelessly(ctx, l) {
		return refused
	}
	r.ledger.Violate(discoverImplemented, *refused.finding)
	return nil
}

// servesStatelessly tells a server of the stateless era that lacks server/discover from an older one.
func (r *serverRun) servesStatelessly(ctx context.Context, l *link) bool {
	peer := l.Join(mockclient.Part{})
	defer peer.Leave()
	reply, _ := peer.Play(min(r.options.Timeout, time.Second)).Call(ctx, "tools/list", nil) // silence is a no
	return reply.Result.Get("resultType").Exists()
}

func revisionsIn(list gjson.Result) []spec.Revision {
	var revisions []spec.Revision
	for _, item := range list.Array() {
		revisions = append(revisions, spec.Revision(item.Str))
	}
	return revisions
}

func (r *refusal) unauthorized() bool {
	return r.status == http.StatusUnauthorized || r.status == http.StatusForbidden
}
