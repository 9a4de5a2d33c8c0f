// Package glob matches names against the patterns of --only, --skip, --require and --call.
package glob

import (
	"slices"

	"github.com/tidwall/match"
)

// MatchAny reports whether any pattern matches the whole name. In a pattern, * is any run of
// characters, slashes and dots included, and ? is one character.
func MatchAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return match.Match(name, pattern) })
}
