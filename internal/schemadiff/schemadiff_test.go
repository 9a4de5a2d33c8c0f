package schemadiff_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/mcp-conform/mcp-conform/internal/schemadiff"
)

func TestSchemadiff(t *testing.T) {
	RegisterFailHandler(Fail)
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		_ = flag.Set("rapid.seed", "1")
	}
	RunSpecs(t, "schemadiff")
}

func compare(before, after string) []schemadiff.Change {
	return schemadiff.Compare(gjson.Parse(before).Value(), gjson.Parse(after).Value())
}

func narrows(c schemadiff.Change) bool { return c.Narrows }
func widens(c schemadiff.Change) bool  { return c.Widens }

const tree = `{"$ref":"#/$defs/n","$defs":{"n":{"properties":{"v":{"type":"%s"},"kids":{"items":{"$ref":"#/$defs/n"}}}}}}`

var _ = DescribeTable("a change", func(before, after string, want ...string) {
	got := []string{}
	for _, c := range compare(before, after) {
		got = append(got, map[bool]string{true: "-"}[c.Narrows]+map[bool]string{true: "+"}[c.Widens]+c.Path+": "+c.Message)
	}
	Expect(got).To(ConsistOf(want))
},
	Entry(nil, `{"type":"number"}`, `{"type":"integer"}`, "-: type changed from number to integer"),
	Entry(nil, `{"type":"string"}`, `{"type":["string","null"]}`, "+: type changed from string to null or string"),
	Entry(nil, `{"properties":{"a":{}}}`, `{"properties":{"a":{},"b":{}},"required":["a"]}`, "-a: newly required", "b: added"),
	Entry(nil, `{"properties":{"a":{}}}`, `{}`, "-+a: removed"),
	Entry(nil, `{"items":{"enum":["a","b"]}}`, `{"items":{"enum":["b","c"]}}`, `-[]: no longer allows ["a"]`, `+[]: now allows ["c"]`),
	Entry(nil, `{"maxLength":9}`, `{"maxLength":5}`, "-: maxLength changed from 9 to 5"),
	Entry(nil, `{"pattern":"a"}`, `{"pattern":"b"}`, `-+: pattern changed from "a" to "b"`),
	Entry(nil, `{}`, `{"additionalProperties":false}`, "-: no longer allows unlisted properties"),
	Entry(nil, `{"default":1}`, `{"default":2}`, ": default changed from 1 to 2"),
	Entry(nil, fmt.Sprintf(tree, "number"), fmt.Sprintf(tree, "string"),
		"-+v: type changed from number to string", "-+kids[].v: type changed from number to string"),
	Entry("of spelling: nullable", `{"type":["string","null"]}`, `{"anyOf":[{"type":"null"},{"type":"string"}]}`),
	Entry("of spelling: enum", `{"type":"string","enum":["a","b"]}`, `{"oneOf":[{"const":"b"},{"const":"a"}]}`),
	Entry("of spelling: reference", `{"items":{"type":"string"}}`, `{"items":{"allOf":[{"$ref":"#/definitions/s"}]},"definitions":{"s":{"type":"string"}}}`),
	Entry("of spelling: tuple", `{"items":[{"type":"string"}]}`, `{"prefixItems":[{"type":"string"}]}`),
	Entry("of spelling: bound", `{"type":"integer","exclusiveMinimum":0}`, `{"type":"integer","minimum":1}`),
	Entry("to a reference to itself", `{}`, `{"$ref":"#"}`, "-+: changed, and is too intricate to compare"),
	Entry("that explodes", `{}`, `{"allOf":[`+strings.Repeat(`{"anyOf":[{},{}]},`, 40)+`{}]}`, "-+: changed, and is too intricate to compare"),
)

func anySchema(t *rapid.T, depth int) string {
	leaves := []string{
		`{}`, `{"type":"string"}`, `{"type":"integer"}`, `{"type":["number","null"]}`, `{"enum":["a",1]}`, `{"const":"abc"}`,
		`{"minimum":1}`, `{"type":"number","exclusiveMinimum":1}`, `{"type":"integer","maximum":1}`, `{"maxLength":1}`, `{"required":["p"]}`,
	}
	nests := []string{`{"items":%s,"title":"%.0s"}`, `{"anyOf":[%s,%s]}`, `{"allOf":[%s,%s]}`, `{"type":"object","properties":{"p":%s},"additionalProperties":%s}`}
	if depth == 0 || rapid.Bool().Draw(t, "leaf") {
		return rapid.SampledFrom(leaves).Draw(t, "schema")
	}
	return fmt.Sprintf(rapid.SampledFrom(nests).Draw(t, "nest"), anySchema(t, depth-1), anySchema(t, depth-1))
}

var _ = It("never misses a change that a validator sees", func() {
	values := gjson.Parse(`[null,0,1,1.5,2,"a","abc",[],["a"],[1.5],{}]`).Value().([]any)
	compile := func(text string) *jsonschema.Schema {
		compiler := jsonschema.NewCompiler()
		Expect(compiler.AddResource("mem:s", gjson.Parse(text).Value())).To(Succeed())
		return compiler.MustCompile("mem:s")
	}
	rapid.Check(GinkgoT(), func(t *rapid.T) {
		before, after := anySchema(t, 2), anySchema(t, 2)
		changes, old, fresh := compare(before, after), compile(before), compile(after)
		for _, value := range values {
			was, is := old.Validate(value) == nil, fresh.Validate(value) == nil
			if was && !is && !slices.ContainsFunc(changes, narrows) || is && !was && !slices.ContainsFunc(changes, widens) {
				t.Fatalf("%s to %s: %v went from %v to %v, yet %v", before, after, value, was, is, changes)
			}
		}
	})
})

func FuzzCompare(f *testing.F) {
	f.Add(tree, `{"type":[1],"enum":{},"items":[false],"required":"a","allOf":[{"$ref":"#/allOf/0"}]}`)
	f.Fuzz(func(t *testing.T, before, after string) {
		if json.Valid([]byte(before)) && json.Valid([]byte(after)) && len(compare(before, after)) > 0 && before == after {
			t.Fatal("a schema differs from itself")
		}
	})
}
