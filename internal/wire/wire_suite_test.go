package wire_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

func TestWire(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	RunSpecs(t, "wire")
}

const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`

// transcript is a tap that keeps events.
type transcript struct {
	mu     sync.Mutex
	events []*wire.Event
}

func (t *transcript) tap(event *wire.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.events = append(t.events, event)
}

func (t *transcript) of(from result.Role, kind wire.Kind) []*wire.Event {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.events), func(e *wire.Event) bool { return e.From != from || e.Kind != kind })
}

func (t *transcript) texts(kind wire.Kind) (texts []string) {
	for _, event := range t.of(result.Server, kind) {
		texts = append(texts, string(event.Raw))
	}
	return texts
}

// await returns the server's first event of a kind.
func (t *transcript) await(kind wire.Kind) *wire.Event {
	GinkgoHelper()
	Eventually(func() int { return len(t.of(result.Server, kind)) }).ShouldNot(BeZero())
	return t.of(result.Server, kind)[0]
}

func dial(dialer wire.Dialer) (wire.Conn, *transcript) {
	GinkgoHelper()
	seen := &transcript{}
	conn, err := dialer.Dial(context.Background(), seen.tap)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(conn.Close)
	return conn, seen
}

func send(conn wire.Conn, out wire.Outgoing) *wire.Event {
	GinkgoHelper()
	sent, err := conn.Send(context.Background(), out)
	Expect(err).NotTo(HaveOccurred())
	return sent
}
