package fault

import (
	"encoding/hex"
	"maps"
	"os"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/mcp-conform/mcp-conform/internal/pattern"
	"github.com/mcp-conform/mcp-conform/internal/yamlfile"
)

var variables = []string{"after", "connection", "count", "env", "frame", "hex", "http", "request", "revision"}

func checkReference(reference pattern.Reference) error {
	name := reference.Name()
	return choose(&name, "variable", []byte(name), variables...)
}

// match is a pattern in a file. If there was none, it matches everything.
type match struct{ *pattern.Pattern }

func (m *match) UnmarshalNode(node yamlfile.Node) (err error) {
	m.Pattern, err = pattern.Compile(node, pattern.Options{Reference: checkReference})
	return err
}

type expression struct{ *regexp.Regexp }

func (e *expression) UnmarshalText(text []byte) (err error) {
	e.Regexp, err = regexp.Compile(string(text))
	return err
}

// value is JSON with references.
type value struct {
	template *pattern.Template
	// own lists the references that are no part of an exchange: env and hex.
	own []pattern.Reference
}

func (v *value) UnmarshalNode(node yamlfile.Node) (err error) {
	v.template, err = pattern.NewTemplate(node, pattern.Options{Reference: func(reference pattern.Reference) error {
		name, path, _ := strings.Cut(string(reference), ".")
		if name == "env" || name == "hex" {
			v.own = append(v.own, reference)
		}
		if _, err := hex.DecodeString(path); name == "hex" && err != nil {
			return err
		}
		return checkReference(reference)
	}})
	return err
}

// json does not exist if there is no value, or if a reference names nothing.
func (v *value) json(vars pattern.Vars) gjson.Result {
	if v == nil {
		return gjson.Result{}
	}
	if len(v.own) > 0 {
		vars = maps.Clone(vars)
	}
	for _, reference := range v.own {
		name, path, _ := strings.Cut(string(reference), ".")
		text := "${" + string(reference) + "}" // JSON cannot hold any bytes, so text puts them in afterwards
		if name == "env" {
			text = os.Getenv(path)
		}
		object, _ := sjson.Set(vars[name].Raw, ":"+path, text)
		vars[name] = gjson.Parse(object)
	}
	filled, _ := v.template.Value(vars)
	return filled
}

// text returns a string's characters, or any other value's JSON.
func (v *value) text(vars pattern.Vars) (string, bool) {
	filled := v.json(vars)
	text := filled.Raw
	if filled.Type == gjson.String {
		text = filled.Str
	}
	if !filled.Exists() {
		return "", false
	}
	for _, reference := range v.own {
		if digits, ok := strings.CutPrefix(string(reference), "hex."); ok {
			decoded, _ := hex.DecodeString(digits) // checked when it was read
			text = strings.ReplaceAll(text, "${"+string(reference)+"}", string(decoded))
		}
	}
	return text, true
}

// frames returns each value as a frame: an object with jsonrpc added, anything else as text.
func frames(values []value, vars pattern.Vars) [][]byte {
	var out [][]byte
	for _, v := range values {
		text, ok := v.text(vars)
		if filled := v.json(vars); filled.IsObject() && len(text) > len("{}") && !filled.Get("jsonrpc").Exists() {
			text = `{"jsonrpc":"2.0",` + text[1:]
		}
		if ok {
			out = append(out, []byte(text))
		}
	}
	return out
}
