package spec_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/mcp-conform/mcp-conform/internal/spec"
)

func problemsOf(revision spec.Revision, typeName, text string) []spec.Problem {
	GinkgoHelper()
	schema, err := spec.Type(revision, typeName)
	Expect(err).NotTo(HaveOccurred())
	return schema.Walk(gjson.Parse(text), "result", nil)
}

var _ = Describe("Wire schemas", func() {
	DescribeTable("say where a value is wrong, and how",
		func(typeName, text, want string) {
			Expect(fmt.Sprint(problemsOf("2025-11-25", typeName, text))).To(Equal("[" + want + "]"))
		},
		Entry("nothing", "CallToolResult", `{"content":[{"type":"text","text":""}],"extra":1}`, ""),
		Entry("no value", "CallToolResult", ``, "result: required"),
		Entry("null for a list", "ListToolsResult", `{"tools":null}`, "result.tools: want array, got null"),
		Entry("a missing member", "ListToolsResult", `{"tools":[{"name":"a"}]}`, "result.tools[0].inputSchema: required"),
		Entry("a bare string", "GetPromptResult", `{"messages":[{"role":"user","content":"hi"}]}`,
			`result.messages[0].content: want object, got "hi"`),
		Entry("an unknown tag", "SamplingMessage", `{"role":"user","content":[{"type":"film"}]}`,
			`result.content[0].type: want one of "audio", "image", "text", "tool_result", "tool_use", got "film"`),
		Entry("the branch that was meant", "ReadResourceResult", `{"contents":[{"uri":"a:b","blob":"!"}]}`,
			`result.contents[0].blob: want padded Base64 (RFC 4648), got "!"`),
		Entry("a huge exponent", "Annotations", `{"priority":1e999999999}`, "result.priority: want at most 1, got 1e999999999"),
		Entry("a long list", "CompleteResult", `{"completion":{"values":[`+strings.Repeat(`"",`, 100)+`""]}}`,
			"result.completion.values: want at most 100 items, got a list of 101"),
		Entry("several types", "RequestId", `1.5`, "result: want string or integer, got 1.5"),
	)

	DescribeTable("assert formats",
		func(typeName, text string, valid bool) {
			Expect(problemsOf("2025-11-25", typeName, fmt.Sprintf("%q", text))).To(HaveLen(map[bool]int{false: 1}[valid]))
		},
		Entry(nil, "URI", "test://my%20host/a?b=c#d", true),
		Entry(nil, "URI", "urn:isbn:0451450523", true),
		Entry(nil, "URI", "http://[::1]:80/", true),
		Entry(nil, "URI", "file:///My Documents", false),
		Entry(nil, "URI", "file:///100%", false),
		Entry(nil, "URI", "/notes/a:b", false),
		Entry(nil, "URI", "notes.txt", false),
		Entry(nil, "URI", "users://{name}", false),
		Entry(nil, "URI", "", false),
		Entry(nil, "URI", ":", false),
		Entry(nil, "URITemplate", "users://{name}/{+path}{?a,b*}", true),
		Entry(nil, "URITemplate", "users://{name", false),
		Entry(nil, "Base64", "", true),
		Entry(nil, "Base64", "aGk=", true),
		Entry(nil, "Base64", "aGk", false),
		Entry(nil, "Base64", "data:image/png;base64,aGk=", false),
	)

	It("name the item at fault", func() {
		problems := problemsOf("2025-06-18", "ListToolsResult", `{"tools":[{"name":"a"},{"name":"b","inputSchema":{}}],"nextCursor":1}`)
		Expect(problems).To(HaveExactElements(HaveField("Subject", ""), HaveField("Subject", "a"), HaveField("Subject", "b")))
	})

	It("stop at a flood of problems", func() {
		Expect(problemsOf("2025-06-18", "ListToolsResult", `{"tools":[`+strings.Repeat("0,", 30_000)+`0]}`)).To(HaveLen(20_000))
	})

	It("have the types of every method in every revision that has it", func() {
		for _, method := range spec.Methods {
			for _, revision := range method.In.Revisions() {
				for _, name := range strings.Fields(method.Params + " " + method.Result) {
					Expect(spec.Validate(revision, name, gjson.Parse("7"))).To(HaveLen(1), "%s in %s", name, revision)
				}
			}
		}
	})

	It("tell an unknown type from one of another revision", func() {
		Expect(spec.Type("2025-06-18", "CallToolResults")).Error().To(MatchError(ContainSubstring(`"CallToolResult"`)))
		Expect(spec.Type("2025-06-18", "DiscoverResult")).Error().To(MatchError("2025-06-18 has no type DiscoverResult"))
	})
})

func FuzzValidate(f *testing.F) {
	f.Add(`{"content":[{"type":"image","data":"aGk=","mimeType":"a/b","annotations":{"priority":1e9999999}}]}`)
	f.Add(`{"tools":[{"name":"a","inputSchema":{"type":"object","properties":{"":true}}}],"_meta":{"":null}}`)
	f.Add(`{"mode":"","":1,"requestedSchema":{"properties":{"a":{"type":"array","items":{}}}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if !gjson.Valid(text) {
			t.Skip()
		}
		for _, revision := range spec.Revisions {
			for _, name := range spec.TypeNames() {
				problems, _ := spec.Validate(revision, name, gjson.Parse(text))
				for _, problem := range problems {
					if strings.HasPrefix(problem.Text, "want <nil>") {
						t.Errorf("%s does not say what is wanted: %s", name, problem)
					}
				}
			}
		}
	})
}
