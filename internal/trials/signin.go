package trials

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/mcp-conform/mcp-conform/internal/oauth/authtrial"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/wire"
	"github.com/mcp-conform/mcp-conform/mockserver"
)

const protectedMock = "tools: [{name: test-tool, description: Needs a token., text: test}]"

// signIn plays the authorization cases, which bring their own servers and give their own verdicts.
func (x *examination) signIn(ctx context.Context) error {
	definition, err := mockserver.Parse(protectedMock)
	if err != nil {
		return err
	}
	definition.Revisions = []spec.Range{x.offered}
	// visits holds the visit that each protected server is for, by its host.
	var visits sync.Map
	return authtrial.Run(ctx, authtrial.Options{
		Revision: x.revision, Ledger: &x.ledger, Jobs: len(authtrial.Cases()), Wanted: x.Wanted, Official: x.Official,
		Server: func() (http.Handler, func()) {
			server, _ := mockserver.New(mockserver.Options{Definition: definition, Lenient: true}) // it has a revision and no faults
			return server, server.Close
		},
		Serve: func(ctx context.Context, handler http.Handler) (string, func(), error) {
			return x.Client.Serve(ctx, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
				if v, ok := visits.Load(request.Host); ok {
					v.(*visit).record(requestEvent(request))
				}
				handler.ServeHTTP(w, request)
			}))
		},
		Launch: func(ctx context.Context, address, scenario string, given json.RawMessage) {
			life, stop := context.WithCancel(ctx)
			defer stop()
			v := newVisit(stop, x.signInTimeout())
			if parsed, err := url.Parse(address); err == nil {
				visits.Store(parsed.Host, v)
			}
			invitation := Invitation{Scenario: scenario, Context: given, Revision: x.revision, URL: address}
			_ = x.admit(life, v, invitation, x.Trace(fmt.Sprintf("%s %s (%s)", x.revision, wire.HTTP, scenario))) // it has started before
		},
	})
}

// signInTimeout spares a client that is known never to exit a whole timeout for each round of cases.
func (x *examination) signInTimeout() time.Duration {
	if _, ending := x.plain.snapshot(); ending != nil && ending.stopped() {
		return min(x.Timeout, 2*patience)
	}
	return x.Timeout
}
