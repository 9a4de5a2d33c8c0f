package mockserver_test

import (
	"os"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/testenv"
	"github.com/mcp-conform/mcp-conform/mockserver"
)

var _ = Describe("a mock file", func() {
	DescribeTable("answers as the example in the docs says",
		func(method, params, want string) {
			page, err := os.ReadFile(testenv.Root("docs", "mock.md"))
			Expect(err).NotTo(HaveOccurred())
			example := regexp.MustCompile("(?s)```yaml\r?\n(.*?)```").FindSubmatch(page)[1]
			Expect(connect(stateless, defined(string(example))).call(method, params)).To(fit(want))
		},
		Entry(nil, "tools/call", `{name: forecast, arguments: {city: 'a "b"'}}`, `result: {content: [{text: 'Sun in a "b".'}]}`),
		Entry(nil, "tools/call", "{name: forecast, arguments: {city: Atlantis}}", `result: {isError: true, content: [{text: No such city.}]}`),
		Entry(nil, "tools/call", "{name: forecast, arguments: {city: 3}}", `result: {isError: true}`),
		Entry(nil, "resources/read", "{uri: 'weather://stations'}", `result: {contents: [{text: "Oslo, Lima", mimeType: text/plain}]}`),
		Entry(nil, "resources/read", "{uri: 'weather://La%20Paz/now'}", `result: {contents: [{text: Dry in La Paz.}]}`),
		Entry(nil, "prompts/get", "{name: brief}", `error: {code: -32602}`),
		Entry(nil, "completion/complete", "{ref: {type: ref/prompt, name: brief}, argument: {name: city, value: O}}", `result: {completion: {values: [Oslo]}}`),
	)

	It("declares and serves only what it has", func() {
		client := connect(stateless, defined("tools: [{name: a}]"))
		Expect(client.call("server/discover", "{}")).To(fit(`result: {capabilities: {tools: {}, prompts: {$absent: true}}}`))
		Expect(client.call("prompts/list", "{}")).To(fit(`error: {code: -32601}`))
	})

	It("says so when no answer matches", func() {
		client := connect(stateless, defined("tools: [{name: a, answers: [{when: {n: 1}, text: 8.50}]}]"))
		Expect(client.call("tools/call", "{name: a, arguments: {n: 1}}")).To(fit(`result: {content: [{text: "8.50"}]}`))
		Expect(client.call("tools/call", "{name: a, arguments: {n: 2}}")).To(fit(`result: {isError: true}`))
	})

	It("plants a fault in one answer", func() {
		client := connect(stateless, defined("tools: [{name: a, fault: wrong-id}, {name: b}]"))
		Expect(client.call("tools/call", "{name: a}")).To(fit(`id: not-1`))
		Expect(client.call("tools/call", "{name: b}")).To(fit(`id: 2`))
	})

	It("plays its scenarios on each connection, over the default mock", func() {
		options := defined(`
name: An empty first page
plays: server
steps:
  - {expect: {method: tools/list}, as: first}
  - send: {id: "${first.id}", result: {tools: [], nextCursor: more}}`)
		for _, revision := range []spec.Revision{handshake, stateless} {
			client := visit(revision, options)
			Expect(bodyOf(client.call("prompts/list", "{}"))).To(fit(`result: {prompts: {$contains: {}}}`))
			Expect(bodyOf(client.call("tools/list", "{}"))).To(fit(`result: {tools: [], nextCursor: more}`))
			Expect(bodyOf(client.call("tools/list", "{}"))).To(fit(`result: {tools: {$contains: {name: echo}}}`))
		}
	})

	DescribeTable("is refused with the line and the cause",
		func(text, want string) { Expect(mockserver.Parse(text)).Error().To(MatchError(ContainSubstring(want))) },
		Entry(nil, "{name: a, steps: [{call: {method: ping}}]}", "mock:1: a scenario in a mock file needs plays: server"),
		Entry(nil, "tool: []", `mock:1: unknown key "tool"; did you mean "tools"?`),
		Entry(nil, "tools:\n- name: a\n  messages: []", `mock:3: unknown key "messages"`),
		Entry(nil, "tools:\n- description: a", "mock:2: each of tools needs a name"),
		Entry(nil, "tools:\n- name: a\n- name: a", `mock:3: tools already has "a"`),
		Entry(nil, "tools:\n- {name: a, text: '${argument.x}'}", `mock:2: unknown variable "argument"`),
		Entry(nil, "tools:\n- {name: a, steps: [{reveal: b}]}", `mock:2: nothing that is hidden`),
		Entry(nil, "tools:\n- {name: a, steps: [{log: {level: warn}}]}", `mock:2: unknown log level "warn"`),
		Entry(nil, "resourceTemplates:\n- uriTemplate: 'a://{'", "mock:2: uriTemplate"),
		Entry(nil, "\nfault: silense", `mock:2: unknown fault "silense"; did you mean "silence"?`),
	)
})
