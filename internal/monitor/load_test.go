package monitor_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/monitor"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

// conversation is a monitor past the handshake on stdio.
type conversation struct {
	*monitor.Monitor
	ledger verdict.Ledger
	lastID int
}

func newConversation() *conversation {
	c := &conversation{}
	c.Monitor = monitor.New(monitor.Options{Judged: result.Server, Transport: wire.Stdio, Ledger: &c.ledger})
	for _, event := range eventsOf(handshake) {
		c.Observe(event)
	}
	return c
}

func (c *conversation) ask(method string) {
	c.lastID++
	c.Observe(&wire.Event{From: result.Client, Raw: fmt.Appendf(nil,
		`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{"name":"a","_meta":{"progressToken":%[1]d}}}`, c.lastID, method)})
}

func (c *conversation) answer(outcome string) {
	c.Observe(&wire.Event{From: result.Server, Raw: fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"result":%s}`, c.lastID, outcome)})
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

var _ = Describe("A long connection", func() {
	It("costs no more memory as it goes on, and forgetting raises no alarm", func() {
		c := newConversation()
		grow := func() uint64 {
			for range 16_384 {
				c.ask("tools/call")
				c.ask("tools/call")
				c.answer(`{"content":[]}`)
			}
			return liveHeap()
		}
		Expect(grow() + 1<<20).To(BeNumerically(">", grow()))
		c.lastID = 1
		c.answer(`{"content":[]}`)
		c.Finish()
		Expect(findings(&c.ledger)).To(BeEmpty())
	})
})

func BenchmarkObserve(b *testing.B) {
	const tool = `{"name":"search","description":"Finds things.","annotations":{"readOnlyHint":true},` +
		`"inputSchema":{"type":"object","properties":{"query":{"type":"string"},"limit":{"type":"integer"}},"required":["query"]}}`
	run := func(name, method, outcome string) {
		b.Run(name, func(b *testing.B) {
			c := newConversation()
			b.SetBytes(int64(len(outcome)))
			b.ReportAllocs()
			for b.Loop() {
				c.ask(method)
				c.answer(outcome)
			}
			if broken := findings(&c.ledger); broken != "" {
				b.Fatal(broken)
			}
		})
	}
	run("call", "tools/call", `{"content":[{"type":"text","text":"8"}]}`)
	for _, count := range []int{100, 1000, 10_000} {
		run(fmt.Sprint("tools=", count), "tools/list", `{"tools":[`+strings.Repeat(tool+",", count-1)+tool+`]}`)
	}
	for _, size := range []int{1, 10} {
		run(fmt.Sprint("imageMB=", size), "tools/call", `{"content":[{"type":"image","mimeType":"image/png","data":"`+strings.Repeat("aGkh", size<<18)+`"}]}`)
	}
}

// FuzzObserve holds that no frames, from either side, can crash a monitor.
func FuzzObserve(f *testing.F) {
	f.Add(`{{"id":1,"method":"tools/list","params":{"_meta":{META}}}`, `{{"id":1,"result":{"tools":[{}],"nextCursor":1}}`)
	f.Add(`{{"id":1,"method":"tools/call","params":{"name":"a","_meta":{META}}}`,
		`{{"id":1,"result":{"resultType":"input_required","inputRequests":{"a":{"method":"roots/list"}}}}`)
	f.Add(`[{{"id":1,"method":"logging/setLevel"},7]`, `{{"id":1,"error":{"code":-32021,"message":""}}`)
	f.Add(`{{"id":1,"method":"subscriptions/listen"}`, `{{"method":"notifications/cancelled","params":{"requestId":1}}`)
	f.Add(`{{"id":1,"result":{}}`, `{{"id":1,"method":"elicitation/create","params":{"mode":"url"}}`)
	f.Fuzz(func(t *testing.T, sent, answered string) {
		if strings.Contains(sent+answered, "\n") {
			t.Skip()
		}
		stdio := "> " + sent + "\n< " + answered + "\n"
		posted := "a POST Mcp-Protocol-Version=2026-07-28\na > " + sent + "\na 200 STREAM\na < " + answered + "\na end\n"
		for _, role := range []result.Role{result.Server, result.Client} {
			for _, revision := range spec.Revisions {
				watch(role, revision, stdio+stdio)
				watch(role, revision, posted+posted)
			}
		}
	})
}
