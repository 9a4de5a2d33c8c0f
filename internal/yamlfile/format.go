package yamlfile

import (
	"bytes"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

// longestFlow is the length of JSON up to which a mapping or a list is written on one line.
const longestFlow = 100

// Format writes JSON as a YAML document that reads back as the same value. An object must not name a member twice.
func Format(value gjson.Result) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	root := nodeOf(value)
	root.Style &^= yaml.FlowStyle
	if err := encoder.Encode(root); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return out.Bytes(), err
}

func nodeOf(value gjson.Result) *yaml.Node {
	switch value.Type {
	case gjson.String:
		return textNode(value.Str)
	case gjson.JSON:
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: value.Raw}
	}
	node := &yaml.Node{Kind: yaml.SequenceNode}
	if value.IsObject() {
		node.Kind = yaml.MappingNode
	}
	if len(value.Raw) <= longestFlow {
		node.Style = yaml.FlowStyle
	}
	value.ForEach(func(key, item gjson.Result) bool {
		if value.IsObject() {
			node.Content = append(node.Content, textNode(key.Str))
		}
		node.Content = append(node.Content, nodeOf(item))
		return true
	})
	return node
}

func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\uFFFD")}
	// The library's block style loses leading space, and it leaves the merge key unquoted.
	if strings.TrimSpace(text) != text || strings.ContainsAny(text, "\u0085\u2028\u2029") || text == "<<" {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
