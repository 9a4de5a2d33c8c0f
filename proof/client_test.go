package proof

import (
	"context"
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/mcp-conform/mcp-conform/conformance"
	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/fault"
	"github.com/mcp-conform/mcp-conform/internal/oauth/refauth"
	"github.com/mcp-conform/mcp-conform/internal/refclient"
)

func init() { provers[result.Client] = proveClient }

func TestReferenceClient(t *testing.T) {
	prove(t, &fault.Fault{Role: result.Client}, nil)
}

func proveClient(t *testing.T, tried *trial) (report *result.Report) {
	g := NewWithT(t)
	var run struct {
		Quirk refclient.Quirk `yaml:"quirk"`
	}
	g.Expect(tried.fault.Run.Decode(&run)).To(Succeed())
	client := refclient.Options{Faults: []*fault.Fault{tried.fault}, Quirk: run.Quirk}
	options := conformance.Options{Revisions: []string{string(tried.revision)}}
	// Each half of the client takes only its own faults, so the other half's starts would show nothing.
	if refauth.Takes(tried.fault) {
		options.Only = []string{"client.auth-*"}
	} else if tried.fault.Name != "" {
		options.Skip = []string{"client.auth-*"}
	}
	if os.Getenv("PROOF_TRACE") != "" {
		options.Trace = t.Output()
	}
	var err error
	withoutWaiting(t, func(ctx context.Context) {
		report, err = conformance.RunClientFunc(ctx, client.Run, conformance.Target{Transport: string(tried.transport)}, options)
	})
	g.Expect(err).NotTo(HaveOccurred())
	return report
}
