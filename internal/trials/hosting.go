package trials

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/script"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/wire"
	"github.com/mcp-conform/mcp-conform/mockserver"
)

// canaryPath is an address that the mock names and that a client must not fetch.
const canaryPath = "/canary.json"

// hosting is the mock's side of one visit.
type hosting struct {
	*examination
	visit *visit
	group []*Trial
	trace wire.Tap

	mutex  sync.Mutex
	guests []*guest
	plays  sync.WaitGroup
}

// guest is one connection. On stdio a client may start the server more than once.
type guest struct {
	watcher *Watcher
	// scripted takes the verdicts of scripts. They count only if the connection was more than a probe for the era.
	scripted verdict.Ledger
	engaged  bool
}

// start starts the client against the mock that some trials share, and returns at once.
func (x *examination) start(ctx context.Context, group ...*Trial) *visit {
	life, stop := context.WithCancel(ctx)
	label := group[0].Name
	if len(group) > 1 {
		label = fmt.Sprintf("%s, and %d more", label, len(group)-1)
	}
	h := &hosting{examination: x, visit: newVisit(stop, x.Timeout), group: group, trace: x.Trace(fmt.Sprintf("%s %s (%s)", x.revision, x.Transport, label))}
	x.visits.Go(func() error {
		defer close(h.visit.done)
		defer h.visit.settle()
		defer stop()
		err := h.host(ctx, life)
		h.conclude()
		return err
	})
	return h.visit
}

func (h *hosting) host(ctx, life context.Context) error {
	definition, err := define(h.offered, h.group)
	if err != nil {
		return err
	}
	server, err := mockserver.New(mockserver.Options{
		Definition: definition, OneClient: true, Lenient: true,
		OnConnect: func(c *mockserver.Connection) { h.receive(ctx, c) },
	})
	if err != nil {
		return err
	}
	invitation := Invitation{Scenario: h.group[0].announced(), Context: h.group[0].context(), Revision: h.revision}
	if h.Transport == wire.Stdio {
		invitation.Stdio = func(stdin io.Reader, stdout, stderr io.Writer) error {
			return server.ServeStdio(life, stdin, stdout, stderr)
		}
	} else {
		origin, stop, err := h.Client.Serve(ctx, h.withCanary(h.withProbes(server)))
		if err != nil {
			return err
		}
		defer stop()
		if invitation.URL = origin + mockserver.Path; h.Transport == wire.HTTPSSE {
			invitation.URL = origin + mockserver.SSEPath
		}
	}
	defer server.Close()
	return h.admit(life, h.visit, invitation, h.trace)
}

// withProbes has a bare mock refuse a client's try at the stateless era, which would otherwise
// take a fault or a script that is meant for the session.
func (h *hosting) withProbes(server http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if spec.Stateless.Has(h.revision) || !isProbe(request.Header) {
			server.ServeHTTP(w, request)
			return
		}
		// Neither can fail, as the plain mock has been served before.
		definition, _ := define(h.offered, nil)
		bare, _ := mockserver.New(mockserver.Options{Definition: definition, Lenient: true, OnConnect: func(c *mockserver.Connection) {
			c.Tap(func(event *wire.Event) {
				if event.Kind != wire.Closed {
					h.trace(event)
					h.visit.record(event)
				}
			})
		}})
		defer bare.Close()
		bare.ServeHTTP(w, request)
	})
}

func isProbe(header http.Header) bool {
	version, method := spec.Revision(header.Get(spec.HeaderVersion)), header.Get(spec.HeaderMethod)
	return version.Known() && spec.Stateless.Has(version) && method != "" && method != "initialize" && header.Get(spec.HeaderSession) == ""
}

func (h *hosting) withCanary(server http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path != canaryPath {
			server.ServeHTTP(w, request)
			return
		}
		event := requestEvent(request)
		h.trace(event)
		h.visit.record(event)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"type":"object"}`)
	})
}

// requestEvent shows a request that no mock taps.
func requestEvent(request *http.Request) *wire.Event {
	exchange := &wire.Exchange{Method: request.Method, URL: "http://" + request.Host + request.URL.Path}
	return &wire.Event{Kind: wire.Request, From: result.Client, At: time.Now(), HTTP: exchange}
}

func (h *hosting) receive(ctx context.Context, c *mockserver.Connection) {
	g := &guest{watcher: NewWatcher(h.revision, h.Transport, &h.visit.ledger)}
	h.mutex.Lock()
	h.guests = append(h.guests, g)
	h.mutex.Unlock()
	c.Tap(func(event *wire.Event) {
		if event.Kind == wire.Stderr {
			return // our own flood
		}
		h.trace(event)
		g.engaged = g.engaged || event.From == result.Client &&
			slices.ContainsFunc(event.Messages(), func(m *wire.Message) bool { return m.Method != "server/discover" })
		if g.watcher.Observe(event); g.engaged || event.Kind != wire.Closed {
			h.visit.record(event)
		}
	})
	if scripts := h.scripts(); len(scripts) > 0 {
		role := c.Script()
		h.plays.Go(func() {
			defer role.Release()
			if role.Revision(ctx) == "" {
				return
			}
			for _, scenario := range scripts {
				_ = scenario.Play(ctx, h.env(role, &g.scripted)) // its verdicts say what went wrong
			}
		})
	}
}

func (h *hosting) scripts() (scripts []*script.Scenario) {
	for _, t := range h.group {
		if t.Script.Scenario != nil {
			scripts = append(scripts, t.Script.Scenario)
		}
	}
	return scripts
}

func (x *examination) env(role script.Role, ledger *verdict.Ledger) *script.Env {
	target := `{}`
	if x.surface.Capabilities != nil {
		target = `{"capabilities":` + string(x.surface.Capabilities) + `}`
	}
	return &script.Env{
		Role: role, Revision: x.revision, Transport: x.Transport, Ledger: ledger, Timeout: x.Timeout,
		Vars: map[string]gjson.Result{"target": gjson.Parse(target)},
	}
}

// conclude gathers the verdicts that waited for the end. The mock has closed, so no guest is still to come.
func (h *hosting) conclude() {
	h.plays.Wait()
	anyEngaged := slices.ContainsFunc(h.guests, func(g *guest) bool { return g.engaged })
	for _, g := range h.guests {
		if g.watcher.Finish(); g.engaged || !anyEngaged {
			h.visit.ledger.Merge(&g.scripted)
		}
	}
}
