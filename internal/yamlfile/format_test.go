package yamlfile_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcp-conform/mcp-conform/internal/pattern"
	"github.com/mcp-conform/mcp-conform/internal/yamlfile"
)

// FuzzFormat holds that any text and number read back as they were, as keys and values, on one line or several.
func FuzzFormat(f *testing.F) {
	for _, text := range []string{"", "<<", "null", "0o17", "2025-06-18", "a: b #c", "- x", " a\n\tb\n", "a\n\tb\n \nc", "a\r\nb", "\u2028😀\x00\uFEFF", "?", "a,b]", "a\n\nb"} {
		f.Add(text, int64(9007199254740993))
	}
	f.Fuzz(func(t *testing.T, text string, number int64) {
		inner := map[string]any{text: text}
		large := map[string]any{text: []any{text, []any{inner, strings.Repeat("large ", 3000)}}}
		data, err := json.Marshal(map[string]any{"large": large, "short": []any{inner}, "long": []any{text, map[string]any{text: make([]any, 30)}, number, 1.5e-7, true}})
		if err != nil {
			t.Fatal(err)
		}
		written, err := yamlfile.Format(gjson.ParseBytes(data))
		if err != nil {
			t.Fatal(err)
		}
		documents, err := yamlfile.Parse("f.yaml", written)
		if err != nil {
			t.Fatalf("%v in\n%s", err, written)
		}
		if read, err := documents[0].JSON(); err != nil || !pattern.Equal(gjson.ParseBytes(read), gjson.ParseBytes(data)) {
			t.Errorf("%s was written as\n%s\nand read as %s (%v)", data, written, read, err)
		}
	})
}
