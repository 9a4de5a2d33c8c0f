package conformance

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/glob"
	"github.com/mcp-conform/mcp-conform/internal/hosts"
	"github.com/mcp-conform/mcp-conform/internal/oauth/signin"
	"github.com/mcp-conform/mcp-conform/internal/probes"
	"github.com/mcp-conform/mcp-conform/internal/redact"
	"github.com/mcp-conform/mcp-conform/internal/script"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/wire"
	"github.com/mcp-conform/mcp-conform/internal/yamlfile"
	"github.com/mcp-conform/mcp-conform/scenarios"
)

const noSecretsInLogs = "robustness.no-secrets-in-logs"

// How many connections are open at once, unless Options.Jobs says.
const (
	defaultProcesses = 8
	defaultLocal     = 64
	defaultRemote    = 4
)

var serverSuite = sync.OnceValue(func() []*script.Scenario {
	return loadSuite(scenarios.IsServerSuite, script.LoadOptions{Actions: probes.Actions(nil)})
})

func loadSuite(wanted func(path string) bool, options script.LoadOptions) []*script.Scenario {
	documents, err := yamlfile.ParseAll(scenarios.Files, wanted)
	var suite []*script.Scenario
	if err == nil {
		suite, err = script.Load(documents, options)
	}
	if err != nil {
		panic(err) // embedded data, which the tests load
	}
	return suite
}

// serverTest is one call of Run.
type serverTest struct {
	*reporter
	wanted []wantedRevision
	own    []*script.Scenario
	policy probes.Policy
	// crossed is set, before any scenario is played, if the server does not keep sessions apart.
	crossed  bool
	turns    *probes.Turns
	picked   func() (*selection, error)
	endpoint *endpoint
	pool     *pool
	tracer   *tracer
	progress progress
	// supplied knows only the secrets that the user gave for the target.
	supplied *redact.Redactor
	// common holds the verdicts that belong to every run.
	common  verdict.Ledger
	closing sync.WaitGroup
	// refused is the first request that got a 401.
	refused atomic.Pointer[wire.Exchange]
}

// serverRun tests the server in one revision.
type serverRun struct {
	*serverTest
	wanted     wantedRevision
	revision   spec.Revision
	transport  wire.Transport
	ledger     *verdict.Ledger
	known      *probes.Target
	losses     *losses
	hasSession bool
	startTime  time.Duration
	refusal    *refusal
	// strayLine is a line on the stdout of a process that then refused the revision.
	strayLine *wire.Event
	// blocked is set when the suite could not be played.
	blocked *verdict.Gap
	vars    map[string]gjson.Result
	actions map[string]script.Action
}

func newServerTest(target Target, options Options) (_ *serverTest, err error) {
	s := &serverTest{reporter: newReporter("run", &target, &options), supplied: redact.New()}
	target.teach(s.supplied)
	s.tracer, s.progress.report = newTracer(options.Trace, s.redactor), options.Progress
	s.policy = probes.Policy{Call: options.Call, ReadOnly: options.CallReadOnly}
	s.turns = probes.NewTurns()
	if s.policy.Fixtures, err = probes.ReadFixtures(options.Fixtures); err != nil {
		return nil, err
	}
	if s.endpoint, err = newEndpoint(&target); err != nil {
		return nil, errors.New(s.redactor.Text(err.Error()))
	}
	if s.wanted, err = wantedRevisions(options.Revisions); err != nil {
		return nil, err
	}
	if err = hosts.Check(options.Hosts); err != nil {
		return nil, err
	}
	if s.own, err = readScenarios(options.Scenarios, result.Client, script.LoadOptions{Actions: probes.Actions(nil)}); err != nil {
		return nil, err
	}
	s.picked = sync.OnceValues(func() (*selection, error) { return newSelection(result.Server, &options, serverSuite, s.own) })
	s.policy.Provokes = func(id string) bool {
		picked, err := s.picked()
		return err == nil && picked.provokes(id)
	}
	if len(options.Only)+len(options.Skip)+len(options.Require)+len(options.Scenarios) > 0 {
		if _, err := s.picked(); err != nil { // a mistyped id must not start the server
			return nil, err
		}
	}
	return s, nil
}

func (s *serverTest) run(ctx context.Context) ([]result.Run, error) {
	defer s.closing.Wait()
	s.closing.Go(func() { _, _ = s.picked() }) // the suite loads while the server starts
	defer s.endpoint.close()
	trace := s.tracer.connection("server")
	err := s.endpoint.start(ctx, s.options.StartTimeout, func(event *wire.Event) {
		trace(event)
		s.judgeLog(&s.common, event)
	})
	if err != nil {
		return []result.Run{s.failed(err)}, ctx.Err()
	}
	s.pool = newPool(s.connectionLimit())
	runs, err := s.signInAndDetect(ctx)
	if err != nil {
		return s.notSignedIn(err)
	}
	judgeFallback(runs)
	err = s.play(ctx, slices.DeleteFunc(slices.Clone(runs), func(r *serverRun) bool { return !r.opened() }))
	s.pool.drain(ctx)
	s.closing.Wait()
	s.judgeStrayLines(runs)
	if err = cmp.Or(ctx.Err(), err, s.tracer.err); err != nil {
		return nil, err
	}
	if err := s.signInLate(ctx); err != nil {
		return s.notSignedIn(err)
	}
	return s.results(runs)
}

func (s *serverTest) connectionLimit() int {
	switch {
	case s.options.Jobs > 0:
		return s.options.Jobs
	case s.endpoint.transport == wire.Stdio:
		return defaultProcesses
	case s.endpoint.loopback():
		return defaultLocal
	}
	return max(defaultRemote, len(s.wanted))
}

func (r *serverRun) reset(transport wire.Transport) {
	r.revision, r.transport, r.ledger, r.refusal = r.wanted.Revision, transport, &verdict.Ledger{}, nil
	r.losses = newLosses()
	r.known = &probes.Target{URL: r.endpoint.url, Loopback: r.endpoint.loopback(), Policy: r.policy, Turns: r.turns, Connect: r.connectForAction}
}

// judgeLog looks for the secrets that we supplied in a line of the server's log.
func (s *serverTest) judgeLog(ledger *verdict.Ledger, line *wire.Event) {
	if name, holds := s.supplied.Holds(string(line.Raw)); holds && !signin.QuotesProbe(line.Raw) {
		ledger.Violate(noSecretsInLogs, verdict.Finding{
			Message: "the server's log holds the secret " + name, Subject: name, Evidence: []*wire.Event{line},
		})
	}
}

func (s *serverTest) failed(err error) result.Run {
	return s.couldNotTest(result.Server, s.endpoint.assumedTransport(), err)
}

func (s *serverTest) results(runs []*serverRun) ([]result.Run, error) {
	picked, err := s.picked()
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(runs, (*serverRun).opened) {
		switch culprit := blame(runs); {
		case culprit == nil:
		case culprit.refusal.fatal:
			why := wire.WithStderr(errors.New(cmp.Or(culprit.refusal.diagnosis, culprit.refusal.why)), culprit.refusal.stderr+s.endpoint.stderrTail())
			return []result.Run{s.failed(why)}, nil
		default:
			return []result.Run{culprit.result(picked)}, nil
		}
	}
	var results []result.Run
	for _, r := range runs {
		if r.opened() {
			results = append(results, r.result(picked))
		} else {
			results = append(results, s.unspoken(result.Server, r.revision, r.transport, r.refusal.why, r.wanted.demanded))
		}
	}
	results = foldUnspoken(results, s.failed(errors.New("the server speaks none of the revisions that were tried")))
	last := &results[len(results)-1]
	if picked.ownOnly && last.Error == "" && last.Unspoken == "" && picked.noneFit(results) {
		last.Error = "none of the scenarios fits this server: see their `when`"
	}
	return results, nil
}

func (r *serverRun) result(picked *selection) result.Run {
	if !r.supplied.Empty() && (r.endpoint.server != nil || r.transport == wire.Stdio && r.target.Pipes == nil) {
		r.ledger.Pass(noSecretsInLogs, "")
	}
	r.ledger.Merge(&r.common)
	run := r.draw(r.ledger, verdict.Scope{
		Role: result.Server, Revision: r.revision, Transport: r.transport, Capabilities: r.known.Capabilities, Blocked: r.blocked,
	}, picked)
	if r.known.Lists == nil {
		return run
	}
	run.Surface = r.redactSurface(r.known.Surface())
	if !picked.ownOnly {
		run.UncalledNames = r.redactAll(r.known.Uncalled())
		run.UncalledTools = len(run.UncalledNames)
		for _, pattern := range r.options.Call {
			if !slices.ContainsFunc(r.known.Tools, func(tool *probes.Tool) bool { return glob.MatchAny([]string{pattern}, tool.Name) }) {
				run.Notes = append(run.Notes, "--call "+pattern+" matches no listed tool")
			}
		}
	}
	run.Hosts, _ = hosts.Judge(run.Surface, r.redactor.Text(r.target.Name), r.options.Hosts) // the names were checked
	setReruns(&run, r.rerun)
	return run
}
