package spec_test

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/gomega"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/testenv"
)

type object = map[string]any

// official is one revision's published schema, judged by another validator than ours.
type official struct {
	revision    spec.Revision
	section     string
	definitions object
	compiler    *jsonschema.Compiler
}

func readJSON(file string) (value any) {
	data, err := os.ReadFile(file)
	Expect(err).NotTo(HaveOccurred())
	Expect(json.Unmarshal(data, &value)).To(Succeed())
	return value
}

func loadOfficial(revision spec.Revision) *official {
	document := readJSON(testenv.Shared("spec", string(revision), "schema.json")).(object)
	o := &official{revision: revision, section: "$defs", compiler: jsonschema.NewCompiler()}
	if document[o.section] == nil {
		o.section = "definitions"
	}
	o.definitions = document[o.section].(object)
	o.compiler.AssertFormat()
	o.compiler.RegisterFormat(&jsonschema.Format{Name: "byte", Validate: func(value any) error {
		text, _ := value.(string)
		_, err := base64.StdEncoding.DecodeString(text)
		return err
	}})
	Expect(o.compiler.AddResource("urn:official", document)).To(Succeed())
	return o
}

func (o *official) accepts(name string) func(any) bool {
	schema := o.compiler.MustCompile("urn:official#/" + o.section + "/" + name)
	return func(value any) bool { return schema.Validate(value) == nil }
}

func (o *official) examples(name string) (values []any) {
	files, err := filepath.Glob(filepath.Join(testenv.Shared("spec", string(o.revision)), "examples", name, "*.json"))
	Expect(err).NotTo(HaveOccurred())
	for _, file := range files {
		values = append(values, readJSON(file))
	}
	return values
}

// instances returns values that between them have every member and take every branch of a schema.
// Only the newest revision publishes examples, and those leave most members out.
func (o *official) instances(node any) []any {
	schema, _ := node.(object)
	if reference, ok := schema["$ref"].(string); ok {
		if name := path.Base(reference); name != "JSONValue" {
			return o.instances(o.definitions[name])
		}
	}
	var values []any
	switch branches, _ := schema["anyOf"].([]any); {
	case schema["const"] != nil:
		return []any{schema["const"]}
	case schema["enum"] != nil:
		return schema["enum"].([]any)
	case schema["allOf"] != nil:
		merged := object{}
		for _, part := range schema["allOf"].([]any) {
			maps.Copy(merged, o.instances(part)[0].(object))
		}
		return []any{merged}
	case branches != nil:
		for _, branch := range branches {
			values = append(values, o.instances(branch)...)
		}
	case schema["type"] == "array":
		for _, item := range o.instances(schema["items"]) {
			values = append(values, []any{item})
		}
	case schema["type"] == "object":
		return o.objects(schema)
	case schema["type"] == "boolean":
		return []any{true}
	case schema["type"] == "integer", schema["type"] == "number":
		return []any{1.0}
	case schema["format"] == "byte":
		return []any{"aGk="}
	case schema["type"] == "string":
		return []any{"test://a"}
	default:
		return []any{1.0}
	}
	return values
}

func (o *official) objects(schema object) (values []any) {
	members := map[string][]any{}
	properties, _ := schema["properties"].(object)
	for name, property := range properties {
		members[name] = o.instances(property)
	}
	if others, _ := schema["additionalProperties"].(object); len(others) > 0 {
		members["other"] = o.instances(others)
	}
	for i, more := 0, true; more; i++ {
		value := object{}
		more = false
		for name, choices := range members {
			value[name], more = choices[i%len(choices)], more || i+1 < len(choices)
		}
		values = append(values, value)
	}
	return values
}

// mutation is a value with one change.
type mutation struct {
	// change reads like "tools.0.name=null" or "tools.0.name=absent".
	change string
	apply  func() any
}

var replacements = []string{`null`, `true`, `-1`, `2`, `0.5`, `"odd"`, `{}`, `[]`}

// mutations lists every way to remove or replace one part of a value.
func mutations(value any, at string) (all []mutation) {
	for _, text := range replacements {
		all = append(all, mutation{at + "=" + text, func() (other any) {
			Expect(json.Unmarshal([]byte(text), &other)).To(Succeed())
			return other
		}})
	}
	inside := func(name string, part any, rebuild func(any) any) {
		for _, inner := range mutations(part, strings.TrimPrefix(at+"."+name, ".")) {
			all = append(all, mutation{inner.change, func() any { return rebuild(inner.apply()) }})
		}
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			inside(strconv.Itoa(i), item, func(other any) any { return slices.Replace(slices.Clone(value), i, i+1, other) })
		}
	case object:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			inside(name, value[name], func(other any) any {
				changed := maps.Clone(value)
				changed[name] = other
				return changed
			})
			all = append(all, mutation{strings.TrimPrefix(at+"."+name, ".") + "=absent", func() any {
				changed := maps.Clone(value)
				delete(changed, name)
				return changed
			}})
		}
	}
	return all
}
