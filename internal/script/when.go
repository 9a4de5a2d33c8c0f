package script

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/mcp-conform/mcp-conform/internal/pattern"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

// condition is a `when`. One of its revisions and one of its transports must fit, and all else must hold.
type condition struct {
	Revision   []spec.Range        `yaml:"revision"`
	Transport  []wire.Transport    `yaml:"transport"`
	Capability []pattern.Reference `yaml:"capability"`
	Has        []pattern.Reference `yaml:"has"`
	Lacks      []pattern.Reference `yaml:"lacks"`
}

// unmet says why the condition does not hold, or returns "".
func (c *condition) unmet(env *Env, vars pattern.Vars) string {
	if len(c.Revision) > 0 && !slices.ContainsFunc(c.Revision, func(r spec.Range) bool { return r.Has(env.Revision) }) {
		return "it is not for " + string(env.Revision)
	}
	if len(c.Transport) > 0 && !slices.Contains(c.Transport, env.Transport) {
		return "it is not for the " + string(env.Transport) + " transport"
	}
	for _, capability := range c.Capability {
		if !isPresent(vars.Get("target.capabilities." + capability)) {
			return "the " + string(capability) + " capability is not declared"
		}
	}
	for _, path := range c.Has {
		if !isPresent(vars.Get(path)) {
			return "it needs " + string(path)
		}
	}
	for _, path := range c.Lacks {
		if isPresent(vars.Get(path)) {
			return "it is not for a target with " + string(path)
		}
	}
	return ""
}

// isPresent is false for nothing, null, false, empty text and an empty list.
func isPresent(value gjson.Result) bool {
	switch {
	case value.IsArray():
		return value.Get("0").Exists()
	case value.Type == gjson.String:
		return value.Str != ""
	}
	return value.Type != gjson.Null && value.Type != gjson.False
}
